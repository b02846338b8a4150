//! Joins the compiler to the engines, which know nothing of each other.

use std::io::{Read, Write};

use crate::backend::emit;
use crate::diagnostic::{Diagnostic, Style};
use crate::dialect::Rule;
use crate::exec::{Executable, Interpreter, Limits, Profile, Run};
use crate::link::link_library;
use crate::pipeline::{Options, build_ir, build_mir};
use crate::runtime::is_buaa;
use crate::support::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Engine {
    Gfx,
    Ir,
}

pub(crate) fn is_assembly(path: &std::path::Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("s"))
}

/// Whether the program calls a function that can read standard input.
pub(crate) fn reads_input(source: &Source, options: &Options) -> bool {
    let reads = |name: &str| ["get", "scanf", "read", "input"].iter().any(|it| name.contains(it));
    let Ok(module) = build_ir(source, options) else { return false };
    // Even without a call, a SysY program declares its library.
    let mut callees =
        module.definitions().flat_map(|it| it.all_insts()).filter_map(|it| it.1.kind.callee());
    callees.any(|id| module.functions[id].is_declaration() && reads(&module.functions[id].name))
}

impl Interpreter {
    /// Compiles SysY source, or reads IR, and runs the passes of the level on it. The options
    /// that choose the output are ignored.
    ///
    /// # Errors
    ///
    /// If the input is wrong or is MIR, has no `main`, or calls a function that nothing defines.
    pub fn load(source: &Source, options: &Options) -> Result<Interpreter, Diagnostic> {
        Interpreter::of_module(build_ir(source, options)?, source, options)
    }

    pub(crate) fn of_module(
        mut module: crate::ir::Module,
        source: &Source,
        options: &Options,
    ) -> Result<Interpreter, Diagnostic> {
        let is_buaa = is_buaa(
            options.dialect,
            module.functions.values().filter(|it| it.is_declaration()).map(|it| &it.name),
        );
        link_library::for_interpreter(&mut module);
        Interpreter::new(module, source, is_buaa)
    }
}

/// A program made ready for one of the two engines.
pub(crate) enum Runnable<'a> {
    /// With what the assembly was compiled from.
    Gfx(Box<Executable>, Option<&'a Source>),
    Ir(Box<Interpreter>),
}

/// A diagnostic, with the text that it is about if that is generated assembly.
pub(crate) struct Refusal(Diagnostic, Option<Box<Source>>);

impl Refusal {
    pub fn render(&self, source: &Source, style: Style) -> String {
        self.0.render_as(self.1.as_deref().unwrap_or(source), style)
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Refusal {
        Refusal(diagnostic, None)
    }
}

impl<'a> Runnable<'a> {
    pub fn compile(source: &'a Source, options: &Options, engine: Engine) -> Result<Self, Refusal> {
        if engine == Engine::Ir {
            return Ok(Runnable::Ir(Box::new(Interpreter::load(source, options)?)));
        }
        let module = build_mir(source, options)?;
        if !module.has_kernel() {
            return Err(Diagnostic::no_main(module.definitions().map(|own| &*own.name)).into());
        }
        let assembly = Source::new("<assembly>", emit::assembly(&module, source).to_string());
        match Executable::load(&assembly) {
            Ok(mut executable) => {
                let declared = module.functions.values().filter(|it| it.is_declaration());
                executable.use_buaa_library(is_buaa(options.dialect, declared.map(|it| &it.name)));
                Ok(Runnable::Gfx(Box::new(executable), Some(source)))
            }
            Err(diagnostic) => Err(Refusal(diagnostic, Some(Box::new(assembly)))),
        }
    }

    pub fn assemble(assembly: &Source, options: &Options) -> Result<Self, Refusal> {
        let mut executable = Executable::load(assembly)?;
        executable.use_buaa_library(options.dialect.follows(Rule::GetintTakesNewline));
        Ok(Runnable::Gfx(Box::new(executable), None))
    }

    /// A run with a closer look, which only the simulator offers.
    pub fn profile(
        &self,
        mut input: &[u8],
        output: &mut dyn Write,
        limits: &Limits,
        cache_bytes: Option<u64>,
    ) -> (Run, Profile) {
        match self {
            Runnable::Gfx(executable, _) => {
                executable.profile(&mut input, output, limits, cache_bytes)
            }
            Runnable::Ir(_) => (self.run(&mut input, output, limits), Profile::default()),
        }
    }

    pub fn run(&self, input: &mut dyn Read, output: &mut dyn Write, limits: &Limits) -> Run {
        self.run_timed(false, input, output, limits)
    }

    /// Only the simulator has a model of time, which `counts_cycles` turns on.
    pub fn run_timed(
        &self,
        counts_cycles: bool,
        input: &mut dyn Read,
        output: &mut dyn Write,
        limits: &Limits,
    ) -> Run {
        let (executable, source) = match self {
            Runnable::Ir(interpreter) => return interpreter.run(input, output, limits),
            Runnable::Gfx(executable, source) => (executable, source),
        };
        let run = if counts_cycles { Executable::run_with_cycles } else { Executable::run };
        let mut run = run(executable, input, output, limits);
        if let (Err(fault), Some(source)) = (&mut run.result, source) {
            fault.add_excerpt(source);
        }
        run
    }
}
