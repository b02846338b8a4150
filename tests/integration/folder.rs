//! Runs the `toyc` command in a temporary folder.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::path_with_toyc;

pub const PROGRAM: &str = "int main() { int x = getint(); putint(x + 1); return 300; }\n";

/// A folder that holds `a.c`.
pub struct Folder(pub TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write("a.c", PROGRAM);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs in the folder, with `toyc` on the PATH.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("PATH", path_with_toyc()).env_remove("TOYC_FLAGS").current_dir(self.0.path());
        command
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn toyc(&self, arguments: &str) -> Outcome {
        self.toyc_with(arguments, "", "41")
    }

    /// Runs a line in the shell.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Outcome {
        self.command("sh").args(["-c", line]).output().unwrap().into()
    }

    /// Splits `arguments` at each single space, so two spaces give an empty argument.
    pub fn toyc_with(&self, arguments: &str, flags: &str, input: &str) -> Outcome {
        let mut command = self.command("toyc");
        command.args(arguments.split(' ')).env("TOYC_FLAGS", flags);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The command may be done before it has any use for its input.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

impl Outcome {
    /// Of `toyc test --json -`.
    pub fn cases(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        assert_eq!(self.status, i32::from(report["failed"] != 0));
        report["cases"].as_array().unwrap().clone()
    }

    pub fn verdicts(&self) -> Vec<String> {
        self.cases().iter().map(|case| case["verdict"].as_str().unwrap().to_owned()).collect()
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().expect("no signal ends toyc"), stdout, stderr }
    }
}
