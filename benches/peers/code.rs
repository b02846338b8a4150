//! How much toyc's code and LLVM's do on the same simulator. `CHARTS=folder` also draws that.

use std::fs;
use std::path::Path;

use toyc::{Executable, Limits, OptLevel, Options, Source};

use crate::support::llvm;
use crate::{Case, Result, chart, geometric_mean};

const COLUMNS: [&str; 6] = [
    "Work, `-O2`",
    "Cycles, `-O2`",
    "Work, `-O3`",
    "Cycles, `-O3`",
    "Work, `-O3` to `-O2`",
    "Work, `-O1` to `mem2reg`",
];

const MAX_STEPS: u64 = 2_000_000_000;

struct Counts {
    /// Executed instructions, without waits and hints.
    work: u64,
    cycles: u64,
    /// The exit status is not compared, since LLVM's is anything if `main` has no `return`.
    output: Vec<u8>,
}

struct Row<'a> {
    case: &'a Case,
    llvm_work: u64,
    ratios: [f64; COLUMNS.len()],
}

/// A table for each folder, and then the means over all.
pub fn compare(cases: &[Case]) -> Result<()> {
    let mut rows = Vec::new();
    for case in cases {
        match measure(case)? {
            Ok(row) => rows.push(row),
            Err(reason) => println!("Left out: {}: {:.200}", case.name, reason.replace('\n', " ")),
        }
    }
    println!("| Case | Work, LLVM `O2` | {} |", COLUMNS.join(" | "));
    println!("|---|--:|{}", "--:|".repeat(COLUMNS.len()));
    for folder in rows.chunk_by(|a, b| a.case.source.parent() == b.case.source.parent()) {
        let name = folder[0]
            .case
            .source
            .parent()
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_string_lossy();
        for Row { case, llvm_work, ratios } in folder {
            println!("| `{}` | {llvm_work} | {} |", case.name, cells(ratios));
        }
        println!("| **Geometric mean of `{name}`** | | {} |", cells(&means(folder)));
        if let Some(charts) = std::env::var_os("CHARTS") {
            let named = folder.iter().map(|row| (&row.case.name[..], row.ratios));
            let bars: Vec<_> = named
                .chain([("geometric mean", means(folder))])
                .map(|(name, [a, b, c, d, ..])| (name, [a, b, c, d]))
                .collect();
            fs::write(Path::new(&charts).join(format!("work-{name}.svg")), chart::draw(&bars))?;
        }
    }
    println!("| **Geometric mean of all {}** | | {} |", rows.len(), cells(&means(&rows)));
    Ok(())
}

/// The inner error says why LLVM's code cannot be compared.
fn measure(case: &Case) -> Result<std::result::Result<Row<'_>, String>> {
    let with_toyc = |level| {
        let mut options = Options::default();
        (options.level, options.dialect) = (level, case.dialect());
        run(case, &toyc::compile(&Source::new(&case.name, case.text.as_str()), &options)?)
    };
    let (o1, o2, o3) =
        (with_toyc(OptLevel::O1)?, with_toyc(OptLevel::O2)?, with_toyc(OptLevel::O3)?);
    if o1.output != o2.output || o2.output != o3.output {
        return Err(format!("{}: toyc's levels disagree", case.name).into());
    }
    let peers: Result<_> = llvm::assemblies(&case.text, case.dialect())
        .map_err(Into::into)
        .and_then(|[llvm, mem2reg]| Ok([run(case, &llvm)?, run(case, &mem2reg)?]));
    Ok(match peers {
        Ok([llvm, mem2reg]) if llvm.output == o1.output && mem2reg.output == o1.output => {
            let pairs = [
                (o2.work, llvm.work),
                (o2.cycles, llvm.cycles),
                (o3.work, llvm.work),
                (o3.cycles, llvm.cycles),
                (o3.work, o2.work),
                (o1.work, mem2reg.work),
            ];
            Ok(Row {
                case,
                llvm_work: llvm.work,
                ratios: pairs.map(|(ours, theirs)| ours as f64 / theirs as f64),
            })
        }
        Ok(_) => Err("the results differ".into()),
        Err(error) => Err(error.to_string()),
    })
}

fn run(case: &Case, assembly: &str) -> Result<Counts> {
    let (mut limits, mut output) = (Limits::default(), Vec::new());
    limits.max_steps = Some(MAX_STEPS);
    let executable = Executable::load(&Source::new("program.s", assembly))?;
    let run = executable.run_with_cycles(&mut fs::File::open(case.input())?, &mut output, &limits);
    let stats = run.result.map(|_| run.stats).map_err(|fault| fault.to_string())?;
    Ok(Counts {
        work: stats.instructions - stats.waits,
        cycles: stats.cycles.unwrap_or_default(),
        output,
    })
}

fn means(rows: &[Row<'_>]) -> [f64; COLUMNS.len()] {
    std::array::from_fn(|column| geometric_mean(rows.iter().map(|row| row.ratios[column])))
}

fn cells(ratios: &[f64]) -> String {
    Vec::from_iter(ratios.iter().map(|&ratio| chart::rounded(ratio))).join(" | ")
}
