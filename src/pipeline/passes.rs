//! The pass table: the whole compiler after the front end, in order.

use super::needs::Needs;
use super::options::{OptLevel, Options};
use super::trace::Trace;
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
    /// The same, and records what it decides.
    TracedIr(OptLevel, fn(&mut ir::Module, &mut Trace)),
    /// Turns IR into MIR.
    Select(fn(&ir::Module, Target, &mut Trace) -> Result<mir::Module>),
    /// Rewrites each MIR function on its own.
    Function(Needs, fn(&mut mir::Function, Target, Context<'_>)),
    /// Rewrites the MIR with all functions in view.
    Module(Needs, fn(&mut mir::Module, &mut Trace) -> Result<()>),
}

pub(super) struct Context<'a> {
    pub options: &'a Options,
    pub trace: &'a mut Trace,
}

use Action::{Function, Ir, Module, Select, TracedIr};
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
        TracedIr(OptLevel::O1, |module, trace| mem2reg::promote(module, &mut trace.mem2reg))),
    pass(SELECTION, "Select machine instructions",
        Select(|module, target, trace| isel::run(module, target, &mut trace.selection))),
    // Needs a virtual register, so it comes before allocation.
    pass("init-stack-slots", "Zero the variables that may be read unset",
        Function(Any, |function, _, _| init_stack_slots::run(function))),
    pass(ALLOCATION, "Allocate registers, and spill",
        Module(Ssa, |module, trace| { regalloc::run(module, &mut trace.spilling); Ok(()) })),
    // While each slot still holds one variable.
    pass(MARKING, "Mark the last load of each value on the stack",
        Function(Slots, |function, target, Context { options, trace }| {
            mark_last_scratch_load::run(function, target.cpu, options.last_use, &mut trace.marking)
        })),
    pass("stack-slot-coloring", "Share stack slots that are never live together",
        Function(Slots, |function, _, _| stack_coloring::run(function))),
    pass("prologepilog", "Lay out the stack frames",
        Module(Allocated, |module, _| frame::run(module))),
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
        Module(Expanded, |module, _| { branch_relaxation::run(module); Ok(()) })),
];

impl Pass {
    /// `None` for a pass that reads IR.
    pub fn needs(&self) -> Option<Needs> {
        match self.action {
            Ir(..) | TracedIr(..) | Select(_) => None,
            Function(needs, _) | Module(needs, _) => Some(needs),
        }
    }
}
