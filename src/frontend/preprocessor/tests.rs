use std::io;
use std::path::{Path, PathBuf};

use super::{Preprocessor, read_headers};
use crate::dialect::Dialect;
use crate::frontend::reporter::Reporter;
use crate::support::source::{Source, Surroundings};

fn read(path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
    let wide = "#include \"deep/c.h\"\n".repeat(100);
    let text = match path.to_str().unwrap().replace('\\', "/").as_str() {
        "src/a.h" => "#pragma once\na __FILE__ __LINE__\n#include \"deep/b.h\"",
        "src/deep/b.h" => "#include \"c.h\"\n#include <given.h>",
        "src/deep/c.h" => "c",
        "given/given.h" => "given",
        "src/self.h" => "#include \"self.h\"",
        "src/twice.h" => "#if __COUNTER__ < 190\n#include \"twice.h\"\n#include \"wide.h\"\n#endif",
        "src/wide.h" => &wide,
        "src/open.h" => "#if 1",
        _ => return Err(io::ErrorKind::NotFound.into()),
    }
    .to_owned();
    Ok((path.into(), text.into()))
}

/// The pieces with a space between them, or the code of the first error.
fn output(text: &str, dialect: Dialect) -> String {
    let (folders, prelude) = (vec!["given".into()], "#define GIVEN 7\n".into());
    let unit = ("main.c".into(), "src/main.c".into(), text);
    let mut source = Source::of_units([unit], Surroundings { folders, prelude });
    read_headers(&mut source, dialect, read);
    let (arena, reporter) = (bumpalo::Bump::new(), Reporter::default());
    let mut pieces = Preprocessor::new(&source, source.first(), &arena, dialect, &reporter);
    let texts = std::iter::from_fn(|| Some(pieces.next_expanded()?.text));
    let texts = Vec::from_iter(texts.filter(|text| !text.is_empty()));
    match reporter.finish() {
        Ok(_) => texts.join(" "),
        Err(error) => error.code().unwrap().text().into(),
    }
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(output(text, Dialect::C), *expected, "{text:.200}");
    }
}

#[test]
fn macros_expand_as_in_c() {
    check(&[
        ("#define A B A\n#define B A b\nA B", "A b A B A b"),
        ("#define F(x) x F(x)\nF(F(1)) F + F\n(2)", "1 F ( 1 ) F ( 1 F ( 1 ) ) F + 2 F ( 2 )"),
        ("#define G F\n#define F(a, b) b a\nG((1, 2), 3) F(,)", "3 ( 1 , 2 )"),
        ("#define F (x) x\nF(1)", "( x ) x ( 1 )"),
        ("#define int long long\nint GIVEN", "long long 7"),
        ("#define S(x) #x\n#define T(x) S(x)\nS(GIVEN) T(GIVEN)", r#""GIVEN" "7""#),
        ("#define S(x) #x\nS( a  +\n\"\\n\"/**/b) S()", r#""a + \"\\n\" b" """#),
        (
            "#define P(a, b, c) x a ## b ## c\nP(1, 2, 3) P(, , 3) P(1, , 3) P(, , )",
            "x 123 x 3 x 13 x",
        ),
        ("#define P(a, b) a ## b\nP(GI, VEN) P(GIVEN, 1) P(1 +, = 2)", "7 GIVEN1 1 += 2"),
        (
            "#define V(f, ...) f(__VA_ARGS__) #__VA_ARGS__\nV(g, 1,2) V(h)",
            r#"g ( 1 , 2 ) "1,2" h ( ) """#,
        ),
        ("#define V(f, rest...) p(f, ## rest)\nV(1) V(1, 2)", "p ( 1 ) p ( 1 , 2 )"),
        ("#define L __LINE__\nL\n#line 50 \"x\"\nL __FILE__", "2 50 \"x\""),
        ("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1"),
        ("#def\\\nine A b\\\nc // \\\nd\nA __LINE__", "bc 5"),
    ]);
}

#[test]
fn conditionals_choose_their_lines() {
    for condition in [
        "1 + 2 * 3 == 7 && -7 / 2 == -3 && -8 >> 1 == -4",
        "-1 > 0u && 0xffffffffffffffff > 0 && (1 ? -1 : 0u) > 0",
        "defined GIVEN && defined(__LINE__) && !defined other && !other",
        "1 || 1 / 0",
        "'a' == 97 && GIVEN == 7",
    ] {
        check(&[
            (&format!("#if {condition}\na\n#else\nb\n#endif"), "a"),
            (&format!("#if !({condition})\na\n#elif 1\nb\n#elif 1 / 0\nc\n#endif"), "b"),
        ]);
    }
    check(&[(
        "#ifdef A\nit's @ 1x\n#if\n#else\n#what\n#endif\n/*\n#endif */\n#else\nb\n#endif",
        "b",
    )]);
}

#[test]
fn files_are_found_beside_their_includer() {
    let text = "#define NAME \"a.h\"\n#include NAME\n#include \"a.h\"\n__FILE__";
    assert_eq!(output(text, Dialect::C).replace("\\\\", "/"), "a \"src/a.h\" 2 c given \"main.c\"");
}

#[test]
fn sysy_keeps_its_meaning() {
    for (text, expected) in [
        ("a // \\\nb\\\nc", "a b c"),
        ("int a, GIVEN = 1; GIVEN", "int a , GIVEN = 1 ; GIVEN"),
        ("a #define B 1\nB", "a 1"),
        ("GIVEN; const int GIVEN = 1; GIVEN", "7 ; const int GIVEN = 1 ; GIVEN"),
    ] {
        assert_eq!(output(text, Dialect::SysY), expected);
    }
}

#[test]
fn mistakes_are_refused() {
    check(&[
        ("#define F(a, a)", "E0108"),
        ("#define F(a) #b", "E0108"),
        ("#define F ## a", "E0108"),
        ("#define F(a) a\nF(1, 2)", "E0108"),
        ("#define F(a) a\nF(1", "E0108"),
        ("#define F(a) a ## +\nF(1)", "E0108"),
        ("#if 1 +\n#endif", "E0109"),
        ("#if 1.0\n#endif", "E0109"),
        ("#if 1 / 0\n#endif", "E0109"),
        ("#if 0\n#else\n#else\n#endif", "E0109"),
        ("#include \"open.h\"\n#endif", "E0109"),
        ("#include \"given.h\" \n#include \"none.h\"", "E0110"),
        ("#error no", "E0111"),
    ]);
}

#[test]
fn limits_stop_it() {
    let nested = |name: &str, depth| format!("{}a{}", name.repeat(depth), ")".repeat(depth));
    check(&[
        ("#include \"self.h\"", "E0603"),
        ("#include \"twice.h\"", "E0603"),
        (&format!("#define F(x) x\n{}", nested("F(", 200)), "a"),
        (&format!("#define F(x) x\n{}", nested("F(", 201)), "E0603"),
        (&format!("#define F(x) x x x x\n{}", nested("F(", 40)), "E0603"),
        (
            &format!(
                "#define a \"{}\"\n#define F(x) x x\n{}",
                "x".repeat(100_000),
                nested("F(", 11)
            ),
            "E0603",
        ),
        (&format!("#define P(x) x ## x\n#define F(x) P(x)\n{}", nested("F(", 40)), "E0603"),
        (&format!("#define S(x) #x\n#define F(x) S(x)\n{}", nested("F(", 40)), "E0603"),
        (&format!("#if !{}\nb\n#endif", nested("(", 30_000)), "b"),
    ]);
}
