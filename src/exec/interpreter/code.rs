//! What the interpreter runs: the IR, flattened.

use super::cell::Cell;
use crate::exec::library::Native;
use crate::ir::{
    BinaryOp, BlockId, CastOp, FuncId, InstId, MathOp, Module, Outcomes, Predicate, ReduceOp, Type,
};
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
    /// The commonest operations on `i32` have variants of their own.
    Add(Reg, Reg, Reg),
    Sub(Reg, Reg, Reg),
    Mul(Reg, Reg, Reg),
    Binary(BinaryOp, Type, Reg, Reg, Reg),
    Compare(Predicate, Type, Reg, Reg, Reg),
    /// From the first type to the second.
    Cast(CastOp, [Type; 2], Reg, Reg),
    Select(Reg, Reg, Reg, Reg),
    Lane(LaneOp),

    /// Makes an object like this one of [`Program::locals`].
    Alloca(Reg, u32),
    /// Counts the bytes that LLVM would take for an `alloca` in a loop.
    GrowStack {
        total: Reg,
        bytes: u32,
    },
    Index {
        is_long: bool,
        to: Reg,
        base: Reg,
        index: Reg,
        stride: u32,
    },
    /// Of this many bytes.
    Load(u8, Reg, Reg),
    Store {
        size: u8,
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
    /// A signed comparison of `i32`s, and the branch on it.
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
    /// With an index into [`Program::open_calls`].
    CallOpen(Reg, u32),
    Return(Reg),
    Unreachable,
}

/// The steps that vector code needs besides. They are apart to keep the loop over [`Op`]s small.
#[derive(Clone, Copy)]
pub(super) enum LaneOp {
    /// Does nothing if `is_on` is false.
    Load {
        size: u8,
        to: Reg,
        address: Reg,
        is_on: Reg,
    },
    Store {
        size: u8,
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
    Math(MathOp, Type, Reg, Reg),
}

/// A call of this function stops the machine for a [`Watch`](super::Watch). No source can name it.
pub(crate) const PAUSE_SYMBOL: &str = "toyc.pause";

/// A function that the program does not define.
#[derive(Clone, Copy)]
pub(super) enum External {
    Native(Native),
    Move,
    Set,
    Malloc,
    Calloc,
    AlignedAlloc,
    Realloc,
    Free,
    StackTake,
    StackTop,
    StackRelease,
    Pause,
}

pub(super) type Argument = (Reg, Type);

#[derive(Clone, Copy)]
pub(super) enum Target {
    External(External),
    /// With where the registers start in [`Program::arguments`].
    Pointer(Reg, u32),
}

/// A call that may leave the program's own code.
pub(super) struct OpenCall {
    pub target: Target,
    pub args: Vec<Argument>,
    /// For the memory that it allocates.
    pub origin: u32,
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

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Storage {
    #[default]
    Global,
    Constant,
    Local,
    Heap,
}

/// What a pointer can point into.
#[derive(Clone, Copy, Default)]
pub(super) struct Object {
    /// The pointer to its first byte, and where that is in the pages.
    pub base: u64,
    pub start: u64,
    pub len: u32,
    /// The same, or 0 once it has ended.
    pub live_len: u32,
    pub has_ended: bool,
    /// An index into [`Program::origins`].
    pub origin: u32,
    /// The size of its elements.
    pub unit: u8,
    /// It starts at a multiple of 2 to this power.
    pub alignment_bits: u8,
    pub storage: Storage,
}

impl Object {
    /// The first place from `address` on where it may start.
    pub fn aligned(&self, address: u64) -> u64 {
        let mask = (1 << self.alignment_bits) - 1;
        (address + mask) & !mask
    }

    /// Each has whole words to itself.
    pub fn room(&self) -> u64 {
        u64::from(self.len).next_multiple_of(4)
    }

    pub fn end(&mut self) {
        (self.live_len, self.has_ended) = (0, true);
    }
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
    pub open_calls: Vec<OpenCall>,
    /// The declarations of variables, and the calls of `malloc`. An empty span stands for `undef`.
    pub origins: Vec<Span>,
    /// That of the null pointer, and then the globals.
    pub objects: Vec<Object>,
    /// What each `alloca` makes.
    pub locals: Vec<Object>,
    /// The part of the pages for those.
    pub stack: std::ops::Range<u64>,
    /// The names and addresses of the variables that the program shares with the library.
    pub shared_variables: Vec<(&'static str, u64)>,
    pub is_buaa: bool,
    /// See [`stepping`](super::stepping).
    pub has_breakpoints: bool,
}
