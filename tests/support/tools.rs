//! Runs outside programs in a temporary folder.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

pub const LLC: &str = "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200";

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Workspace {
        Workspace(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn toyc(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toyc"));
        command.current_dir(self.0.path());
        command
    }

    /// Runs `line`, which must succeed, and returns what it printed.
    pub fn run(&self, line: &str) -> Result<String, String> {
        succeed(&mut self.command(line))
    }
}

/// Runs `text` on the input 1. The caps on time and memory are far above what a debug build needs,
/// and far below what a quadratic step would.
pub fn run_with_caps(text: &str, level: &str) -> Output {
    let workspace = Workspace::new();
    workspace.write("a.c", text);
    let script = format!("ulimit -t 60; ulimit -v 4000000; echo 1 | toyc run {level} a.c");
    workspace.command("sh -c").arg(script).env("PATH", super::path_with_toyc()).output().unwrap()
}

pub fn succeed(command: &mut Command) -> Result<String, String> {
    let Output { status, stdout, stderr } =
        command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !status.success() {
        return Err(format!(
            "{command:?} failed:\n{}",
            String::from_utf8_lossy(&[stdout, stderr].concat())
        ));
    }
    Ok(String::from_utf8_lossy(&stdout).into_owned())
}
