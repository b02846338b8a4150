//! Takes one case from its files to its verdict.

use std::cell::{LazyCell, OnceCell};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::answer::Ending;
use super::cases::Case;
use super::compiler::Call;
use super::counts::Counts;
use super::files::{read, write_new};
use super::keep::keep;
use super::own_level;
use super::passes::examine;
use super::reference::{Reference, executed};
use super::runners::Runners;
use super::score::Score;
use super::settings::{Goal, Runner, Settings};
use super::trial::{Program, Trial};
use super::verdict::{Finding, Verdict};
use crate::dialect::Dialect;
use crate::exec::{Limit, Limits};
use crate::pipeline::{Emit, Language, OptLevel};
use crate::run::Engine;
use crate::support::text::printable;

/// The result of one case at one level.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub finding: Finding,
    pub time: Duration,
    /// Of the compiler's IR, and of toyc's at that level.
    pub counts: [Option<Counts>; 2],
    /// Of a student's pass that is right, if passes of its kind are scored.
    pub score: Option<Score>,
}

impl From<Finding> for Outcome {
    fn from(finding: Finding) -> Outcome {
        Outcome { finding, time: Duration::ZERO, counts: [None; 2], score: None }
    }
}

pub(super) struct Judge<'a> {
    settings: &'a Settings,
    pub runners: Runners<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(settings: &'a Settings) -> io::Result<Self> {
        Ok(Judge { settings, runners: Runners::new(settings)? })
    }

    /// The relative paths in the compiler's command start at `home`.
    pub fn judge(
        &self,
        case: &Case,
        reference: &Reference,
        level: OptLevel,
        home: &Path,
    ) -> Outcome {
        let start = Instant::now();
        let judge = || {
            let trial = Trial::new(case, level, self.settings)?;
            let compiled = OnceCell::new();
            let outcome = match self.settings.goal {
                Goal::Refusal => self.expect_refusal(&trial, home).map(|()| passed().into()),
                _ => self.expect_answer(&trial, reference, home, &compiled),
            };
            let mut outcome: Outcome = outcome.unwrap_or_else(Outcome::from);
            if let Some(root) = &self.settings.keep
                && outcome.finding.verdict != Verdict::Pass
            {
                // In a class, `home` is the student's folder.
                let root = root.join(home.file_name().unwrap_or_default());
                if let Err(error) = keep(&root, &trial, compiled.get(), &outcome.finding) {
                    let remark = format!("cannot keep the files in {}: {error}", root.display());
                    outcome.finding = outcome.finding.with(&remark);
                }
            }
            (outcome.finding.printed, outcome.finding.files) = Default::default();
            Ok(outcome)
        };
        let outcome = catch_unwind(AssertUnwindSafe(judge)).unwrap_or_else(|_| {
            Err(Finding::new(Verdict::Error, "toyc itself has failed on this case"))
        });
        Outcome { time: start.elapsed(), ..outcome.unwrap_or_else(Outcome::from) }
    }

    fn call<'h>(&'h self, home: &'h Path) -> io::Result<Option<Call<'h>>> {
        let Some(command) = &self.settings.compiler else { return Ok(None) };
        Ok(Some(Call {
            command,
            home,
            settings: self.settings,
            workspace: self.runners.workspace()?,
        }))
    }

    pub fn compile(&self, trial: &Trial<'_>, home: &Path) -> Result<Program, Finding> {
        Ok(self.build(trial, home)?.0)
    }

    fn build(&self, trial: &Trial<'_>, home: &Path) -> Result<(Program, Option<Score>), Finding> {
        match (&self.settings.exercise, self.call(home)?) {
            (Some(exercise), _) => examine(exercise, &self.runners, trial, home),
            (_, Some(call)) => Ok((call.compile(trial)?, None)),
            _ => Ok((trial.own_at(trial.options.level), None)),
        }
    }

    fn expect_refusal(&self, trial: &Trial<'_>, home: &Path) -> Result<(), Finding> {
        match self.call(home)? {
            Some(call) => call.expect_refusal(trial),
            None => match self.runners.emit(&trial.own_at(OptLevel::O0), Emit::Nothing) {
                Ok(_) => Err(Finding::new(
                    Verdict::Accepted,
                    "toyc finds no error; `-Werror` and `--strict` refuse more",
                )),
                Err(_) => Ok(()),
            },
        }
    }

    fn expect_answer(
        &self,
        trial: &Trial<'_>,
        reference: &Reference,
        home: &Path,
        compiled: &OnceCell<Program>,
    ) -> Result<Outcome, Finding> {
        let (answer, note, own_run) = match read(&trial.case.answer)? {
            Some(answer) => (answer, String::new(), None),
            None => self.bless(trial)?,
        };
        let (program, score) = self.build(trial, home).map_err(|failure| failure.with(&note))?;
        let program = compiled.get_or_init(|| program);
        let checked =
            own_run.map_or_else(|| self.check(program, trial, &answer, &trial.limits), Ok);
        let (finding, ending) = match checked {
            Ok(ending) => (passed(), Some(ending)),
            Err(failure) => self.reconsider(failure, program, trial, &answer, reference),
        };
        let finding = self.with_cause(finding, program, trial, &answer, home);
        let ir = LazyCell::new(|| self.runners.ir(program));
        let finding = match (self.settings.goal, finding.verdict) {
            (Goal::Promotion, Verdict::Pass) => match &*ir {
                Ok(ir) => {
                    reference.allowance(&self.runners, trial).check(ir).with(&finding.message)
                }
                Err(unread) => {
                    Finding::new(Verdict::Error, "`--require` needs IR that toyc can read")
                        .with(&unread.message)
                }
            },
            _ => finding,
        };
        let score = score.filter(|_| finding.verdict == Verdict::Pass);
        let finding = finding.with(&score.as_ref().map(Score::to_string).unwrap_or_default());
        let mut outcome = Outcome { score, ..finding.with(&program.remark).with(&note).into() };
        if self.settings.counts {
            let opcodes =
                |ending: Ending| ending.opcodes.or_else(|| executed(&self.runners, program, trial));
            let counts = ir.as_ref().ok().map(|ir| Counts::new(ir, ending.and_then(opcodes)));
            let own = if program.is_output || self.settings.exercise.is_some() {
                reference.counts(&self.runners, trial)
            } else {
                counts
            };
            outcome.counts = [counts, own];
        }
        Ok(outcome)
    }

    /// Writes the missing answer, which is toyc's even if another compiler is being graded.
    /// Returns it, a note for the user, and the run if it is the very one to be graded.
    fn bless(&self, trial: &Trial<'_>) -> Result<(Vec<u8>, String, Option<Ending>), Finding> {
        let (case, own) = (trial.case, trial.own_at(trial.options.level));
        let name = printable(case.answer.as_os_str().as_encoded_bytes());
        if !self.settings.blesses {
            let help = format!(
                "there is no {name}; `--bless` writes one from what the program does with toyc"
            );
            return Err(Finding::new(Verdict::MissingOut, help));
        }
        let runs_by_command = matches!(self.settings.runner, Runner::Command { .. });
        let ending = match runs_by_command {
            true => self.runners.on_engine(Engine::Ir, &own, &trial.input, &trial.limits)?,
            false => self.runners.run(&own, &trial.input, &trial.limits)?,
        };
        let answer = ending.answer(case.has_status);
        write_new(&case.answer, &answer).map_err(|error| Finding::new(Verdict::Error, error))?;
        let is_own = self.settings.compiler.is_none() && self.settings.exercise.is_none();
        let is_graded = is_own && !runs_by_command;
        Ok((answer, format!("wrote {name} from toyc's result"), is_graded.then_some(ending)))
    }

    fn check(
        &self,
        program: &Program,
        trial: &Trial<'_>,
        answer: &[u8],
        limits: &Limits,
    ) -> Result<Ending, Finding> {
        let ending = self.runners.run(program, &trial.input, limits)?;
        match ending.compare(answer, trial.case.has_status, self.settings.is_exact) {
            Ok(()) => Ok(ending),
            Err(failure) => Err(Finding { printed: ending.output, ..failure }),
        }
    }

    /// If the same compiler is right at -O0, says where its two programs part.
    fn with_cause(
        &self,
        finding: Finding,
        program: &Program,
        trial: &Trial<'_>,
        answer: &[u8],
        home: &Path,
    ) -> Finding {
        let cause = own_level::at_o0(self.settings, &finding, program, trial).and_then(|plain| {
            let right = self.compile(&plain, home).ok()?;
            let unchecked = Limits { skips_checks: true, ..plain.limits.clone() };
            self.check(&right, &plain, answer, &unchecked).ok()?;
            own_level::cause(&self.runners, trial, [&right, program])
        });
        finding.with(&cause.unwrap_or_default())
    }

    /// A failure may be the fault of the case, of the engine or of the dialect.
    fn reconsider(
        &self,
        failure: Finding,
        program: &Program,
        trial: &Trial<'_>,
        answer: &[u8],
        reference: &Reference,
    ) -> (Finding, Option<Ending>) {
        if failure.limit == Some(Limit::Time) {
            let (verdict, reason) = reference.time_out(&self.runners, trial);
            return (Finding { verdict: *verdict, ..failure }.with(reason), None);
        }
        // Some cases of these two courses overrun an array or read an unset value, harmlessly.
        let is_lenient = match self.settings.runner {
            Runner::Own(Engine::Ir) => {
                program.is_output
                    || matches!(trial.options.dialect, Dialect::Buaa | Dialect::CMinus)
            }
            // Others were written for ARM or RISC-V, where a division by zero does not trap.
            Runner::Own(Engine::Gfx) | Runner::Card(_) => true,
            _ => false,
        };
        if is_lenient
            && failure.verdict == Verdict::RunTimeFault
            && let Some(own) = reference.undefined_behaviour(&self.runners, trial)
            // The case excuses nothing that happens before its own mistake.
            && own.printed.len() <= failure.printed.len()
        {
            let remark = format!(
                "the case itself has undefined behaviour, so the checks were off:\n{}",
                own.message
            );
            let unchecked = Limits { skips_checks: true, ..trial.limits.clone() };
            return match self.check(program, trial, answer, &unchecked) {
                Ok(ending) => (passed().with(&remark), Some(ending)),
                Err(failure) => (failure.with(&remark), None),
            };
        }
        let may_be_dialect = program.options.language == Language::Source
            && failure.verdict != Verdict::TimeOut
            && self.settings.exercise.is_none();
        let passes_as = |&dialect: &Dialect| {
            let mut other = program.clone();
            std::mem::replace(&mut other.options.dialect, dialect) != dialect
                && self.check(&other, trial, answer, &trial.limits).is_ok()
        };

        let help = Dialect::NAMED
            .iter()
            .copied()
            .filter(|&it| it != Dialect::Auto)
            .filter(|_| may_be_dialect)
            .find(passes_as);
        let help = help.map(|it| format!("help: the case passes with `--dialect {}`", it.name()));
        (failure.with(&help.unwrap_or_default()), None)
    }
}

fn passed() -> Finding {
    Finding::new(Verdict::Pass, "")
}
