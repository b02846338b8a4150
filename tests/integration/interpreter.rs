//! The IR interpreter's checks.

use toyc::{Dialect, Interpreter, Language, Limit, Limits, OptLevel, Run, Source};

use crate::folder::Folder;
use crate::support::options;

fn interpret(name: &str, text: &str, level: OptLevel, limits: &Limits) -> (Run, String) {
    let mut options = options(level, 256, Dialect::SysY);
    options.language = if name.ends_with(".ll") { Language::Ir } else { Language::Source };
    let (program, mut output) =
        (Interpreter::load(&Source::new(name, text), &options).unwrap(), Vec::new());
    (
        program.run(&mut "3 1 2 3".as_bytes(), &mut output, limits),
        String::from_utf8(output).unwrap(),
    )
}

fn unchecked() -> Limits {
    let mut limits = Limits::default();
    limits.skips_checks = true;
    limits
}

#[test]
fn undefined_behaviour_stops_the_program_unless_checks_are_off() {
    for (text, complaint) in [
        ("int main() { int x; if (x + 1 > 0) return 1; }", "decides a branch"),
        ("int a[2]; int main() { int i; return a[i]; }", "decides an address"),
        ("int main() { float x; putfloat(-x * 2); }", "decides the output"),
        (
            "int main() { int a[3]; a[0] = 1; a[2] = 1; putarray(3, a); }",
            "from `a` decides the output",
        ),
        ("int main() { int x; return 1 / x; }", "decides the exit status"),
        (
            "int g; void f(int v) { g = v; } int main() { int x; f(x); while (g) ; }",
            "decides a branch",
        ),
        (
            "int f(int n) { int a[5000]; if (n) a[3000] = 1; return a[3000]; } int main() { return f(1) + f(0); }",
            "from `a`",
        ),
        (
            "int a[2][3], b[9]; int main() { return a[2][0]; }",
            "a load at index 6 is outside the array `a`, which has 6",
        ),
        (
            "void f(int p[]) { p[-1] = 0; } int main() { int b[9], a[2]; f(a); }",
            "a store at index -1 is outside the array `a`",
        ),
        ("int main() { int a[2], b[2]; return getarray(a); }", "a store at index 2"),
        (
            "const int c[1] = {1}; void f(int p[]) { p[0] = 2; } int main() { f(c); }",
            "`c`, which is constant",
        ),
        ("int main() { int z = 0; return 7 / z; }", "division by zero"),
        ("int main() { int z = 0; return 7 % z; }", "division by zero"),
    ] {
        for level in [OptLevel::O0, OptLevel::O1] {
            let fault = interpret("a.c", text, level, &Limits::default()).0.result.expect_err(text);
            assert!(fault.to_string().contains(complaint) && !fault.is_limit(), "{text}\n{fault}");
            assert!(interpret("a.c", text, level, &unchecked()).0.result.is_ok(), "{text}");
        }
    }
}

#[test]
fn an_index_cannot_wrap_around_into_its_array() {
    let text = "int a[4][4]; int main() { int i = 1073741824; return a[i][0]; }";
    for limits in [Limits::default(), unchecked()] {
        let fault = interpret("a.c", text, OptLevel::O0, &limits).0.result.unwrap_err();
        assert!(fault.to_string().contains("far out of range"), "{fault}");
    }
}

#[test]
fn copying_an_uninitialised_value_is_fine() {
    let text = "int g[2]; int pass(int v) { return v; }
        int main() { int x, a[2][2]; g[1] = pass(x * 2 + a[1][1]); a[0][3] = 5; x = a[1][1]; return x; }";
    for level in [OptLevel::O0, OptLevel::O1] {
        assert_eq!(interpret("a.c", text, level, &Limits::default()).0.result.unwrap(), 5);
    }
}

#[test]
fn a_fault_shows_the_calls_and_the_declaration() {
    let text = "int f(int n) {\n  int x;\n  if (n) x = 1;\n  if (x) return 1;\n}\nint main() {\n  return f(1) + f(0);\n}";
    for level in [OptLevel::O0, OptLevel::O1] {
        let fault = interpret("a.c", text, level, &Limits::default()).0.result.unwrap_err();
        let expected = "an uninitialised value from `x` decides a branch\n  in f at a.c:4: if (x) return 1;\n  \
                        in main at a.c:7: return f(1) + f(0);\n  `x` is declared at a.c:2";
        assert_eq!((fault.to_string().as_str(), fault.source_line()), (expected, Some(4)));
    }
}

#[test]
fn ir_gets_its_own_lines_and_names() {
    let dangling = "define ptr @f() {\n %a = alloca [1 x i32]\n ret ptr %a\n}\n\
                    define i32 @main() {\n %p = call ptr @f()\n %v = load i32, ptr %p\n ret i32 %v\n}";
    let through_double = "define i32 @main() {\n %x = alloca float\n %f = load float, ptr %x\n %d = fpext float %f to double\n \
                          %e = fmul double %d, 0.1\n %i = fptosi double %e to i32\n ret i32 %i\n}";
    for (text, complaint) in [
        (dangling, "whose function has returned\n  in main at a.ll:7: %v = load"),
        (through_double, "from `%x` decides the exit status"),
        ("define i32 @main() {\n unreachable\n}", "`unreachable`\n  in main at a.ll:2"),
    ] {
        let fault = interpret("a.ll", text, OptLevel::O0, &Limits::default()).0.result.unwrap_err();
        assert!(fault.to_string().contains(complaint), "{fault}");
    }
    let exact =
        through_double.replace("%f = load float, ptr %x", "%f = fadd float 16777216.0, 0.0");
    assert_eq!(
        interpret("a.ll", &exact, OptLevel::O0, &Limits::default()).0.result.unwrap(),
        1677721
    );
}

#[test]
fn endless_recursion_runs_out_of_stack() {
    for body in ["return f() + 1;", "int a[100000]; a[0] = f(); return a[0];"] {
        let text = format!("int f() {{ {body} }} int main() {{ return f(); }}");
        let message =
            interpret("a.c", &text, OptLevel::O1, &unchecked()).0.result.unwrap_err().to_string();
        assert!(
            message.starts_with("out of stack")
                && message.contains(" more calls")
                && message.lines().count() < 20
        );
    }
}

#[test]
fn an_alloca_in_a_loop_fills_the_stack_as_it_would_natively() {
    let program = |ty: &str, trips: u32| {
        format!(
            "define void @f() {{\nentry:\n br label %l\nl:\n %i = phi i32 [ 0, %entry ], [ %n, %l ]\n \
             %a = alloca {ty}\n store i32 %i, ptr %a\n %n = add i32 %i, 1\n %c = icmp slt i32 %n, {trips}\n \
             br i1 %c, label %l, label %x\nx:\n ret void\n}}\n\
             define i32 @main() {{\n call void @f()\n call void @f()\n ret i32 0\n}}"
        )
    };
    let run = |text: &str, limits: &Limits| interpret("a.ll", text, OptLevel::O0, limits).0.result;
    for (ty, fitting) in [("[100 x i32]", 20_000), ("i32", 500_000)] {
        assert!(run(&program(ty, fitting), &Limits::default()).is_ok());
        assert!(run(&program(ty, 2 * fitting), &unchecked()).is_ok());
        let fault = run(&program(ty, 2 * fitting), &Limits::default()).unwrap_err();
        assert!(fault.to_string().contains("an `alloca` in a loop"), "{fault}");
        assert_eq!(fault.source_line(), Some(6));
    }
}

#[test]
fn opcodes_are_counted_up_to_the_end_or_the_fault() {
    let text = "int main() { int i = 0; while (i < 5) i = i + 1; return 1 / (i - 5) * 2; }";
    let (run, _) = interpret("a.c", text, OptLevel::O1, &Limits::default());
    let expected =
        [("add", 5), ("br", 12), ("icmp", 12), ("phi", 6), ("sdiv", 1), ("sub", 1), ("zext", 6)];
    assert_eq!((run.stats.instructions, Vec::from_iter(run.opcodes)), (43, expected.to_vec()));

    let stats = Folder::new().toyc("run --engine ir -O1 --stats=json a.c").stderr;
    assert_eq!(
        stats,
        "{\"instructions\":5,\"opcodes\":{\"add\":1,\"br\":1,\"call\":2,\"ret\":1}}\n"
    );
}

#[test]
fn a_passed_limit_is_named() {
    let mut limits = Limits::default();
    limits.max_output = Some(4);
    let (run, output) =
        interpret("a.c", "int main() { while (1) putint(12); }", OptLevel::O0, &limits);
    assert_eq!((run.result.unwrap_err().limit(), &*output), (Some(Limit::Output), "1212"));
}
