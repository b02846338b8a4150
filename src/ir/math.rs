//! The functions of `math.h` whose results the machine can compute exactly. To LLVM they are
//! intrinsics, such as `llvm.sqrt.f64`.

use super::Type;
use super::keywords::keywords;

keywords! {
    MathOp {
        Sqrt = "sqrt", Fabs = "fabs", Floor = "floor", Ceil = "ceil", Trunc = "trunc", Rint = "rint",
    }
}

impl MathOp {
    pub fn named(name: &str) -> Option<MathOp> {
        MathOp::ALL.iter().copied().find(|op| op.keyword() == name)
    }

    /// The root of a `float` is the rounded root of its `double`.
    pub fn apply(self, ty: Type, bits: u64) -> u64 {
        let x = ty.real(bits);
        let result = match self {
            MathOp::Fabs => return ty.wrap(bits << 1) >> 1,
            MathOp::Sqrt => x.sqrt(),
            MathOp::Floor => x.floor(),
            MathOp::Ceil => x.ceil(),
            MathOp::Trunc => x.trunc(),
            MathOp::Rint => x.round_ties_even(),
        };
        ty.result(result, [bits; 2])
    }
}
