//! The program between two passes, and the checks on it.

use std::fmt;

use super::code::Code;
use super::needs::Needs;
use super::options::{Language, Options};
use super::pass::{Action, Context, Pass};
use super::passes::{ALLOCATION, SELECTION};
use super::replacement::{Exchange, Replacement};
use super::trace::Trace;
use crate::backend::analysis::live_registers;
use crate::backend::checks;
use crate::diagnostic::{self, Diagnostic, Result};
use crate::json::SourceNames;
use crate::mir::{FunctionPrinter, Target, known};
use crate::support::recorder::Recorder;
use crate::support::rule::Violation;
use crate::support::source::Source;
use crate::{ir, mir};

pub(crate) struct Program<'a> {
    code: Code,
    pub target: Target,
    pub trace: Trace,
    options: &'a Options,
    /// Passes leave `killed`, `dead` and the live-in lists to whoever is going to read them.
    has_stale_flags: bool,
    /// What the allocation checker compares with, for as long as only slots change after that.
    before_allocation: Option<mir::Module>,
    /// Only if the program is going to be written as JSON, or given to someone else's pass.
    names: Option<SourceNames>,
    /// Only the table's own order of passes, on toyc's own MIR, can be trusted.
    is_trusted: bool,
}

impl<'a> Program<'a> {
    pub(super) fn new(mut code: Code, source: &Source, options: &'a Options) -> Result<Self> {
        let mut target =
            Target { cpu: options.cpu.unwrap_or_default(), max_vgprs: options.max_vgprs };
        if let Code::Mir(module) = &mut code {
            target.cpu = options.cpu.unwrap_or(module.target.cpu);
            target.max_vgprs = target.max_vgprs.min(module.target.max_vgprs);
            module.target = target;
        }
        let is_source = options.language == Language::Source;
        let lowered =
            if let (Code::Ir(module), true) = (&code, is_source) { Some(module) } else { None };
        let needs_names = options.writes_json || !options.replacements.is_empty();
        let program = Program {
            names: needs_names.then(|| SourceNames::new(source, lowered)),
            is_trusted: options.language != Language::Mir && options.run_passes.is_none(),
            code,
            target,
            trace: Trace::default(),
            options,
            has_stale_flags: false,
            before_allocation: None,
        };
        match program.verify() {
            Err(violation) if is_source => Err(broken_by("the front end", &violation)),
            verdict => verdict.map(|()| program).map_err(invalid_mir),
        }
    }

    pub(super) fn run(&mut self, pass: &Pass) -> Result<()> {
        if let (Some(needs), Code::Mir(module)) = (pass.needs(), &self.code) {
            if !self.is_trusted {
                require(needs, module, format_args!("`{}` cannot run on this code", pass.name))?;
            }
            if needs != Needs::Slots {
                self.has_stale_flags = true;
                self.before_allocation =
                    (self.options.verify_each && pass.name == ALLOCATION).then(|| module.clone());
            }
        }
        let (options, trace) = (self.options, &mut self.trace);
        match (&pass.action, &mut self.code) {
            (Action::Ir(run), Code::Ir(module)) => trace.with_remarks(module, run),
            (Action::TracedIr(run), Code::Ir(module)) => run(module, trace),
            (Action::TunedIr(run), Code::Ir(module)) => {
                trace.with_remarks(module, |module| run(module, self.target))
            }
            (Action::Select(run), Code::Ir(module)) => {
                if self.names.is_some() {
                    trace.selection = Recorder::on();
                }
                let selected = run(module, self.target, Context { options, trace })?;
                if let Some(names) = &mut self.names {
                    names.follow_selection(module, trace.selection.events());
                }
                self.code = Code::Mir(selected);
                self.has_stale_flags = true;
            }
            (Action::Mir(needs, run), Code::Mir(module)) => needs.functions(module).for_each(run),
            (Action::Function(needs, run), Code::Mir(module)) => needs
                .functions(module)
                .for_each(|function| run(function, self.target, Context { options, trace })),
            (Action::Module(_, run), Code::Mir(module)) => run(module, trace)?,
            _ => unreachable!("the plan gives each pass its language"),
        }
        Ok(())
    }

    /// Runs `replacement` in place of `pass`.
    pub(super) fn replace(&mut self, pass: &Pass, replacement: &Replacement) -> Result<Exchange> {
        let before = self.current().clone();
        if let (Some(needs), Code::Mir(module), false) = (pass.needs(), &before, self.is_trusted) {
            require(needs, module, format_args!("`{}` cannot run on this code", pass.name))?;
        }
        let target = (pass.needs().is_some() || pass.name == SELECTION).then_some(self.target);
        self.code = replacement.run(&before, target, self.names())?;
        self.is_trusted &= target.is_none();
        self.before_allocation = None;
        Ok(Exchange { pass: pass.name, before, after: self.code.clone() })
    }

    fn names(&self) -> &SourceNames {
        self.names.as_ref().expect("the options have asked for names")
    }

    pub(super) fn into_json(mut self) -> Result<String> {
        self.current();
        self.code.to_json(self.names())
    }

    pub(super) fn verify_after(&self, pass: &Pass) -> Result<()> {
        self.verify().map_err(|violation| broken_by(&format!("`{}`", pass.name), &violation))
    }

    fn verify(&self) -> std::result::Result<(), Violation> {
        let module = match &self.code {
            _ if !self.options.verify_each => return Ok(()),
            Code::Ir(module) => return ir::verify::verify(module),
            Code::Mir(module) => module,
        };
        mir::verify::verify(module)?;
        checks::check_functions(module, !self.has_stale_flags)?;
        if self.options.language == Language::Mir && !self.has_stale_flags {
            module.definitions().filter(|function| known::is_known(function)).try_for_each(
                |function| {
                    checks::registers::check_results_are_read(FunctionPrinter { module, function })
                },
            )?;
        }
        self.before_allocation
            .as_ref()
            .map_or(Ok(()), |before| checks::allocation::check(before, module))
    }

    /// The code, ready to be shown.
    pub fn current(&mut self) -> &Code {
        if let (Code::Mir(module), true) =
            (&mut self.code, std::mem::take(&mut self.has_stale_flags))
        {
            module
                .definitions_mut()
                .filter(|function| known::is_known(function))
                .for_each(live_registers::refresh);
        }
        &self.code
    }

    /// For an observer that gives the instructions their origins.
    pub fn code_mut(&mut self) -> &mut Code {
        &mut self.code
    }

    pub(super) fn into_code(mut self) -> Code {
        self.current();
        self.code
    }

    /// For printing as assembly, which reads no flags.
    pub(super) fn into_expanded(self) -> Result<mir::Module> {
        let Code::Mir(module) = self.code else { unreachable!("the plan selects instructions") };
        if !self.is_trusted {
            require(Needs::Expanded, &module, "this code cannot be printed as assembly")?;
        }
        Ok(module)
    }
}

fn require(needs: Needs, module: &mir::Module, otherwise: impl fmt::Display) -> Result<()> {
    needs.check(module).map_err(|violation| invalid_mir(violation).with_note(otherwise))
}

fn invalid_mir(violation: Violation) -> Diagnostic {
    Diagnostic::from(violation).or_code(diagnostic::Code::InvalidMir)
}

fn broken_by(stage: &str, violation: &Violation) -> Diagnostic {
    Diagnostic::error(format!("{stage} has broken the program: {violation}"))
        .with_note("this is a fault in toyc, not in the input")
}
