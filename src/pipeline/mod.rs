//! Reads the input, runs the passes of the table, and prints the result.

mod analyses;
mod diff;
mod log;
mod needs;
mod options;
mod passes;
mod plan;
mod program;

use std::io::{self, Write};

use self::log::Log;
pub use self::options::{Analysis, Emit, Language, OptLevel, Options};
use self::passes::PASSES;
use self::plan::Plan;
use self::program::{Code, Program};
use crate::diagnostic::{Diagnostic, Result};
use crate::source::Source;
use crate::{frontend, ir, mir};

const MAX_SOURCE_BYTES: usize = 64 << 20;
/// IR and MIR are much longer than the source that they come from.
const MAX_CODE_BYTES: usize = 1 << 30;
/// Enough for the deepest nesting that the checker allows. Only the part in use takes memory.
const STACK_BYTES: usize = 256 << 20;

/// The names of the passes, in the order in which they run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|pass| pass.name)
}

/// One line on what the pass of this name does.
pub fn pass_summary(name: &str) -> Option<&'static str> {
    PASSES.iter().find(|pass| pass.name == name).map(|pass| pass.summary)
}

/// Compiles SysY source, IR or MIR to the text that `options` ask for.
///
/// # Errors
///
/// If the input is wrong, or `options` do not pass [`Options::check`].
pub fn compile(source: &Source, options: &Options) -> std::result::Result<String, Diagnostic> {
    compile_with_log(source, options, &mut io::sink())
}

/// The same, and writes to `log` the dumps, analyses and times that `options` ask for.
///
/// # Errors
///
/// As for [`compile`]. A log that cannot be written is no error.
pub fn compile_with_log(
    source: &Source,
    options: &Options,
    log: &mut (dyn Write + Send),
) -> std::result::Result<String, Diagnostic> {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("compiler".into()).stack_size(STACK_BYTES);
        let thread =
            builder.spawn_scoped(scope, || translate(source, options, &mut Log::new(log, options)));
        let thread = thread.map_err(|error| {
            Diagnostic::error(format!("cannot start the compiler's thread: {error}"))
        })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn translate(source: &Source, options: &Options, log: &mut Log<'_>) -> Result<String> {
    let plan = Plan::new(options)?;
    let limit =
        if options.language == Language::Source { MAX_SOURCE_BYTES } else { MAX_CODE_BYTES };
    if source.text().len() > limit {
        return Err(Diagnostic::error(format!("the source is larger than {} MiB", limit >> 20)));
    }

    let code =
        match options.language {
            Language::Source => {
                let ast = log.timed("parsing", || frontend::parse(source.text()))?;
                let facts = log
                    .timed("checking", || frontend::check(&ast, options.dialect, options.strict))?;
                match options.emit {
                    Emit::Nothing => return Ok(String::new()),
                    Emit::Ast => return Ok(ast.to_string()),
                    _ => Code::Ir(log.timed("lowering", || {
                        frontend::lower(&ast, &facts, source, options.dialect)
                    })),
                }
            }
            Language::Ir => Code::Ir(log.timed("parsing", || ir::parse(source.text()))?),
            Language::Mir => Code::Mir(log.timed("parsing", || mir::parse(source.text()))?),
        };
    let mut program = Program::new(code, options)?;
    plan.check_cpu(program.target.cpu, options)?;

    for index in 0..=plan.passes.len() {
        for &(analysis, _) in plan.analyses.iter().filter(|&&(_, place)| place == index) {
            log.write(analyses::report(analysis, program.current()));
        }
        let Some(&pass) = plan.passes.get(index) else { break };
        log.before_pass(pass.name, &mut program);
        log.timed(pass.name, || program.run(pass))?;
        log.after_pass(pass.name, &mut program);
        program.verify_after(pass)?;
    }

    match options.emit {
        Emit::Nothing => Ok(String::new()),
        _ if plan.ends_in_assembly => log.timed("printing", || program.assembly(source)),
        _ => Ok(log.timed("printing", || program.current().to_string())),
    }
}
