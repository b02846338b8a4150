//! What toyc's own code shows about a case. That tells a compiler's failures from the case's.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::counts::{Counts, Opcodes};
use super::promotion::Allowance;
use super::runners::Runners;
use super::settings::Runner;
use super::trial::{Program, Trial};
use super::verdict::{Finding, Verdict};
use crate::exec::Limits;
use crate::ir::{Inst, InstKind, Module, Value};
use crate::pipeline::OptLevel;
use crate::run::Engine;
use crate::runtime::reaches_host;

/// For a run that is made only for its counts: a second or two.
const MAX_COUNTED_STEPS: u64 = 200_000_000;
/// Correct code at -O0 may well be this much slower than toyc's.
const SLACK: u32 = 3;
const MIN_NATIVE_TIME: Duration = Duration::from_secs(2);

/// Each fact is found when it is first needed, and once for a whole class.
#[derive(Default)]
pub(super) struct Reference {
    /// By level.
    counts: [OnceLock<Option<Counts>>; 4],
    allowance: OnceLock<Allowance>,
    undefined: OnceLock<Option<Finding>>,
    time_out: OnceLock<(Verdict, String)>,
}

/// For the counts of a program that has not been on the interpreter.
pub(super) fn executed(
    runners: &Runners<'_>,
    program: &Program,
    trial: &Trial<'_>,
) -> Option<Opcodes> {
    let mut limits = Limits { skips_checks: true, ..trial.limits.clone() };
    if !matches!(runners.settings.runner, Runner::Own(Engine::Ir)) {
        limits.max_steps = Some(MAX_COUNTED_STEPS);
    }
    runners.on_engine(Engine::Ir, program, &trial.input, &limits).ok()?.opcodes
}

impl Reference {
    pub fn counts(&self, runners: &Runners<'_>, trial: &Trial<'_>) -> Option<Counts> {
        *self.counts[trial.options.level as usize].get_or_init(|| {
            let program = trial.own_at(trial.options.level);
            Some(Counts::new(&runners.ir(&program).ok()?, executed(runners, &program, trial)))
        })
    }

    pub fn allowance(&self, runners: &Runners<'_>, trial: &Trial<'_>) -> &Allowance {
        self.allowance.get_or_init(|| {
            runners
                .ir(&trial.own_at(OptLevel::O1))
                .map(|ir| Allowance::new(&ir))
                .unwrap_or_default()
        })
    }

    /// The fault, if the case itself has undefined behaviour.
    pub fn undefined_behaviour(
        &self,
        runners: &Runners<'_>,
        trial: &Trial<'_>,
    ) -> Option<&Finding> {
        let fault_of = |program: &Program| {
            let run = runners.on_engine(Engine::Ir, program, &trial.input, &trial.limits);
            run.err().filter(|it| it.verdict == Verdict::RunTimeFault)
        };
        let find = || {
            let own = trial.own_at(OptLevel::O0);
            fault_of(&own).or_else(|| {
                let strict = without_default_results(runners.ir(&own).ok()?).to_string();
                let message = "it uses the result of a function that ends without a `return`";
                let fault = fault_of(&trial.output("case.ll", strict.into()))?;
                Some(Finding { message: message.into(), ..fault })
            })
        };
        self.undefined.get_or_init(find).as_ref()
    }

    /// An engine has run out of time. Does the program hang, or is the case long?
    pub fn time_out(&self, runners: &Runners<'_>, trial: &Trial<'_>) -> &(Verdict, String) {
        self.time_out.get_or_init(|| why_so_long(runners, trial))
    }
}

/// toyc returns 0 where a function ends without a `return`, but another compiler may return
/// anything. The store of that 0 has the place of the closing brace, as the `ret` has.
fn without_default_results(mut module: Module) -> Module {
    for function in module.functions.values_mut().filter(|function| function.name != "main") {
        let is_return = |inst: &&Inst| matches!(inst.kind, InstKind::Return(_));
        let end = function.insts.values().find(is_return).map(|inst| inst.span);
        for inst in function.insts.values_mut().filter(|inst| Some(inst.span) == end) {
            if let InstKind::Store { value, .. } = &mut inst.kind
                && *value == Value::zero(function.result)
            {
                *value = Value::Undef(function.result);
            }
        }
    }
    module
}

fn why_so_long(runners: &Runners<'_>, trial: &Trial<'_>) -> (Verdict, String) {
    const HELP: &str = "use `--engine clang`, or a larger `--timeout`";
    let limit = trial.limits.max_time.unwrap_or_default();
    let within = |time| Limits { max_time: Some(time), skips_checks: true, ..trial.limits.clone() };
    let mut is_long_for_toyc = false;
    if runners.settings.compiler.is_some() || runners.settings.exercise.is_some() {
        let start = Instant::now();
        match runners.run(&trial.own_at(OptLevel::O0), &trial.input, &within(limit / SLACK)) {
            Ok(_) => {
                let seconds = start.elapsed().as_secs_f64();
                let reason =
                    format!("it seems to hang: toyc's code at -O0 ends after {seconds:.2} s");
                return (Verdict::TimeOut, reason);
            }
            Err(failure) => is_long_for_toyc = failure.verdict == Verdict::TimeOut,
        }
    }
    let native = limit.max(MIN_NATIVE_TIME);
    let own = trial.own_at(OptLevel::O2);
    // Natively, the case would not be kept away from this machine's files.
    let is_harmless = runners.ir(&own).is_ok_and(|module| {
        let mut declared = module.functions.values().filter(|it| it.is_declaration());
        !declared.any(|function| reaches_host(&function.name))
    });
    let run = is_harmless.then(|| runners.natively("-O2", &own, &trial.input, &within(native)));
    match run {
        Some(Ok(_)) => {
            let reason = "the case does not hang, since it ends when clang builds it";
            (
                Verdict::TooSlow,
                format!("{reason}, but it is too long for this engine\nhelp: {HELP}"),
            )
        }
        Some(Err(failure)) if failure.verdict == Verdict::TimeOut => (
            Verdict::TimeOut,
            format!(
                "the case seems to hang: built by clang, it has not ended after {} s",
                native.as_secs_f64()
            ),
        ),
        _ if is_long_for_toyc => {
            (Verdict::TooSlow, format!("toyc's own code is too slow here as well\nhelp: {HELP}"))
        }
        _ => (Verdict::TimeOut, format!("help: if the case is only long, {HELP}")),
    }
}
