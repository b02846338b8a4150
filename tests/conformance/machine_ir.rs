//! Has LLVM 22 judge the MIR.

use toyc::{Emit, OptLevel};

use crate::support::case::Case;
use crate::support::tools::{LLC, Workspace};
use crate::support::{describe, emitting, options, try_compile};

/// LLVM's verifier must accept the MIR between the passes.
pub fn check_stages(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    let mut checked = Vec::new();
    for (level, max_vgprs) in
        [(OptLevel::O1, 256), (OptLevel::O1, 12), (OptLevel::O2, 256), (OptLevel::O2, 8)]
    {
        let mut options = emitting(Emit::Mir, &options(level, max_vgprs, case.dialect));
        for pass in [Some("isel"), Some("regalloc"), Some("amdgpu-mark-last-scratch-load"), None] {
            options.stop_after = pass.map(String::from);
            let mir = try_compile(&case.source, &options)?;
            if !checked.contains(&mir) {
                workspace.write("prog.mir", &mir);
                workspace.run(&format!(
                    "{LLC} -run-pass=none -verify-machineinstrs prog.mir -o /dev/null"
                ))?;
                checked.push(mir);
            }
        }
    }
    Ok(())
}

/// LLVM's own passes must find no wait missing from the final MIR.
pub fn check_waits(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    for (level, max_vgprs) in [
        (OptLevel::O0, 256),
        (OptLevel::O1, 256),
        (OptLevel::O1, 12),
        (OptLevel::O2, 256),
        (OptLevel::O2, 8),
    ] {
        let options = emitting(Emit::Mir, &options(level, max_vgprs, case.dialect));
        let mir = try_compile(&case.source, &options)?;
        workspace.write("prog.mir", &mir);
        let passes = "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";
        let checked = workspace
            .run(&format!("{LLC} -verify-machineinstrs -run-pass={passes} prog.mir -o -"))?;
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
