//! What the back end's passes record of their decisions.

use super::analysis::live_stacks::LiveStacks;
use super::analysis::slot_indexes::SlotIndex;
use crate::ir;
use crate::mir::{BlockId, FrameIndex, FuncId, Function, Inst, Operand, Reg, VirtReg};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;
use crate::support::source::Span;

/// Instruction selection has put an IR value in a register, or a variable in a stack slot.
pub(crate) struct Selection {
    pub function: FuncId,
    pub value: ir::Value,
    pub place: Operand,
}

/// The register allocator's steps, in order.
#[derive(Default)]
pub(crate) struct AllocationEvents {
    pub coalescing: Recorder<Coalescing>,
    pub spilling: Recorder<Spilling>,
    pub coloring: Recorder<Coloring>,
}

/// What becomes of the phis. The events for one function follow its `Start`.
pub(crate) enum Coalescing {
    /// The code in SSA form, with its edges split.
    Start(Box<Function>),
    Input(PhiInput, Fate),
    /// `member` is called `web` from now on.
    Renamed {
        member: VirtReg,
        web: VirtReg,
    },
    Copies(EdgeCopies),
}

/// On the edge out of `from`, the phi `result` takes `value`.
#[derive(Clone, Copy)]
pub(crate) struct PhiInput {
    pub result: VirtReg,
    pub value: VirtReg,
    pub from: BlockId,
}

#[derive(Clone, Copy)]
pub(crate) enum Fate {
    Joined,
    Constant,
    /// The two webs are both live here.
    Overlaps(SlotIndex),
}

/// The instructions that end `from`, and do as if at once what its successor expects.
pub(crate) struct EdgeCopies {
    pub from: BlockId,
    pub insts: Vec<Inst>,
}

/// Which value gets which register. The events for one bank of one function follow its `Start`.
pub(crate) enum Coloring {
    Start(Box<Function>),
    Choice(Choice),
    /// `reg` makes way for the instruction at `span`.
    MovedAside {
        reg: VirtReg,
        to: Reg,
        span: Span,
    },
    /// The first path into `join` has left `reg` in `to`, and another has not.
    MovedOnEdge {
        reg: VirtReg,
        to: Reg,
        join: BlockId,
    },
    Copies(EdgeCopies),
}

/// The definition of `reg` at `span` gets `register`.
pub(crate) struct Choice {
    pub reg: VirtReg,
    pub span: Span,
    pub register: Reg,
    pub motive: Motive,
    /// The values that are in registers there, and so interfere with it.
    pub neighbours: Vec<VirtReg>,
}

#[derive(Clone, Copy)]
pub(crate) enum Motive {
    /// It will be an argument or a result there.
    Destination,
    /// An earlier definition is there, or the place is kept for it in a tuple.
    Home,
    /// It is a copy of what was there.
    Source,
    SurvivesCalls,
    Lowest,
}

/// The spiller's events for one function lie between a `Start` and an `End`.
pub(crate) enum Spilling {
    /// The code that the positions in the other events refer to.
    Start(Box<Function>),
    Demand(Demand),
    Eviction(Eviction),
    /// `reg` is stored on an edge into `join`. If it `stays`, it keeps its register as well.
    EdgeStore {
        reg: VirtReg,
        join: BlockId,
        stays: bool,
    },
    Slots(SecondaryMap<VirtReg, Option<FrameIndex>>),
    /// The code with its spills and reloads, still in virtual registers.
    End(Box<Function>),
}

/// An instruction needs `pressure` registers at a moment when it can have `limit`.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub block: BlockId,
    pub position: usize,
    pub need: Need,
    pub pressure: usize,
    pub limit: usize,
}

/// What an instruction needs room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Operands,
    /// A register that carries an argument or a function's result.
    Argument,
    /// Only the registers that the callee leaves alone count.
    Call,
    Result,
}

impl Need {
    /// Whether the instruction has yet to read its operands, so that they must stay.
    pub fn precedes_reads(self) -> bool {
        matches!(self, Need::Operands | Need::Argument)
    }
}

/// `reg` loses its register, so that no more than `room` values keep theirs.
#[derive(Clone, Copy)]
pub(crate) struct Eviction {
    pub reg: VirtReg,
    pub block: BlockId,
    pub position: usize,
    pub need: Need,
    pub room: usize,
    /// How many loops end before its next use.
    pub loops_left: u32,
    /// In instructions. `None` if no use follows in the layout.
    pub distance: Option<u32>,
}

/// The intervals from which the marking pass has worked.
pub(crate) struct Marking {
    pub function: String,
    pub intervals: LiveStacks,
}
