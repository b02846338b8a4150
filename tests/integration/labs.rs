//! What `toyc test` asks of a student's compiler besides right answers, and how it calls one.

use serde_json::{Value, json};

use crate::folder::{Folder, Outcome};

const SUM: &str =
    "int main() { int s = 0, i = 0; while (i < 3) { s = s + i; i = i + 1; } return s; }";

fn folder_with(program: &str, answer: &str) -> Folder {
    let folder = Folder::new();
    folder.write("cases/a.sy", program);
    folder.write("cases/a.out", answer);
    folder
}

/// `script` is the compiler.
fn test(folder: &Folder, script: &str, options: &str) -> Outcome {
    folder.write("cc", script);
    folder.shell(&format!("toyc test cases --json - --compiler 'sh cc {{src}} {{out}}' {options}"))
}

fn only_case(outcome: Outcome) -> (String, String) {
    let case = outcome.cases().remove(0);
    let [verdict, message] =
        ["verdict", "message"].map(|key| case[key].as_str().unwrap().to_owned());
    (verdict, message)
}

fn writing(ir: &str) -> String {
    format!("cat >\"$2\" <<'END'\ndefine i32 @main() {{\n{ir}\n}}\nEND")
}

#[test]
fn a_variable_left_in_memory_is_named() {
    let folder = folder_with(SUM, "3\n");
    let judged = |ir| only_case(test(&folder, &writing(ir), "--require mem2reg"));
    let (verdict, message) =
        judged("br label %b\nb: %kept = alloca i32\nstore i32 3, ptr %kept\nret i32 3");
    assert_eq!(verdict, "not-promoted");
    assert!(message.contains("1 variable in @main: %kept"), "{message}");
    assert_eq!(judged("%a = alloca [2 x i32]\nret i32 3"), ("pass".into(), String::new()));
    assert_eq!(judged("%kept = alloca i32\nret i32 4").0, "wrong-exit-status");

    let (verdict, message) = judged("e: br label %b\nb: %same = phi i32 [3, %e]\nret i32 %same");
    assert_eq!(verdict, "pass");
    assert!(message.contains("1 phi in @main: %same"), "{message}");
}

#[test]
fn an_unset_value_is_forgiven_only_if_the_case_uses_one_itself() {
    let compiler = writing("br i1 undef, label %b, label %b\nb: ret i32 3");
    let falls_off =
        |call| format!("int f(int x) {{ if (x) return 1; }} int main() {{ {call}; return 3; }}");
    let [ignored, tested] = ["f(0)", "if (f(0)) f(1)"].map(falls_off);
    for (program, verdict) in
        [(SUM, "run-time-fault"), (&ignored, "run-time-fault"), (&tested, "pass")]
    {
        assert_eq!(test(&folder_with(program, "3\n"), &compiler, "").verdicts(), [verdict]);
    }
}

#[test]
fn toyc_passes_its_own_lab_from_o1_on() {
    // Promoting `p` makes `x` promotable, but the lab's pass runs once.
    let folder = folder_with("int main() { int x, *p = &x; *p = 3; return x; }", "3\n");
    let verdicts = folder.toyc("test cases --json - --require mem2reg -O0,1,2").verdicts();
    assert_eq!(verdicts, ["not-promoted", "pass", "pass"]);
}

#[test]
fn reports_set_the_counts_beside_toycs() {
    let folder = folder_with(SUM, "3\n");
    let of = |counts: &Value, kind: &str| {
        ["allocas", "loads", "stores", "phis"].map(|key| counts[kind][key].clone())
    };
    for engine in ["ir", "gfx"] {
        let options = format!("-O1 --engine {engine} --junit r.xml");
        let case = test(&folder, r#"toyc -emit-llvm "$1" -o "$2""#, &options).cases().remove(0);
        assert_eq!(of(&case["counts"], "static"), [3, 6, 5, 0]);
        assert_eq!(of(&case["counts"], "executed"), [3, 15, 9, 0]);
        assert_eq!(of(&case["toyc_counts"], "static"), [0, 0, 0, 2]);
        assert_eq!(of(&case["toyc_counts"], "executed"), [0, 0, 0, 8]);
        assert!(
            folder.read("r.xml").contains(r#"<property name="toyc's executed phis" value="8"/>"#)
        );
    }
    let case = test(&folder, r#"toyc "$1" -o "$2""#, "--engine gfx").cases().remove(0);
    assert_eq!((&case["verdict"], &case["counts"]), (&json!("pass"), &Value::Null));
}

#[test]
fn only_a_clean_refusal_passes() {
    let folder = Folder::new();
    folder.write("cases/a.sy", "int main() { return x; }");
    for (script, verdict) in [
        (r#"toyc "$1""#, "pass"),
        ("exit 255", "pass"),
        ("echo error >&2", "accepted"),
        ("kill -SEGV $$", "crashed"),
        ("sh -c 'kill -ABRT $$'; exit $?", "crashed"),
        (r#"echo 'Exception in thread "main" java.lang.Error' >&2; exit 1"#, "crashed"),
        ("echo \"thread 'main' panicked at a.rs\" >&2; exit 101", "crashed"),
        ("./absent", "error"),
        ("sleep 100", "time-out"),
    ] {
        let options =
            if verdict == "time-out" { "--must-reject --timeout 0.2" } else { "--must-reject" };
        assert_eq!(test(&folder, script, options).verdicts(), [verdict], "{script}");
    }
    assert_eq!(
        folder.toyc("test a.c cases --must-reject --json -").verdicts(),
        ["accepted", "pass"]
    );
}

#[test]
fn a_compiler_may_work_on_fixed_names() {
    let folder = Folder::new();
    for number in [1, 2] {
        folder.write(
            &format!("cases/testfile{number}.txt"),
            &format!("int main() {{ putint({number}); }}"),
        );
        folder.write(&format!("cases/output{number}.txt"), &number.to_string());
    }
    for (from, to, options) in
        [("testfile.txt", "llvm_ir.txt", ""), ("in.c", "o", "--reads in.c --writes o")]
    {
        folder.write("cc", &format!("[ \"$(ls)\" = {from} ] && toyc -emit-llvm {from} -o {to}"));
        let outcome =
            folder.shell(&format!("toyc test cases --json - --compiler 'sh cc' {options}"));
        assert_eq!(outcome.verdicts(), ["pass"; 2]);
    }
}

#[test]
fn any_command_can_run_the_output() {
    let folder = folder_with("int main() { putint(getint()); return 3; }", "7\n3\n");
    folder.write("cases/a.in", "7");
    let (run, link) = ("--run 'sh {out}'", "--link 'cp {out} {exe}' --run 'sh {exe}'");
    for (output, options, verdict) in [
        ("cat; exit 3", run, "pass"),
        ("cat; exit 3", link, "pass"),
        ("#!/bin/sh\ncat; exit 3", "--run {out}", "pass"),
        ("cat", run, "wrong-exit-status"),
        ("kill -SEGV $$", run, "run-time-fault"),
        ("yes", run, "output-limit"),
        ("sleep 100", "--run 'sh {out}' --timeout 2", "time-out"),
        ("cat; exit 3", "--link false --run 'sh {exe}'", "compile-error"),
    ] {
        let script = format!("echo '{output}' >\"$2\"");
        assert_eq!(test(&folder, &script, options).verdicts(), [verdict], "{output}");
    }
    let own = folder.shell("toyc test cases --json - --writes out.s --run 'toyc run {out}'");
    assert_eq!(own.verdicts(), ["pass"]);
    for mistake in ["--run true", "--run 'sh {out}' --engine ir", "--link true"] {
        assert_eq!(test(&folder, "", mistake).status, 2, "{mistake}");
    }
}

#[test]
fn a_long_case_is_told_from_a_compiler_that_makes_it_hang() {
    let endless = writing("br label %b\nb: br label %b");
    let (verdict, message) = only_case(test(&folder_with(SUM, "3\n"), &endless, "--timeout 2"));
    assert!(verdict == "time-out" && message.contains("seems to hang"), "{verdict}: {message}");

    // Without clang, toyc's own code is the measure.
    let long =
        folder_with("int main() { int i = 0; while (i < 2000000000) i = i + 1; return 3; }", "3\n");
    let (verdict, message) = only_case(test(&long, &endless, "--timeout 2 --clang absent"));
    assert!(verdict == "too-slow" && message.contains("--engine clang"), "{verdict}: {message}");
}

#[test]
fn points_go_by_case_or_folder() {
    let folder = Folder::new();
    for (name, answer) in [("lv1/a", "3"), ("lv1/b", "3"), ("lv10/a", "3"), ("lv2/a", "4")] {
        folder.write(&format!("cases/{name}.sy"), SUM);
        folder.write(&format!("cases/{name}.out"), answer);
    }
    let outcome =
        folder.toyc("test cases --points lv1=0.1 --points lv1/b=0.2 --points lv2=5 --gradescope r");
    assert!(
        outcome.stdout.ends_with("1.3 of 6.3 points\n3 passed, 1 failed\n"),
        "{}",
        outcome.stdout
    );
    assert_eq!(serde_json::from_str::<Value>(&folder.read("r")).unwrap()["score"], 1.3);
    for mistake in ["lv=1", "lv1=-1", "lv1"] {
        assert_eq!(folder.toyc(&format!("test cases --points {mistake}")).status, 2, "{mistake}");
    }
}
