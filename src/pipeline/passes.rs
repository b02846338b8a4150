//! The pass table: the whole compiler after the front end, in order.

use super::needs::Needs;
use super::options::{OptLevel, Options};
use crate::backend::*;
use crate::diagnostic::Result;
use crate::mir::Target;
use crate::opt::mem2reg;
use crate::{ir, mir};

pub(super) struct Pass {
    /// LLVM's name, where it has such a pass.
    pub name: &'static str,
    pub summary: &'static str,
    pub action: Action,
}

pub(super) enum Action {
    /// Rewrites the IR, at this level and above.
    Ir(OptLevel, fn(&mut ir::Module)),
    /// Turns IR into MIR.
    Select(fn(&ir::Module, Target) -> Result<mir::Module>),
    /// Rewrites each MIR function on its own.
    Function(Needs, fn(&mut mir::Function, Target, &Options)),
    /// Rewrites the MIR with all functions in view.
    Module(Needs, fn(&mut mir::Module) -> Result<()>),
}

use Action::{Function, Ir, Module, Select};
use Needs::{Allocated, Any, Expanded, Slots, Ssa};

const fn pass(name: &'static str, summary: &'static str, action: Action) -> Pass {
    Pass { name, summary, action }
}

pub(super) const SELECTION: &str = "isel";
pub(super) const ALLOCATION: &str = "regalloc";
pub(super) const MARKING: &str = "amdgpu-mark-last-scratch-load";

/// A MIR pass leaves alone what is done already, so a file from any stage can run through all.
#[rustfmt::skip]
pub(super) const PASSES: &[Pass] = &[
    pass("mem2reg", "Move local variables from memory into SSA values",
        Ir(OptLevel::O1, mem2reg::run)),
    pass(SELECTION, "Select machine instructions",
        Select(isel::run)),
    // Needs a virtual register, so it comes before allocation.
    pass("init-stack-slots", "Zero the variables that may be read unset",
        Function(Any, |function, _, _| init_stack_slots::run(function))),
    pass(ALLOCATION, "Allocate registers, and spill",
        Module(Ssa, |module| { regalloc::run(module); Ok(()) })),
    // While each slot still holds one variable.
    pass(MARKING, "Mark the last load of each value on the stack",
        Function(Slots, |function, target, options| {
            mark_last_scratch_load::run(function, target.cpu, options.last_use)
        })),
    pass("stack-slot-coloring", "Share stack slots that are never live together",
        Function(Slots, |function, _, _| stack_coloring::run(function))),
    pass("prologepilog", "Lay out the stack frames",
        Module(Allocated, frame::run)),
    pass("postrapseudos", "Expand pseudo instructions",
        Function(Allocated, |function, _, _| expand_pseudos::run(function))),
    // Once it is known which edge blocks stay empty.
    pass("branch-folder", "Remove needless branches",
        Function(Allocated, |function, _, _| branch_folding::run(function))),
    // The waits depend on the final order of the instructions.
    pass("si-insert-waitcnts", "Wait for loads",
        Function(Allocated, |function, _, _| load_waits::run(function))),
    pass("amdgpu-wait-sgpr-hazards", "Wait for writes to scalar registers",
        Function(Allocated, |function, _, _| sgpr_hazards::run(function))),
    // Last, since it needs every instruction's size.
    pass("branch-relaxation", "Lengthen the branches that do not reach",
        Module(Expanded, |module| { branch_relaxation::run(module); Ok(()) })),
];

impl Pass {
    /// `None` for a pass that reads IR.
    pub fn needs(&self) -> Option<Needs> {
        match self.action {
            Ir(..) | Select(_) => None,
            Function(needs, _) | Module(needs, _) => Some(needs),
        }
    }
}
