//! Has toyc mark the reloads of random kernels from `llc`, compares its marks with LLVM's, and runs
//! the marked kernels on 32 lanes.

use toyc::{Options, Source};

use crate::random_kernel::{self, INPUT, RESULT_WORDS};
use crate::support::tools::{LLC, Workspace};
use crate::support::{generator, simulate, try_compile};

const KERNELS: u64 = 30;
/// How many are tried to show that a mark is wrong.
const INPUTS: u32 = 200;
const MARK: &str = "\"amdgpu-last-use\" ";
const PASS: &str = "amdgpu-mark-last-scratch-load";

/// With toyc's marks each kernel must give what the host gives, on a simulator that traps a wrong
/// mark in any lane. The marks of LLVM's that toyc lacks must be ones that trap, for some input.
pub fn check_marks(level: &str, diverges: bool) -> Result<(), String> {
    let (workspace, mut counts) = (Workspace::new(), Counts::default());
    // At -O0 LLVM has no marking pass to stop at.
    let [stop, start] = match level {
        "-O0" => ["-stop-before=prologepilog".into(), "-start-before=prologepilog".into()],
        _ => [format!("-stop-after={PASS}"), format!("-start-after={PASS}")],
    };
    let finish = |mir: &str| {
        workspace.write("marked.mir", readable_by_llc(mir));
        workspace.run(&format!("{LLC} {level} {start} marked.mir -o -"))
    };
    for seed in generator::seeds(KERNELS) {
        let work = write_kernel(&workspace, seed, diverges)?;
        workspace.write("host.ll", work + random_kernel::FOR_HOST);
        let expected = format!("{RESULT_WORDS}:{}\n", workspace.run("lli-22 -O0 host.ll")?);
        let theirs = workspace.run(&format!("{LLC} {level} {stop} kernel.bc -o -"))?;
        let ours = mark_anew(&theirs)?;
        let found = run_on_all_lanes(&finish(&ours)?, INPUT)
            .map_err(|error| format!("kernel {seed}: {error}"))?;
        if found != expected {
            return Err(format!("kernel {seed} gives\n{found}and not\n{expected}"));
        }
        for line in lost_marks(&theirs, &ours) {
            let mut lines: Vec<&str> = ours.lines().collect();
            lines[line] = theirs.lines().nth(line).unwrap();
            let assembly = finish(&lines.join("\n"))?;
            let traps = |input| {
                run_on_all_lanes(&assembly, input)
                    .is_err_and(|error| error.contains("after its last-use load"))
            };
            if !(0..INPUTS).any(traps) {
                counts.lost_without_cause += 1;
            }
        }
        counts.add(&theirs, &ours);
    }
    counts.report(&format!("{level}, {}", if diverges { "divergent" } else { "uniform" }))
}

/// Leaves `kernel.bc`, and returns the IR of a lane's work.
fn write_kernel(workspace: &Workspace, seed: u64, diverges: bool) -> Result<String, String> {
    let work = random_kernel::work(seed, diverges);
    workspace.write("kernel.ll", work.clone() + &random_kernel::for_gpu(seed));
    workspace.run("opt-22 -passes=always-inline,mem2reg kernel.ll -o kernel.bc")?;
    Ok(work.replace(", addrspace(5)", "").replace(" addrspace(5)", ""))
}

/// Strips LLVM's marks, and runs toyc's pass, which must change nothing else.
fn mark_anew(mir: &str) -> Result<String, String> {
    let mut options = Options::default();
    (options.run_passes, options.verify_each) = (Some(vec![PASS.into()]), true);
    let stripped = mir.replace(MARK, "");
    let marked = try_compile(&Source::new("kernel.mir", &stripped), &options)?;
    if marked.replace(MARK, "") != stripped {
        return Err("toyc changes more than the marks".into());
    }
    Ok(marked)
}

/// The indexes of the lines that only LLVM marks.
fn lost_marks(theirs: &str, ours: &str) -> impl Iterator<Item = usize> {
    let lines = theirs.lines().zip(ours.lines()).enumerate();
    lines
        .filter(|(_, (theirs, ours))| theirs.contains(MARK) && theirs != ours)
        .map(|(index, _)| index)
}

/// llc prints two things that it then refuses to read.
fn readable_by_llc(mir: &str) -> String {
    let lines = mir.lines().filter(|line| !line.contains("scavengeFI")).map(|line| {
        let (explicit, implicit) = line.split_at(line.find("implicit").unwrap_or(line.len()));
        format!("{explicit}{}\n", implicit.replace("$vcc_lo", "$vcc"))
    });
    lines.collect()
}

/// The simulator launches one work-item, so this has the kernel turn the others on, and print.
fn run_on_all_lanes(assembly: &str, input: u32) -> Result<String, String> {
    let address = |label: &str| {
        format!(
            "s_getpc_b64 s[0:1]\ns_add_co_u32 s0, s0, {label}@rel32@lo+4\ns_add_co_ci_u32 s1, s1, {label}@rel32@hi+12"
        )
    };
    let print = format!(
        "s_wait_loadcnt 0\ns_mov_b32 exec_lo, 1\nv_mov_b32 v0, {RESULT_WORDS}\n{}\nv_mov_b32 v1, s0\nv_mov_b32 v2, s1\n{}\n\
         s_swappc_b64 s[30:31], s[0:1]\ns_endpgm",
        address("results"),
        address("putarray"),
    );
    let assembly =
        assembly.replacen("\nk:", "\nk: s_mov_b32 exec_lo, -1\n", 1).replace("s_endpgm", &print);
    let assembly = assembly.replace(&format!(".long\t{INPUT}"), &format!(".long {input}"));
    toyc::Executable::load(&Source::new("kernel.s", &assembly))
        .map_err(|error| error.to_string())?;
    let (run, output) = simulate(&assembly, b"");
    run.result.map_err(|fault| fault.to_string())?;
    Ok(String::from_utf8_lossy(&output).into_owned())
}

#[derive(Default)]
struct Counts {
    reloads: usize,
    theirs: usize,
    ours: usize,
    lost: usize,
    /// No input has shown them to be wrong. toyc does not see that two conditions are the same one.
    lost_without_cause: usize,
}

impl Counts {
    fn add(&mut self, theirs: &str, ours: &str) {
        self.reloads += theirs.matches("_RESTORE %stack").count();
        self.theirs += theirs.matches(MARK).count();
        self.ours += ours.matches(MARK).count();
        self.lost += lost_marks(theirs, ours).count();
    }

    /// Marking nothing would be sound too.
    fn report(&self, kind: &str) -> Result<(), String> {
        let Counts { reloads, theirs, ours, lost, lost_without_cause } = *self;
        let summary = format!(
            "{kind}: of {reloads} reloads LLVM marks {theirs}, and toyc {ours}; toyc lacks {lost} of LLVM's, of which {} trap",
            lost - lost_without_cause
        );
        println!("\n{summary}");
        if ours > theirs - lost && ours > reloads / 10 && lost_without_cause <= theirs / 100 {
            Ok(())
        } else {
            Err(summary)
        }
    }
}
