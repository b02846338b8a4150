//! A read or write that fails is toyc's error, with status 1, in every command.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::folder::{Folder, Outcome};

fn full() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

fn toyc(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.command("toyc");
    command.args(arguments.split(' ')).stdin(Stdio::null());
    command
}

#[test]
fn to_standard_output() {
    let folder = Folder::new();
    folder.write("a.out", "1\n44\n");
    folder.write("endless.c", "int main() { while (1) putint(1); }");
    folder.write("silent.c", "int main() { return 0; }");
    folder.write("asks.c", "int main() { putch(63); return getint(); }");
    for arguments in [
        "a.c",
        "a.c -emit-llvm",
        "--list-passes",
        "--help",
        "--version",
        "run --help",
        "run a.c",
        "run --engine ir a.c",
        "run endless.c",
        "run --engine ir endless.c",
        "run asks.c",
        "run --out-format silent.c",
        "test a.c",
        "test a.c --json -",
        "compare a.c",
        "explain a.c",
        "report a.c",
        "runtime",
        "completions bash",
    ] {
        let outcome = Outcome::from(toyc(&folder, arguments).stdout(full()).output().unwrap());
        let message =
            "error: cannot write standard output: No space left on device (os error 28)\n";
        assert!(
            outcome.status == 1 && outcome.stderr.ends_with(message),
            "{arguments}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn to_standard_error() {
    let folder = Folder::new();
    folder.write("a.out", "1\n44\n");
    folder.write("warns.c", "int main() { int x; return x; }");
    for arguments in [
        "a.c --print-after-all -o a.s",
        "a.c --time-passes -o a.s",
        "warns.c -o a.s",
        "explain warns.c",
        "run --stats a.c",
        "test a.c --json -",
    ] {
        let output = toyc(&folder, arguments).stderr(full()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert!(!folder.path("a.s").exists(), "{arguments}");
    }
}

#[test]
fn to_a_named_file() {
    let folder = Folder::new();
    folder.write("a.out", "1\n44\n");
    for arguments in ["a.c -o", "explain a.c -o", "report a.c -o", "runtime -o", "test a.c --junit"]
    {
        let outcome = folder.toyc(&format!("{arguments} /dev/full"));
        assert!(
            outcome.status == 1 && outcome.stderr.contains("cannot write /dev/full"),
            "{arguments}"
        );
    }
}

#[test]
fn and_from_standard_input() {
    let folder = Folder::new();
    for arguments in ["run a.c", "run --engine ir a.c"] {
        let directory = File::open(folder.path(".")).unwrap();
        let outcome = Outcome::from(toyc(&folder, arguments).stdin(directory).output().unwrap());
        assert_eq!(outcome.status, 1);
        assert!(
            outcome.stderr.starts_with("error: cannot read standard input"),
            "{}",
            outcome.stderr
        );
    }
}
