//! What C adds: several files, pointers that go wrong, and variables that Mem2Reg must leave.

use toyc::{Dialect, Emit, OptLevel, Source};

use crate::folder::Folder;
use crate::support::generator::{self, seeds};
use crate::support::{
    compile, configurations, describe, emitting, interpreted_transcript, options,
    simulated_transcript, try_compile, unverified,
};

fn interpret(body: &str) -> Result<String, String> {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
    let source = Source::new(
        "a.c",
        format!(
            "{headers}int *gone(void) {{ int local = 1; return &local; }}\nint main(void) {{ {body} }}"
        ),
    );
    interpreted_transcript(&source, &options(OptLevel::O1, 256, Dialect::C), b"")
}

#[test]
fn the_interpreter_names_each_misuse_of_memory() {
    for (body, complaint) in [
        ("int *p = 0; return p[2];", "a load through a null pointer"),
        ("int (*f)(void) = 0; return f();", "a call through a null pointer"),
        ("return *gone();", "a dangling pointer to `local`"),
        ("int *p = gone(); gone(); *p = 2;", "a store through a dangling pointer"),
        ("int *p = malloc(4); free(p); malloc(4); *p = 1;", "a block that has been freed"),
        ("int *p = malloc(4); realloc(p, 8); return *p;", "a block that has been freed"),
        ("char *p = malloc(4); free(p); free(p);", "freed twice"),
        ("char *p = malloc(4); free(p + 1);", "the middle of a block"),
        ("int x; free(&x);", "that `malloc` has not given"),
        (
            "char *p = malloc(3); strcpy(p, \"abc\");",
            "a store of 1 byte at offset 3 is outside the block, which has 3 bytes",
        ),
        ("char s[2] = {'a', 'b'}; puts(s);", "a load at index 2 is outside the array `s`"),
        ("char s[6] = {0}; return *(int *)(s + 4);", "a load of 4 bytes at offset 4"),
        ("int a[2], b[2] = {0}; memcpy(a, b, 12);", "a load of 12 bytes"),
        ("char *s = \"abc\"; s[0] = 'x';", "a store to a string, which is constant"),
        ("int *p = malloc(8); p[0] = 1; return p[1];", "an uninitialised value from the block"),
        ("union { char c; int i; } u; u.c = 1; if (u.i) return 1;", "from `u` decides a branch"),
        (
            "struct { char c; int i; } a, b; a.c = 1; b = a; return b.i;",
            "from `a` decides the exit status",
        ),
        ("printf(\"%d %d\", 1);", "more arguments than the call has"),
        ("printf(\"%f\", 1);", "asks for a `double`"),
    ] {
        let fault = interpret(body).expect_err(body);
        assert!(fault.contains(complaint) && fault.contains("in main at a.c:5"), "{body}\n{fault}");
    }
}

#[test]
fn the_interpreter_lets_pointers_and_padding_travel() {
    for body in [
        "struct { char c; int i; } a, b; a.c = 1, a.i = 6; b = a; return b.c + b.i;",
        "union { char c; int i; } u; u.c = 7; return u.i & 0xff;",
        "int x = 7, *p = &x, *q; for (int i = 0; i < 8; i++) ((char *)&q)[i] = ((char *)&p)[i]; return *q;",
        "int x[2] = {0, 7}; long bits = (long)x ^ 0x5555; return *(int *)((bits ^ 0x5555) + 4);",
        "int *p = malloc(4); *p = 7; p = realloc(p, 4000); return *p;",
        "return malloc(-1) ? 0 : 7;",
    ] {
        assert_eq!(interpret(body).as_deref(), Ok("7\n"), "{body}");
    }
}

#[test]
fn several_files_are_linked_and_keep_their_statics() {
    let folder = Folder::new();
    folder.write("inc/count.h", "#pragma once\nextern int total;\nint add(int);\n");
    folder.write("main.c", "#include \"count.h\"\nstatic int step = STEP;\nint twice(int);\nint main() { add(step); return twice(total); }\n");
    folder.write("count.c", "#include <count.h>\nstatic int step = 10;\nint total;\nint add(int n) { return total += n + step; }\n");
    folder
        .write("twice.ll", "define i32 @twice(i32 %x) {\n  %y = shl i32 %x, 1\n  ret i32 %y\n}\n");
    for flags in ["-O0", "-O3", "--engine ir"] {
        let outcome = folder.toyc(&format!("run {flags} -I inc -DSTEP=3 main.c count.c twice.ll"));
        assert_eq!((outcome.status, &*outcome.stderr), (26, ""), "{flags}");
    }
    let twice = folder.toyc("-Iinc count.c count.c");
    assert!(
        twice.status == 1 && twice.stderr.contains("`total` is defined in two files"),
        "{}",
        twice.stderr
    );
    folder.write("bad.ll", "\ndefine i32 @twice() {\n  ret i32 %y\n}\n");
    assert!(folder.toyc("-Iinc count.c bad.ll").stderr.contains("bad.ll:3:11"));
    assert_eq!(folder.toyc("a.c b.mir").status, 2);
}

#[test]
fn a_file_that_needs_another_keeps_what_that_may_use() {
    let text = "int seen = 1; int callback(int unused) { return seen; } int other(void); int main() { return other(); }";
    let ir = compile(text, &emitting(Emit::Ir, &options(OptLevel::O2, 256, Dialect::C)));
    assert!(ir.contains("@seen = global i32 1") && ir.contains("@callback(i32 "), "{ir}");
}

#[test]
fn mem2reg_says_where_an_address_escapes() {
    let folder = Folder::new();
    folder.write("a.c", "struct pair { int a, b; };\nint main() {\n  int x, y = 0, z = 1;\n  struct pair s = {1, 2};\n  scanf(\"%d\", &x);\n  char *p = (char *)&y;\n  return x + *p + z + s.b;\n}\n");
    let story = folder.toyc("explain --pass mem2reg a.c").stdout;
    let story = story.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "(x) cannot be promoted: its address escapes on line 5, where it is passed to scanf",
        "(y) cannot be promoted: its address escapes on line 6, where it is stored in a pointer",
        "(z) can be promoted",
        "(s) cannot be promoted: it is a structure",
    ] {
        assert!(story.contains(part), "{part}\n{story}");
    }
}

#[test]
fn structures_become_scalars_at_o2() {
    let text = "struct v { double x; char tag; long n; };
        static struct v step(struct v a) { a.x *= 2; a.n += a.tag; return a; }
        int main() { struct v a = {getint(), 3}; for (int i = getint(); i; i--) a = step(a); return a.x + a.n; }";
    let ir = compile(text, &emitting(Emit::Ir, &options(OptLevel::O2, 256, Dialect::SysY)));
    assert!(!["alloca", "load", "store"].iter().any(|word| ir.contains(word)), "{ir}");
}

#[test]
fn doubles_spill_as_pairs_with_last_uses() {
    let names = Vec::from_iter((0..8).map(|index| format!("x{index}")));
    let reads: String =
        names.iter().map(|name| format!("double {name} = getint() / 4.0;")).collect();
    let text = format!("int main() {{ {reads} return {}; }}", names.join(" + "));
    let assembly = compile(&text, &options(OptLevel::O1, 8, Dialect::SysY));
    assert!(
        assembly
            .lines()
            .any(|line| line.contains("scratch_load_b64") && line.contains("TH_LOAD_LU")),
        "{assembly}"
    );
    assert_eq!(simulated_transcript(&assembly, b"1 2 3 4 5 6 7 8").as_deref(), Ok("9\n"));
}

#[test]
fn sysy_keeps_the_keywords_of_c_as_names() {
    let text = "int char = 2, switch = 3; int sizeof(int long) { return long * char; } int main() { int struct[2] = {switch}; return sizeof(struct[0]); }";
    assert_eq!(
        simulated_transcript(&compile(text, &Default::default()), b"").as_deref(),
        Ok("6\n")
    );
}

#[test]
fn a_function_that_never_returns_is_allocated() {
    let text = "void f(int n) { while (1) { putint(n); if (n) f(n - 1); else exit(7); } } int main() { f(getint()); f(9); }";
    let code = compile(text, &options(OptLevel::O2, 256, Dialect::SysY));
    assert_eq!(simulated_transcript(&code, b"2").as_deref(), Ok("210\n7\n"));
}

/// The vectors keep all lanes on, but `n` comes from a block where only one was.
#[test]
fn arguments_in_memory_are_the_same_in_all_lanes() {
    let text = r#"@format = constant [6 x i8] c"%d %d\00"
        @row = global <32 x i32> zeroinitializer
        declare i32 @printf(ptr, ...)
        declare i32 @getint()
        define i32 @main() {
          %n = call i32 @getint()
          %is_zero = icmp eq i32 %n, 0
          br i1 %is_zero, label %end, label %wide
        wide:
          %old = load <32 x i32>, ptr @row
          %count = call i32 (ptr, ...) @printf(ptr @format, i32 %n, i64 9)
          store <32 x i32> %old, ptr @row
          br label %end
        end:
          ret i32 0
        }"#;
    let options = options(OptLevel::O0, 256, Dialect::C);
    let code = try_compile(&Source::new("a.ll", text), &options).unwrap();
    assert_eq!(simulated_transcript(&code, b"5").as_deref(), Ok("5 9\n0\n"));
}

#[test]
fn inclusions_have_limits() {
    let folder = Folder::new();
    folder.write("self.c", "#include \"self.c\"\n");
    for level in 0..40 {
        folder.write(&format!("{level}.h"), &format!("#include \"{}.h\"\n", level + 1).repeat(2));
    }
    folder.write("40.h", "");
    folder.write("tree.c", "#include \"0.h\"\n");
    assert!(folder.toyc("-check self.c").stderr.contains("nested more than 200 deep"));
    assert!(folder.toyc("-check tree.c").stderr.contains("more than 10000 times"));
}

#[test]
fn what_only_gcc_takes_is_named() {
    for (body, name) in [
        ("return ({ 1; });", "a statement inside an expression"),
        ("return 1 ?: 2;", "`?:` without a middle"),
        ("void *p = &&end; end: ;", "the address of a label"),
        ("struct nothing {};", "a structure without members"),
        ("int a[] = {[1 ... 2] = 3};", "a range"),
        ("switch (1) { case 1 ... 2: ; }", "a range"),
        ("asm(\"\");", "`asm` is not part"),
    ] {
        let error = interpret(body).unwrap_err();
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn only_buaas_getint_takes_the_end_of_its_line() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { getint(); return getchar(); }");
    for engine in ["gfx", "ir"] {
        let status = |dialect| {
            folder
                .toyc_with(&format!("run --engine {engine} --dialect {dialect} a.c"), "", "1 \nx")
                .status
        };
        assert_eq!([status("sysy"), status("buaa")], [' ', 'x'].map(|c| c as i32));
    }
}

#[test]
fn a_failed_assertion_is_a_fault() {
    let folder = Folder::new();
    folder.write("a.c", "#include <assert.h>\nint main() { assert(getint() == 1); }");
    let outcome = folder.toyc("run a.c");
    assert!(
        outcome.status == 134
            && outcome.stderr.starts_with("a.c:2: Assertion `getint() == 1' failed."),
        "{}",
        outcome.stderr
    );
}

#[test]
fn random_c_agrees_across_levels_and_engines() {
    for seed in seeds(6) {
        let text = generator::c::program(seed);
        let interpret =
            |options: &_| interpreted_transcript(&Source::new("a.c", &text), options, b"");
        let all = configurations(Dialect::C).map(|options| unverified(&options));
        let expected = Ok(interpret(&all[0]).unwrap());
        // These programs are large, so each gets every third way.
        for options in all.iter().skip(seed as usize % 3).step_by(3) {
            let found = [interpret(options), simulated_transcript(&compile(&text, options), b"")];
            assert!(
                found.iter().all(|it| *it == expected),
                "seed {seed}, {}: {found:?}",
                describe(options)
            );
        }
    }
}

#[test]
fn files_share_an_inline_function_and_each_has_its_own_dialect() {
    let folder = Folder::new();
    folder.write("half.h", "inline int half(int x) { return x / 2; }");
    folder.write("sysy.c", "#include \"half.h\"\nint of_sysy() { return half(1e9 + 8) % 10; }");
    folder.write(
        "main.c",
        "#include <stdio.h>\n#include \"half.h\"\nextern inline int half(int);\n\
         int main(void) { printf(\"%d %d\", of_sysy(), half(1e9 + 8) % 10); }",
    );
    assert_eq!(folder.toyc("run main.c sysy.c").stdout, "0 4");
    assert_eq!(folder.toyc("run --dialect c main.c sysy.c").stdout, "4 4");
    assert!(
        folder.toyc("run --dialect sysyf main.c sysy.c").stderr.contains("no function `of_sysy`")
    );
}
