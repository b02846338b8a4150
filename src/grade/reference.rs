//! What toyc's own code shows about a case. That tells a compiler's failures from the case's.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::counts::{Counts, Opcodes};
use super::promotion::Allowance;
use super::runners::Runners;
use super::settings::Runner;
use super::trial::{Program, Trial};
use super::verdict::Verdict;
use crate::diagnostic::Code;
use crate::exec::Limits;
use crate::pipeline::OptLevel;
use crate::run::Engine;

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
    undefined: OnceLock<Option<String>>,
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

    /// A report, if the case itself has undefined behaviour. A missing `return` is so for others.
    pub fn undefined_behaviour(&self, runners: &Runners<'_>, trial: &Trial<'_>) -> Option<&str> {
        let find = || {
            let run = runners.on_engine(
                Engine::Ir,
                &trial.own_at(OptLevel::O0),
                &trial.input,
                &trial.limits,
            );
            run.err().filter(|it| it.verdict == Verdict::RunTimeFault).map(|it| it.message)
        };
        let lacks_return = || {
            let complaints = runners.complaints(&trial.own_at(OptLevel::O0), false);
            complaints
                .contains(&Code::MissingReturn)
                .then(|| "a function can end without a `return`".into())
        };
        self.undefined.get_or_init(|| find().or_else(lacks_return)).as_deref()
    }

    /// An engine has run out of time. Does the program hang, or is the case long?
    pub fn time_out(&self, runners: &Runners<'_>, trial: &Trial<'_>) -> &(Verdict, String) {
        self.time_out.get_or_init(|| why_so_long(runners, trial))
    }
}

fn why_so_long(runners: &Runners<'_>, trial: &Trial<'_>) -> (Verdict, String) {
    const HELP: &str = "use `--engine clang`, or a larger `--timeout`";
    let limit = trial.limits.max_time.unwrap_or_default();
    let within = |time| Limits { max_time: Some(time), skips_checks: true, ..trial.limits.clone() };
    let mut is_long_for_toyc = false;
    if runners.settings.compiler.is_some() {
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
    match runners.natively("-O2", &trial.own_at(OptLevel::O2), &trial.input, &within(native)) {
        Ok((_, time)) => (
            Verdict::TooSlow,
            format!(
                "the case is long: even built by clang it takes {:.2} s\nhelp: {HELP}",
                time.as_secs_f64()
            ),
        ),
        Err(failure) if failure.verdict == Verdict::TimeOut => (
            Verdict::TimeOut,
            format!(
                "the case seems to hang: built by clang, it has not ended after {} s",
                native.as_secs_f64()
            ),
        ),
        Err(_) if is_long_for_toyc => {
            (Verdict::TooSlow, format!("toyc's own code is too slow here as well\nhelp: {HELP}"))
        }
        Err(_) => (Verdict::TimeOut, format!("help: if the case is only long, {HELP}")),
    }
}
