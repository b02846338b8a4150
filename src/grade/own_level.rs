//! A student's compiler that is right at -O0 and wrong at a higher level has its mistake in what
//! that level adds. So its two outputs are a program before and after a pass, and
//! [`mod@cause`] can say where they part.

use super::command::LEVEL;
use super::runners::Runners;
use super::settings::Settings;
use super::trial::{Program, Trial};
use super::verdict::{Finding, Verdict};
use crate::ir::{Module, Name};
use crate::pipeline::{OptLevel, Options};
use crate::{cause, ir_reader, link};

/// The same case at -O0, if a comparison with that could explain `finding`.
pub(super) fn at_o0<'a>(
    settings: &Settings,
    finding: &Finding,
    program: &Program,
    trial: &Trial<'a>,
) -> Option<Trial<'a>> {
    use Verdict::*;
    let is_wrong = matches!(
        finding.verdict,
        WrongOutput
            | WrongExitStatus
            | CompileError
            | RunTimeFault
            | TimeOut
            | MemoryLimit
            | OutputLimit
    );
    let has_levels = settings.compiler.as_ref().is_some_and(|command| command.has(LEVEL));
    let is_ir = memchr::memmem::find(&program.text, b"define ").is_some();
    let is_wanted = is_wrong && has_levels && is_ir && trial.options.level > OptLevel::O0;
    is_wanted.then(|| Trial::new(trial.case, OptLevel::O0, settings).ok())?
}

/// `outputs` are the compiler's at -O0, and at the level of `trial`.
pub(super) fn cause(
    runners: &Runners<'_>,
    trial: &Trial<'_>,
    outputs: [&Program; 2],
) -> Option<String> {
    let own = trial.own_at(OptLevel::O0);
    let (source, Options { dialect, level, .. }) = (runners.source(&own, false), &trial.options);
    let [(mut before, library), (after, _)] =
        [read(runners, outputs[0])?, read(runners, outputs[1])?];
    let linked = |module: &Module| match &library {
        Some(library) => link::link(&[module.clone(), library.clone()]).ok(),
        None => Some(module.clone()),
    };
    // Only valid IR can be linked.
    let is_valid = cause::of_invalid_ir(&before, &after, &source).is_none();
    let own = runners.ir(&own).ok().and_then(|own| linked(&own)).unwrap_or_default();
    before = cause::with_spans_of(
        &own,
        linked(&before)?,
        &source,
        *dialect,
        &trial.input,
        &trial.limits,
    );
    let after = if is_valid { linked(&after)? } else { after };
    let cause =
        cause::of_wrong_run(&before, &after, &source, *dialect, &trial.input, &trial.limits)?;
    Some(format!(
        "at -O0 the compiler is right, and this is where its -{level:?} parts from that:\n{cause}"
    ))
}

/// With the course's library, if there is one.
fn read(runners: &Runners<'_>, output: &Program) -> Option<(Module, Option<Module>)> {
    let source = runners.source(output, true);
    let mut module = ir_reader::parse_unverified(source.first()).ok()?;
    keep_numbers(&mut module);
    Some((module, source.units().nth(1).and_then(|library| ir_reader::parse(library).ok())))
}

/// The printer would write the student's `%5` as `%op5`.
fn keep_numbers(module: &mut Module) {
    for function in module.functions.values_mut() {
        let params = function.params.iter_mut().map(|param| &mut param.name);
        let blocks = function.blocks.values_mut().map(|block| &mut block.name);
        for name in
            params.chain(blocks).chain(function.insts.values_mut().map(|inst| &mut inst.name))
        {
            if let Name::Number(number) = *name {
                *name = Name::Text(function.texts.len() as u32);
                function.texts.push(number.to_string());
            }
        }
    }
}
