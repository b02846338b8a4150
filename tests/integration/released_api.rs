//! A program written against the library of version 0.1.0. It names every item of that API, and
//! is never adapted: a change that it does not survive would break users' programs too.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use toyc::{
    Analysis, Cpu, Diagnostic, Dialect, Emit, Executable, Fault, Interpreter, Language, LastUse,
    Limit, Limits, OptLevel, Options, Run, Source, Stats, Warnings,
};

const PROGRAM: &str = "int main() {\n  int n = getint(), unset;\n  while (n < 0) {}\n  if (n == 7) return unset;\n  putint(n + 2);\n  return 3;\n}\n";

#[test]
fn compiles_with_every_option() -> Result<(), Box<dyn Error>> {
    let source = Source::new("sum.c", PROGRAM);
    assert_eq!((source.name(), source.text(), source.line(7)), ("sum.c", PROGRAM, Some("}")));
    let limits: RangeInclusive<usize> = Options::VGPR_LIMITS;

    let mut options = Options::default();
    options.language = Language::Source;
    options.level = OptLevel::O2;
    options.emit = Emit::Mir;
    options.dialect = Dialect::SysY;
    options.strict = true;
    options.warnings = Warnings::Log;
    options.max_vgprs = *limits.start();
    options.cpu = Some(Cpu::Gfx1201);
    options.last_use = LastUse::Spills;
    options.verify_each = true;
    (options.start_before, options.start_after) = (Some("mem2reg".into()), None);
    (options.stop_before, options.stop_after) = (None, Some("regalloc".into()));
    options.run_passes = None;
    (options.print_before, options.print_after) = (vec!["gvn".into()], vec!["isel".into()]);
    options.print_changed = true;
    options.print_analyses = vec![
        Analysis::Dominators,
        Analysis::Frontiers,
        Analysis::Liveness,
        Analysis::LiveIntervals,
        Analysis::LiveStacks,
    ];
    options.time_passes = true;
    options.check()?;

    let mut log = Vec::new();
    let mir: String =
        toyc::compile_with_log(&source, &options, &mut log as &mut (dyn Write + Send))?;
    assert_eq!(mir, toyc::compile(&source, &options)?);
    let log = String::from_utf8(log)?;
    for part in ["warning", "Before gvn", "After isel", "At Start", "Live stacks", "timing report"]
    {
        assert!(log.contains(part), "{part}");
    }
    assert!(toyc::pass_names().any(|name: &'static str| name == "mem2reg"));
    assert!(toyc::runtime_library(Dialect::SysYF).contains("put_int"));

    let _ = [Language::Ir, Language::Mir];
    let _ = [OptLevel::O0, OptLevel::O1];
    let _ = [Emit::Nothing, Emit::Ast, Emit::Ir, Emit::Assembly];
    let _ = [Warnings::Off, Warnings::Deny];
    let _ = [LastUse::Off, LastUse::All];
    let _ = [Cpu::Gfx1100, Cpu::Gfx1200];
    Ok(())
}

#[test]
fn renders_a_mistake() {
    let source = Source::new("bad.c", b"int main() { return x; }");
    let mistake: Diagnostic = toyc::compile(&source, &Options::default()).unwrap_err();
    assert!(mistake.to_string().contains("`x`"));
    assert!(mistake.render(&source, false).contains("bad.c:1:21"));
    assert!(mistake.render(&source, true).starts_with("\x1b[0m\x1b[1m\x1b[38;5;9merror"));
}

#[test]
fn runs_on_both_engines() -> Result<(), Box<dyn Error>> {
    let (source, options) = (Source::new("sum.c", PROGRAM), Options::default());
    let executable = Executable::load(&Source::new("sum.s", toyc::compile(&source, &options)?))?;
    let interpreter = Interpreter::load(&source, &options)?;
    let mut limits = Limits::default();
    (limits.max_steps, limits.max_memory, limits.max_output) = (None, Some(1 << 20), Some(100));
    (limits.max_time, limits.skips_checks) = (None, false);

    let mut output = Vec::new();
    let run: Run = executable.run_with_cycles(&mut &b"40"[..], &mut output, &limits);
    let (stats, _): (Stats, &String) = (run.stats, &run.timer_report);
    assert_eq!((run.result?, &output[..]), (3, &b"42"[..]));
    let arithmetic = stats.vector_alu + stats.scalar_alu + stats.branches + stats.waits;
    let memory =
        stats.global_loads + stats.global_stores + stats.scratch_loads + stats.scratch_stores;
    assert_eq!(stats.instructions, arithmetic + memory);
    assert!(stats.last_use_loads <= stats.scratch_loads && stats.cycles > Some(0u64));

    let run = interpreter.run(&mut &b"7"[..], &mut io::sink(), &limits);
    let opcodes: &BTreeMap<&'static str, u64> = &run.opcodes;
    assert!(opcodes["load"] > 0);
    let fault: Fault = run.result.unwrap_err();
    assert!(fault.source_line().is_some() && !fault.is_limit() && fault.io_error().is_none());

    limits.max_time = Some(Duration::from_millis(1));
    let run = executable.run(&mut &b"-1"[..], &mut io::sink(), &limits);
    assert_eq!(run.result.unwrap_err().limit(), Some(Limit::Time));
    let _ = [Limit::Steps, Limit::Memory, Limit::Output];
    Ok(())
}

#[test]
fn its_types_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Source, Options, Limits, Diagnostic, Executable, Interpreter, Run)>();
}
