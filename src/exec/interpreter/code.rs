//! What the interpreter runs: the IR, flattened.

use super::cell::Cell;
use crate::ir::{BinaryOp, BlockId, CastOp, FuncId, InstId, Module, Outcomes, ReduceOp};
use crate::runtime::{Builtin, Dialect};
use crate::support::id::PrimaryMap;
use crate::support::source::{Source, Span};

/// An index into the running function's registers.
pub(super) type Reg = u32;
/// An index into [`Program::code`].
pub(super) type Pc = u32;

/// The first register of an operation is its result, if it has one.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Op {
    /// Also a load from or a store to a variable whose address is never taken.
    Move(Reg, Reg),
    Add(Reg, Reg, Reg),
    Sub(Reg, Reg, Reg),
    Mul(Reg, Reg, Reg),
    /// The operations on `i32` and `float` that are too rare for a variant of their own.
    Binary(BinaryOp, Reg, Reg, Reg),
    /// With the outcomes for which it holds.
    Compare(Domain, Outcomes, Reg, Reg, Reg),
    Cast(CastOp, Reg, Reg),
    Select(Reg, Reg, Reg, Reg),
    DoubleBinary(BinaryOp, Reg, Reg, Reg),
    /// A cast from or to `double`.
    DoubleCast(CastOp, Reg, Reg),
    Lane(LaneOp),

    /// Makes an array of this many words, and says where its values come from until they are set.
    Alloca {
        to: Reg,
        len: u32,
        origin: u32,
    },
    /// Counts the bytes that LLVM would take for an `alloca` in a loop.
    GrowStack {
        total: Reg,
        bytes: u32,
    },
    Index {
        to: Reg,
        base: Reg,
        index: Reg,
        stride: u32,
    },
    Load(Reg, Reg),
    Store {
        value: Reg,
        address: Reg,
    },

    /// Begins each block, to count its runs. `len` is the number of its IR instructions.
    Count {
        block: u32,
        len: u32,
    },
    /// The target of a jump is a `Count`, which the jump performs itself, or the moves of an edge.
    Jump(Pc),
    Branch {
        condition: Reg,
        if_true: Pc,
        if_false: Pc,
    },
    /// A signed comparison, and the branch on it.
    BranchIf {
        outcomes: Outcomes,
        lhs: Reg,
        rhs: Reg,
        if_true: Pc,
        if_false: Pc,
    },
    /// `args` is where the registers start in [`Program::arguments`].
    Call {
        to: Reg,
        callee: FuncId,
        args: u32,
    },
    CallLibrary {
        to: Reg,
        builtin: Builtin,
        dialect: Dialect,
        number: Reg,
        array: Reg,
    },
    Return(Reg),
    Unreachable,
}

/// The steps that vector code needs besides. They are apart to keep the loop over [`Op`]s small.
#[derive(Clone, Copy)]
pub(super) enum LaneOp {
    /// Does nothing if `is_on` is false.
    Load {
        to: Reg,
        address: Reg,
        is_on: Reg,
    },
    Store {
        value: Reg,
        address: Reg,
        is_on: Reg,
    },
    /// Does nothing unless `index` holds `lane`.
    Move {
        to: Reg,
        from: Reg,
        index: Reg,
        lane: u8,
    },
    /// The `and` (`decisive` is false) or the `or` of two `i1`s. One operand can decide it.
    Logic {
        to: Reg,
        lhs: Reg,
        rhs: Reg,
        decisive: bool,
    },
    Combine(ReduceOp, Reg, Reg, Reg),
    CheckDivisor(Reg),
    Freeze(Reg, Reg),
    TrailingZeros(Reg, Reg),
}

/// What a comparison takes its operands for.
#[derive(Clone, Copy)]
pub(super) enum Domain {
    Signed,
    Unsigned,
    Float,
    Double,
}

/// A function's registers begin with its parameters, and end with its constants.
#[derive(Default)]
pub(super) struct Routine {
    pub start: Pc,
    pub param_count: usize,
    pub constants: Vec<Cell>,
    pub register_count: usize,
}

/// An IR instruction, by its position.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub function: FuncId,
    pub block: BlockId,
    pub position: u32,
    pub inst: InstId,
}

/// A global, or a local whose address is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Array {
    pub start: u32,
    pub len: u32,
    /// An index into [`Program::origins`].
    pub origin: u32,
    pub is_constant: bool,
}

pub(super) struct Program {
    pub module: Module,
    pub source: Source,
    pub main: FuncId,
    pub routines: PrimaryMap<FuncId, Routine>,
    pub code: Vec<Op>,
    /// For each operation, what it was made from.
    pub sites: Vec<Site>,
    pub arguments: Vec<Reg>,
    /// By the numbers that [`Op::Count`] gives them.
    pub blocks: Vec<(FuncId, BlockId)>,
    /// The declarations of variables. An empty span stands for `undef`.
    pub origins: Vec<Span>,
    /// The array of tag 0, which has no words, and then the globals.
    pub arrays: Vec<Array>,
    /// The addresses for local arrays.
    pub stack: std::ops::Range<u32>,
}
