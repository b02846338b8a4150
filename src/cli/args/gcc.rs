//! The flags that people pass to gcc out of habit, so that toyc can stand in a Makefile's `CC`.

use crate::diagnostic::Code;

/// Each of these asks for what toyc does anyway, or changes nothing that a program can see.
const WITHOUT_EFFECT: &str = "-g -g0 -g1 -g2 -g3 -ggdb -ggdb3 -lm -lc -pedantic -pipe -static -m64 \
    -march=native -mtune=native -fPIC -fpic -fPIE -fpie -fno-pie -no-pie -fwrapv -fsigned-char \
    -fno-strict-aliasing -fno-strict-overflow -fno-builtin -fno-common -fno-stack-protector \
    -fomit-frame-pointer -fno-omit-frame-pointer -fno-asm -ffp-contract=off";

/// After `-std=c` or `-std=gnu`.
const STANDARDS: [&str; 8] = ["89", "90", "99", "11", "17", "18", "2x", "23"];

/// gcc's names for the warnings that toyc has too.
const WARNINGS: [(&str, Code); 7] = [
    ("uninitialized", Code::Uninitialized),
    ("maybe-uninitialized", Code::Uninitialized),
    ("return-type", Code::MissingReturn),
    ("array-bounds", Code::IndexOutOfRange),
    ("div-by-zero", Code::DivisionByZero),
    ("parentheses", Code::AssignmentAsCondition),
    ("format", Code::FormatMismatch),
];

/// How toyc spells `flag`, if that is gcc's. It is empty for a flag without effect.
pub fn translated(flag: &str) -> Option<&'static str> {
    let standard = flag.strip_prefix("-std=c").or(flag.strip_prefix("-std=gnu"));
    Some(match flag {
        "-O" | "-Og" => "-O1",
        "-Os" | "-Oz" => "-O2",
        "-Ofast" => "-O3",
        "-fsyntax-only" => "--check",
        "-W" => "-Wextra",
        _ if flag == "-ansi" || standard.is_some_and(|year| STANDARDS.contains(&year)) => {
            "--standard-c"
        }
        _ if WITHOUT_EFFECT.split(' ').any(|known| known == flag) => "",
        _ => return None,
    })
}

/// `-Wl,…` and its like are no warnings, but options for another program.
pub fn is_for_another_tool(flag: &str) -> bool {
    ["-Wl,", "-Wa,", "-Wp,"].iter().any(|start| flag.starts_with(start))
}

/// The warnings that are off after these flags, which are given without their `-W`.
pub fn silenced(flags: &[String]) -> Vec<Code> {
    let is_off = |name: &str| {
        let last = flags.iter().rfind(|flag| flag.trim_start_matches("no-") == name);
        last.is_some_and(|flag| flag.starts_with("no-"))
    };
    WARNINGS.into_iter().filter(|(name, _)| is_off(name)).map(|(_, code)| code).collect()
}
