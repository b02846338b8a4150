//! `toyc grade`

use crate::folder::{Folder, PROGRAM};

const WORKS: &str = r#"toyc -emit-llvm "$1" -o "$2""#;
const GRADE: &str = "toyc grade class cases --build 'sh build' --compiler './cc {src} {out}'";

/// With the cases `a` and `b`. Each student is a name and a compiler, which needs building.
fn class(students: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for case in ["a", "b"] {
        folder.write(&format!("cases/{case}.sy"), PROGRAM);
        folder.write(&format!("cases/{case}.out"), "1\n44\n");
    }
    for (name, script) in students {
        folder.write(&format!("class/{name}/source"), &format!("#!/bin/sh\n{script}\n"));
        folder.write(&format!("class/{name}/build"), "cp source cc && chmod +x cc");
    }
    folder
}

#[test]
fn each_student_gets_a_row_in_each_table() {
    let half = format!("case $1 in *a.sy) {WORKS};; *) echo '<b>no' >&2; exit 1;; esac");
    let folder = class(&[
        ("=1+2, \"x\"", WORKS),
        ("<i>half", &half),
        ("broken", ""),
        ("empty", ""),
        ("floods", "yes"),
    ]);
    folder.write("class/broken/build", "echo no such luck; exit 2");
    folder.write("class/empty/build", "");
    let outcome = folder.shell(&format!("{GRADE} --points a=2.5"));
    let table = "\
student     points  1
<i>half        2.5  .C
=1+2, \"x\"      3.5  ..
broken           0  BB
empty            0  BB
floods           0  OO

Of 3.5 points.  . pass   C compile error   O output limit   B did not build
";
    assert_eq!((outcome.status, &*outcome.stdout), (0, table), "{}", outcome.stderr);
    assert!(outcome.stderr.contains("[5/5] "));
    let csv = "\
student,points,max_points,passed,failed,cases/a.sy,cases/b.sy
<i>half,2.5,3.5,1,1,pass,compile-error
\"'=1+2, \"\"x\"\"\",3.5,3.5,2,0,pass,pass
broken,0,3.5,0,2,build-failed,build-failed
";
    assert!(folder.read("marks/marks.csv").starts_with(csv), "{}", folder.read("marks/marks.csv"));
    let page = folder.read("marks/marks.html");
    assert!(
        page.contains("&lt;i&gt;half") && page.contains("&lt;b&gt;no") && !page.contains("<i>")
    );
    assert_eq!(page.matches("no such luck").count(), 1);
    assert!(folder.read("marks/reports/empty.json").contains("the submission has no ./cc"));
}

/// The one that hangs waits until all the others are done.
#[test]
fn a_submission_that_hangs_holds_up_no_other() {
    let waits = format!("until [ $(ls \"$MARKS\" | wc -l) = 3 ]; do sleep 0.05; done; {WORKS}");
    let notes = format!("mktemp -p \"$MARKS\"; {WORKS}");
    let folder = class(&[("a", &waits), ("b", &notes), ("c", &notes), ("d", &notes)]);
    let outcome = folder.shell(&format!("mkdir done; MARKS=$PWD/done {GRADE} -j 2 --filter a.sy"));
    assert!(outcome.stdout.ends_with("points.  . pass\n"), "{}", outcome.stdout);
}

#[test]
fn too_many_time_outs_skip_the_rest() {
    let outcome = class(&[("a", "sleep 100")])
        .shell(&format!("{GRADE} -j 1 --timeout 0.1 --max-time-outs 1"));
    assert!(outcome.stdout.contains(" T-\n"), "{}", outcome.stdout);
}

#[test]
fn an_interrupted_run_goes_on_where_it_was() {
    for signal in ["INT", "KILL"] {
        let notes = format!("echo >>\"$HOME/calls\"; {WORKS}");
        let stops = format!(
            "[ -e \"$HOME/stopped\" ] || {{ touch \"$HOME/stopped\"; kill -{signal} $PPID; exit; }}; {notes}"
        );
        let folder = class(&[("a", &notes), ("b", &notes), ("c", &stops)]);
        let grade = || folder.shell(&format!("HOME=$PWD TMPDIR=$PWD {GRADE} -j 1; exit $?"));
        let calls = || folder.read("calls").len();
        assert_eq!((grade().status, calls()), (if signal == "INT" { 130 } else { 137 }, 4));
        if signal == "INT" {
            assert!(folder.read("marks/marks.csv").ends_with("b,2,2,2,0,pass,pass\nc,0,2,0,0,,\n"));
        }
        // `a` is kept, and `b` has handed in again.
        folder.write("class/b/source", "#!/bin/sh\nexit 1");
        let table = grade().stdout;
        assert!(table.contains("2  ..\nb              0  CC\nc              2  ..\n"), "{table}");
        assert_eq!(calls(), 6);
        // A whole run leaves nothing to go on from.
        assert_eq!((grade().status, calls()), (0, 10));
    }
}

#[test]
fn there_must_be_submissions_cases_and_a_compiler() {
    let folder = class(&[("a", WORKS)]);
    for (line, status, message) in [
        ("cases cases --compiler 'cc {src}'", 1, "there are no submissions"),
        ("class class --compiler 'cc {src}'", 1, "there are no cases"),
        ("class cases", 2, "`--compiler` must"),
    ] {
        let outcome = folder.shell(&format!("toyc grade {line}"));
        assert!(outcome.status == status && outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}
