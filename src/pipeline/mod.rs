//! Runs the front end, then the passes of the table, then a printer.

mod options;
mod passes;

pub use self::options::{Emit, OptLevel, Options};
use self::passes::{Action, PASSES, Pass};
use crate::backend::analysis::live_registers;
use crate::backend::emit::assembly;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Source;
use crate::{frontend, ir, mir};

const MAX_SOURCE_BYTES: usize = 64 << 20;
/// Enough for the deepest nesting that the checker allows. Only the part in use takes memory.
const STACK_BYTES: usize = 256 << 20;

/// The names of the passes, in the order in which they run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

/// Compiles SysY source to the text that `options` ask for.
///
/// # Errors
///
/// If the program is wrong, or `options` are out of range or name no pass.
pub fn compile(source: &Source, options: &Options) -> std::result::Result<String, Diagnostic> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("compiler".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || compile_on_this_thread(source, options));
        let thread = thread.map_err(|error| {
            Diagnostic::error(format!("cannot start the compiler's thread: {error}"))
        })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn compile_on_this_thread(source: &Source, options: &Options) -> Result<String> {
    if !Options::VGPR_LIMITS.contains(&options.max_vgprs) {
        return Err(Diagnostic::error(format!(
            "{} is not a possible number of VGPRs",
            options.max_vgprs
        )));
    }
    if source.text().len() > MAX_SOURCE_BYTES {
        return Err(Diagnostic::error(format!(
            "the source is larger than {} MiB",
            MAX_SOURCE_BYTES >> 20
        )));
    }
    let stop = stopping_point(options)?;

    let ast = frontend::parse(source.text())?;
    let facts = frontend::check(&ast, options.dialect, options.strict)?;
    match options.emit {
        Emit::Nothing => return Ok(String::new()),
        Emit::Ast => return Ok(ast.to_string()),
        Emit::Ir | Emit::Mir | Emit::Assembly => {}
    }
    let mut program = Program::Ir(frontend::lower(&ast, &facts, source, options.dialect));
    drop((ast, facts));

    program.verify_after("the front end", options);
    let is_wanted = |pass: &&Pass| {
        options.emit != Emit::Ir || stop.is_some() || matches!(pass.action, Action::Ir(..))
    };
    for pass in PASSES[..stop.unwrap_or(PASSES.len())].iter().take_while(is_wanted) {
        program.run(pass, options)?;
        program.verify_after(pass.name, options);
    }

    Ok(match program {
        Program::Ir(module) => module.to_string(),
        Program::Mir(module) if options.emit == Emit::Assembly && stop.is_none() => {
            assembly(&module, source).to_string()
        }
        Program::Mir(mut module) => {
            module.definitions().for_each(live_registers::refresh);
            module.to_string()
        }
    })
}

/// How many passes of the table to run, if the options stop it early.
fn stopping_point(options: &Options) -> Result<Option<usize>> {
    let position = |name: &Option<String>, offset| {
        let find = |name: &String| match pass_names().position(|known| known == name) {
            Some(position) => Ok(position + offset),
            None => Err(Diagnostic::error(format!("there is no pass `{name}`"))),
        };
        name.as_ref().map(find).transpose()
    };
    Ok([position(&options.stop_before, 0)?, position(&options.stop_after, 1)?]
        .into_iter()
        .flatten()
        .min())
}

enum Program {
    Ir(ir::Module),
    Mir(mir::Module),
}

impl Program {
    fn run(&mut self, pass: &Pass, options: &Options) -> Result<()> {
        match (&pass.action, &mut *self) {
            (Action::Ir(level, _), _) if *level > options.level => {}
            (Action::Ir(_, run), Program::Ir(module)) => run(module),
            (Action::Select(run), Program::Ir(module)) => {
                *self = Program::Mir(run(module, options)?)
            }
            (Action::Function(run), Program::Mir(module)) => {
                module.definitions().for_each(|function| run(function, options))
            }
            (Action::Module(run), Program::Mir(module)) => run(module, options)?,
            _ => unreachable!("the table has the IR passes, then isel, then the MIR passes"),
        }
        Ok(())
    }

    fn verify_after(&self, stage: &str, options: &Options) {
        let result = match self {
            _ if !options.verify_each => Ok(()),
            Program::Ir(module) => ir::verify::verify(module),
            Program::Mir(module) => mir::verify::verify(module, options.max_vgprs),
        };
        result.unwrap_or_else(|violation| {
            panic!("the program should be valid after {stage}: {violation}")
        });
    }
}
