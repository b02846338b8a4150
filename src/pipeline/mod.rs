//! Reads the input, runs the passes of the table, and prints the result.

mod analyses;

mod log;
mod needs;
mod options;
mod passes;
mod plan;
mod program;
mod runnable;
pub(crate) mod trace;

use std::io::{self, Write};

use self::log::Log;
pub use self::options::{Analysis, Emit, Language, OptLevel, Options, Warnings};
use self::passes::PASSES;
use self::plan::Plan;
pub(crate) use self::program::Code;
use self::program::Program;
pub(crate) use self::runnable::{Engine, Refusal, Runnable, is_assembly};
use crate::diagnostic::{self, Diagnostic, Result, Style};
use crate::exec::Interpreter;
use crate::support::source::Source;
use crate::{frontend, ir, mir};

/// Enough for the deepest nesting that the checker allows. Only the part in use takes memory.
const STACK_BYTES: usize = 256 << 20;

/// The names of the passes, in the order in which they first run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    pass_summaries().map(|(name, _)| name)
}

/// The same with a line on what each does.
pub(crate) fn pass_summaries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut seen = rustc_hash::FxHashSet::default();
    PASSES.iter().filter(move |pass| seen.insert(pass.name)).map(|pass| (pass.name, pass.summary))
}

/// Compiles SysY source, IR or MIR to the text that `options` ask for.
///
/// # Errors
///
/// If the input is wrong, or `options` do not pass [`Options::check`].
pub fn compile(source: &Source, options: &Options) -> std::result::Result<String, Diagnostic> {
    compile_with_log(source, options, &mut io::sink())
}

/// The same, and writes to `log` the warnings, dumps, analyses and times that `options` ask for.
///
/// # Errors
///
/// As for [`compile`]. A log that cannot be written is no error.
pub fn compile_with_log(
    source: &Source,
    options: &Options,
    log: &mut (dyn Write + Send),
) -> std::result::Result<String, Diagnostic> {
    compile_in_style(source, options, log, Style::Plain)
}

/// `style` is that of the warnings.
pub(crate) fn compile_in_style(
    source: &Source,
    options: &Options,
    log: &mut (dyn Write + Send),
    style: Style,
) -> Result<String> {
    on_large_stack(|| {
        let log = &mut Log::new(log, options, style);
        Ok(match translate(source, options, log)? {
            Outcome::Text(text) => text,
            Outcome::Assembly(program) => log.timed("printing", || program.assembly(source))?,
            Outcome::Code(mut program) => log.timed("printing", || program.current().to_string()),
        })
    })
}

/// The IR after the passes of the level. The options that choose the output are ignored.
pub(crate) fn build_ir(source: &Source, options: &Options) -> Result<ir::Module> {
    match build(source, options, Emit::Ir)? {
        Code::Ir(module) => Ok(module),
        Code::Mir(_) => unreachable!("the plan ends before instruction selection"),
    }
}

/// The same for the final MIR.
pub(crate) fn build_mir(source: &Source, options: &Options) -> Result<mir::Module> {
    match build(source, options, Emit::Mir)? {
        Code::Mir(module) => Ok(module),
        Code::Ir(_) => unreachable!("the plan selects instructions"),
    }
}

fn build(source: &Source, options: &Options, emit: Emit) -> Result<Code> {
    let options = options.for_whole_pipeline(emit);
    on_large_stack(|| {
        match translate(source, &options, &mut Log::new(&mut io::sink(), &options, Style::Plain))? {
            Outcome::Code(program) => Ok(program.into_code()),
            _ => unreachable!("the options ask for IR or MIR"),
        }
    })
}

impl Interpreter {
    /// Compiles SysY source, or reads IR, and runs the passes of the level on it. The options
    /// that choose the output are ignored.
    ///
    /// # Errors
    ///
    /// If the input is wrong or is MIR, has no `main`, or calls a function that nothing defines.
    pub fn load(
        source: &Source,
        options: &Options,
    ) -> std::result::Result<Interpreter, Diagnostic> {
        Interpreter::new(build_ir(source, options)?, source)
    }
}

fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}

/// What is left to print once the passes have run.
enum Outcome<'a> {
    Text(String),
    Code(Program<'a>),
    Assembly(Program<'a>),
}

fn translate<'a>(source: &Source, options: &'a Options, log: &mut Log<'_>) -> Result<Outcome<'a>> {
    let plan = Plan::new(options)?;
    check_size(source.text().len(), options.language)?;

    let code = match options.language {
        Language::Source => {
            let checked = log.timed("parsing and checking", || {
                frontend::analyze(source.text(), options.dialect, options.strict)
            })?;
            report_warnings(&checked, source, options.warnings, log)?;
            match options.emit {
                Emit::Nothing => return Ok(Outcome::Text(String::new())),
                Emit::Ast => return Ok(Outcome::Text(checked.ast.to_string())),
                _ => Code::Ir(
                    log.timed("lowering", || frontend::lower(&checked, source, options.dialect)),
                ),
            }
        }
        Language::Ir => Code::Ir(log.timed("parsing", || ir::parse(source.text()))?),
        Language::Mir => Code::Mir(log.timed("parsing", || mir::parse(source.text()))?),
    };
    let mut program = Program::new(code, options)?;
    plan.check_cpu(program.target.cpu, options)?;

    log.start(&mut program);
    for index in 0..=plan.passes.len() {
        for &(analysis, _) in plan.analyses.iter().filter(|&&(_, place)| place == index) {
            log.write(analyses::report(analysis, program.current()));
        }
        let Some(&pass) = plan.passes.get(index) else { break };
        log.before_pass(pass.name, &mut program);
        log.timed(pass.name, || program.run(pass))?;
        log.after_pass(pass, &mut program);
        program.verify_after(pass)?;
    }

    Ok(match options.emit {
        Emit::Nothing => Outcome::Text(String::new()),
        _ if plan.ends_in_assembly => Outcome::Assembly(program),
        _ => Outcome::Code(program),
    })
}

/// IR and MIR are much longer than the source that they come from.
pub(crate) fn max_bytes(language: Language) -> usize {
    if language == Language::Source { 64 << 20 } else { 1 << 30 }
}

pub(crate) fn check_size(bytes: usize, language: Language) -> Result<()> {
    if bytes <= max_bytes(language) {
        return Ok(());
    }
    let message = format!("the source is larger than {} MiB", max_bytes(language) >> 20);
    Err(Diagnostic::error(message).or_code(diagnostic::Code::SourceTooLarge))
}

fn report_warnings(
    checked: &frontend::Checked<'_>,
    source: &Source,
    policy: Warnings,
    log: &mut Log<'_>,
) -> Result<()> {
    if policy == Warnings::Off {
        return Ok(());
    }
    let found = log.timed("warnings", || frontend::find_warnings(checked)).into_iter();
    if policy == Warnings::Deny {
        return Diagnostic::join(found)
            .map_or(Ok(()), |errors| Err(errors.with_note("`-Werror` makes warnings errors")));
    }
    Diagnostic::join(found.map(Diagnostic::into_warning))
        .iter()
        .for_each(|warnings| log.warn(warnings, source));
    Ok(())
}
