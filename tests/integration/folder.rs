//! Runs the `toyc` command in a temporary folder.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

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

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn toyc(&self, arguments: &str) -> Outcome {
        self.toyc_with(arguments, "", "41")
    }

    /// Splits `arguments` at each single space, so two spaces give an empty argument.
    pub fn toyc_with(&self, arguments: &str, flags: &str, input: &str) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_toyc"));
        command.args(arguments.split(' ')).env("TOYC_FLAGS", flags).current_dir(self.0.path());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // The command may be done before it has any use for its input.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }
}
