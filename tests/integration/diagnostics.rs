use toyc::{Dialect, OptLevel, Options, Source};

use crate::folder::Folder;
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
        ("§@", "`@` has no meaning"),
        ("g = 1§；", "U+FF1B"),
        ("§/* g", "never closed"),
        ("putf(§\"x);", "never closed"),
        ("g = §09;", "not an octal number"),
        ("g = §12ab;", "not a number"),
        ("g = §18446744073709551616;", "does not fit in"),
        ("g = 1§ g = 2;", "expected `;`, found `g`"),
        ("g = (1§;", "expected `)`"),
        ("g = §;", "expected an expression"),
        ("§C++;", "constant `C`"),
        ("§C += 1;", "constant `C`"),
        ("g = §fa[0] << 1;", "`<<` works on `int`"),
        ("g = §g ? 1 : a;", "cannot take `int` and `int[2][3]`"),
        ("for (int i = 0;;) ; §i = 1;", "no variable `i`"),
        ("do ; §g = 1;", "`while`"),
        ("getarray(§(CA));", "into a constant array"),
        ("§long double x;", "`long double` is not part of this language"),
        ("§goto end;", "no label `end`"),
        ("§retrun 0;", "`retrun`"),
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
        ("g = §a[0];", "found an array of type `int[3]`"),
        ("g = 1 + §v();", "`void` function"),
        ("§g[0] = 1;", "not an array"),
        ("§a[0][0][0] = 1;", "only 2 dimensions"),
        ("a[§0.5][0] = 1;", "must be an `int`"),
        ("g = §1.5 % 2;", "`%` works on `int`"),
        ("§f();", "takes 1 argument, but is given 0"),
        ("§starttime(1);", "takes 0 arguments"),
        ("f(§a[0]);", "type `int (*)[3]`, found `int[3]`"),
        ("f(§1);", "found `int`"),
        ("getarray(§fa);", "type `int *`, found `float[2]`"),
        ("putint(§\"1\");", "string"),
        ("putf(§\"%d\");", "needs 1 value"),
        ("§break;", "outside any loop"),
        ("while (1) ; §continue;", "outside any loop"),
        ("§return;", "must return a value"),
        ("return 0; §x = 1;", "no variable `x`"),
        ("int §b[1 + g] = {1};", "cannot have an initialiser"),
        ("int b[§-1];", "cannot be negative"),
        ("int §b[65536][65536];", "larger than 2 GiB"),
        ("const int §k;", "needs a value"),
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
fn mistakes_in_sysy_that_c_allows() {
    let mut strict = options(OptLevel::O0, 256, Dialect::SysY);
    strict.strict = true;
    for (body, message) in [
        ("if (§a) ;", "expected a number"),
        ("const int k = §getint();", "this is a call"),
        ("const int k = 1 + §1 / 0;", "divides by zero"),
        ("const int k = §CA[2];", "outside the array"),
        ("const int k = §k;", "when the program runs"),
    ] {
        assert_error(&format!("{DECLARATIONS} int main() {{ {body} }}"), message, &strict);
    }
}

#[test]
fn mistakes_at_the_top_level() {
    for (program, message) in [
        ("§#ifdef DEBUG", "no `#endif`"),
        ("int main() {§", "found the end of the file"),
        ("int a; int b = §a;", "global variable must be constant"),
        ("int f() {} int §f() {}", "defined twice"),
        ("int f; int §f() {}", "defined twice"),
        ("int f() {} int §f;", "defined twice"),
        ("int f(int p) { int §p; }", "defined twice"),
        ("void f() { §return 1; }", "cannot return a value"),
        ("int main() { §later(); } void later() {}", "no function `later`"),
        ("float §main() {}", "`int main()`"),
        ("int a[500000000], b[500000000], §c[500000000]; int main() {}", "more than 4 GiB"),
    ] {
        assert_error(program, message, &Options::default());
    }
    assert!(error_of("", &Options::default()).contains("no `main` function"));
}

#[test]
fn strict_refuses_each_extension_by_name() {
    let mut strict = Options::default();
    strict.strict = true;
    let in_main = [
        ("x = §1 < 2;", "`<` outside a condition"),
        ("§getfarray(a);", "the other dialect's name"),
        ("§putf(\"\");", "`putf` in SysYF"),
        ("§printf(\"\");", "`printf`"),
        ("§for (;;) break;", "`for`"),
        ("§do break; while (x);", "`do`/`while`"),
        ("§x++;", "`++`"),
        ("§--x;", "`--`"),
        ("§x <<= 1;", "the compound assignment `<<=`"),
        ("x = §x = 1;", "an assignment as an expression"),
        ("x = (§1, 2);", "the comma operator"),
        ("x = §x ? 1 : 2;", "`?:`"),
        ("x = §x ^ 1;", "`^`"),
        ("x = §x >> 1;", "`>>`"),
        ("x = §~x;", "`~`"),
        ("x = §(int) 1.5;", "a cast"),
        ("x = §'a';", "a character literal"),
        ("x = §1.5f;", "the suffix `f`"),
        ("int §b[] = {1};", "an array whose initialiser gives its size"),
        ("int §*p;", "a pointer"),
        ("§char c;", "`char`"),
        ("§switch (x) {}", "`switch`"),
        ("x = §sizeof a;", "`sizeof`"),
    ];
    let at_top = [
        ("int f(int p[§2]) {}", "a size in a parameter's first brackets"),
        ("void f() { §return f(); }", "returning a call"),
        ("int §f();", "a prototype"),
        ("int f(§void) {}", "`void` for no parameters"),
        ("§#define N 1\n", "`#define`"),
        ("§#include \"sylib.h\"\n", "`#include`"),
    ];
    let in_main =
        in_main.map(|(body, name)| (format!("int x; float a[1]; int main() {{ {body} }}"), name));
    let at_top = at_top.map(|(item, name)| (format!("{item} int main() {{}}"), name));
    for (program, extension) in in_main.into_iter().chain(at_top) {
        assert_error(&program, extension, &strict);
        let source = Source::new("ok.c", program.replace('§', ""));
        assert!(toyc::compile(&source, &Options::default()).is_ok(), "{program}");
    }
}

#[test]
fn sound_code_gets_no_warning() {
    let folder = Folder::new();
    for body in [
        "int x; if (getint()) x = 1; return x;",
        "int x; for (int i = 0; i < 2; i++) { if (i) putint(x); x = i; } return 0;",
        "while (1) { if (getint()) return 1; }",
        "for (;;) {}",
        "do { return 1; } while (getint());",
        "if (getint()) return 1; else return 2;",
        "int x; while ((x = getint())) {} return x;",
        "int a[2][3] = {}; return a[1][2];",
        "return 1.0 / 0 > 0;",
    ] {
        folder.write("a.c", &format!("int f() {{ {body} }} int main() {{ f(); }}"));
        let outcome = folder.toyc("-Werror -check a.c");
        assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{body}");
    }
}
