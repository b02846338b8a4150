//! The pass table: the whole compiler after the front end, in order.

use super::options::{OptLevel, Options};
use crate::backend::*;
use crate::diagnostic::Result;
use crate::opt::mem2reg;
use crate::{ir, mir};

pub(super) struct Pass {
    /// LLVM's name, where it has such a pass.
    pub name: &'static str,
    pub action: Action,
}

pub(super) enum Action {
    /// Rewrites the IR, at this level and above.
    Ir(OptLevel, fn(&mut ir::Module)),
    /// Turns IR into MIR.
    Select(fn(&ir::Module, &Options) -> Result<mir::Module>),
    /// Rewrites each MIR function on its own.
    Function(fn(&mut mir::Function, &Options)),
    /// Rewrites the MIR with all functions in view.
    Module(fn(&mut mir::Module, &Options) -> Result<()>),
}

use Action::{Function, Ir, Module, Select};

const fn pass(name: &'static str, action: Action) -> Pass {
    Pass { name, action }
}

#[rustfmt::skip]
pub(super) const PASSES: &[Pass] = &[
    pass("mem2reg", Ir(OptLevel::O1, mem2reg::run)),
    pass("isel", Select(|module, options| isel::run(module, options.max_vgprs))),
    // Needs a virtual register, so it comes before allocation.
    pass("init-stack-slots", Function(|function, _| init_stack_slots::run(function))),
    pass("regalloc", Module(|module, options| {
        regalloc::run(module, options.max_vgprs);
        Ok(())
    })),
    // While each slot still holds one variable.
    pass("amdgpu-mark-last-scratch-load", Function(|function, options| {
        mark_last_scratch_load::run(function, options.last_use)
    })),
    pass("stack-slot-coloring", Function(|function, _| stack_coloring::run(function))),
    pass("prologepilog", Module(|module, _| frame::run(module))),
    pass("postrapseudos", Function(|function, _| expand_pseudos::run(function))),
    // Once it is known which edge blocks stay empty.
    pass("branch-folder", Function(|function, _| branch_folding::run(function))),
    // The waits depend on the final order of the instructions.
    pass("si-insert-waitcnts", Function(|function, _| load_waits::run(function))),
    pass("amdgpu-wait-sgpr-hazards", Function(|function, _| sgpr_hazards::run(function))),
    // Last, since it needs every instruction's size.
    pass("branch-relaxation", Module(|module, _| {
        branch_relaxation::run(module);
        Ok(())
    })),
];
