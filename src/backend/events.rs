//! What the back end's passes record of their decisions.

use super::analysis::live_stacks::LiveStacks;
use crate::ir;
use crate::mir::{BlockId, FrameIndex, FuncId, Function, Operand, VirtReg};
use crate::support::id::SecondaryMap;

/// Instruction selection has put an IR value in a register, or a variable in a stack slot.
pub(crate) struct Selection {
    pub function: FuncId,
    pub value: ir::Value,
    pub place: Operand,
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
