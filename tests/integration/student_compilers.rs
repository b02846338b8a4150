//! `toyc test --compiler`, and the scripts around it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::folder::{Folder, PROGRAM};

const WORKS: &str = r#"toyc -emit-llvm "$1" -o "$2""#;
/// Starts a process that would outlive the compiler.
#[cfg(not(target_os = "linux"))]
const FORKS: &str = r#"sleep 500 & echo $! >>"$HOME/pids""#;
/// Starts two processes that would outlive the compiler, one of them outside its process group.
#[cfg(target_os = "linux")]
const FORKS: &str = r#"sleep 500 & echo $! >>"$HOME/pids"
    setsid sh -c 'echo $$ >>"$HOME/pids"; touch ready; exec sleep 500' &
    until [ -f ready ]; do sleep 0.01; done"#;

/// With one case whose name would be a command in a shell, and the compiler `bin/cc`.
fn folder_with(script: &str) -> Folder {
    let folder = Folder::new();
    for (extension, text) in [("sy", PROGRAM), ("in", "41"), ("out", "42\n44\n")] {
        folder.write(&format!("cases/a b;$(touch x){{out}}.{extension}"), text);
    }
    write_script(&folder, "bin/cc", script);
    fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

fn write_script(folder: &Folder, name: &str, script: &str) {
    folder.write(name, &format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn grader(folder: &Folder, compiler: &str, options: &str) -> Command {
    let mut command = folder.command("toyc");
    command
        .args(["test", "cases", "--json", "-", "--compiler", compiler])
        .args(options.split_whitespace());
    command.env("TMPDIR", folder.path("tmp")).env("HOME", folder.path(""));
    command
}

fn assert_nothing_is_left(folder: &Folder) {
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
    assert_eq!(fs::read_dir(folder.path("cases")).unwrap().count(), 3);
    for id in fs::read_to_string(folder.path("pids")).unwrap_or_default().lines() {
        assert!(!is_running(id), "process {id} is left");
    }
    assert!(is_running(&std::process::id().to_string()), "processes can be seen");
}

fn is_running(id: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -0 {id}")]).output().unwrap().status.success()
}

fn assert_verdict(folder: &Folder, compiler: &str, options: &str, verdict: &str, message: &str) {
    let report: Value =
        serde_json::from_slice(&grader(folder, compiler, options).output().unwrap().stdout)
            .unwrap();
    let case = &report["cases"][0];
    assert!(
        case["verdict"] == verdict && case["message"].as_str().unwrap().contains(message),
        "{case}"
    );
    assert_nothing_is_left(folder);
}

#[test]
fn each_misbehaviour_gets_its_verdict_and_leaves_nothing() {
    for (script, options, verdict, message) in [
        (WORKS, "", "pass", ""),
        (WORKS, "--engine gfx", "pass", ""),
        (r#"toyc -S "$1" -o "$2""#, "--engine gfx", "pass", ""),
        (r#"toyc -S "$1" -o "$2""#, "", "pass", ""),
        (r#"toyc -S "$1" -o "$2""#, "--engine ir", "compile-error", "only `--engine gfx`"),
        (r#"toyc -O1 --stop-after=regalloc "$1" -o "$2""#, "", "pass", ""),
        (r#"toyc -emit-mir "$1" -o "$2""#, "--engine clang", "compile-error", "this is MIR"),
        (r#"echo "cannot read $1 or $2" >&2; exit 1"#, "", "compile-error", "{out}.sy or out.ll"),
        (&format!(r#"touch "$1.o" "$TMPDIR/litter"; {FORKS}; {WORKS}"#), "", "pass", ""),
        (
            &format!("trap '' TERM; {FORKS}; wait"),
            "--timeout 1",
            "time-out",
            "the compiler passed the limit of 1 s",
        ),
        ("kill -SEGV $$", "", "compile-error", "SIGSEGV"),
        ("echo no such luck >&2; exit 3", "", "compile-error", "no such luck"),
        ("yes", "", "output-limit", "the compiler"),
        ("yes >&2", "", "output-limit", "the compiler"),
        (r#"yes >"$2""#, "", "output-limit", "the compiler"),
        ("cat", "", "compile-error", "wrote no output"),
        (r#"mkfifo "$2""#, "", "compile-error", "wrote no output"),
        (r#"printf '\377\0\033[2J' >"$2""#, "", "compile-error", "are not UTF-8"),
        (
            r#"echo 'define i32 @main() { br label %1 br label %1 }' >"$2""#,
            "--max-steps 99",
            "time-out",
            "99 steps",
        ),
        (r#"echo 'define i32 @main() { ret i32 undef }' >"$2""#, "", "run-time-fault", "out.ll:1"),
    ] {
        let folder = folder_with(script);
        assert_verdict(&folder, "sh bin/cc {src} {out}", options, verdict, message);
        assert_eq!(folder.path("pids").exists(), script.contains(FORKS));
    }
}

#[test]
fn blessing_takes_the_answer_from_toyc() {
    let wrong = r#"echo 'define i32 @main() { ret i32 1 }' >"$2""#;
    for (script, verdict) in [(wrong, "wrong-output"), ("exit 1", "compile-error"), (WORKS, "pass")]
    {
        let (folder, answer) = (folder_with(script), "cases/a b;$(touch x){out}.out");
        fs::remove_file(folder.path(answer)).unwrap();
        assert_verdict(&folder, "sh bin/cc {src} {out}", "--bless", verdict, "from toyc's result");
        assert_eq!(folder.read(answer), "42\n44\n");
    }
}

#[test]
fn the_command_keeps_its_relative_paths() {
    let folder = folder_with(
        r#"[ -f "${1#--lib=}" ] && [ -d "${2#-I}" ] && [ "$3" = cases ] && toyc "$4" -emit-llvm "$5""#,
    );
    assert_verdict(
        &folder,
        "sh ./bin/cc --lib=a.c -I./bin cases {opt} {src}",
        "-O0 -O1",
        "pass",
        "",
    );
    write_script(&folder, "java", r#"[ -d "${2%%:*}" ] && [ -d "${2##*:}" ] && toyc -llvm "$3""#);
    for path in ["bin", "tmp:bin", "./tmp:absent/*:bin"] {
        assert_verdict(&folder, &format!("sh ./java -cp {path} {{src}}"), "", "pass", "");
    }
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_toyc"), folder.path("my compiler")).unwrap();
    assert_verdict(&folder, "'./my compiler' -emit-llvm {src} -o{out}", "", "pass", "");
    assert_verdict(&folder, "./absent {src}", "", "error", "cannot start");
    for (compiler, options) in [("bin/cc", ""), ("bin/cc '{src}", ""), ("bin/cc {src}", "-O0 -O1")]
    {
        assert_eq!(grader(&folder, compiler, options).output().unwrap().status.code(), Some(2));
    }
}

/// Sends `signal` once the compiler has started, and returns the grader's status.
fn status_after(signal: &str, mut grader: Command, folder: &Folder) -> Option<i32> {
    let mut child = grader.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("started").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    folder.write("signalled", "");
    child.wait().unwrap().code()
}

#[test]
fn an_interrupted_run_leaves_nothing() {
    // A test that is itself run under `nohup` cannot hang up.
    let can_hang_up = !Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success();
    for signal in ["TERM"].into_iter().chain(can_hang_up.then_some("HUP")) {
        let folder = folder_with(&format!(r#"{FORKS}; touch "$HOME/started"; wait"#));
        let grader = grader(&folder, "sh bin/cc {src} {out}", "");
        assert_eq!(status_after(signal, grader, &folder), Some(130));
        assert_nothing_is_left(&folder);
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let waits = r#"touch "$HOME/started"; until [ -f "$HOME/signalled" ]; do sleep 0.01; done"#;
    let folder = folder_with(&format!("{waits}; {WORKS}"));
    let mut nohup = folder.command("nohup");
    nohup.args(["toyc", "test", "cases", "--compiler", "sh bin/cc {src} {out}"]);
    nohup.env("HOME", folder.path(""));
    assert_eq!(status_after("HUP", nohup, &folder), Some(0));
}

fn script(folder: &Folder, name: &str) -> Command {
    let mut command =
        folder.command(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name));
    command.env("COMPILER", "sh compiler {src} {out}");
    command
}

#[test]
fn the_autograder_script_makes_a_table() {
    let folder = folder_with("");
    write_script(&folder, "class/=good, \"one\"/compiler", WORKS);
    write_script(&folder, "class/poor/compiler", "exit 1");
    let table = script(&folder, "autograde").args(["class", "cases"]).output().unwrap().stdout;
    assert_eq!(
        String::from_utf8(table).unwrap(),
        "student,passed,failed\n\"'=good, \"\"one\"\"\",1,0\n\"poor\",0,1\n"
    );
    assert!(folder.read("reports/poor.json").contains("compile-error"));
}

#[test]
fn the_gradescope_script_always_writes_results() {
    let folder = folder_with("");
    write_script(&folder, "submission/compiler", WORKS);
    std::os::unix::fs::symlink(".", folder.path("source")).unwrap();
    for (build, score) in [("true", 1), ("false", 0)] {
        let output = script(&folder, "run_autograder")
            .env("AUTOGRADER", folder.path(""))
            .env("BUILD", build)
            .output();
        assert!(output.unwrap().status.success());
        assert_eq!(
            serde_json::from_str::<Value>(&folder.read("results/results.json")).unwrap()["score"],
            score
        );
    }
}
