//! `toyc test`, with toyc as the compiler.

use serde_json::Value;

use crate::folder::Folder;

const PRINTS_7: &str = "int main() { putint(7); return 3; }";

/// Each case is a name, a program and, unless that is empty, its `.out` file.
fn folder_of(cases: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, program, expected) in cases {
        folder.write(&format!("cases/{name}.sy"), program);
        if !expected.is_empty() {
            folder.write(&format!("cases/{name}.out"), expected);
        }
    }
    folder
}

fn report(folder: &Folder, options: &str) -> Vec<Value> {
    folder.toyc(&format!("test cases --json - {options}")).cases()
}

fn verdicts(folder: &Folder, options: &str) -> Vec<String> {
    folder.toyc(&format!("test cases --json - {options}")).verdicts()
}

#[test]
fn each_verdict_is_told_apart_on_both_engines() {
    let cases = [
        ("compile-error", "int main() { return x; }", "0\n"),
        ("deep/pass", PRINTS_7, "7\n3\n"),
        (
            "memory-limit",
            "int a[9000000]; int main() { int i = 0; while (1) { a[i] = 1; i = i + 1024; } }",
            "0\n",
        ),
        ("missing-out", PRINTS_7, ""),
        ("output-limit", "int main() { while (1) putint(1234567890); }", "0\n"),
        ("run-time-fault", "int f() { return f() + 1; } int main() { return f(); }", "0\n"),
        ("time-out", "int main() { while (1) ; }", "0\n"),
        ("wrong-exit-status", PRINTS_7, "7\n4\n"),
        ("wrong-output", PRINTS_7, "8\n3\n"),
    ];
    let (folder, expected) =
        (folder_of(&cases), cases.map(|(name, ..)| name.trim_start_matches("deep/")));
    for engine in ["gfx", "ir"] {
        let limits = "--max-steps 20000000 --max-memory 1M --max-output 1K";
        assert_eq!(verdicts(&folder, &format!("--engine {engine} {limits}")), expected);
        assert_eq!(
            verdicts(&folder, &format!("--engine {engine} --timeout 0.05 --filter time-out")),
            ["time-out"]
        );
    }
    let outcome = folder.toyc("test cases -O0 -O1 --filter wrong-out");
    let failure = |level| {
        format!(
            "FAIL cases/wrong-output.sy {level}: wrong output\n    line 1, column 1: expected `8`, found `7`\n"
        )
    };
    let end = "to repeat the first failure: toyc test -O0 -O1 cases/wrong-output.sy\n0 passed, 2 failed\n";
    assert_eq!(outcome.stdout, failure("-O0") + &failure("-O1") + end);
}

#[test]
fn only_line_ends_are_forgiven() {
    let program =
        "int main() { putint(1); putch(32); putint(2); putch(32); putch(10); putch(10); }";
    for (expected, lenient, exact) in [
        ("1 2 \n\n0\n", "pass", "pass"),
        ("1 2\r\n \t\r\n0", "pass", "wrong-output"),
        ("1 2 \n\n0", "pass", "wrong-output"),
        ("\u{feff}1 2 \r\r0\r", "pass", "wrong-output"),
        ("1  2 \n\n0\n", "wrong-output", "wrong-output"),
        (" 1 2 \n\n0\n", "wrong-output", "wrong-output"),
        ("1 2 \n0\n", "wrong-output", "wrong-output"),
        ("1 2 \n\n0\n\n", "pass", "wrong-output"),
        ("1 2 \n\n0\r\n  \r\n\t\n ", "pass", "wrong-output"),
        ("1 2 \n\n", "wrong-output", "wrong-output"),
    ] {
        let folder = folder_of(&[("a", program, expected)]);
        assert_eq!(
            [verdicts(&folder, ""), verdicts(&folder, "--exact")],
            [[lenient], [exact]],
            "{expected:?}"
        );
    }
}

#[test]
fn a_message_says_what_is_wrong_with_the_answer() {
    for (program, expected, message) in [
        (
            PRINTS_7,
            "7\n",
            "lack its status line\nthe last line of a .out file must be the exit status, here 3",
        ),
        (PRINTS_7, "7", "lack its status line"),
        ("int main() { putch(65); putch(10); putint(9); }", "A\n9\n\n", "lack its status line"),
        ("int main() {}", "\n", "lack its status line"),
        (PRINTS_7, "1234\n", "must be the exit status"),
        (PRINTS_7, "\n3\n", "expected an empty line, found `7`"),
        ("int main() { putch(10); }", "7\n0\n", "expected `7`, found an empty line"),
    ] {
        let case = report(&folder_of(&[("a", program, expected)]), "").remove(0);
        assert!(case["message"].as_str().unwrap().contains(message), "{expected:?}: {case}");
    }
}

#[test]
fn junit_tells_errors_from_failures() {
    let folder =
        folder_of(&[("a", PRINTS_7, "7\n3\n"), ("b", PRINTS_7, "8\n3\n"), ("c", PRINTS_7, "")]);
    let xml = folder.toyc("test cases nowhere --junit -").stdout;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let named = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    let suite = named("testsuite").next().unwrap();
    let counts = ["tests", "failures", "errors"].map(|name| suite.attribute(name));
    assert_eq!(counts, ["4", "1", "2"].map(Some));
    assert_eq!([named("failure").count(), named("error").count()], [1, 2]);
}

#[test]
fn the_dialect_is_named_if_it_alone_is_to_blame() {
    let program = "int main() { putfloat(2); }";
    let folder = folder_of(&[("a", program, "0x1p+1\n0\n"), ("b", program, "2\n0\n")]);
    let hints = report(&folder, "")
        .into_iter()
        .map(|case| case["message"].as_str().unwrap().contains("--dialect sysy`"));
    assert_eq!(Vec::from_iter(hints), [true, false]);
}

#[test]
fn cases_are_found_once_and_none_is_a_failure() {
    let folder = folder_of(&[("a", PRINTS_7, "7\n3\n"), (".hidden/b", PRINTS_7, "")]);
    folder.write("cases/a.ll", "left over");
    folder.write("cases/c.ll", "define i32 @main() { ret i32 1 }");
    folder.write("cases/c.out", "1");
    #[cfg(unix)]
    for (target, link) in [("..", "cases/.hidden/up"), (".", "cases/again")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    assert_eq!(verdicts(&folder, "./cases/a.sy"), ["pass"; 2]);
    assert_eq!(verdicts(&folder, "nowhere"), ["pass", "pass", "error"]);
    let outcome = folder.toyc("test cases --filter nothing");
    assert_eq!((outcome.status, &*outcome.stdout), (1, "0 passed, 0 failed\n"));
}

#[test]
fn blessing_writes_only_what_is_missing_and_sound() {
    let folder = folder_of(&[
        ("a", PRINTS_7, ""),
        ("b", PRINTS_7, "old\n0\n"),
        ("c", "int main() { int x; return x; }", ""),
    ]);
    let expected =
        ["pass", "pass", "wrong-output", "wrong-output", "run-time-fault", "run-time-fault"];
    assert_eq!(verdicts(&folder, "--bless -O0,1 --engine ir"), expected);
    assert_eq!([folder.read("cases/a.out"), folder.read("cases/b.out")], ["7\n3\n", "old\n0\n"]);
    assert!(!folder.path("cases/c.out").exists());
    assert_eq!(verdicts(&folder, "--bless --engine ir --no-checks --filter c.sy"), ["pass"]);
}

#[test]
#[cfg(unix)] // Windows allows no such name.
fn reports_keep_any_bytes_as_text() {
    let program = "int main() { putch(27); putch(0); putch(255); putch(60); putch(38); putch(93); putch(93); putch(62); }";
    let folder = folder_of(&[("<b>\"&\n", program, "x\n0\n"), ("fine", PRINTS_7, "7\n3\n")]);
    let outcome = folder.toyc("test cases --junit report.xml --gradescope results.json");
    assert!(
        outcome.stdout.contains(r#"FAIL cases/<b>"&\n.sy"#)
            && outcome.stdout.contains(r"`\x1b\x00\xff<&]]>`")
    );

    let xml = folder.read("report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some(r#"cases/<b>"&\n.sy"#));
    assert!(failure.text().unwrap().ends_with(r"`\x1b\x00\xff<&]]>`"));
    assert_eq!(
        ["tests", "failures"].map(|name| document.root_element().attribute(name).unwrap()),
        ["2", "1"]
    );

    let results: Value = serde_json::from_str(&folder.read("results.json")).unwrap();
    assert_eq!(
        [&results["score"], &results["tests"][0]["score"], &results["tests"][1]["max_score"]],
        [1, 0, 1]
    );
    assert_eq!(results["tests"][0]["output_format"], "text");

    assert_eq!(folder.toyc("test cases --json cases/fine.out").status, 1);
    assert_eq!(folder.read("cases/fine.out"), "7\n3\n");
}

#[test]
fn run_can_print_in_the_form_of_an_out_file() {
    let folder = Folder::new();
    let outcome = folder.toyc("run --out-format a.c");
    assert_eq!((outcome.status, &*outcome.stdout), (0, "42\n44\n"));
    folder.write("quiet.c", "int main() { return -1; }");
    assert_eq!(folder.toyc("run --engine ir --out-format quiet.c").stdout, "255\n");
}
