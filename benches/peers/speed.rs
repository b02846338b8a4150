//! Wall time of whole processes. toyc and its peer take turns, and the best run of each counts.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

use toyc::Dialect;

use crate::support::llvm::{AS_SYSY, CLANG, FOR_GPU, write_cpp};
use crate::support::measured_toyc;
use crate::support::tools::{Workspace, succeed};
use crate::{Case, Result};

/// Below this, a run is mostly the start of the process.
const LONG_RUN: f64 = 1.0;
const LLI_RUN: f64 = 0.2;

fn toyc(arguments: &str, case: &Case) -> Command {
    let mut command = Command::new(measured_toyc());
    let dialect = if case.dialect() == Dialect::C { "c" } else { "sysy" };
    command.args(arguments.split(' ')).args(["-w", "--dialect", dialect]).arg(&case.source);
    command
}

/// In seconds. `None` if either is ended by a signal, or their exit statuses differ.
fn race(mut commands: [Command; 2], case: &Case, runs: usize) -> Result<Option<[f64; 2]>> {
    let (mut best, mut statuses) = ([f64::INFINITY; 2], [None; 2]);
    for side in [0, 1].repeat(runs) {
        let command = commands[side]
            .stdin(File::open(case.input())?)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let start = Instant::now();
        statuses[side] = command.status()?.code();
        best[side] = best[side].min(start.elapsed().as_secs_f64());
    }
    Ok((statuses[0].is_some() && statuses[0] == statuses[1]).then_some(best))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    values[last / 2].midpoint(values[values.len() / 2])
}

pub fn compile(cases: &[Case]) -> Result<()> {
    let workspace = Workspace::new();
    for (ours, theirs) in [
        ("-O1 -emit-llvm", "-O0 -S -emit-llvm".into()),
        ("-O2 -S", format!("-O2 -S {FOR_GPU}")),
        ("-O3 -S", format!("-O2 -S {FOR_GPU}")),
    ] {
        let mut times = Vec::new();
        for case in cases {
            let clang = if case.dialect() == Dialect::C {
                // Only the host has a C library.
                workspace.write("program.c", &case.text);
                workspace.command(&format!(
                    "clang-22 -w {} program.c -o -",
                    theirs.replace(FOR_GPU, "").trim()
                ))
            } else {
                write_cpp(&case.text, theirs.contains("amdgcn"), &workspace);
                workspace.command(&format!("{CLANG} {AS_SYSY} {theirs} program.cpp -o -"))
            };
            times.extend(race([toyc(ours, case), clang], case, 5)?);
        }
        let [toyc, clang] =
            [0, 1].map(|side| 1000.0 * median(times.iter().map(|pair| pair[side]).collect()));
        let ratio = median(times.iter().map(|[toyc, clang]| clang / toyc).collect());
        println!(
            "toyc {ours}: {ratio:.1} times as fast as clang ({toyc:.1} ms, {clang:.0} ms; medians over {} of {} cases)",
            times.len(),
            cases.len()
        );
    }
    Ok(())
}

fn with_runtime(flags: &str) -> Result<Workspace> {
    let workspace = Workspace::new();
    workspace.write("runtime.c", toyc::runtime_library(Dialect::SysY));
    workspace.run(&format!("gcc -O2 runtime.c {flags}"))?;
    Ok(workspace)
}

fn print_median(engine: &str, comparison: &str, ratios: Vec<f64>) {
    match ratios.len() {
        0 => println!("No case runs long enough to time the {engine}: give some larger inputs"),
        count => println!(
            "The {engine} is {:.1} times {comparison} (the median of {count})",
            median(ratios)
        ),
    }
}

pub fn simulator(cases: &[Case]) -> Result<()> {
    let workspace = with_runtime("-c")?;
    let mut ratios = Vec::new();
    for case in cases {
        write_cpp(&case.text, false, &workspace);
        workspace.run(&format!(
            "g++ -O0 {AS_SYSY} -fpermissive -fsingle-precision-constant program.cpp runtime.o -o program"
        ))?;
        match race([toyc("run -O1", case), Command::new(workspace.path("program"))], case, 3)? {
            Some([ours, native]) if ours >= LONG_RUN => {
                println!(
                    "{}: {:.1} times as slow ({ours:.2} s, {native:.3} s)",
                    case.name,
                    ours / native
                );
                ratios.push(ours / native);
            }
            Some(_) => println!("{}: left out, since it takes under {LONG_RUN} s", case.name),
            None => println!("{}: left out, since the results differ", case.name),
        }
    }
    print_median("simulator", "as slow as gcc -O0", ratios);
    Ok(())
}

pub fn interpreter(cases: &[Case]) -> Result<()> {
    let workspace = with_runtime("-shared -fPIC -o runtime.so")?;
    let mut ratios = Vec::new();
    for case in cases {
        workspace.write("program.ll", succeed(&mut toyc("-O0 -emit-llvm", case))?);
        let lli = workspace.command("lli-22 -force-interpreter -load=./runtime.so program.ll");
        match race([toyc("run -O0 --engine ir", case), lli], case, 2)? {
            Some([ours, lli]) if lli >= LLI_RUN => {
                println!(
                    "{}: {:.1} times as fast ({ours:.3} s, {lli:.2} s)",
                    case.name,
                    lli / ours
                );
                ratios.push(lli / ours);
            }
            Some(_) => println!("{}: left out, since lli takes under {LLI_RUN} s", case.name),
            None => println!("{}: left out, since lli cannot run it", case.name),
        }
    }
    print_median("interpreter", "as fast as lli", ratios);
    Ok(())
}
