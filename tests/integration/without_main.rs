//! Only running needs a `main`.

use crate::folder::Folder;

const LIBRARY: &str = "int calls = 2;
int twice(int n) { calls = calls + 1; return n + n; }
int larger(int a, int b) { int t[2] = {a, b}; if (a < b) a = t[calls % 2]; return twice(a); }
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("f.c", LIBRARY);
    folder.write("f.in", "1");
    folder
}

#[test]
fn every_output_and_view_shows_every_function() {
    let folder = folder();
    folder.toyc("f.c -emit-llvm -o f.ll");
    for command in [
        "-emit-llvm",
        "-emit-mir",
        "-S",
        "--emit-dot",
        "--stop-after=regalloc",
        "explain --pass all",
        "report",
        "compare --full",
        "compare --json -S --scratch-cache 512",
    ] {
        for rest in ["-O1 f.c", "-O2 f.c", "-O2 f.ll"] {
            let outcome = folder.toyc(&format!("{command} {rest}"));
            assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{command} {rest}");
            assert!(
                outcome.stdout.contains("twice") && outcome.stdout.contains("larger"),
                "{command} {rest}"
            );
        }
    }
    assert_eq!(folder.toyc("-check f.c").status, 0);
    assert!(folder.toyc("-emit-ast f.c").stdout.contains("Function int larger"));
}

#[test]
fn the_optimiser_expects_other_callers() {
    let ir = folder().toyc("-O2 -emit-llvm f.c").stdout;
    assert!(ir.contains("@calls = global i32 2") && ir.contains("@twice(i32 %arg0)"), "{ir}");
}

#[test]
fn running_is_refused_with_a_hint() {
    let folder = folder();
    folder.write("f.c", "int mian() { return 0; }");
    folder.write("f.out", "0\n");
    folder.toyc("f.c -emit-mir -o f.mir");
    for command in [
        "run f.c",
        "run --engine ir f.c",
        "run f.mir",
        "report --run f.c",
        "test f.c",
        "--strict f.c",
    ] {
        let outcome = folder.toyc(command);
        let printed = outcome.stdout + &outcome.stderr;
        assert!(
            outcome.status == 1 && printed.contains("should `mian` be"),
            "{command}: {printed}"
        );
    }
}
