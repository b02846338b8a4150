//! Reads the input, runs the passes of the table, and prints the result. An [`Observer`] may watch.

mod code;
mod needs;
mod observer;
mod options;
#[cfg(test)]
mod order;
mod pass;
mod passes;
mod plan;
mod program;
mod replace;
mod replacement;
mod trace;

pub(crate) use self::code::Code;
pub(crate) use self::observer::{Observer, Unobserved};
pub use self::options::{Analysis, Emit, Language, OptLevel, Options, Warnings};
pub(crate) use self::pass::Pass;
use self::passes::PASSES;
pub(crate) use self::passes::{ALLOCATION, MARKING, SELECTION};
use self::plan::Plan;
pub(crate) use self::plan::{is_pass_instance, lowest_level_of};
pub(crate) use self::program::Program;
pub(crate) use self::replacement::{Exchange, Format, Replacement};
pub(crate) use self::trace::Trace;
use crate::backend::emit;
use crate::diagnostic::{self, Diagnostic, Result, look_alike};
use crate::support::source::{File, Source};
use crate::{frontend, ir, ir_reader, link, mir};

/// The names of the passes, in the order in which they first run.
pub fn pass_names() -> impl Iterator<Item = &'static str> {
    pass_summaries().map(|(name, _)| name)
}

/// The same with a line on what each does.
pub(crate) fn pass_summaries() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut seen = rustc_hash::FxHashSet::default();
    PASSES.iter().filter(move |pass| seen.insert(pass.name)).map(|pass| (pass.name, pass.summary))
}

/// Compiles source, IR or MIR to the text that `options` ask for.
///
/// # Errors
///
/// If the input is wrong, or `options` do not pass [`Options::check`].
pub fn compile(source: &Source, options: &Options) -> std::result::Result<String, Diagnostic> {
    compile_observed(source, options, &mut Unobserved)
}

pub(crate) fn compile_observed(
    source: &Source,
    options: &Options,
    observer: &mut impl Observer,
) -> Result<String> {
    on_large_stack(|| {
        Ok(match translate(source, options, observer)? {
            Outcome::Text(text) => text,
            Outcome::Code(code) => observer.step("printing", || code.to_string()),
            Outcome::Assembly(module) => {
                observer.step("printing", || emit::assembly(&module, source).to_string())
            }
        })
    })
}

/// What the passes have made, before it is printed.
pub(crate) enum Outcome {
    /// The options stop at the syntax tree, or ask for JSON or for nothing.
    Text(String),
    Code(Code),
    /// MIR of which each instruction is one line of assembly.
    Assembly(mir::Module),
}

pub(crate) fn build(
    source: &Source,
    options: &Options,
    observer: &mut impl Observer,
) -> Result<Outcome> {
    on_large_stack(|| translate(source, options, observer))
}

/// The first half of [`build`]: the program before any pass. A view that shows it at several levels
/// reads it only once.
pub(crate) fn read(
    source: &Source,
    options: &Options,
    observer: &mut impl Observer,
) -> Result<Code> {
    let options = options.for_whole_pipeline(Emit::Ir);
    let code = on_large_stack(|| read_units(source, &options, observer, &mut String::new()))?;
    Ok(code.expect("the options ask for code"))
}

/// The second half.
pub(crate) fn build_from(
    code: Code,
    source: &Source,
    options: &Options,
    observer: &mut impl Observer,
) -> Result<Outcome> {
    on_large_stack(|| follow(&Plan::new(options)?, code, source, options, observer))
}

/// What toyc's own pass makes of what was given to its replacement.
pub(crate) fn redo(exchange: &Exchange, source: &Source, options: &Options) -> Result<Code> {
    let pass = PASSES.iter().find(|pass| pass.name == exchange.pass).expect("it has run");
    let options = Options { verify_each: false, replacements: Vec::new(), ..options.clone() };
    let mut program = Program::new(exchange.before.clone(), source, &options)?;
    on_large_stack(|| program.run(pass))?;
    Ok(program.into_code())
}

/// The IR after the passes of the level. The options that choose the output are ignored.
pub(crate) fn build_ir(source: &Source, options: &Options) -> Result<ir::Module> {
    match build(source, &options.for_whole_pipeline(Emit::Ir), &mut Unobserved)? {
        Outcome::Code(Code::Ir(module)) => Ok(module),
        _ => unreachable!("the plan ends before instruction selection"),
    }
}

/// The same for the MIR that is printed as assembly.
pub(crate) fn build_mir(source: &Source, options: &Options) -> Result<mir::Module> {
    match build(source, &options.for_whole_pipeline(Emit::Assembly), &mut Unobserved)? {
        Outcome::Assembly(module) => Ok(module),
        _ => unreachable!("the plan runs every pass"),
    }
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    /// Enough for the deepest nesting that the checker allows. Only the part in use takes memory.
    const STACK_BYTES: usize = 256 << 20;
    stacker::grow(STACK_BYTES, work)
}

/// WebAssembly's calls are on the host's stack, which a program cannot replace.
#[cfg(target_family = "wasm")]
pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    work()
}

fn translate(source: &Source, options: &Options, observer: &mut impl Observer) -> Result<Outcome> {
    let (plan, mut text) = (Plan::new(options)?, String::new());
    match read_units(source, options, observer, &mut text)? {
        Some(code) => follow(&plan, code, source, options, observer),
        None => Ok(Outcome::Text(text)),
    }
}

/// Gives no code if the options stop before that. What they ask for is then added to `text`.
fn read_units(
    source: &Source,
    options: &Options,
    observer: &mut impl Observer,
    text: &mut String,
) -> Result<Option<Code>> {
    for unit in source.units() {
        check_size(unit.text().len(), options.language)?;
        look_alike::check_start(unit)?;
    }
    if options.language == Language::Mir {
        return Ok(Some(Code::Mir(observer.step("parsing", || mir::parse(source.text()))?)));
    }
    let mut modules = Vec::new();
    for unit in source.units() {
        modules.extend(read_unit(source, unit, options, observer, text)?);
    }
    Ok(Some(Code::Ir(match modules.len() {
        count if count < source.units().len() => return Ok(None),
        1 => modules.remove(0),
        _ => observer.step("linking", || link::link(&modules))?,
    })))
}

fn follow(
    plan: &Plan,
    code: Code,
    source: &Source,
    options: &Options,
    observer: &mut impl Observer,
) -> Result<Outcome> {
    let mut program = Program::new(code, source, options)?;
    plan.check_cpu(program.target.cpu, options)?;
    run_passes(plan, &mut program, options, observer)?;

    Ok(match options.emit {
        Emit::Nothing => Outcome::Text(String::new()),
        _ if options.writes_json => Outcome::Text(program.into_json()?),
        _ if plan.ends_in_assembly => Outcome::Assembly(program.into_expanded()?),
        _ => Outcome::Code(program.into_code()),
    })
}

fn read_unit(
    source: &Source,
    unit: &File,
    options: &Options,
    observer: &mut impl Observer,
    text: &mut String,
) -> Result<Option<ir::Module>> {
    // The options have the language of the first file. The others are told by their names.
    let own = unit.path().filter(|_| unit.index() > 0).map(Language::of);
    if own.unwrap_or(options.language) == Language::Ir {
        return observer.step("parsing", || ir_reader::parse(unit)).map(Some);
    }
    if options.emit == Emit::Preprocessed {
        *text += &frontend::preprocessed(source, unit, options.dialect)?;
        return Ok(None);
    }
    let arena = bumpalo::Bump::new();
    let checked = observer.step("parsing and checking", || {
        frontend::analyze(source, unit, &arena, options.dialect, options.strict)
    })?;
    report_warnings(&checked, options, observer)?;
    match options.emit {
        Emit::Nothing => {}
        Emit::Ast => *text += &checked.ast.to_string(),
        _ => {
            return Ok(Some(observer.step("lowering", || frontend::lower(&checked, source))));
        }
    }
    Ok(None)
}

fn run_passes(
    plan: &Plan,
    program: &mut Program<'_>,
    options: &Options,
    observer: &mut impl Observer,
) -> Result<()> {
    observer.start(program);
    for (done, &pass) in plan.passes.iter().enumerate() {
        plan.analyses_after(done).for_each(|analysis| observer.analyse(analysis, program));
        observer.before_pass(pass, program);
        match options.replacements.iter().rfind(|it| it.pass == pass.name) {
            None => observer.step(pass.name, || program.run(pass))?,
            Some(other) => {
                let exchange = observer.step(pass.name, || program.replace(pass, other))?;
                observer.replaced(exchange);
            }
        }
        observer.after_pass(pass, program);
        program.verify_after(pass)?;
    }
    plan.analyses_after(plan.passes.len()).for_each(|analysis| observer.analyse(analysis, program));
    Ok(())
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
    &Options { warnings: policy, ref silenced, .. }: &Options,
    observer: &mut impl Observer,
) -> Result<()> {
    if policy == Warnings::Off {
        return Ok(());
    }
    let found = observer.step("warnings", || frontend::find_warnings(checked)).into_iter();
    let found = found.filter(|it| it.code().is_none_or(|code| !silenced.contains(&code)));
    if policy == Warnings::Deny {
        return Diagnostic::join(found)
            .map_or(Ok(()), |errors| Err(errors.with_note("`-Werror` makes warnings errors")));
    }
    Diagnostic::join(found.map(Diagnostic::into_warning))
        .iter()
        .for_each(|warnings| observer.warn(warnings));
    Ok(())
}
