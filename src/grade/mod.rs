//! The autograder: runs cases in parallel, and gives each a verdict.

mod answer;
mod cases;
mod command;
mod judge;
mod native;
mod process;
pub(crate) mod reports;
mod verdict;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub(crate) use self::cases::{Case, find_cases};
pub(crate) use self::command::CompilerCommand;
use self::judge::Judge;
pub(crate) use self::process::was_interrupted;
use self::verdict::Finding;
pub(crate) use self::verdict::Verdict;
use crate::exec::Limits;
use crate::pipeline::{OptLevel, Options};
use crate::run::Engine;
use crate::support::source::Surroundings;

pub(crate) struct Settings {
    pub options: Options,
    pub surroundings: Surroundings,
    pub levels: Vec<OptLevel>,
    pub runner: Runner,
    /// Someone else's compiler, in place of toyc.
    pub compiler: Option<CompilerCommand>,
    pub limits: Limits,
    pub is_exact: bool,
    /// Whether to write the `.out` files that are missing.
    pub blesses: bool,
    pub jobs: usize,
}

pub(crate) enum Runner {
    Own(Engine),
    /// This clang, or else the newest that there is.
    Native(Option<PathBuf>),
}

/// The result of one case at one level.
pub(crate) struct Graded<'a> {
    pub case: &'a Case,
    pub level: OptLevel,
    /// The case's, with the level if there are several.
    pub name: String,
    pub verdict: Verdict,
    /// What went wrong, or that the `.out` file has been written.
    pub message: String,
    pub time: Duration,
}

/// The results are in the order of `cases`. `progress` is called as each becomes known.
pub(crate) fn grade<'a>(
    cases: &'a [Case],
    settings: &Settings,
    progress: impl Fn(&Graded<'_>) + Sync,
) -> io::Result<Vec<Graded<'a>>> {
    let judge = Judge::new(settings)?;
    let grade_one = |case: &'a Case, level: OptLevel| {
        let start = Instant::now();
        let Finding { verdict, message } = catch_unwind(AssertUnwindSafe(|| {
            judge.judge(case, level)
        }))
        .unwrap_or_else(|_| Finding::new(Verdict::Error, "toyc itself has failed on this case"));
        let name = if settings.levels.len() > 1 {
            format!("{} -{level:?}", case.name)
        } else {
            case.name.clone()
        };
        let graded = Graded { case, level, name, verdict, message, time: start.elapsed() };
        progress(&graded);
        graded
    };

    // The first level writes a missing `.out` file, and the others are then held to it.
    let is_serial = |case: &Case| settings.blesses && !case.expected_path().exists();
    let mut tasks = Vec::new();
    for case in cases {
        let size = if is_serial(case) { settings.levels.len() } else { 1 };
        tasks.extend(settings.levels.chunks(size).map(|levels| (case, levels)));
    }

    let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(&(case, levels)) = tasks.get(index).filter(|_| !was_interrupted())
        {
            let results: Vec<Graded<'a>> =
                levels.iter().map(|&level| grade_one(case, level)).collect();
            done.lock().expect("nothing panics while it holds the lock").push((index, results));
        }
    };
    std::thread::scope(|scope| {
        (0..settings.jobs.min(tasks.len())).for_each(|_| _ = scope.spawn(work))
    });
    let mut done = done.into_inner().expect("nothing panics while it holds the lock");
    done.sort_unstable_by_key(|&(index, _)| index);
    Ok(done.into_iter().flat_map(|(_, results)| results).collect())
}
