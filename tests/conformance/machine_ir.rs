//! Has LLVM 22 judge the MIR.

use std::collections::HashSet;

use toyc::{Emit, OptLevel};

use crate::support::case::Case;
use crate::support::tools::{LLC, Workspace};
use crate::support::{describe, emitting, options, try_compile, unverified};

/// LLVM's verifier must accept the MIR between the passes. [`check_waits`] has it verify the last.
pub fn check_stages(case: &Case) -> Result<(), String> {
    const STAGES: [&str; 4] = ["isel", "spill", "regalloc", "amdgpu-mark-last-scratch-load"];
    let mut judge = Judge::default();
    for (level, max_vgprs, stages) in [
        (OptLevel::O1, 256, &STAGES[..]),
        (OptLevel::O1, 12, &STAGES[..]),
        (OptLevel::O2, 256, &STAGES[..1]),
        (OptLevel::O2, 8, &STAGES[3..]),
        (OptLevel::O3, 256, &STAGES[..1]),
        (OptLevel::O3, 8, &STAGES[3..]),
    ] {
        let mut options =
            emitting(Emit::Mir, &unverified(&options(level, max_vgprs, case.dialect)));
        for &pass in stages {
            options.stop_after = Some(pass.into());
            judge.run_if_new("none", &try_compile(&case.source, &options)?)?;
        }
    }
    Ok(())
}

/// Starting llc takes most of the time, and a register limit often changes only the header.
#[derive(Default)]
struct Judge(HashSet<String>);

impl Judge {
    fn run_if_new(&mut self, passes: &str, mir: &str) -> Result<Option<String>, String> {
        let functions = mir.split_once("\n...\n").map_or(mir, |(_, functions)| functions);
        if !self.0.insert(functions.into()) {
            return Ok(None);
        }
        let workspace = Workspace::new();
        workspace.write("prog.mir", mir);
        workspace
            .run(&format!("{LLC} -verify-machineinstrs -run-pass={passes} prog.mir -o -"))
            .map(Some)
    }
}

/// LLVM's own passes must find no wait missing from the final MIR.
pub fn check_waits(case: &Case) -> Result<(), String> {
    let mut judge = Judge::default();
    for (level, max_vgprs) in [
        (OptLevel::O0, 256),
        (OptLevel::O1, 256),
        (OptLevel::O1, 12),
        (OptLevel::O2, 256),
        (OptLevel::O2, 8),
        (OptLevel::O3, 256),
        (OptLevel::O3, 8),
    ] {
        let options = emitting(Emit::Mir, &unverified(&options(level, max_vgprs, case.dialect)));
        let mir = try_compile(&case.source, &options)?;
        let passes = "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";
        let Some(checked) = judge.run_if_new(passes, &mir)? else { continue };
        let (ours, theirs) = (skeleton(&mir), skeleton(&checked));
        if let Some(at) = (0..=ours.len()).find(|&at| ours.get(at) != theirs.get(at)) {
            let found = &theirs[at.saturating_sub(3)..theirs.len().min(at + 3)];
            return Err(format!(
                "{}: LLVM changes instruction {at}: {found:?}",
                describe(&options)
            ));
        }
    }
    Ok(())
}

/// The opcodes of all instructions, and the operands of the waits. At a function's entry LLVM also
/// waits for counters that toyc's code never raises, and those are left out.
fn skeleton(mir: &str) -> Vec<&str> {
    const UNUSED_COUNTERS: [&str; 4] = ["EXPCNT 0", "SAMPLECNT 0", "BVHCNT 0", "KMCNT 0"];
    let mut result: Vec<&str> = Vec::new();
    for line in mir.lines().filter(|line| line.starts_with("    ")).map(str::trim) {
        let inst = line.split_once(" = ").map_or(line, |(_, rest)| rest);
        let opcode = inst.split(' ').next().unwrap_or_default();
        let is_at_entry = result.last() == Some(&"S_WAIT_LOADCNT_DSCNT 0");
        match inst.strip_prefix("S_WAIT_") {
            Some(counter) if is_at_entry && UNUSED_COUNTERS.contains(&counter) => {}
            Some(_) => result.push(inst),
            None if opcode.starts_with(char::is_uppercase) && !opcode.ends_with(':') => {
                result.push(opcode)
            }
            None => {}
        }
    }
    result
}
