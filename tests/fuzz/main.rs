//! Damages source, IR, MIR and assembly at random. Whatever then happens, it is no panic, no hang
//! and no broken pass. `FUZZ_SECONDS=600` gives each kind of input that long.

mod mutate;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use fastrand::Rng;
use libtest_mimic::{Arguments, Trial};
use support::case::{files_under, own_cases};
use support::{emitting, generator, options, options_for, try_compile};
use toyc::{Dialect, Emit, Executable, Interpreter, Limits, OptLevel, Source};

const DEFAULT_INPUTS: u64 = 800;
const COURSE_SAMPLES: u64 = 10;
/// Fewer, because a course's samples take longer to compile.
const COURSE_INPUTS: u64 = 200;
/// Far more than any sample needs, even on a busy machine.
const HANG: Duration = Duration::from_secs(60);

fn main() {
    let kinds = [
        ("source", "c", None),
        ("buaa", "c", Some(Dialect::Buaa)),
        ("cminus", "c", Some(Dialect::CMinus)),
        ("llvm-ir", "ll", None),
        ("machine-ir", "mir", None),
        ("assembly", "s", None),
    ];
    let trials = kinds.map(|(name, extension, course)| {
        Trial::test(name, move || Ok(fuzz(name, extension, course)?))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}

/// With `course`, the samples are that course's programs, and `name` is its dialect's.
fn fuzz(name: &str, extension: &str, course: Option<Dialect>) -> Result<(), String> {
    let samples = match course {
        Some(_) => (0..COURSE_SAMPLES).map(|seed| generator::course_program(seed, name)).collect(),
        None => samples(extension),
    };
    let time = std::env::var("FUZZ_SECONDS")
        .ok()
        .map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let ((inputs, jobs), (outcomes, results)) = (mpsc::channel::<(Source, Rng)>(), mpsc::channel());
    std::thread::spawn(move || {
        jobs.iter()
            .try_for_each(|(source, mut rng)| outcomes.send(try_input(&source, course, &mut rng)))
    });

    let (start, mut seed, mut accepted) = (Instant::now(), 0, 0);
    let count = if course.is_some() { COURSE_INPUTS } else { DEFAULT_INPUTS };
    while time.map_or(seed < count, |time| start.elapsed() < time) {
        let mut rng = Rng::with_seed(seed);
        let text = mutate::mutate(rng.choice(&samples).unwrap(), &mut rng);
        inputs.send((Source::new(format!("damaged.{extension}"), &text), rng)).unwrap();
        let failure = match results.recv_timeout(HANG) {
            Ok(Err(message)) if message.contains("has broken the program") => message,
            Ok(outcome) => {
                (seed, accepted) = (seed + 1, accepted + u64::from(outcome.is_ok()));
                continue;
            }
            Err(RecvTimeoutError::Timeout) => "a hang".into(),
            Err(RecvTimeoutError::Disconnected) => "a panic".into(),
        };
        return Err(format!("seed {seed}: {failure}\n{text}"));
    }
    println!("{name}: {seed} inputs, {accepted} accepted");
    (accepted > seed / 50).then_some(()).ok_or("too few inputs get past the parser".into())
}

/// Compiles the input in a random way, and runs the result for a moment.
fn try_input(source: &Source, course: Option<Dialect>, rng: &mut Rng) -> Result<(), String> {
    let mut limits = Limits::default();
    (limits.max_steps, limits.max_memory, limits.max_output) =
        (Some(2000), Some(1 << 20), Some(1 << 16));
    let simulate = |assembly: &Source| {
        let executable =
            Executable::load(assembly).map_err(|error| error.render(assembly, false))?;
        executable.run(&mut &b"1 2"[..], &mut Vec::new(), &limits);
        Ok(())
    };
    if source.name().ends_with(".s") {
        return simulate(source);
    }

    let level = *rng.choice(&[OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3]).unwrap();
    let dialects = [
        Dialect::default(),
        Dialect::SysY,
        Dialect::SysYF,
        Dialect::C,
        Dialect::Buaa,
        Dialect::CMinus,
    ];
    let dialect = course.or(rng.choice(dialects)).unwrap();
    let mut options = options(level, *rng.choice(&[8, 256]).unwrap(), dialect);
    options.verify_each = source.name().ends_with(".c") || rng.bool();
    options.strict = rng.u8(..8) == 0;
    if source.name().ends_with(".mir") && rng.bool() {
        let passes = toyc::pass_names().skip_while(|&name| name != "isel").skip(1);
        options.run_passes = Some(rng.choose_multiple(passes.map(String::from), 2));
    }
    let output = try_compile(source, &options)?;
    _ = simulate(&Source::new("output.s", output));
    if let Ok(program) = Interpreter::load(source, &options_for(source, &options)) {
        program.run(&mut &b"1 2"[..], &mut Vec::new(), &limits);
    }
    Ok(())
}

/// The file tests and the project's programs, the latter at several stages.
fn samples(extension: &str) -> Vec<String> {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"));
    let files = files.iter().filter(|path| path.extension().is_some_and(|own| own == extension));
    let without_comments = |text: String| {
        text.split_inclusive('\n').filter(|line| !line.starts_with(['#', ';'])).collect()
    };
    let mut samples: Vec<String> =
        files.map(|path| without_comments(std::fs::read_to_string(path).unwrap())).collect();
    let stops: &[Option<&str>] = match extension {
        "c" => {
            return own_cases()
                .iter()
                .map(|case| case.source.text().into())
                .chain([generator::program(0), generator::c::program(0)])
                .collect();
        }
        "ll" => &[Some("mem2reg")],
        "mir" => &[Some("isel"), Some("regalloc"), Some("branch-relaxation")],
        _ => &[None],
    };
    for case in
        own_cases().iter().filter(|case| extension == "ll" || case.name.starts_with("examples"))
    {
        for (level, stop) in [OptLevel::O0, OptLevel::O1]
            .into_iter()
            .flat_map(|level| stops.iter().map(move |stop| (level, stop)))
        {
            let mut options = emitting(Emit::Assembly, &options(level, 8, case.dialect));
            options.stop_after = stop.map(String::from);
            samples.push(try_compile(&case.source, &options).unwrap());
        }
    }
    samples
}
