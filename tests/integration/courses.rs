//! The languages of BUAA and cminus-f, and the folders of their cases.

use std::io::Write;

use crate::folder::Folder;

const ECHOES: &str = r#"int main() { printf("%d\n", getint()); return 5; }"#;

/// Gives the output and the status, which must be the same in every way.
fn run(file: &str, text: &str, options: &str, input: &str) -> (String, i32) {
    let folder = Folder::new();
    folder.write(file, text);
    let ways = ["-O0 --engine ir", "-O0", "-O3 --engine ir", "-O3"];
    let [first, others @ ..] = ways.map(|way| {
        let outcome = folder.toyc_with(&format!("run -w {file} {way} {options}"), "", input);
        assert_eq!(outcome.stderr, "", "{way}");
        (outcome.stdout, outcome.status)
    });
    assert_eq!(others, [(); 3].map(|()| first.clone()));
    first
}

#[test]
fn cminus_has_its_own_rules() {
    let text = "int a[3];
        int at(int b[], float i) { return b[i]; }
        void main(void) {
          int i;
          a[1.9] = i = 010;
          output(at(a, 1.5) + (i < 11));
          outputFloat(input() / 4.);
          if (at(a, 0 - 0.5)) return;
          a[input()];
          output(0);
        }";
    let start = "11\n0.750000\n";
    assert_eq!(run("a.cminus", text, "--strict", "3 2"), (format!("{start}0\n"), 0));
    let caught = format!("{start}negative index exception\n");
    assert_eq!(run("a.c", text, "--dialect cminus", "3 -1"), (caught, 0));
}

#[test]
fn a_students_void_main_has_the_status_0() {
    let ir =
        "declare void @output(i32)\ndefine void @main() {\ncall void @output(i32 7)\nret void\n}";
    assert_eq!(run("a.ll", ir, "", ""), ("7\n".into(), 0));
}

#[test]
fn the_names_of_cminus_are_free_in_other_dialects() {
    let folder = Folder::new();
    folder.write("own.c", "int input() { return 1; } int main() { return input(); }");
    assert!(folder.toyc("own.c -emit-llvm").stdout.contains("define i32 @input()"));
    folder.write("part.c", "int g; int input(); int main() { g = 1; input(); return g; }");
    let ir = folder.toyc("part.c --dialect c -O2 -emit-llvm").stdout;
    assert!(ir.contains("store i32 1") && ir.contains("load"), "another file may use `g`: {ir}");
    folder.write("unknown.c", "int main() { return input(); }");
    assert!(folder.toyc("unknown.c").stderr.contains("add `--dialect cminus`"));
}

#[test]
fn the_command_line_of_cminusfc_works() {
    let folder = Folder::new();
    folder.write("x.cminus", "void main(void) { int a; a = 2; output(a + 1); }");
    for (flags, expected) in
        [("", "alloca"), ("-mem2reg", "add i32 2, 1"), ("-licm -mem2reg", "(i32 3)")]
    {
        assert_eq!(folder.toyc(&format!("-o x.ll -emit-llvm {flags} x.cminus")).status, 0);
        assert!(folder.read("x.ll").contains(expected), "{flags}");
    }
}

#[test]
fn in_buaa_a_global_may_start_from_another() {
    let text = r#"int a[2] = {3, 4}, zero, b = a[1] * 2 + zero;
        int main() {
          char s[4] = "ab";
          static int i;
          for (i = 0; i < 2; i = i + 1) a[1] = a[1] + b;
          zero = getchar();
          printf("%d %c%c", a[1], s[1] - 'a' + 'A', zero);
          return 0;
        }"#;
    assert_eq!(run("a.c", text, "--dialect buaa --strict", "x"), ("20 Bx".into(), 0));
}

#[test]
fn strict_refuses_what_each_course_lacks() {
    let folder = Folder::new();
    for (dialect, body, what) in [
        ("buaa", "float x;", "`float`"),
        ("buaa", "putint(1);", "`putint`"),
        ("cminus", "int a = 1;", "an initialiser"),
        ("cminus", "int a, b;", "several names"),
        ("cminus", "int a[2][2];", "an array of arrays"),
        ("cminus", "input(); int a;", "a declaration after a statement"),
        ("cminus", "output(-1);", "the unary `-`"),
        ("cminus", "output(7 % 2);", "`%`"),
        ("cminus", "while (1) break;", "`break`"),
    ] {
        folder.write("a.c", &format!("int main() {{ {body} return 0; }}"));
        assert_eq!(folder.toyc(&format!("-check a.c --dialect {dialect}")).status, 0, "{body}");
        let refusal = folder.toyc(&format!("-check a.c --dialect {dialect} --strict")).stderr;
        assert!(refusal.contains(&format!("{what} is an extension")), "{body}: {refusal}");
    }
}

#[test]
fn the_courses_folders_are_found_as_they_lie() {
    let cminus = "void main(void) { output(input()); }";
    for (text, [source, input, answer]) in [
        (ECHOES, ["c/A/testfile12.txt", "c/A/input12.txt", "c/A/output12.txt"]),
        (ECHOES, ["c/testcase3/testfile.txt", "c/testcase3/in.txt", "c/testcase3/ans.txt"]),
        (cminus, ["c/testcases/lv1/x.cminus", "c/answers/lv1/x.in", "c/answers/lv1/x.out"]),
    ] {
        let folder = Folder::new();
        folder.write(source, text);
        folder.write(input, "7");
        let verdicts = |options| folder.toyc(&format!("test --json - {options}")).verdicts();
        assert_eq!(verdicts("c"), ["missing-out"]);
        for (text, verdict) in [("7", "pass"), ("7\r\n\r\n", "pass"), ("7\n5\n", "wrong-output")] {
            folder.write(answer, text);
            assert_eq!([verdicts("c"), verdicts(source)], [[verdict]; 2], "{source}: {text:?}");
        }
        folder.write(answer, "7");
        let inside = folder.path(source).parent().unwrap().to_owned();
        assert!(
            folder
                .command("toyc")
                .args(["test", "."])
                .current_dir(inside)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn a_leftover_testfile_is_no_case() {
    let folder = Folder::new();
    folder.write("a.out", "1\n44\n");
    folder.write("testfile.txt", ECHOES);
    assert_eq!(folder.toyc("test . --json -").verdicts(), ["pass"]);
}

#[test]
fn an_input_may_be_packed() {
    let folder = Folder::new();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(b"6").unwrap();
    let packed = packer.finish().unwrap();
    folder.write("a.out", "7\n44\n");
    for (bytes, verdict) in [(&packed[..], "pass"), (&packed[..packed.len() - 4], "error")] {
        std::fs::write(folder.path("a.in.gz"), bytes).unwrap();
        assert_eq!(folder.toyc("test a.c --json -").verdicts(), [verdict]);
    }
}

#[test]
fn patterns_name_any_other_layout() {
    let folder = Folder::new();
    folder.write("c/src/deep/t1.src", ECHOES);
    folder.write("c/stdin/deep/t1", "7");
    folder.write("c/want/deep/t1.txt", "7\n");
    let lost = folder.toyc("test c");
    assert_eq!((lost.status, &*lost.stdout), (1, "0 passed, 0 failed\n"));
    for part in ["1 file named *.src, such as", "t*.txt", "--source '"] {
        assert!(lost.stderr.contains(part), "{}", lost.stderr);
    }
    let test = "test c --json - --source src/*.src --input stdin/* --answer want/*.txt";
    assert_eq!(folder.toyc(test).verdicts(), ["pass"]);
    folder.write("c/want/deep/t1.txt", "7\n5\n");
    assert!(folder.toyc(test).stdout.contains("add `--status-line yes`"));
    assert_eq!(folder.toyc(&format!("{test} --status-line yes")).verdicts(), ["pass"]);
    assert_eq!(folder.toyc("test c --source */*.src").status, 2);
}

#[test]
fn a_courses_harmless_overrun_is_noted_and_passes() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { int a[1], i = 1; a[i] = 2; return 0; }");
    folder.write("a.out", "0\n");
    let test = |dialect| folder.toyc(&format!("test a.c --engine ir --json - --dialect {dialect}"));
    assert_eq!([test("sysy").verdicts(), test("buaa").verdicts()], [["run-time-fault"], ["pass"]]);
    assert!(test("buaa").stdout.contains("the case itself has undefined behaviour"));
}

#[test]
fn a_courses_library_replaces_and_adds_functions() {
    let folder = Folder::new();
    let library = r#"#include <stdio.h>
        void putint(int x) { printf("<%d>", x); }
        double half(int *a) { return *a * 0.5; }
        int unused(void) { return 0; }"#;
    folder.write("lib/course.c", library);
    folder.toyc("--dialect c -emit-llvm lib/course.c -o lib/course.ll");
    folder.write("a.c", "int main() { int unused, a[1] = {9}; putint(half(a)); putch(65); }");
    folder.write("a.out", "<4>A\n0\n");
    for way in ["lib/course.c --engine gfx", "lib/course.ll --engine ir"] {
        let outcome = folder.toyc(&format!("test a.c --dialect sysy -O0,2 --runtime {way}"));
        assert_eq!(outcome.stdout + &outcome.stderr, "2 passed, 0 failed\n");
    }
    folder.write("lib/course.c", "int f(");
    assert!(folder.toyc("test a.c --runtime lib/course.c").stderr.contains("`--engine clang` can"));
}
