//! The autograder: runs cases in parallel, and gives each a verdict. [`judge`] has the steps for
//! one case, [`class`] grades many compilers, and [`generate`] and [`shrink`] make new cases.

mod answer;
mod cases;
pub(crate) mod class;
pub(crate) mod command;
mod compiler;
mod counts;
mod course_library;
mod exercise;
pub(crate) mod files;
pub(crate) mod generate;
mod judge;
mod keep;
pub(crate) mod labs;
mod layout;
mod native;
pub(crate) mod on_card;
mod own_level;
mod passes;
mod process;
mod promotion;
mod reference;
pub(crate) mod reports;
mod runners;
mod score;
mod settings;
pub(crate) mod shrink;
mod trial;
mod verdict;

use std::io;
use std::path::Path;

use rayon::prelude::*;

pub(crate) use self::cases::{Case, Search, describe_files};
pub(crate) use self::exercise::{CommandLine, Exercise, Subject, Task};
use self::judge::{Judge, Outcome};
pub(crate) use self::layout::Layout;
pub(crate) use self::passes::replacement;
pub(crate) use self::process::was_interrupted;
use self::reference::Reference;
pub(crate) use self::settings::{Goal, Runner, Settings};
pub(crate) use self::verdict::Verdict;
use crate::pipeline::OptLevel;

/// The result of one case at one level.
pub(crate) struct Graded<'a> {
    pub case: &'a Case,
    pub level: OptLevel,
    /// The case's, with the level if there are several.
    pub name: String,
    pub outcome: Outcome,
}

impl Graded<'_> {
    pub fn verdict(&self) -> Verdict {
        self.outcome.finding.verdict
    }

    pub fn points(&self) -> f64 {
        let share = self.outcome.score.as_ref().map_or(1.0, |score| score.share);
        if self.verdict() == Verdict::Pass {
            reports::rounded(share * self.case.points)
        } else {
            0.0
        }
    }
}

/// What all the compilers of one run share.
struct Exam<'a> {
    settings: &'a Settings,
    judge: Judge<'a>,
    cases: Vec<(&'a Case, Reference)>,
    workers: rayon::ThreadPool,
}

impl<'a> Exam<'a> {
    fn new(cases: &'a [Case], settings: &'a Settings) -> io::Result<Exam<'a>> {
        let workers = rayon::ThreadPoolBuilder::new().num_threads(settings.jobs).build();
        Ok(Exam {
            settings,
            judge: Judge::new(settings)?,
            cases: cases.iter().map(|case| (case, Reference::default())).collect(),
            workers: workers.map_err(io::Error::other)?,
        })
    }

    /// Asks `decide` about each case at each level, in parallel. The results are in order, and
    /// lack what an interruption has cut short. `progress` is called as each becomes known.
    fn grade(
        &self,
        decide: impl Fn(&Case, &Reference, OptLevel) -> Outcome + Sync,
        progress: impl Fn(&Graded<'_>) + Sync,
    ) -> Vec<Graded<'a>> {
        let levels = &self.settings.levels;
        // The first level writes a missing answer, and the others are then held to it.
        let tasks = Vec::from_iter(self.cases.iter().flat_map(|(case, reference)| {
            let is_serial = self.settings.blesses && !case.answer.exists();
            levels
                .chunks(if is_serial { levels.len() } else { 1 })
                .map(move |run| (*case, reference, run))
        }));
        let grade_one = |case: &'a Case, reference, level: OptLevel| {
            let outcome = (!was_interrupted()).then(|| decide(case, reference, level));
            let outcome = outcome.filter(|_| !was_interrupted())?;
            let graded =
                Graded { case, level, name: self.settings.name_of(&case.name, level), outcome };
            progress(&graded);
            Some(graded)
        };
        self.workers.install(|| {
            let tasks = tasks.into_par_iter().with_max_len(1);
            let results = tasks.flat_map_iter(|(case, reference, levels)| {
                levels.iter().filter_map(move |&level| grade_one(case, reference, level))
            });
            results.collect()
        })
    }
}

/// Grades one compiler. `progress` is called as each result becomes known.
pub(crate) fn grade<'a>(
    cases: &'a [Case],
    settings: &'a Settings,
    progress: impl Fn(&Graded<'_>) + Sync,
) -> io::Result<Vec<Graded<'a>>> {
    let exam = Exam::new(cases, settings)?;
    let decide = |case: &Case, reference: &Reference, level| {
        exam.judge.judge(case, reference, level, Path::new("."))
    };
    Ok(exam.grade(decide, progress))
}
