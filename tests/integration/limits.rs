//! Input that is long or deep. `make conformance` has the shapes at their full size.

use toyc::{Dialect, Emit, OptLevel, Options, Source};

use crate::folder::{Folder, Outcome};
use crate::support::shapes::{FLAT, NESTED};
use crate::support::tools::run_with_caps;
use crate::support::{compile, emitting, options, simulate, try_compile};

fn result_of(body: &str) -> i32 {
    let text = format!("int main() {{ int x = getint(); {body} return x; }}");
    simulate(&compile(&text, &options(OptLevel::O1, 256, Dialect::SysY)), b"1").0.result.unwrap()
}

#[track_caller]
fn assert_refused(text: &str, code: &str) {
    let outcome = Outcome::from(run_with_caps(text, "-O1"));
    assert!(
        outcome.status == 1 && outcome.stderr.len() < 2000 && outcome.stderr.contains(code),
        "{:.2000}",
        outcome.stderr
    );
}

#[test]
fn each_shape_runs_at_a_hundredth_of_its_size() {
    for shape in FLAT.iter().chain(NESTED) {
        for level in ["-O0", "-O1", "-O2"] {
            shape.check(shape.size / 100, level).unwrap();
        }
    }
}

#[test]
fn nesting_beyond_the_limit_is_refused() {
    for shape in NESTED {
        assert_refused(&(shape.program)(shape.size + 1), "E0602");
        assert_refused(&(shape.program)(shape.size * 30), "E0602");
    }
}

#[test]
fn oversized_input_is_refused() {
    assert_refused(&" ".repeat((64 << 20) + 1), "E0601");
    let macros: String = (0..60).map(|i| format!("#define M{i} M{0} M{0}\n", i + 1)).collect();
    assert_refused(&format!("{macros}#define M60 ;\nint main() {{ M0 }}"), "E0603");
    assert_refused(&format!("{macros}#define M60\nint main() {{ M0 }}"), "E0603");
    for body in ["x x", "#x #x", "x##x"] {
        let calls = format!("{}a{}", "TWICE(".repeat(60), ")".repeat(60));
        assert_refused(&format!("#define OF(x) {body}\n#define TWICE(x) OF(x)\n{calls}"), "E0603");
    }
    let deep = format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000));
    assert_refused(&format!("#if {deep}\n#error reached\n#endif"), "reached");
    assert_refused("int a[500000000], b[500000000], c[500000000]; int main() {}", "E0604");
}

#[test]
fn a_local_array_can_lie_just_below_4_gib() {
    assert_eq!(result_of("int a[536870912], b[536000000], c[4]; c[1] = 7; x = c[x];"), 7);
}

#[test]
fn zeros_take_no_room_in_the_output() {
    let source = Source::new(
        "big.c",
        "int a[400000000] = {1}; int main() { int b[200000] = {}; return a[0] + b[7]; }",
    );
    for emit in [Emit::Ir, Emit::Mir, Emit::Assembly] {
        assert!(try_compile(&source, &emitting(emit, &Options::default())).unwrap().len() < 10_000);
    }
}

/// For a large input the command reserves a heap, unless there is a cap that this could use up.
#[test]
fn a_large_input_compiles_to_the_same_text_with_and_without_a_cap() {
    let text = format!("int main() {{ int x = getint();{} return x; }}", " x += 3;".repeat(5000));
    let text = format!("{text} //{}", " ".repeat(2 << 20));
    let folder = Folder::new();
    folder.write("a.c", &text);
    let expected = compile(&text, &emitting(Emit::Ir, &options(OptLevel::O1, 256, Dialect::SysYF)));
    for cap in [":", "ulimit -v 650000", "ulimit -d 650000"] {
        let script = format!("{cap}; toyc -O1 -emit-llvm a.c");
        let outcome: Outcome = folder.command("sh").args(["-c", &script]).output().unwrap().into();
        assert!(outcome.stdout == expected, "{cap}: {}", outcome.stderr);
    }
}
