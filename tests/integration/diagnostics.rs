use toyc::{Dialect, OptLevel, Options, Source};

use crate::support::{options, try_compile};

fn error_of(text: &str, options: &Options) -> String {
    try_compile(&Source::new("bad.c", text), options).expect_err(text)
}

/// `§` in `program` marks where the error must point.
#[track_caller]
fn assert_error(program: &str, message: &str, options: &Options) {
    let error = error_of(&program.replace('§', ""), options);
    let position =
        format!("bad.c:1:{}\n", program[..program.find('§').unwrap()].chars().count() + 1);
    assert!(
        error.lines().next().unwrap().contains(message) && error.contains(&position),
        "{program}\n{error}"
    );
}

const DECLARATIONS: &str =
    "const int C = 1, CA[2] = {1}; int g, a[2][3]; float fa[2]; void v() {} int f(int p[][3]) {}";

#[test]
fn mistakes_in_a_function() {
    for (body, message) in [
        ("§@", "`@` is not part of SysY"),
        ("g = 1§；", "U+FF1B"),
        ("§/* g", "never closed"),
        ("putf(§\"x);", "never closed"),
        ("putch(§'a');", "character literals"),
        ("g = §09;", "not an octal number"),
        ("g = §12ab;", "not a number"),
        ("g = §4294967296;", "does not fit in 32 bits"),
        ("g = 1 §g = 2;", "expected `;`, found `g`"),
        ("g = (1§;", "expected `)`"),
        ("g = §;", "expected an expression"),
        ("g++§;", "expected an expression"),
        ("§++g;", "no `++` operator"),
        ("§--(g);", "no `--` operator"),
        ("g = a[0][0]+§+ + 1;", "no `++` operator"),
        ("g = g+§++g;", "no `++` operator"),
        ("getarray(§CA);", "into a constant array"),
        ("int b[2][0] = {{§1}};", "no room"),
        ("int §1;", "expected a name"),
        ("§else g = 1;", "expected a statement"),
        ("§x = 1;", "no variable `x`"),
        ("{ int x; } §x = 1;", "no variable `x`"),
        ("§h();", "no function `h`"),
        ("int x; float §x;", "defined twice"),
        ("§C = 2;", "constant `C`"),
        ("§CA[0] = 2;", "constant `CA`"),
        ("§a[0] = 2;", "whole array"),
        ("§g + 1 = 2;", "only a variable"),
        ("g = §a[0];", "found an array of type `int[]`"),
        ("g = 1 + §v();", "`void` function"),
        ("if (§a) ;", "expected a number"),
        ("§g[0] = 1;", "not an array"),
        ("§a[0][0][0] = 1;", "only 2 dimensions"),
        ("a[§0.5][0] = 1;", "must be an `int`"),
        ("g = §1.5 % 2;", "`%` needs `int` operands"),
        ("§f();", "takes 1 argument, but is given 0"),
        ("§starttime(1);", "takes 0 arguments"),
        ("f(§a[0]);", "type `int[][3]`, found `int[]`"),
        ("f(§1);", "found `int`"),
        ("getarray(§fa);", "type `int[]`, found `float[]`"),
        ("putint(§\"1\");", "first argument of `putf`"),
        ("putf(§\"%d\");", "needs 1 value"),
        ("putf(§\"%s\", 1);", "may only use"),
        ("§break;", "outside any loop"),
        ("while (1) ; §continue;", "outside any loop"),
        ("§return;", "must return a value"),
        ("return 0; §x = 1;", "no variable `x`"),
        ("int b[1 + §g];", "`g` is a variable"),
        ("int b[§-1];", "cannot be negative"),
        ("int §b[65536][65536];", "larger than 2 GiB"),
        ("const int §k;", "needs a value"),
        ("const int k = §getint();", "this is a call"),
        ("const int k = 1 + §1 / 0;", "divides by zero"),
        ("const int k = §CA[2];", "outside the array"),
        ("const int k = §k;", "no value yet"),
        ("int b[2] = §1;", "list in braces"),
        ("int b[2] = {1, 2, §3};", "no room"),
        ("int b[2][2] = {1, {2, §3}};", "no room"),
        ("int x = {1, §2};", "no room"),
    ] {
        let program = format!("{DECLARATIONS} int main() {{ {body} }}");
        assert_error(&program, message, &options(OptLevel::O0, 256, Dialect::SysY));
    }
}

#[test]
fn mistakes_at_the_top_level() {
    for (program, message) in [
        ("§#include <stdio.h>", "no preprocessor"),
        ("int main() {§", "found the end of the file"),
        ("int a; int b = §a;", "global variable must be constant"),
        ("int f() {} int §f() {}", "defined twice"),
        ("int f; int §f() {}", "defined twice"),
        ("int f() {} int §f;", "defined twice"),
        ("int f(int p) { int §p; }", "defined twice"),
        ("void f() { §return 1; }", "cannot return a value"),
        ("int main() { §later(); } void later() {}", "no function `later`"),
        ("void §main() {}", "`int main()`"),
        ("int a[500000000], b[500000000], §c[500000000]; int main() {}", "more than 4 GiB"),
    ] {
        assert_error(program, message, &Options::default());
    }
    assert!(error_of("", &Options::default()).contains("no `main` function"));
}

#[test]
fn strict_refuses_what_the_dialect_lacks() {
    let mut strict = Options::default();
    strict.strict = true;
    for (program, extension) in [
        ("int main() { return §1 < 2; }", "`<` outside a condition"),
        ("int f(int p[§2]) {} int main() {}", "a size in a parameter's first brackets"),
        ("void f() { §return f(); } int main() {}", "returning a call"),
        ("float a[1]; int main() { §getfarray(a); }", "the other dialect's name"),
        ("int main() { §putf(\"\"); }", "`putf` in SysYF"),
    ] {
        assert_error(program, extension, &strict);
        assert!(
            toyc::compile(&Source::new("ok.c", program.replace('§', "")), &Options::default())
                .is_ok()
        );
    }
}

#[test]
fn a_missing_semicolon_is_shown_where_it_belongs() {
    let expected = "\
error: expected `;`, found `return`
  ┌─ bad.c:2:12
  │
2 │   int x = 1
  │            ^

";
    assert_eq!(
        error_of("int main() {\n  int x = 1\n  return x;\n}\n", &Options::default()),
        expected
    );
}

#[test]
fn encodings_and_line_endings_do_not_change_the_result() {
    let text = "// 注释\nint main() {\n  starttime();\n  return 3;\n}\n";
    let compile =
        |bytes: &[u8]| try_compile(&Source::new("a.c", bytes), &Options::default()).unwrap();
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = [b"// \xd7\xa2\xca\xcd", &text.as_bytes()[9..]].concat();
    let texts = [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")];
    for variant in texts.map(String::into_bytes).into_iter().chain([utf16, gbk]) {
        assert_eq!(compile(&variant), compile(text.as_bytes()));
    }
}
