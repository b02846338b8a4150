//! One test for each `.log` in this folder. Its first line is a shell command after `$ `, and the
//! rest is exactly what the command writes to standard error, and its exit status. `BLESS=1`
//! rewrites the rest.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut logs = support::case::files_under(&root.join("tests/diagnostics"));
    logs.retain(|path| path.extension().is_some_and(|extension| extension == "log"));
    let trial = |path: PathBuf| {
        Trial::test(path.file_stem().unwrap().display().to_string(), move || replay(&path))
    };
    let mut trials: Vec<Trial> = logs.iter().cloned().map(trial).collect();
    trials.push(Trial::test("every code has an entry and a log", move || cover_codes(root, &logs)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn replay(path: &Path) -> Result<(), Failed> {
    let expected = fs::read_to_string(path)?;
    let command = expected.lines().next().and_then(|line| line.strip_prefix("$ "));
    let command = command.ok_or("the first line must be a command, after `$ `")?;
    let output = Command::new("bash")
        .args(["-c", command])
        .current_dir(path.parent().unwrap())
        .env("PATH", support::path_with_toyc())
        .env_remove("TOYC_FLAGS")
        .output()?;
    let status = output.status.code().ok_or("a signal ended the command")?;
    let found = format!("$ {command}\n{}exit status {status}\n", String::from_utf8(output.stderr)?);
    match std::env::var_os("BLESS") {
        _ if found == expected => Ok(()),
        Some(_) => Ok(fs::write(path, found)?),
        None => Err(format!("expected:\n{expected}\nfound:\n{found}").into()),
    }
}

fn cover_codes(root: &Path, logs: &[PathBuf]) -> Result<(), Failed> {
    let page = fs::read_to_string(root.join("docs/diagnostics.md"))?;
    let printed = logs.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    let table = fs::read_to_string(root.join("src/diagnostic/code.rs"))?;
    let codes: Vec<&str> = table.split('"').skip(1).step_by(2).collect();
    assert!(codes.len() > 50 && codes.is_sorted_by(|a, b| a < b));
    for code in codes {
        assert!(page.contains(&format!("| {code} |")), "docs/diagnostics.md lacks {code}");
        assert!(printed.contains(&format!("[{code}]")), "no log shows {code}");
    }
    Ok(())
}
