//! Tells whether a text is still a sound case, and how the compiler fails on it.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Shrunk;
use crate::diagnostic::Code;
use crate::exec::Limits;
use crate::grade::answer::Ending;
use crate::grade::judge::Judge;
use crate::grade::trial::Trial;
use crate::grade::verdict::{Finding, Verdict};
use crate::grade::{Case, Settings};
use crate::pipeline::OptLevel;
use crate::run::Engine;
use crate::support::encoding::encode;
use crate::support::source::Source;

/// A run has hung if it takes this many times the steps or the time that it should.
const PATIENCE: u32 = 50;
const MIN_STEPS: u64 = 10_000;
const MIN_TIME: Duration = Duration::from_secs(1);

pub(super) struct Oracle<'a> {
    judge: Judge<'a>,
    trial: Trial<'a>,
    /// A smaller program may use no extension and earn no warning, unless the case does.
    is_strict: bool,
    warnings: Vec<Code>,
    /// For toyc's own run.
    limits: Limits,
}

impl<'a> Oracle<'a> {
    /// With the case as it fails.
    pub fn new(case: &'a Case, settings: &'a Settings) -> Result<(Self, Shrunk), String> {
        let judge = Judge::new(settings).map_err(|error| error.to_string())?;
        let level = settings.levels[settings.levels.len() - 1];
        let trial = Trial::new(case, level, settings).map_err(|failure| failure.message)?;
        let limits = Limits { skips_checks: false, ..trial.limits.clone() };
        let mut oracle = Oracle { judge, trial, is_strict: true, warnings: Vec::new(), limits };
        let start = Instant::now();
        let meaning = oracle.meaning().map_err(|failure| {
            format!(
                "toyc finds no one meaning in it, so no compiler is to blame\n{}",
                failure.message
            )
        })?;
        oracle.limits.max_steps = Some(MIN_STEPS + 2 * steps(&meaning));
        oracle.limits.max_time =
            settings.limits.max_time.map(|max| max.min(MIN_TIME + start.elapsed() * PATIENCE));
        oracle.is_strict = !oracle.complaints().contains(&Code::Extension);
        oracle.warnings = oracle.complaints();
        let text = Source::new("", &oracle.trial.source).text().to_owned();
        match oracle.check(&meaning) {
            Ok(()) => Err("it does not fail: it gives what toyc's interpreter does".into()),
            Err(failure) if failure.verdict.is_inconclusive() => Err(failure.message),
            Err(failure) => Ok((oracle, Shrunk { text, failure })),
        }
    }

    pub fn failure_of(&mut self, text: &str) -> Option<Finding> {
        self.trial.source = encode(text);
        let is_sound = self.complaints().iter().all(|code| self.warnings.contains(code));
        self.check(&is_sound.then(|| self.meaning())?.ok()?).err()
    }

    fn complaints(&self) -> Vec<Code> {
        self.judge.runners.complaints(&self.trial.own_at(OptLevel::O0), self.is_strict)
    }

    fn meaning(&self) -> Result<Ending, Finding> {
        let program = self.trial.own_at(OptLevel::O0);
        self.judge.runners.on_engine(Engine::Ir, &program, &self.trial.input, &self.limits)
    }

    fn check(&self, meaning: &Ending) -> Result<(), Finding> {
        let max_steps = Some(u64::from(PATIENCE) * (MIN_STEPS + steps(meaning)));
        let limits =
            Limits { max_steps, max_time: self.limits.max_time, ..self.trial.limits.clone() };
        let program = self.judge.compile(&self.trial, Path::new("."))?;
        let ending = self.judge.runners.run(&program, &self.trial.input, &limits)?;
        ending.compare_with_run(
            meaning,
            self.trial.case.has_status,
            self.judge.runners.settings.is_exact,
        )
    }
}

fn steps(ending: &Ending) -> u64 {
    ending.opcodes.iter().flat_map(|counts| counts.values()).sum()
}

/// The same verdict and, where that says little, the same plain words at the message's start.
pub(super) fn is_alike(a: &Finding, b: &Finding) -> bool {
    fn gist(finding: &Finding) -> impl Iterator<Item = &str> {
        let lines = match finding.verdict {
            Verdict::CompileError => 2,
            Verdict::RunTimeFault => 1,
            _ => 0,
        };
        let words = finding.message.lines().take(lines).flat_map(str::split_whitespace);
        words
            .filter(|word| word.trim_matches(['(', ')', ':', ',']).chars().all(char::is_alphabetic))
    }
    a.verdict == b.verdict && gist(a).eq(gist(b))
}
