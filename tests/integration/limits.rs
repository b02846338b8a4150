//! Input that is very long or very deep.

use toyc::{Dialect, Emit, OptLevel, Options, Source};

use crate::support::stress::repeat;
use crate::support::{compile, emitting, options, simulate, try_compile};

fn result_of(body: &str) -> i32 {
    let text = format!("int main() {{ int x = getint(); {body} return x; }}");
    simulate(&compile(&text, &options(OptLevel::O1, 256, Dialect::SysY)), b"1").0.result.unwrap()
}

#[test]
fn long_flat_input_is_not_nesting() {
    assert_eq!(result_of(&format!("x = 0{};", " + x".repeat(200_000))), 200_000);
    assert_eq!(result_of(&format!("if (x{}) x = 5;", " && x".repeat(20_000))), 5);
    let arms = repeat(20_000, |i| format!("if (x == {}) x = {i}; else ", 20_000 - i));
    assert_eq!(result_of(&format!("{arms} x = -1;")), 19_999);
}

#[test]
fn a_deep_control_flow_graph_does_not_overflow_the_stack() {
    assert_eq!(result_of(&"if (x) x = x + 1;\n".repeat(30_000)), 30_001);
}

#[test]
fn early_returns_among_many_live_variables_stay_cheap() {
    const COUNT: usize = 5000;
    let declarations = repeat(COUNT, |i| format!("int v{i} = x + {i};"));
    let returns = repeat(COUNT, |i| format!("if (x == {}) return v{i};", COUNT - i));
    assert_eq!(result_of(&format!("{declarations} {returns}")), COUNT as i32);
}

#[test]
fn nesting_is_accepted_up_to_the_limit() {
    let shapes: [fn(usize) -> String; 4] = [
        |depth| format!("x = {}x{};", "x == x < x + x * (".repeat(depth), ")".repeat(depth)),
        |depth| format!("x = {}x;", "- ".repeat(depth)),
        |depth| format!("{}x = 1;{}", "if (x) {".repeat(depth), "}".repeat(depth)),
        |depth| format!("int y = {}1{};", "{".repeat(depth), "}".repeat(depth)),
    ];
    for shape in shapes {
        assert_eq!(result_of(&shape(10_000)), 1);
        let source = Source::new("deep.c", format!("int main() {{ int x; {} }}", shape(10_001)));
        let error = toyc::compile(&source, &Options::default()).unwrap_err().to_string();
        assert_eq!(error, "this is nested more than 10000 levels deep");
    }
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
