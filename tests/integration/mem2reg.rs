use toyc::{Dialect, Emit, OptLevel};

use crate::support::{compile, emitting, options};

/// The IR of the first function in `text`, without comments.
fn first_function(text: &str, level: OptLevel) -> String {
    let ir = compile(
        &format!("{text} int main() {{}}"),
        &emitting(Emit::Ir, &options(level, 256, Dialect::SysYF)),
    );
    let lines =
        ir.lines().skip_while(|line| !line.starts_with("define")).take_while(|&line| line != "}");
    lines.map(|line| format!("{}\n", line.split(';').next().unwrap().trim_end())).collect()
}

#[test]
fn names_survive_and_phis_continue_the_count() {
    let text = "int f(int c) { int x = 1; float y = 2; if (c) { x = 3; y = 4; } return x + y; }";
    let expected = "\
define i32 @f(i32 %arg0) {
label_entry:
  %op6 = icmp ne i32 %arg0, 0
  br i1 %op6, label %label8, label %label9
label_ret:
  ret i32 %op14
label8:
  br label %label9
label9:
  %op15 = phi float [ 0x4000000000000000, %label_entry ], [ 0x4010000000000000, %label8 ]
  %op16 = phi i32 [ 1, %label_entry ], [ 3, %label8 ]
  %op12 = sitofp i32 %op16 to float
  %op13 = fadd float %op12, %op15
  %op14 = fptosi float %op13 to i32
  br label %label_ret
";
    assert_eq!(first_function(text, OptLevel::O1), expected);
}

#[test]
fn a_path_without_a_definition_gives_undef() {
    let ir = first_function("int f(int c) { int x; if (c) x = 3; return x; }", OptLevel::O1);
    assert!(ir.contains("phi i32 [ undef, %label_entry ], [ 3, "), "{ir}");
}

#[test]
fn pointer_slots_are_promoted_and_arrays_are_not() {
    let text = "int f(int p[]) { int a[2]; a[1] = p[0]; return a[1]; }";
    let allocas = |level| first_function(text, level).matches("alloca").count();
    assert_eq!((allocas(OptLevel::O0), allocas(OptLevel::O1)), (3, 1));
    assert!(first_function(text, OptLevel::O1).contains("getelementptr i32, i32* %arg0, i32 0"));
}

#[test]
fn a_variable_that_stays_in_its_block_gets_no_phi() {
    let ir = first_function("void f(int n) { while (n) { int t = n - 1; n = t; } }", OptLevel::O1);
    assert_eq!(ir.matches("phi").count(), 1, "{ir}");
}

#[test]
fn an_alloca_in_a_loop_is_hoisted_to_the_entry() {
    let ir = first_function("void f() { while (getint()) { float row[9]; } }", OptLevel::O0);
    assert!(ir.contains("label_entry:\n  %op0 = alloca [9 x float]\n  br label"), "{ir}");
}
