//! What would crash a native program stops both engines, with its line.

use crate::folder::Folder;

const ENGINES: [&str; 6] = ["-O0", "-O1", "-O1 --max-vgprs 8", "-O2", "-O3", "--engine ir"];

/// `body` is on line 4. The input sets `zero` to 0 and `n` to 64.
fn program(body: &str) -> String {
    format!(
        "#include <string.h>\nint a[64], b[64], *null, zero, n;\n\
         int main() {{ zero = getint(); n = getint(); if (zero) null = a; int z = zero, m = n, s = 0;\n\
         {body}\nputint(s + a[n - 1]); }}"
    )
}

fn assert_stops(body: &str, complaint: &str) {
    let folder = Folder::new();
    folder.write("a.c", &program(body));
    for flags in ENGINES {
        let run = |more| folder.toyc_with(&format!("run -w {flags} {more} a.c"), "", "0 64");
        let (stopped, unchecked) = (run(""), run("--no-checks"));
        let is_named = stopped.stderr.contains(complaint) && stopped.stderr.contains("a.c:4");
        assert!(stopped.status == 134 && is_named, "{body} {flags}\n{}", stopped.stderr);
        assert_eq!(unchecked.status, 0, "{body} {flags}\n{}", unchecked.stderr);
    }
}

#[test]
fn a_division_by_zero_stops_the_program() {
    for body in [
        "s = m / z;",
        "s = (unsigned)m % z;",
        "s = ((long)m << 40) / z;",
        "for (int i = 0; i < m; i++) s += i % z;",
        "for (int i = 0; i < m; i++) if (b[i] == 0) s += m % z;",
        "for (int i = 0; i < m; i++) b[i] = i - 9; for (int i = 0; i < m; i++) a[i] = m / b[i];",
    ] {
        assert_stops(body, "division by zero");
    }
}

#[test]
fn a_null_pointer_stops_the_program() {
    for body in [
        "*null = m;",
        "s = null[m];",
        "int *none = zero ? a : NULL; none[1000 * m] = 1;",
        "s = strlen((char *)null);",
        "putarray(m, null + 1);",
    ] {
        assert_stops(body, "null pointer");
    }
}

#[test]
fn a_division_that_is_not_reached_stops_nothing() {
    let folder = Folder::new();
    folder.write(
        "a.c",
        &program(
            "for (int i = 0; i < m; i++) if (b[i]) s += i / z + m % z + m / z + ((long)m << 40) % z;
             for (int i = 0; i < m; i++) a[i] = b[i] ? m / b[i] : 1.0 / z > 0;",
        ),
    );
    for flags in ENGINES {
        let outcome = folder.toyc_with(&format!("run {flags} a.c"), "", "0 64");
        assert_eq!((&*outcome.stdout, &*outcome.stderr), ("1", ""), "{flags}");
    }
}

#[test]
fn a_case_that_divides_by_zero_harmlessly_still_passes() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { int z = 0, unused = 1 / z; return 3; }");
    folder.write("a.out", "3\n");
    let outcome = folder.toyc("test --json - a.c");
    assert!(outcome.verdicts() == ["pass"] && outcome.stdout.contains("division by zero"));
}
