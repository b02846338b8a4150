//! How time and memory grow when a program grows tenfold. Arguments: a level, and part of the name
//! of a shape. Needs GNU time and valgrind.

#[path = "../tests/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use support::measured_toyc;
use support::shapes::{FLAT, NESTED};

const RUNS: usize = 7;
/// The shapes that are given to `toyc report` too.
const REPORTED: [&str; 4] = ["lines", "blocks", "loops", "nested do"];

/// Compiles `program` under `tool`, and returns what that reports.
fn report_of(tool: &[&str], program: &Path, flags: &str) -> String {
    let mut command = Command::new(tool[0]);
    command.args(&tool[1..]).arg(measured_toyc()).args(flags.split(' ')).args(["-o", "/dev/null"]);
    let output = command.arg(program).output().expect("GNU time and valgrind are installed");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// Milliseconds and MiB.
fn measure(program: &Path, flags: &str) -> [f64; 2] {
    let start = Instant::now();
    let report = report_of(&["time", "-f", "%M"], program, flags);
    let elapsed = start.elapsed().as_secs_f64() * 1000.0;
    [elapsed, report.trim().parse::<f64>().expect(&report) / 1024.0]
}

/// Unlike time, this count depends on neither the caches nor the neighbours.
fn count_instructions(program: &Path, flags: &str) -> f64 {
    let tool =
        ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"];
    let report = report_of(&tool, program, flags);
    let count = report.lines().find_map(|line| line.split_once("refs:")).expect(&report).1;
    count.trim().replace(',', "").parse().expect(&report)
}

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (level, filter) =
        (arguments.next().unwrap_or("-O1".into()), arguments.next().unwrap_or_default());
    let folder = tempfile::tempdir().unwrap();
    println!(
        "{:20} {:>10} {:>8} {:>6} {:>6} {:>6} {:>18}",
        "shape", "size", "ms", "ratio", "MiB", "ratio", "instruction ratio"
    );
    let shapes = || FLAT.iter().chain(NESTED);
    let compilations =
        shapes().map(|shape| (shape.name.to_owned(), level.clone(), shape, shape.size));
    // A page has every stage, and so is some hundred times as large as its program.
    let reports = shapes().filter(|shape| REPORTED.contains(&shape.name)).map(|shape| {
        (format!("report of {}", shape.name), format!("report {level}"), shape, shape.size / 10)
    });
    for (name, flags, shape, size) in
        compilations.chain(reports).filter(|(name, ..)| name.contains(&filter))
    {
        let programs = [size / 10, size].map(|size| {
            let path = folder.path().join(format!("{size}.c"));
            std::fs::write(&path, (shape.program)(size)).unwrap();
            path
        });
        // The two sizes take turns, and the best run of each counts, to keep noise out of the ratio.
        let mut best = [[f64::INFINITY; 2]; 2];
        for size in [0, 1].repeat(RUNS) {
            let [time, memory] = measure(&programs[size], &flags);
            best[size] = [best[size][0].min(time), best[size][1].min(memory)];
        }
        let [[small_time, small_memory], [time, memory]] = best;
        let (slower, larger) = (time / small_time, memory / small_memory);
        let [small_count, count] = programs.map(|program| count_instructions(&program, &flags));
        println!(
            "{name:20} {size:10} {time:8.1} {slower:6.1} {memory:6.0} {larger:6.1} {:18.1}",
            count / small_count
        );
    }
}
