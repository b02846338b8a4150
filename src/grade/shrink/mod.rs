//! Cuts a failing case down to a few lines that fail in the same way.
//!
//! It tries [`edits`] for as long as one is kept: Zeller and Hildebrandt, "Simplifying and
//! Isolating Failure-Inducing Input", 2002. A smaller program must also still have one meaning, or
//! the failure drifts to undefined behaviour, for which no compiler is to blame: Regehr et al.,
//! "Test-Case Reduction for C Compiler Bugs", 2012.

mod edits;
mod tokens;

use std::hash::BuildHasher;
use std::path::Path;
use std::time::{Duration, Instant};

use rustc_hash::{FxBuildHasher, FxHashSet};

use self::edits::{PASSES, applied, size};
use self::tokens::tidied;
use super::answer::Ending;
use super::judge::Judge;
use super::trial::Trial;
use super::verdict::{Finding, Verdict};
use super::{Case, Settings, was_interrupted};
use crate::diagnostic::Code;
use crate::exec::Limits;
use crate::pipeline::{Emit, OptLevel, Options, Warnings, compile};
use crate::run::Engine;
use crate::support::source::Source;

/// A run has hung if it takes this many times the steps or the time that it should.
const PATIENCE: u32 = 50;
const MIN_STEPS: u64 = 10_000;
const MIN_TIME: Duration = Duration::from_millis(500);

pub(crate) struct Shrunk {
    pub text: String,
    pub failure: Finding,
}

/// `progress` is told of each smaller program. After an interruption, the result is the last.
pub(crate) fn shrink(
    case: &Case,
    settings: &Settings,
    progress: impl Fn(&str),
) -> Result<Shrunk, String> {
    let judge = Judge::new(settings).map_err(|error| error.to_string())?;
    let level = settings.levels[settings.levels.len() - 1];
    let trial = Trial::new(case, level, settings)
        .map_err(|failure| format!("{}: {}", case.name, failure.message))?;
    let text = Source::new("", &trial.source).text().to_owned();
    let mut oracle = Oracle::new(judge, trial)?;
    let failure = oracle.failure().map_err(|reason| format!("{} {reason}", case.name))?;
    let mut best = Shrunk { text, failure };

    let mut tried = FxHashSet::default();
    let mut attempt = |best: &mut Shrunk, text: String| {
        let found =
            tried.insert(FxBuildHasher.hash_one(&text)).then(|| oracle.try_text(&text)).flatten();
        let Some(failure) = found.filter(|failure| is_alike(failure, &best.failure)) else {
            return false;
        };
        progress(&text);
        *best = Shrunk { text, failure };
        true
    };
    let mut pass = 0;
    while let Some(edits_of) = PASSES.get(pass).filter(|_| !was_interrupted()) {
        let (before, mut next) = (size(&best.text), 0);
        // The edits before one that is kept are of text after it, and need no second try yet.
        while let text = best.text.clone()
            && let limit = size(&text)
            && let Some(kept) = edits_of(&text).iter().skip(next).position(|edit| {
                let smaller = applied(&text, edit);
                !was_interrupted() && size(&smaller) < limit && attempt(&mut best, smaller)
            })
        {
            next += kept;
        }
        pass = if size(&best.text) < before && pass > 0 { 0 } else { pass + 1 };
    }
    // This is tried like any edit, in case it is the layout that the compiler gets wrong.
    let tidy = tidied(&best.text);
    attempt(&mut best, tidy);
    Ok(best)
}

/// The same verdict and, where that says little, the same words before the first name or number.
fn is_alike(a: &Finding, b: &Finding) -> bool {
    let gist = |finding: &Finding| {
        let lines = finding.message.lines().take(if finding.verdict == Verdict::CompileError {
            2
        } else {
            1
        });
        let words = |line: &str| {
            line.split(|c: char| c.is_numeric() || "`'\"%@/".contains(c)).next().map(String::from)
        };
        Vec::from_iter(lines.map(words))
    };
    a.verdict == b.verdict
        && (!matches!(a.verdict, Verdict::CompileError | Verdict::RunTimeFault)
            || gist(a) == gist(b))
}

/// Tells how the compiler fails on a text.
struct Oracle<'a> {
    judge: Judge<'a>,
    trial: Trial<'a>,
    /// A smaller program may use no extension and earn no warning, unless the case does.
    is_strict: bool,
    warnings: Vec<Code>,
    /// For toyc's own run.
    limits: Limits,
}

impl<'a> Oracle<'a> {
    fn new(judge: Judge<'a>, trial: Trial<'a>) -> Result<Self, String> {
        let limits = trial.limits.clone();
        let mut oracle = Oracle { judge, trial, is_strict: true, warnings: Vec::new(), limits };
        let start = Instant::now();
        let meaning = oracle.meaning().map_err(|failure| {
            format!(
                "toyc cannot tell what the case should do, so no compiler is to blame\n{}",
                failure.message
            )
        })?;
        oracle.limits.max_steps = Some(MIN_STEPS + 4 * steps(&meaning));
        oracle.limits.max_time =
            oracle.limits.max_time.map(|max| max.min(MIN_TIME + start.elapsed() * PATIENCE));
        oracle.is_strict = !oracle.complaints().contains(&Code::Extension);
        oracle.warnings = oracle.complaints();
        Ok(oracle)
    }

    fn complaints(&self) -> Vec<Code> {
        let program = self.trial.own_at(OptLevel::O0);
        let source = self.judge.runners.source(&program, false);
        let options = Options {
            emit: Emit::Nothing,
            strict: self.is_strict,
            warnings: Warnings::Deny,
            ..program.options
        };
        compile(&source, &options).err().map_or(Vec::new(), |errors| errors.codes().collect())
    }

    fn meaning(&self) -> Result<Ending, Finding> {
        let limits = Limits { skips_checks: false, ..self.limits.clone() };
        self.judge.runners.on_engine(
            Engine::Ir,
            &self.trial.own_at(OptLevel::O0),
            &self.trial.input,
            &limits,
        )
    }

    /// Or why there is none.
    fn failure(&self) -> Result<Finding, String> {
        let meaning = self.meaning().map_err(|failure| failure.message)?;
        let (answer, max_steps) =
            (meaning.answer(self.trial.case.has_status), u64::from(PATIENCE) * steps(&meaning));
        let limits = Limits {
            max_steps: Some(MIN_STEPS * u64::from(PATIENCE) + max_steps),
            max_time: self.limits.max_time,
            ..self.trial.limits.clone()
        };
        let program = self.judge.compile(&self.trial, Path::new("."));
        match program.and_then(|program| self.judge.check(&program, &self.trial, &answer, &limits))
        {
            Ok(_) => Err("does not fail: it gives toyc's result".into()),
            Err(failure) if failure.verdict.is_inconclusive() => {
                Err(format!("cannot be tried: {}", failure.message))
            }
            Err(failure) => Ok(failure),
        }
    }

    fn try_text(&mut self, text: &str) -> Option<Finding> {
        self.trial.source = text.into();
        let is_sound = self.complaints().iter().all(|code| self.warnings.contains(code));
        is_sound.then(|| self.failure().ok()).flatten()
    }
}

fn steps(ending: &Ending) -> u64 {
    ending.opcodes.iter().flat_map(|counts| counts.values()).sum()
}
