//! Runs the `.c`, `.ll` and `.mir` files in this folder. Each holds its own commands and expectations,
//! in comments, as in LLVM's test suite. `docs/writing-a-pass.md` describes them.

mod check;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Trial};

use self::check::{Check, directive};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let is_test = |path: &PathBuf| path.extension().is_none_or(|extension| extension != "rs");
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        Trial::test(name, move || Ok(run_file(&path)?))
    };
    let mut trials: Vec<Trial> =
        support::case::files_under(&root).into_iter().filter(is_test).map(trial).collect();
    trials.push(Trial::test("the checks can fail", || Ok(check::self_test()?)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// A command, and the checks between it and the next.
struct Run<'a> {
    line: usize,
    command: &'a str,
    checks: Vec<Check<'a>>,
}

fn run_file(path: &Path) -> Result<(), String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let mut runs: Vec<Run<'_>> = Vec::new();
    for (line, comment) in text.lines().enumerate() {
        match (directive(comment), runs.last_mut()) {
            (None, _) => {}
            (Some(("RUN", command)), _) => runs.push(Run { line, command, checks: Vec::new() }),
            (Some((name, pattern)), Some(run)) => run.checks.push(Check::new(line, name, pattern)?),
            (Some(_), None) => {
                return Err(format!("line {}: a check needs a RUN line before it", line + 1));
            }
        }
    }
    if runs.is_empty() {
        return Err("there is no RUN line".into());
    }
    for run in &runs {
        let output = execute(run.command, path)?;
        match check::matches(&run.checks, &output) {
            Ok(()) => {}
            Err(_) if std::env::var_os("BLESS").is_some() => {
                bless(path, &text, run, &output);
                return Err(
                    "the checks have been rewritten; read them, and run the test again".into()
                );
            }
            Err(mismatch) => {
                return Err(format!("{mismatch}\n`{}` printed:\n{output}", run.command));
            }
        }
    }
    Ok(())
}

/// Returns what the command printed on both streams. After `not` it must fail, otherwise succeed.
fn execute(command: &str, path: &Path) -> Result<String, String> {
    let (must_fail, command) =
        command.strip_prefix("not ").map_or((false, command), |rest| (true, rest));
    let script = format!("exec 2>&1; {}", command.replace("%s", "\"$FILE\""));
    let output = Command::new("bash")
        .args(["-o", "pipefail", "-c", &script])
        .current_dir(path.parent().unwrap())
        .env("PATH", support::path_with_toyc())
        .env("FILE", path.file_name().unwrap())
        .env_remove("TOYC_FLAGS")
        .output()
        .map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() == must_fail || text.contains("panicked") {
        return Err(format!("`{command}` ended with {}:\n{text}", output.status));
    }
    Ok(text)
}

/// Replaces the checks of `run` by the whole of `output`.
fn bless(path: &Path, text: &str, run: &Run<'_>, output: &str) {
    let mut result = String::new();
    for (index, line) in text.lines().enumerate() {
        if run.checks.iter().all(|check| check.line != index) {
            result += &format!("{line}\n");
        }
        if index == run.line {
            let prefix = line.split("RUN:").next().unwrap();
            let lines = output.lines().filter(|line| !line.trim().is_empty());
            for (position, expected) in lines.enumerate() {
                let name = if position == 0 { "CHECK:     " } else { "CHECK-NEXT:" };
                result += &format!("{prefix}{name} {}\n", expected.trim_end());
            }
        }
    }
    fs::write(path, result).unwrap();
}
