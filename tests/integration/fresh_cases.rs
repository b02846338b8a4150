//! `toyc generate` and `toyc shrink`

use crate::folder::Folder;

#[test]
fn generated_cases_keep_to_their_dialect_and_have_one_meaning() {
    for dialect in ["sysyf", "sysy", "buaa", "cminus", "c"] {
        let folder = Folder::new();
        let generate = format!("generate --dialect {dialect} --seed 100 --count 12 -o cases");
        assert_eq!(folder.toyc(&generate).status, 0);
        let outcome =
            folder.toyc(&format!("test cases --dialect {dialect} --strict -Werror -O0,3"));
        assert_eq!(outcome.stdout, "24 passed, 0 failed\n", "{dialect}");
        // It replaces no file.
        assert_eq!(folder.toyc(&generate).status, 1);
    }
}

#[test]
fn a_seed_decides_the_program() {
    let folder = Folder::new();
    let text = |options| folder.toyc(&format!("generate --seed {options}")).stdout;
    assert_eq!(text("5"), text("5"));
    assert_ne!(text("5"), text("6"));
    assert!(text("5").contains("float") && !text("5 --no-float").contains("float"));
}

/// Returns what is left of the first generated case that fails.
fn shrunk(compiler: &str) -> String {
    let folder = Folder::new();
    folder.write("cc", compiler);
    folder.toyc("generate --seed 1 --count 10 -o cases");
    let options = "--compiler 'sh cc {src} {out}'";
    let cases =
        folder.shell(&format!("toyc test cases --json - --max-steps 1000000 {options}")).cases();
    let failed = cases.iter().find(|case| case["verdict"] != "pass").expect("some case fails");
    let outcome = folder.shell(&format!("toyc shrink {} {options} -o small.sy", failed["path"]));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);

    assert_eq!(folder.toyc("test small.sy --bless --engine ir --strict -Werror").status, 0);
    let again = folder.shell(&format!("toyc test small.sy --json - --max-steps 1000000 {options}"));
    assert_ne!(again.verdicts(), ["pass"]);
    let small = folder.read("small.sy");
    assert!(small.lines().count() < 15, "{small}");
    small
}

#[test]
fn a_wrong_remainder_is_found_and_shrunk() {
    assert!(shrunk(r#"toyc -w -emit-llvm "$1" | sed s/srem/urem/ >"$2""#).contains('%'));
}

#[test]
fn swapped_phi_inputs_are_found_and_shrunk() {
    let swap = r"s/phi i32 \[ ([^,]+), ([^]]*) \], \[ ([^,]+), /phi i32 [ \3, \2 ], [ \1, /";
    let small = shrunk(&format!(r#"toyc -w -O1 -emit-llvm "$1" | sed -E '{swap}' >"$2""#));
    assert!(small.contains("if") || small.contains("while"), "{small}");
}

#[test]
fn a_lost_short_circuit_is_found_and_shrunk() {
    assert!(
        shrunk(r#"sed 's/|| *trace/| trace/g' "$1" | toyc -w -emit-llvm - >"$2""#).contains("||")
    );
}

#[test]
fn a_comment_or_the_input_may_be_the_cause() {
    let folder = Folder::new();
    folder.write(
        "b.c",
        "int f(int a) { return a; }\n/* fine */ int main() { /* bad */ return f(1); }",
    );
    folder.write("cc", r#"! grep -q bad "$1" && toyc -emit-llvm "$1" | sed s/add/sub/"#);
    let shrink = |file| folder.shell(&format!("toyc shrink {file} --compiler 'sh cc {{src}}'"));
    assert_eq!(shrink("b.c").stdout, "int main() {\n  /* bad */\n}\n");
    folder.write("b.c", "int main() { if (getint() == 5) putint(getint() + 2); return 0; }");
    assert!(shrink("b.c").stderr.contains("it does not fail"));
    folder.write("b.in", "5 1");
    assert!(shrink("b.c").stderr.contains("with the same failure on b.in"));
}

#[test]
fn a_case_without_one_meaning_is_refused() {
    let folder = Folder::new();
    folder.write("b.c", "int main() { int x; return x; }");
    folder.write("small.c", "kept");
    let outcome = folder.shell("toyc shrink b.c --compiler 'false {src}' -o small.c");
    assert!(outcome.status == 1 && outcome.stderr.contains("no compiler is to blame"));
    assert_eq!(folder.shell("toyc shrink a.c --compiler 'false {src}' -o a.c").status, 1);
    assert_eq!(folder.read("small.c"), "kept");
}
