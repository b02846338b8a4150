//! `toyc compare`

use std::collections::BTreeSet;

use serde_json::Value;

use crate::folder::Folder;

fn json(folder: &Folder, arguments: &str) -> (i32, Value) {
    let outcome = folder.toyc(&format!("compare --json {arguments}"));
    (outcome.status, serde_json::from_str(&outcome.stdout).expect(&outcome.stderr))
}

#[test]
fn both_levels_run_on_the_same_input() {
    let folder = Folder::new();
    let outputs = |arguments| {
        let (status, report) = json(&folder, arguments);
        assert_eq!(
            (status, &report["agree"], &report["undefined_behaviour"]),
            (0, &true.into(), &Value::Null)
        );
        [0, 1].map(|side| report["levels"][side]["result"]["output"].clone())
    };
    assert_eq!(outputs("a.c"), ["42"; 2]);
    folder.write("a.in", "6");
    assert_eq!(outputs("a.c"), ["7"; 2]);
    assert_eq!(outputs("a.c --input -"), ["42"; 2]);

    let (_, report) = json(&folder, "-O1 -O0 a.c");
    let measure =
        |key| [0, 1].map(|side| report["levels"][side]["measures"][key].as_u64().unwrap());
    assert_eq!(
        [measure("allocas"), measure("executed_loads"), measure("last_use_marks")],
        [[0, 2], [0, 2], [2, 4]]
    );
}

#[test]
fn registers_are_counted_whatever_their_numbers() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { int a = getint(), b = getint(); putint(a - b); }");
    let side = json(&folder, "-S a.c").1["levels"][1].take();
    let words = side["listing"].as_str().unwrap().split([' ', ',', '\n']);
    let numbers: BTreeSet<u64> =
        words.filter_map(|word| word.strip_prefix('v')?.parse().ok()).collect();
    assert!(numbers.last() > Some(&30) && numbers.len() < 8, "{numbers:?}");
    assert_eq!(side["measures"]["vgprs"], numbers.len());
}

#[test]
fn disagreements_and_undefined_behaviour_are_reported() {
    let folder = Folder::new();
    // At -O0 each call takes more stack, so only that level runs out.
    folder.write("deep.c", "int f(int n) { int a = n, b = a, c = b, d = c; if (d) f(d - 1); } int main() { f(250000); }");
    let outcome = folder.toyc("compare deep.c");
    assert!(
        outcome.status == 1
            && outcome
                .stdout
                .contains("The results differ.\n  -O0: 0 bytes of output, and then out of stack")
    );

    folder.write("unset.c", "int main() {\n  int x;\n  putint(x);\n}");
    let outcome = folder.toyc("compare unset.c");
    assert!(
        outcome.stdout.contains("undefined behaviour") && outcome.stdout.contains("unset.c:3"),
        "{}",
        outcome.stdout
    );
    assert_eq!(json(&folder, "unset.c").1["undefined_behaviour"]["line"], 3);

    folder.write("endless.c", "int main() { while (1) ; }");
    assert_eq!(json(&folder, "endless.c --max-steps 1000").1["agree"], Value::Null);
}

#[test]
fn the_listings_fit_the_width_and_a_pipe_gets_no_colour() {
    let folder = Folder::new();
    for options in ["", "-S", "-emit-mir", "-u", "-u -emit-mir --full"] {
        let text = folder.toyc(&format!("compare a.c --width 60 {options}")).stdout;
        let listings = text.split("change\n").next().unwrap();
        assert!(listings.lines().all(|line| line.len() <= 60) && !text.contains('\x1b'), "{text}");
    }
    let unified = folder.toyc("compare a.c -u").stdout;
    assert!(
        unified.contains("\n-  %op4 = add i32 %op3, 1\n+  %op4 = add i32 %op2, 1\n"),
        "{unified}"
    );
    let sides = folder.toyc("compare a.c --width 70").stdout;
    assert!(
        sides.contains("  %op4 = add i32 %op3, 1          |   %op4 = add i32 %op2, 1\n"),
        "{sides}"
    );
}

#[test]
fn two_files_are_set_side_by_side() {
    let folder = Folder::new();
    folder.write("a.in", "6");
    folder.write("wrong.ll", "define i32 @main() {\n  %x = alloca i32\n  ret i32 3\n}");
    folder.toyc("-O1 -emit-llvm a.c -o right.ll");
    let (status, report) = json(&folder, "wrong.ll a.c");
    let of_both =
        |pointer| [0, 1].map(|side| report["levels"][side].pointer(pointer).unwrap().clone());
    assert_eq!((status, &report["agree"]), (1, &false.into()));
    assert_eq!(of_both("/name"), ["wrong.ll", "a.c -O1"]);
    assert_eq!(of_both("/measures/allocas"), [1, 0]);
    assert_eq!(of_both("/result/output"), ["", "7"]);
    assert!(folder.toyc("compare right.ll a.c").stdout.contains("The results agree"));
}
