//! The options that `test`, `grade` and `shrink` share.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::code::CodeArgs;
use super::limits::{CANNOT_COUNT, LimitArgs};
use super::replacing::{ReplaceArgs, analyses_and_command};
use crate::cli::{Failure, checked};
use crate::gpu::find_card;
use crate::grade::command::{EXECUTABLE, LEVEL, OUTPUT, SOURCE, Template};
use crate::grade::labs::Lab;
use crate::grade::{Case, Goal, Layout, Runner, Search, Settings, describe_files};
use crate::run::Engine;
use crate::{Analysis, Dialect, Emit, Limits, Options};

/// A lab's cases are short, and a pass that never ends would cost the whole limit on each of them.
const LAB_TIME: Duration = Duration::from_secs(10);

// How one case is compiled and run. clap would take a doc comment for the command's own.
#[derive(Args)]
#[command(next_help_heading = "Compiling and running")]
pub struct TrialArgs {
    /// Grade this compiler. {src} stands for a case, {out} for the file to write, {opt} for -O0 to -O3
    #[arg(long, value_name = "COMMAND", value_parser = Template::parse)]
    #[arg(conflicts_with_all = ["replace_pass", "analysis"])]
    pub compiler: Option<Template>,
    /// The compiler reads its source under this name [default without {src}: testfile.txt]
    #[arg(long, value_name = "NAME", value_parser = file_name, requires = "compiler")]
    reads: Option<String>,
    /// It writes a file of this name [default without {src} and {out}: llvm_ir.txt or mips.txt]
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    writes: Option<String>,
    /// What runs the programs [default: gfx, or ir for the IR of --compiler]
    #[arg(long)]
    engine: Option<EngineName>,
    /// Run what the compiler wrote with this command. {out} stands for that, {exe} for what --link made
    #[arg(long, value_name = "COMMAND", value_parser = Template::parse)]
    run: Option<Template>,
    /// First make {exe} from {out} and {runtime}, the runtime library
    #[arg(long, value_name = "COMMAND", value_parser = Template::parse, requires = "run")]
    link: Option<Template>,
    /// The course's own runtime library, as C or IR
    #[arg(long, value_name = "FILE")]
    runtime: Option<PathBuf>,
    /// The clang for --engine clang [default: the newest on the PATH]
    #[arg(long, value_name = "PROGRAM")]
    clang: Option<PathBuf>,
    /// Do not forgive CRLF, blanks at the ends of lines, or a missing final newline
    #[arg(long)]
    exact: bool,
    /// Let the interpreter run on after undefined behaviour, as native code would
    #[arg(long)]
    no_checks: bool,
    /// Check the answers that COMMAND adds to the program's JSON: dominators, frontiers, liveness or live-stacks
    #[arg(long, value_name = "NAME,...=COMMAND", value_parser = analyses_and_command)]
    #[arg(help_heading = "Your own pass")]
    analysis: Vec<(Vec<Analysis>, String)>,
    #[command(flatten)]
    replace: ReplaceArgs,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    code: CodeArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Other layouts of the cases")]
struct LayoutArgs {
    /// The end of a source's path, such as 'src/*.txt'. * stands for the same text in all three
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    source: Option<String>,
    /// That of its input, which may be packed as .gz [default: the .in beside it]
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    input: Option<String>,
    /// That of its answer [default: the .out beside it]
    #[arg(long, value_name = "PATTERN", value_parser = pattern)]
    answer: Option<String>,
    /// Whether an answer ends with the exit status [default: only a .out beside its source]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new())]
    status_line: Option<bool>,
}

// Which cases count, for what, and for how much.
#[derive(Args)]
pub struct SuiteArgs {
    /// Cases, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Run only the cases whose path contains TEXT
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Also fail a case if this work has not been done on its IR
    #[arg(long, value_name = "WORK")]
    require: Option<Requirement>,
    /// Pass the cases that the compiler refuses. They need no answers
    #[arg(long, conflicts_with_all = ["require", "replace_pass", "analysis"])]
    must_reject: bool,
    /// Make this case, or each in this folder, worth N points instead of 1. The last that fits counts
    #[arg(long, value_name = "NAME=N", value_parser = points)]
    points: Vec<(PathBuf, f64)>,
    /// Keep the files of each failed case in FOLDER
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    /// Run N cases at a time [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    /// The gfx1200 simulator
    Gfx,
    /// The IR interpreter, which stops at undefined behaviour
    Ir,
    /// This machine, with the IR built by clang
    Clang,
    /// A real Radeon, through ROCm
    Gpu,
}

#[derive(Clone, Copy, ValueEnum)]
enum Requirement {
    /// No variable is left that the lab's Mem2Reg would promote
    Mem2reg,
}

fn file_name(name: &str) -> Result<String, &'static str> {
    let is_plain = Path::new(name).file_name().is_some_and(|last| last == name);
    is_plain.then(|| name.into()).ok_or("expected the name of a file, without a folder")
}

fn pattern(text: &str) -> Result<String, &'static str> {
    match text.matches('*').count() {
        0 | 1 => Ok(text.trim_start_matches("./").into()),
        _ => Err("a pattern has at most one `*`"),
    }
}

fn points(text: &str) -> Result<(PathBuf, f64), &'static str> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(name, number)| Some((name.into(), number.trim().parse().ok()?)));
    parsed
        .filter(|(_, points)| (0.0..1e9).contains(points))
        .ok_or("expected a name and its points, such as `lv1=2.5`")
}

impl TrialArgs {
    pub fn search(&self) -> Search {
        let LayoutArgs { source, input, answer, status_line } = &self.layout;
        let layout = Layout {
            source: source.clone(),
            input: input.clone(),
            answer: answer.clone(),
            dialect: None,
        };
        Search {
            layout: source.as_ref().or(input.as_ref()).or(answer.as_ref()).map(|_| layout),
            has_status: *status_line,
            includes_ir: self.compiler.is_none(),
        }
    }

    /// For one job, on which a right answer passes.
    pub fn settings(&self, cases: &[Case]) -> Result<Settings, Failure> {
        let mut levels = self.code.levels();
        levels.sort_unstable();
        levels.dedup();
        if let Some(compiler) = &self.compiler {
            self.check_compiler(compiler, levels.len(), cases)?;
        }
        let (options, runner) = (checked(self.code.options(Path::new("")))?, self.runner()?);
        let is_on_ir = matches!(runner, Runner::Own(Engine::Ir) | Runner::Clang);
        let emit = if is_on_ir { Emit::Ir } else { Emit::Assembly };
        let highest =
            Options { emit, level: levels.last().copied().unwrap_or_default(), ..options.clone() };
        let level = self.replace.apply(highest, &levels, &Limits::default())?.level;
        Ok(Settings {
            options,
            dialect: self.code.given_dialect(),
            surroundings: self.code.surroundings(),
            levels: if levels.is_empty() { vec![level] } else { levels },
            compiler: self.compiler.clone(),
            reads: self.reads.clone(),
            writes: self.writes.clone(),
            exercise: self.replace.exercise(&self.analysis),
            runner,
            fits_engine: self.engine.is_none(),
            clang: self.clang.clone(),
            runtime: self.runtime.clone(),
            goal: Goal::RightAnswer,
            limits: Limits { skips_checks: self.no_checks, ..self.limits.unattended() },
            is_exact: self.exact,
            blesses: false,
            counts: false,
            keep: None,
            jobs: 1,
        })
    }

    pub fn names_a_command(&self) -> bool {
        self.compiler.is_some() || self.replace.exercise(&self.analysis).is_some()
    }

    /// Makes `settings` grade the work in `folder`.
    pub fn set_lab(
        &self,
        lab: &Lab,
        folder: &Path,
        settings: &mut Settings,
    ) -> Result<(), Failure> {
        let is_plain = matches!(
            (&settings.runner, settings.goal),
            (Runner::Own(Engine::Gfx), Goal::RightAnswer)
        );
        let has_own_code = !self.code.levels().is_empty()
            || settings.options.max_vgprs != Options::default().max_vgprs;
        if self.names_a_command() || has_own_code || !is_plain {
            return Err(Failure::usage(
                "a lab sets its own command, level, registers, engine and goal; `toyc test --replace-pass` lets you choose",
            ));
        }
        (settings.levels, settings.options.max_vgprs) = (vec![lab.level], lab.max_vgprs);
        settings.exercise = Some(lab.exercise(folder));
        settings.limits.max_time = self.limits.limits().max_time.or(Some(LAB_TIME));
        Ok(())
    }

    fn check_compiler(
        &self,
        compiler: &Template,
        levels: usize,
        cases: &[Case],
    ) -> Result<(), Failure> {
        let is_buaa =
            |case: &Case| [case.dialect, self.code.given_dialect()].contains(&Some(Dialect::Buaa));
        let has_fixed_names =
            self.reads.is_some() || self.writes.is_some() || cases.iter().all(is_buaa);
        if !compiler.has(SOURCE) && !has_fixed_names {
            Err(Failure::usage(
                "the compiler's command needs `{src}` for the source file, or `--reads` for a fixed name",
            ))
        } else if levels > 1 && !compiler.has(LEVEL) {
            Err(Failure::usage("to be run at several levels, the compiler's command needs `{opt}`"))
        } else {
            Ok(())
        }
    }

    fn runner(&self) -> Result<Runner, Failure> {
        let Some(run) = &self.run else {
            return Ok(match (self.engine, &self.compiler) {
                (Some(EngineName::Gfx), _) | (None, None) => Runner::Own(Engine::Gfx),
                (Some(EngineName::Ir), _) | (None, Some(_)) => Runner::Own(Engine::Ir),
                (Some(EngineName::Clang), _) => Runner::Clang,
                (Some(EngineName::Gpu), _) if self.limits.needs_counting() => {
                    return Err(Failure::usage(CANNOT_COUNT));
                }
                (Some(EngineName::Gpu), _) => {
                    Runner::Card(find_card().map_err(Failure::new)?.name().into())
                }
            });
        };
        let needed = if self.link.is_some() { EXECUTABLE } else { OUTPUT };
        if self.engine.is_some() {
            Err(Failure::usage("`--run` takes the place of `--engine`"))
        } else if !run.has(needed) {
            Err(Failure::usage(&format!(
                "the command of `--run` needs `{needed}` for what it is to run"
            )))
        } else {
            Ok(Runner::Command { link: self.link.clone(), run: run.clone() })
        }
    }
}

impl SuiteArgs {
    /// With why, if there are none.
    pub fn cases(&self, trial: &TrialArgs) -> Result<(Vec<Case>, Option<String>), Failure> {
        let mut cases = trial.search().cases(&self.paths);
        // What an earlier run has kept is no case.
        if let Some(kept) = self.keep.as_ref().and_then(|folder| folder.canonicalize().ok()) {
            let is_kept = |path: &Path| {
                path.with_file_name("printed").canonicalize().is_ok_and(|it| it.starts_with(&kept))
            };
            cases.retain(|case| !is_kept(&case.path));
        }
        let found = cases.len();
        for (part, points) in self.points.iter().filter(|_| found > 0) {
            let mut named = cases.iter_mut().filter(|case| case.is_in(part)).peekable();
            if named.peek().is_none() {
                return Err(Failure::usage(&format!(
                    "`--points`: no case is, or is in, `{}`",
                    part.display()
                )));
            }
            named.for_each(|case| case.points = *points);
        }
        cases.retain(|case| self.filter.as_ref().is_none_or(|text| case.name.contains(text)));
        let reason = cases.is_empty().then(|| match (found, &describe_files(&self.paths)[..]) {
            (1.., _) => format!("the filter matches none of the {found} that were found"),
            (_, []) => "there are no files".into(),
            (_, kinds) => format!(
                "these files are not in a layout that toyc knows:\n  {}\n{LAYOUT_HELP}",
                kinds.join("\n  ")
            ),
        });
        Ok((cases, reason.map(|reason| format!("there are no cases: {reason}"))))
    }

    pub fn settings(&self, trial: &TrialArgs, cases: &[Case]) -> Result<Settings, Failure> {
        let goal = match self.require {
            _ if self.must_reject => Goal::Refusal,
            Some(Requirement::Mem2reg) => Goal::Promotion,
            None => Goal::RightAnswer,
        };
        let jobs = self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        Ok(Settings { goal, jobs, keep: self.keep.clone(), ..trial.settings(cases)? })
    }
}

const LAYOUT_HELP: &str = "\
help: name them by patterns, in which * stands for the same text:
  --source 'src/*.txt' --input 'in/*.txt' --answer 'expected/*.txt'";
