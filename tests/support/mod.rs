//! What the test programs share. Each uses only part of it.
#![allow(dead_code)]

pub mod case;
pub mod generator;
pub mod llvm;
pub mod shapes;
pub mod stress;
pub mod tools;

use toyc::{
    Dialect, Emit, Executable, Interpreter, Language, Limits, OptLevel, Options, Run, Source,
};

/// Far more than any test needs, so that a miscompiled loop fails instead of hanging.
const MAX_STEPS: u64 = 5_000_000_000;

pub fn path_with_toyc() -> String {
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_toyc")).parent().unwrap();
    let path = std::env::var_os("PATH").unwrap();
    let folders = [folder.to_owned()].into_iter().chain(std::env::split_paths(&path));
    std::env::join_paths(folders).unwrap().into_string().unwrap()
}

/// What the benchmarks time. The Makefile names the `dist` build.
pub fn measured_toyc() -> String {
    std::env::var("TOYC").unwrap_or(env!("CARGO_BIN_EXE_toyc").into())
}

pub fn options(level: OptLevel, max_vgprs: usize, dialect: Dialect) -> Options {
    let mut options = Options::default();
    options.level = level;
    options.max_vgprs = max_vgprs;
    options.dialect = dialect;
    options.verify_each = true;
    options
}

/// For a way of compiling that another test verifies. The verifiers take most of a compilation.
pub fn unverified(options: &Options) -> Options {
    let mut options = options.clone();
    options.verify_each = false;
    options
}

pub fn emitting(emit: Emit, options: &Options) -> Options {
    let mut options = options.clone();
    options.emit = emit;
    options
}

/// The ways in which every program is compiled.
pub fn configurations(dialect: Dialect) -> [Options; 7] {
    [
        (OptLevel::O0, 256),
        (OptLevel::O1, 256),
        (OptLevel::O1, 8),
        (OptLevel::O2, 256),
        (OptLevel::O2, 8),
        (OptLevel::O3, 256),
        (OptLevel::O3, 8),
    ]
    .map(|(level, max_vgprs)| options(level, max_vgprs, dialect))
}

pub fn describe(options: &Options) -> String {
    format!("-{:?} --max-vgprs {}", options.level, options.max_vgprs)
}

/// The name of `source` tells its language.
pub fn options_for(source: &Source, options: &Options) -> Options {
    let mut options = options.clone();
    options.language = match source.name().rsplit('.').next() {
        Some("ll") => Language::Ir,
        Some("mir") => Language::Mir,
        _ => Language::Source,
    };
    options
}

pub fn try_compile(source: &Source, options: &Options) -> Result<String, String> {
    toyc::compile(source, &options_for(source, options))
        .map_err(|diagnostic| diagnostic.render(source, false))
}

pub fn compile(text: &str, options: &Options) -> String {
    try_compile(&Source::new("test.c", text), options).unwrap_or_else(|error| panic!("{error}"))
}

/// Returns the run and what it printed.
pub fn simulate(assembly: &str, mut input: &[u8]) -> (Run, Vec<u8>) {
    let source = Source::new("test.s", assembly);
    let executable = Executable::load(&source)
        .unwrap_or_else(|error| panic!("{}", error.render(&source, false)));
    let mut limits = Limits::default();
    limits.max_steps = Some(MAX_STEPS);
    let mut output = Vec::new();
    (executable.run(&mut input, &mut output, &limits), output)
}

/// What a `.out` file holds: the output, ended by a newline, and then the exit status.
pub fn transcript(output: &[u8], status: u8) -> String {
    let separator = if output.is_empty() || output.ends_with(b"\n") { "" } else { "\n" };
    format!("{}{separator}{status}\n", String::from_utf8_lossy(output))
}

/// Runs assembly, and gives its transcript or its fault.
pub fn simulated_transcript(assembly: &str, input: &[u8]) -> Result<String, String> {
    let (run, output) = simulate(assembly, input);
    run.result.map(|status| transcript(&output, status as u8)).map_err(|fault| fault.to_string())
}

/// The same for source or IR on the interpreter, with its checks on.
pub fn interpreted_transcript(
    source: &Source,
    options: &Options,
    mut input: &[u8],
) -> Result<String, String> {
    let program = Interpreter::load(source, &options_for(source, options))
        .map_err(|error| error.render(source, false))?;
    let (mut limits, mut output) = (Limits::default(), Vec::new());
    limits.max_steps = Some(MAX_STEPS);
    let status =
        program.run(&mut input, &mut output, &limits).result.map_err(|fault| fault.to_string())?;
    Ok(transcript(&output, status as u8))
}
