//! Runs a case on a real card. Each gets a process of its own, because a page fault stops all that
//! a process has on the card.

use std::fs;
use std::process::Command;
use std::time::Duration;

use super::answer::Ending;
use super::process::Workspace;
use super::verdict::{Finding, Verdict};
use crate::exec::{Fault, Limits};

/// The file in which that process says how the program has ended.
pub(crate) const REPORT: &str = "ending.json";
/// It keeps the limits itself, and gets this much more time to start and to stop the kernel.
const TO_START_AND_STOP: Duration = Duration::from_secs(30);

pub(crate) fn report(result: Result<i32, Fault>) -> String {
    serde_json::to_string(&result.map_err(Finding::from)).expect("a finding is plain data")
}

pub(super) fn run(
    object: &[u8],
    workspace: &Workspace,
    input: &[u8],
    limits: &Limits,
) -> Result<Ending, Finding> {
    fs::write(workspace.path("case.hsaco"), object)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["launch", "case.hsaco"]).env_remove("TOYC_FLAGS");
    command.args(limits.skips_checks.then_some("--no-checks"));
    command.args(limits.max_time.map(|time| format!("--timeout={}", time.as_secs_f64())));
    command.args(limits.max_output.map(|bytes| format!("--max-output={bytes}")));
    let max_time = limits.max_time.map(|time| time.saturating_add(TO_START_AND_STOP));
    let finished =
        workspace.run("the launcher", command, input, &Limits { max_time, ..Limits::default() })?;

    let report = fs::read(workspace.path(REPORT)).ok();
    match report.and_then(|report| serde_json::from_slice::<Result<i32, Finding>>(&report).ok()) {
        Some(Ok(status)) => {
            Ok(Ending { output: finished.stdout, status: status as u8, opcodes: None })
        }
        Some(Err(failure)) => Err(Finding { printed: finished.stdout, ..failure }),
        None => Err(finished.blamed("the launcher", Verdict::Error)),
    }
}
