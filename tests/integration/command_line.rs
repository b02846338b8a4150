use std::fs;

use crate::folder::{Folder, PROGRAM};

#[test]
fn all_spellings_of_a_request_agree() {
    let folder = Folder::new();
    let ir = folder.toyc("-O1 a.c -emit-llvm").stdout;
    assert!(ir.contains("define i32 @main()") && !ir.contains("alloca"));
    for arguments in [
        "-O a.c -emit-ir",
        "-llvm  a.c -O1 ",
        "-S --emit-llvm -O0 -O1 a.c",
        "a.c -O1 -stop-after=mem2reg",
        "-O -stop-before isel a.c -o -",
    ] {
        assert_eq!(folder.toyc(arguments).stdout, ir, "{arguments}");
    }
    assert_eq!(folder.toyc_with("- -O1 -emit-llvm", "", PROGRAM).stdout, ir);
    assert_eq!(folder.toyc("a.c").stdout, folder.toyc("-S -O0 a.c").stdout);
}

#[test]
fn each_output_kind_is_written() {
    let folder = Folder::new();
    for (option, phrase) in [
        ("-S", "__toyc_start:"),
        ("-emit-mir", "S_SETPC_B64_return"),
        ("-emit-ast", "Function int main\n  Block\n"),
        ("-stop-after=isel", ":vgpr_32 = "),
    ] {
        assert_eq!(folder.toyc(&format!("a.c {option} -o out")).stdout, "");
        assert!(folder.read("out").contains(phrase), "{option}");
    }
    let checked = folder.toyc("-check a.c");
    assert_eq!((checked.status, checked.stdout.as_str()), (0, ""));
}

#[test]
fn toyc_flags_go_in_front_and_suit_every_subcommand() {
    let folder = Folder::new();
    let flags = "--dialect sysy -O1 -emit-llvm";
    assert!(folder.toyc_with("a.c", flags, "").stdout.contains("@getint"));
    assert!(folder.toyc_with("a.c -O0", flags, "").stdout.contains("alloca"));
    assert!(folder.toyc_with("runtime", flags, "").stdout.contains("int getint(void)"));
    assert!(folder.toyc("runtime").stdout.contains("int get_int(void)"));
    assert_eq!(folder.toyc_with("run a.c", flags, "1").stdout, "2");
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    let folder = Folder::new();
    for arguments in [
        "",
        "a.c --max-vgprs 7",
        "a.c --max-vgprs 257",
        "a.c -O9",
        "a.c -frobnicate",
        "a.c a.mir",
        "a.c -stop-after=nothing",
        "a.c -emit-llvm -emit-mir",
        "run",
    ] {
        assert_eq!(folder.toyc(arguments).status, 2, "{arguments}");
    }
    assert!(folder.toyc("explain a.c b.c").stderr.contains("unexpected argument 'b.c'"));
}

#[test]
fn a_failed_run_leaves_the_output_as_it_was() {
    let folder = Folder::new();
    folder.write("bad.c", "int main() { return x; }");
    folder.write("out", "precious");
    for arguments in
        ["bad.c -o out", "missing.c -o out", "a.c -o no/such/folder", "a.c -o ./a.c", "a.c -o ."]
    {
        let outcome = folder.toyc(arguments);
        assert!(
            outcome.status == 1 && outcome.stderr.starts_with("error"),
            "{arguments}: {}",
            outcome.stderr
        );
    }
    assert_eq!((folder.read("out"), folder.read("a.c")), ("precious".into(), PROGRAM.into()));
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 3);
}

#[test]
fn run_passes_input_output_and_status_through() {
    let folder = Folder::new();
    folder.toyc("a.c -o a.s");
    for arguments in ["run a.c", "-O1 run a.c --max-vgprs 8", "run --engine gfx a.s"] {
        let outcome = folder.toyc(arguments);
        assert_eq!(
            (outcome.status, outcome.stdout.as_str(), outcome.stderr.as_str()),
            (44, "42", ""),
            "{arguments}"
        );
    }
}

#[test]
fn statistics_and_timers_go_to_standard_error() {
    let folder = Folder::new();
    assert!(folder.toyc("run --stats a.c").stderr.contains("last-use loads"));
    let json: serde_json::Value =
        serde_json::from_str(&folder.toyc("run --stats=json a.c").stderr).unwrap();
    assert_eq!(
        (json["scratch_loads"].as_u64(), json["last_use_loads"].as_u64()),
        (Some(4), Some(4))
    );

    folder.write("timed.c", "int main() {\nstarttime();\nstoptime();\n}");
    let report = folder.toyc("run timed.c").stderr;
    assert!(
        report.starts_with("Timer@0002-0003: 0H-0M-") && report.contains("us\nTOTAL: 0H-0M-"),
        "{report}"
    );
}

#[test]
fn a_fault_exits_with_134_and_a_limit_with_124() {
    let folder = Folder::new();
    let name = "we;ird\"名.c";
    folder.write(name, "int a[1];\nint main() {\n  putint(5);\n  a[-99999] = 1;\n}");
    let fault = folder.toyc(&format!("run {name}"));
    assert_eq!((fault.status, fault.stdout.as_str()), (134, "5"));
    assert!(
        fault.stderr.ends_with(&format!("from {name}:4: a[-99999] = 1;\n")),
        "{}",
        fault.stderr
    );

    folder.write("endless.c", "int main() { while (1); }");
    let stopped = folder.toyc("run endless.c --max-steps 1000");
    assert!(
        stopped.status == 124 && stopped.stderr.contains("limit of 1000 steps"),
        "{}",
        stopped.stderr
    );
}

#[test]
fn active_variables_are_written_as_in_the_lab() {
    let folder = Folder::new();
    folder.write("b.c", "int f(int a, int b) { while (a) a = a - b; return a; } int main() {}");
    assert_eq!(folder.toyc("-emit-ir -O -av -o b.ll b.c").status, 0);
    let expected = "label_entry\nin:\narg0 arg1 \nout:\narg0 arg1 \nlabel_ret\nin:\nop15 \nout:\n\n\
                    label6\nin:\narg0 arg1 op12 \nout:\narg1 op15 \n";
    assert!(
        folder.read("active_var.out").starts_with(expected),
        "{}",
        folder.read("active_var.out")
    );
}

#[test]
fn completions_and_help_know_the_subcommands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.toyc(&format!("completions {shell}")).stdout.contains("gradescope"));
    }
    for subcommand in ["", "run", "test", "compare"] {
        assert!(folder.toyc(&format!("{subcommand} --help")).stdout.contains("Examples:"));
    }
}

#[test]
fn a_number_picks_a_run_of_a_pass_and_counts_from_zero_as_in_llc() {
    let folder = Folder::new();
    let runs = |option: &str| {
        let outcome = folder.toyc(&format!("-O2 a.c --time-passes {option}"));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stderr.lines().filter(|line| line.ends_with(" gvn")).count()
    };
    let all = runs("-S");
    assert_eq!(
        ["gvn", "gvn,0", "gvn,2"].map(|pass| runs(&format!("-stop-after={pass}"))),
        [1, 1, 3]
    );
    assert_eq!(runs("--stop-before=gvn,2"), 2);
    assert_eq!([runs("--start-before=gvn,2"), runs("--start-after=gvn,2")], [all - 2, all - 3]);

    let beyond = folder.toyc(&format!("-O2 a.c --stop-after=gvn,{all}"));
    assert!(beyond.status == 2 && beyond.stderr.contains(&format!("`gvn,{}`", all - 1)));
    for wrong in ["gvn,", "gvn,x", "gvn,-1", "gvn,1,2", "gnv,1"] {
        assert_eq!(folder.toyc(&format!("-O2 a.c --stop-after={wrong}")).status, 2, "{wrong}");
    }
}

#[test]
fn the_everyday_flags_of_gcc_work_and_others_are_named() {
    let folder = Folder::new();
    let flags = "-g -Os -Wall -W -Wno-unused -pedantic -fwrapv";
    assert_eq!(folder.toyc(&format!("{flags} a.c -lm")).stdout, folder.toyc("-O2 a.c").stdout);
    let checked = folder.toyc("-fsyntax-only a.c");
    assert_eq!((checked.status, &*checked.stdout), (0, ""));
    for flag in ["-lpthread", "-funsigned-char", "-m32", "-std=c++17", "-Wl,-s", "-shared", "-c"] {
        let refused = folder.toyc(&format!("{flag} a.c"));
        assert!(refused.status == 2 && refused.stderr.contains(&format!("'{flag}'")), "{flag}");
    }

    folder.write("b.c", "int main() { int x; if (x = 1) return sizeof 0.1; return 0; }");
    let status = |flags| folder.toyc(&format!("run {flags} b.c")).status;
    assert_eq!([status("-Werror"), status("-Werror -Wno-parentheses")], [1, 4]);
    assert_eq!([status("-Werror -Wno-error"), status("-std=gnu11")], [4, 8]);
}
