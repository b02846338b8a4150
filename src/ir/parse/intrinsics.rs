//! The functions that LLVM knows by name, as far as toyc reads them.

use crate::ir::ReduceOp;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Intrinsic {
    MemSet,
    MemCopy,
    /// `a * b + c`, which may be rounded twice, and here is.
    MultiplyAdd,
    TrailingZeros,
    Reduce(ReduceOp),
    Gather,
    Scatter,
    /// A gather from neighbouring addresses.
    MaskedLoad,
    /// A scatter to neighbouring addresses.
    MaskedStore,
    RestoreStack,
    /// No effect on what a program computes. `llvm.trap` is followed by `unreachable`.
    Ignored,
}

impl Intrinsic {
    pub fn named(name: &str) -> Option<Intrinsic> {
        Some(match name.split('.').collect::<Vec<_>>()[..] {
            ["memset"] | ["llvm", "memset", ..] => Intrinsic::MemSet,
            ["memcpy"] | ["llvm", "memcpy", ..] => Intrinsic::MemCopy,
            ["llvm", "fmuladd", ..] => Intrinsic::MultiplyAdd,
            ["llvm", "cttz", "i32"] => Intrinsic::TrailingZeros,
            ["llvm", "vector", "reduce", word, ..] => {
                Intrinsic::Reduce(*ReduceOp::ALL.iter().find(|op| op.keyword() == word)?)
            }
            ["llvm", "masked", "gather", ..] => Intrinsic::Gather,
            ["llvm", "masked", "scatter", ..] => Intrinsic::Scatter,
            ["llvm", "masked", "load", ..] => Intrinsic::MaskedLoad,
            ["llvm", "masked", "store", ..] => Intrinsic::MaskedStore,
            ["llvm", "stackrestore", ..] => Intrinsic::RestoreStack,
            ["llvm", "dbg" | "lifetime" | "stacksave" | "trap", ..] => Intrinsic::Ignored,
            _ => return None,
        })
    }
}
