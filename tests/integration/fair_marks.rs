//! Right work must pass and wrong work must fail, and the user must be able to see why.

use crate::folder::{Folder, Outcome};

const COUNTS: &str = "
int sign(int x) { if (x < 0) return -1; if (x > 0) return 1; }
int main() { int s = 0, i = 1; while (i < 4) { s = s + sign(i); i = i + 1; } putint(s); MORE }";

/// With the case `cases/s.sy`, whose `main` ends in `more`, and a compiler that is `script`.
fn course(more: &str, script: &str) -> Folder {
    let folder = Folder::new();
    folder.write("cases/s.sy", &COUNTS.replace("MORE", more));
    folder.write("cases/s.out", "3\n0\n");
    folder.write("cc", script);
    folder
}

fn grade(folder: &Folder, options: &str) -> Outcome {
    folder.shell(&format!("toyc test cases --compiler 'sh ./cc {{src}}' {options}"))
}

#[test]
fn a_case_excuses_only_what_follows_its_own_mistake() {
    const LOSES_ZERO: &str =
        r#"toyc -w -O1 -emit-llvm "$1" | sed 's/\[ 0, %label_entry/[ undef, %label_entry/'"#;
    const RETURNS_ANYTHING: &str = r#"toyc -w -O1 -emit-llvm "$1" |
        sed '/@sign(i32 %arg/,/^}/s/\[ 0, /[ undef, /'"#;
    for (more, script, verdict) in [
        ("", LOSES_ZERO, "run-time-fault"),
        ("if (sign(0) == 7) i = 0;", LOSES_ZERO, "run-time-fault"),
        ("int a[1]; if (a[i] == 7) i = 0;", LOSES_ZERO, "run-time-fault"),
        ("if (sign(0) == 7) i = 0;", RETURNS_ANYTHING, "pass"),
    ] {
        let outcome = grade(&course(more, script), "--json -");
        assert_eq!(outcome.verdicts(), [verdict], "{more}");
        assert_eq!(outcome.stdout.contains("without a `return`"), verdict == "pass");
    }
}

#[test]
fn a_variable_cannot_hide_from_the_check_for_promotion() {
    let rewritten = |to: &str| {
        format!(r#"toyc -w -emit-llvm "$1" | sed -E 's/^  (%op[0-9]+) = alloca i32$/{to}/'"#)
    };
    let in_array = |len: u32| {
        let ty = format!("[{len} x i32]");
        format!(r"\1.a = alloca {ty} \1 = getelementptr {ty}, {ty}* \1.a, i32 0, i32 0")
    };
    let unused = r"& \1.x = bitcast i32* \1 to i8* \1.y = ptrtoint i8* \1.x to i64";
    for (script, verdict) in [
        (rewritten(unused), "not-promoted"),
        (rewritten(&in_array(1)), "not-promoted"),
        (rewritten(&in_array(5)), "not-promoted"),
        (r#"toyc -w -O1 -emit-llvm "$1""#.into(), "pass"),
    ] {
        let folder = course("int one[1]; one[0] = 0; return one[0];", &script);
        assert_eq!(grade(&folder, "--require mem2reg --json -").verdicts(), [verdict], "{script}");
    }
}

#[test]
fn typed_pointers_must_fit_unless_the_file_has_opaque_ones() {
    let folder = Folder::new();
    for (pointer, status) in [("i32*", 1), ("ptr", 7)] {
        let body = format!("store i32 7, {pointer} %a\n%b = load i32, {pointer} %a\nret i32 %b");
        folder.write("a.ll", &format!("define i32 @main() {{\n%a = alloca [2 x i32]\n{body}\n}}"));
        let outcome = folder.toyc("run a.ll");
        assert_eq!((outcome.status, outcome.stderr.contains("LLVM 14")), (status, status == 1));
    }
}

#[test]
fn only_programs_are_cases() {
    let folder = course("", "");
    folder.write("cases/s.in", "1");
    folder.write("cases/baseline/s.ll", "define i32 @main() { ret i32 0 }");
    for paths in ["cases/s*", "cases"] {
        assert_eq!(folder.shell(&format!("toyc test {paths}")).stdout, "1 passed, 0 failed\n");
    }
    folder.write("cases/other.ll", "define i32 @main() { ret i32 0 }");
    assert_eq!(folder.toyc("test cases --json -").verdicts(), ["missing-out", "pass"]);
}

#[test]
fn a_string_does_not_make_ir_assembly() {
    let folder = course(r#"if (s == 0) puts(".amdhsa_kernel");"#, r#"toyc -w -emit-llvm "$1""#);
    assert_eq!(grade(&folder, "--engine ir").stdout, "1 passed, 0 failed\n");
}

#[test]
fn an_output_that_is_not_graded_is_named() {
    let folder = Folder::new();
    folder.write("cases/testfile1.txt", r#"int main() { printf("7"); return 0; }"#);
    folder.write("cases/output1.txt", "7");
    folder.write("class/ada/cc", "toyc -llvm testfile.txt -o llvm_ir.txt; echo nop >mips.txt");
    let one = folder.shell("toyc test cases --compiler 'sh class/ada/cc'");
    let class = folder.shell("toyc grade class cases --compiler 'sh ./cc'");
    assert!(one.stdout.contains("also wrote mips.txt") && class.stderr.contains("also wrote mips"));
}

#[test]
fn a_shared_failure_is_told_once_and_can_be_repeated() {
    let folder = course("", r#"echo "no class for $1" >&2; exit 1"#);
    for name in ["t", "u"] {
        folder.write(&format!("cases/{name}.sy"), "int main() { return 0; }");
        folder.write(&format!("cases/{name}.out"), "0");
    }
    let printed = grade(&folder, "--json report.json").stdout;
    assert_eq!(printed.matches("no class for {src}").count(), 1, "{printed}");
    assert!(printed.contains("The command may be at fault"));
    let command = printed.lines().find_map(|it| it.strip_prefix("to repeat the first failure: "));
    let again = folder.shell(command.unwrap()).stdout;
    assert!(again.ends_with("no class for cases/s.sy\n0 passed, 1 failed\n"), "{again}");
    assert!(folder.read("report.json").contains("cases/t.sy"));

    for student in ["ada", "bo"] {
        folder.write(&format!("class/{student}/cc"), &folder.read("cc"));
    }
    let class = folder.shell("toyc grade class cases --compiler 'sh ./cc {src}'");
    assert!(class.stderr.contains("every submission has failed alike"), "{}", class.stderr);
}

#[test]
fn the_files_of_a_failed_case_can_be_kept() {
    let folder = course("", r#"toyc -w -emit-llvm "$1" | sed 's/, 4$/, 3/'"#);
    for _ in 0..2 {
        assert!(grade(&folder, "--keep cases/kept").stdout.ends_with("\n0 passed, 1 failed\n"));
    }
    let kept = |name: &str| folder.read(&format!("cases/kept/cases/s.sy/O0/{name}"));
    assert_eq!([kept("printed"), kept("expected")], ["2", "3\n0\n"]);
    assert!(kept("out.ll").contains("@sign") && kept("message").contains("expected `3`"));
}

#[test]
fn a_case_that_uses_files_is_never_run_natively() {
    let folder = Folder::new();
    let path = folder.path("reached");
    let open = format!("while (!fopen(\"{}\", \"w\"));", path.display());
    folder.write("loop.c", &format!("#include <stdio.h>\nint main() {{ {open} }}"));
    folder.write("loop.out", "0");
    assert_eq!(folder.toyc("test loop.c --timeout 0.1 --json -").verdicts(), ["time-out"]);
    assert!(!path.exists());
}

#[test]
fn mir_is_told_what_toyc_adds_and_what_it_overwrites() {
    let folder = Folder::new();
    let text = "int main() { int n = getint(); putint(1); putint(n); return n + getint(); }";
    folder.write("a.c", text);
    folder.toyc("-O1 --max-vgprs 8 a.c --stop-after=regalloc -o a.mir");
    assert!(folder.toyc("run --stats a.mir").stderr.contains("toyc has marked"));
    assert!(!folder.toyc("run --stats --last-use off a.mir").stderr.contains("toyc has marked"));

    let mir = folder.toyc("-O1 a.c --stop-after=regalloc").stdout;
    let copy = mir.lines().find(|it| it.contains("renamable") && it.contains("= COPY")).unwrap();
    let overwrite =
        copy.split("COPY").next().unwrap().to_owned() + "V_MOV_B32_e32 0, implicit $exec";
    folder.write("a.mir", &mir.replacen(copy, &format!("{copy}\n{overwrite}"), 1));
    assert!(folder.toyc("a.mir --verify-each").stderr.contains("overwrites a result"));
}

#[test]
fn generated_programs_keep_to_a_course() {
    let folder = Folder::new();
    folder.write("old/testfile1.txt", "int main() { int i = 0; while (i) i = 0; return 0; }");
    folder.write("old/output1.txt", "");
    let has = |options: &str, word: &str| {
        let generate = |seed| folder.toyc(&format!("generate --seed {seed} {options}")).stdout;
        (0..5).any(|seed| generate(seed).contains(word))
    };
    for word in ["for (", "const ", " % ", "&&", "= -"] {
        assert!(has("--dialect buaa", word) && !has("--like old", word), "{word}");
    }
    folder.toyc("generate --seed 0 --count 5 --like old -o new");
    assert_eq!(folder.toyc("test new --dialect buaa --strict").stdout, "5 passed, 0 failed\n");
    assert_eq!(folder.toyc("generate --seed 0 --like absent").status, 1);
}
