//! What a row of the pass table says.

use super::needs::Needs;
use super::options::{OptLevel, Options};
use super::trace::Trace;
use crate::diagnostic::Result;
use crate::mir::Target;
use crate::{ir, mir};

#[derive(Clone, Copy)]
pub(crate) struct Pass {
    /// LLVM's name, where it has such a pass.
    pub name: &'static str,
    pub summary: &'static str,
    /// It runs at this level and above.
    pub level: OptLevel,
    pub(super) action: Action,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    /// Rewrites the IR.
    Ir(fn(&mut ir::Module)),
    /// The same, and records what it decides.
    TracedIr(fn(&mut ir::Module, &mut Trace)),
    /// Rewrites the IR with the machine in mind.
    TunedIr(fn(&mut ir::Module, Target)),
    /// Turns IR into MIR.
    Select(fn(&ir::Module, Target, Context<'_>) -> Result<mir::Module>),
    /// Rewrites each MIR function on its own.
    Mir(Needs, fn(&mut mir::Function)),
    /// The same, for a pass that looks at the machine or the options.
    Function(Needs, fn(&mut mir::Function, Target, Context<'_>)),
    /// Rewrites the MIR with all functions in view.
    Module(Needs, fn(&mut mir::Module, &mut Trace) -> Result<()>),
}

pub(super) struct Context<'a> {
    pub options: &'a Options,
    pub trace: &'a mut Trace,
}

use Action::*;

pub(super) const fn pass(name: &'static str, summary: &'static str, action: Action) -> Pass {
    Pass { name, summary, level: OptLevel::O0, action }
}

pub(super) const fn optimisation(
    name: &'static str,
    summary: &'static str,
    run: fn(&mut ir::Module),
) -> Pass {
    pass(name, summary, Ir(run)).from(OptLevel::O2)
}

impl Pass {
    pub(super) const fn from(self, level: OptLevel) -> Pass {
        Pass { level, ..self }
    }

    /// `None` for a pass that reads IR.
    pub(super) fn needs(&self) -> Option<Needs> {
        match self.action {
            Ir(..) | TracedIr(..) | TunedIr(..) | Select(_) => None,
            Mir(needs, _) | Function(needs, _) | Module(needs, _) => Some(needs),
        }
    }
}
