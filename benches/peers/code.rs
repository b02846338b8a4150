//! How much toyc's code and LLVM's do on the same simulator. `CHART=file.svg` also draws that.

use std::fs;

use toyc::{Dialect, Executable, Limits, OptLevel, Options, Source};

use crate::support::llvm;
use crate::{Case, Result, chart, geometric_mean};

struct Counts {
    /// Executed instructions, without waits and hints.
    work: u64,
    cycles: u64,
    /// The exit status is not compared, since LLVM's is anything if `main` has no `return`.
    output: Vec<u8>,
}

pub fn compare(cases: &[Case]) -> Result<()> {
    println!(
        "| Case | Work, LLVM O2 | Work, -O2 | Ratio | Cycles, -O2 to O2 | Work, -O1 to mem2reg |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let (mut rows, mut left_out) = (Vec::new(), Vec::new());
    for case in cases {
        let [at_o2, at_o1] =
            [OptLevel::O2, OptLevel::O1].map(|level| run(case, &with_toyc(case, level)?));
        let (at_o2, at_o1) = (at_o2?, at_o1?);
        let peers: Result<_> = llvm::assemblies(&case.text)
            .map_err(Into::into)
            .and_then(|[o2, mem2reg]| Ok([run(case, &o2)?, run(case, &mem2reg)?]));
        match peers {
            Ok([o2, mem2reg])
                if [&at_o1, &o2, &mem2reg].iter().all(|other| other.output == at_o2.output) =>
            {
                let ratios =
                    [(at_o2.work, o2.work), (at_o2.cycles, o2.cycles), (at_o1.work, mem2reg.work)];
                let ratios @ [work, cycles, plain] =
                    ratios.map(|(ours, theirs)| ours as f64 / theirs as f64);
                println!(
                    "| {} | {} | {} | {work:.2} | {cycles:.2} | {plain:.2} |",
                    case.name, o2.work, at_o2.work
                );
                rows.push((&case.name[..], ratios));
            }
            Ok(_) => left_out.push(format!("{}: the results differ", case.name)),
            Err(error) => left_out.push(format!(
                "{}: {:.200}",
                case.name,
                error.to_string().replace('\n', " ")
            )),
        }
    }
    let means @ [work, cycles, plain] =
        [0, 1, 2].map(|column| geometric_mean(rows.iter().map(|row| row.1[column])));
    println!(
        "| **Geometric mean of {}** | | | **{work:.2}** | **{cycles:.2}** | **{plain:.2}** |",
        rows.len()
    );
    left_out.iter().for_each(|reason| println!("Left out: {reason}"));
    if let Some(path) = std::env::var_os("CHART") {
        rows.push(("geometric mean", means));
        fs::write(path, chart::draw(&rows))?;
    }
    Ok(())
}

fn with_toyc(case: &Case, level: OptLevel) -> Result<String> {
    let mut options = Options::default();
    (options.level, options.dialect) = (level, Dialect::SysY);
    Ok(toyc::compile(&Source::new(&case.name, case.text.as_str()), &options)?)
}

fn run(case: &Case, assembly: &str) -> Result<Counts> {
    let (limits, mut output) = (Limits::default(), Vec::new());
    let executable = Executable::load(&Source::new("program.s", assembly))?;
    let run = executable.run_with_cycles(&mut fs::File::open(case.input())?, &mut output, &limits);
    let stats = run.result.map(|_| run.stats).map_err(|fault| fault.to_string())?;
    Ok(Counts {
        work: stats.instructions - stats.waits,
        cycles: stats.cycles.unwrap_or_default(),
        output,
    })
}
