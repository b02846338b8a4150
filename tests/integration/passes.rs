//! The options that choose passes, and the processor.

use crate::folder::Folder;

fn with_stages() -> Folder {
    let folder = Folder::new();
    assert_eq!(folder.toyc("a.c -emit-llvm -o a.ll").status, 0);
    assert_eq!(folder.toyc("a.c -O1 --max-vgprs 8 -stop-after isel -o a.mir").status, 0);
    folder
}

#[test]
fn a_file_from_any_stage_runs() {
    let folder = Folder::new();
    for pass in
        folder.toyc("--list-passes").stdout.lines().map(|line| line.split(' ').next().unwrap())
    {
        let file = if toyc::pass_names().take_while(|&name| name != "isel").any(|name| name == pass)
        {
            "a.ll"
        } else {
            "a.mir"
        };
        _ = std::fs::remove_file(folder.path(file));
        let stopped = folder.toyc(&format!("-O3 a.c --stop-after={pass} -o {file}"));
        assert_eq!(stopped.status, 0, "{pass}: {}", stopped.stderr);
        let outcome = folder.toyc(&format!("run --verify-each {file}"));
        assert_eq!((outcome.status, &*outcome.stdout), (44, "42"), "{pass}: {}", outcome.stderr);
    }
    // Every pass has run by now, and a second time changes nothing.
    assert_eq!(folder.toyc("a.mir -emit-mir").stdout, folder.read("a.mir"));
}

#[test]
fn standard_input_needs_its_language_named() {
    let folder = with_stages();
    for (language, file) in [("ir", "a.ll"), ("mir", "a.mir")] {
        let text = folder.read(file);
        assert_eq!(
            folder.toyc_with(&format!("-x {language} - -run-pass=none"), "", &text).stdout,
            text
        );
    }
}

#[test]
fn a_mir_file_remembers_its_target() {
    let folder = Folder::new();
    let sums: String = (0..20).map(|i| format!("int v{i} = getint();")).collect();
    folder.write("a.c", &format!("int main() {{ {sums} return v0 * v7 + v19 * v3 + v1 + v2; }}"));
    let options = "-O1 --max-vgprs 8 -mcpu=gfx1201";
    assert_eq!(folder.toyc(&format!("a.c {options} --stop-after=isel -o a.mir")).status, 0);
    assert_eq!(
        folder.toyc("a.mir -emit-mir").stdout,
        folder.toyc(&format!("a.c {options} -emit-mir")).stdout
    );
    assert_eq!(folder.toyc("a.mir").stdout.matches("amdhsa--gfx1201").count(), 2);
    assert_eq!(folder.toyc("run a.mir").status, 0);
}

#[test]
fn options_that_do_not_go_together_are_a_wrong_command_line() {
    let folder = with_stages();
    for (arguments, complaint) in [
        ("a.c --run-pass=regalloc", "works on MIR, but would be given IR"),
        ("a.ll --start-after=isel", "works on MIR, but would be given IR"),
        ("a.ll --start-after=branch-relaxation", "cannot become assembly"),
        ("a.mir --run-pass=mem2reg", "works on IR, but would be given MIR"),
        ("a.mir --run-pass=nothing", "invalid value"),
        ("a.mir --run-pass=regalloc --stop-after=regalloc", "no start or stop"),
        ("a.mir --start-after=regalloc --stop-before=regalloc", "before its start"),
        ("a.mir --start-after=isel --start-before=regalloc", "only one start"),
        ("a.mir -emit-llvm", "cannot be turned back"),
        ("a.ll -emit-ast", "only source"),
        ("a.c -emit-llvm --print=live-stacks", "are of MIR"),
        ("a.c -check --print=dominators", "needs IR or MIR"),
        ("a.c -mcpu=gfx1100 -emit-mir", "no code for gfx1100"),
        ("a.mir -mcpu=gfx1100", "no code for gfx1100"),
        ("run a.mir -mcpu=gfx1100", "no code for gfx1100"),
        ("a.c -mcpu=gfx900", "invalid value"),
    ] {
        let outcome = folder.toyc(arguments);
        assert!(
            outcome.status == 2 && outcome.stderr.contains(complaint),
            "{arguments}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn dumps_go_to_standard_error_and_change_nothing() {
    let folder = Folder::new();
    let dumps = "--print-before-all --print-after-all --print-changed --time-passes \
                 --print=dominators,frontiers,liveness,live-intervals,live-stacks";
    let outcome = folder.toyc(&format!("-O3 a.c {dumps}"));
    assert_eq!(outcome.stdout, folder.toyc("-O3 a.c").stdout);
    for pass in toyc::pass_names() {
        assert!(
            ["Before", "After"]
                .iter()
                .all(|when| outcome.stderr.contains(&format!("Dump {when} {pass} ***")))
        );
    }
    // Each analysis is shown where there is something to see.
    assert!(outcome.stderr.contains("*** Live intervals of main ***\n%0 ["));
    assert!(outcome.stderr.contains("*** Live stacks of main ***\n%stack.0 ["));
}
