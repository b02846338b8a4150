//! What `-O2` must leave as it is, and what it must not.

use std::collections::BTreeSet;

use toyc::{Dialect, Emit, Interpreter, Limit, Limits, OptLevel, Source};

use crate::folder::Folder;
use crate::support::{compile, emitting, interpreted_transcript, options};

/// What the program prints on the interpreter, and whether it was still running after a long time.
fn outcome(text: &str, input: &str, level: OptLevel) -> (String, bool) {
    let options = options(level, 256, Dialect::SysY);
    let program = Interpreter::load(&Source::new("a.c", text), &options).unwrap();
    let (mut limits, mut output) = (Limits::default(), Vec::new());
    limits.max_steps = Some(100_000);
    let result = program.run(&mut input.as_bytes(), &mut output, &limits).result;
    if let Err(fault) = &result {
        assert_eq!(fault.limit(), Some(Limit::Steps), "{level:?}: {fault}\n{text}");
    }
    (String::from_utf8(output).unwrap(), result.is_err())
}

#[test]
fn no_store_is_added_to_a_path_that_had_none() {
    for body in [
        "s += a[0]; if (w) a[0] = 0;",
        "s += a[0]; if (w) a[0] = 0; else continue;",
        "s += a[0]; for (int k = 0; k < w; k++) a[0]++;",
        "s += a[0]; if (i == n - 1 - w) break; if (w) a[0] = 1;",
        "s += 5 * a[0]; if (!w) break; a[0] = 1;",
    ] {
        let text = format!(
            "const int t[2] = {{3, 4}}; int u[2] = {{3, 4}};
            int sum(int a[], int n, int w) {{ int s = 0; for (int i = 0; i < n; i++) {{ {body} }} return s; }}
            int main() {{ int n = getint(), w = getint(); putint(sum(t, n, w)); sum(u, n, !w); putint(u[0]); }}"
        );
        let plain = outcome(&text, "5 0", OptLevel::O0);
        assert!(plain.0.starts_with("15"), "{body}");
        assert_eq!(outcome(&text, "5 0", OptLevel::O2), plain, "{body}");
    }
}

#[test]
fn an_endless_loop_stays_and_nothing_passes_it() {
    let functions = "int g[4];
        int spin(int n) { if (n > 0) spin(n - 1); if (n == 3) while (1) {} return 0; }
        int wait(int n) { if (n > 9) return wait(n - 1) - wait(n - 2); while (n == 3) {} return n; }
        int again(int n) { if (n == 3) return again(n); return 0; }";
    for (body, printed) in [
        ("spin(n);", ""),
        ("wait(n);", ""),
        ("again(n);", ""),
        ("while (n == 3) {}", ""),
        ("while (g[n] == 0) {}", ""),
        ("int i = 0; while (i != n) i += 2;", ""),
        ("int i = 0; while (i < n) i *= 2;", ""),
        ("int i = 0; while (i < n) if (i > 9) i++;", ""),
        ("for (int i = 0; i < n; i++) n++;", ""),
        ("for (int i = 0; i <= n + 2147483644; i++) {}", ""),
        ("for (int i = 0; i <= 2147483647; i++) {}", ""),
        ("for (int i = 0; i < n + 2147483644; i += 2) {}", ""),
        ("for (int i = 5; i >= n + 2147483645; i--) {}", ""),
        ("int s = 0; for (int i = 0; i <= n + 2147483644; i++) s += n; putint(s);", ""),
        ("for (int i = 0; i < n; i++) { putint(7); putint(wait(n)); }", "7"),
        ("for (int i = 0; i < n; i++) { spin(n); g[i] = 5 / (n - 3); }", ""),
        ("for (int i = 0; i < n; i++) { while (n == 3) {} putint(5 / (n - 3)); }", ""),
        ("for (int i = 0; i < n; i++) { while (n + i == 3) {} putint(g[n + 1]); }", ""),
    ] {
        let text = format!("{functions} int main() {{ int n = getint(); {body} putint(1); }}");
        for level in [OptLevel::O0, OptLevel::O2] {
            assert_eq!(outcome(&text, "3", level), (printed.into(), true), "{level:?}: {body}");
        }
    }
}

#[test]
fn a_long_loop_that_ends_and_does_nothing_goes() {
    for head in ["i < n; i++", "i <= n; i++", "i < n; i += 2", "i >= -n; i -= 4", "i != n; i += 3"]
    {
        let text =
            format!("int main() {{ int n = getint(); for (int i = 0; {head}) {{}} putint(1); }}");
        assert_eq!(outcome(&text, "3000000", OptLevel::O2), ("1".into(), false), "{head}");
    }
}

#[test]
fn effects_reach_every_function_of_a_cycle() {
    let text = "int g; void a(int p[], int n); void b(int p[], int n); void c(int p[], int n);
        void a(int p[], int n) { if (n) { g++; p[0]++; b(p, n - 1); b(p, n - 1); } }
        void b(int p[], int n) { if (n) { c(p, n - 1); a(p, n - 1); } }
        void c(int p[], int n) { if (n) { b(p, n - 1); b(p, n - 1); } }
        int main() { int v[1] = {}; a(v, 0); g = 0; c(v, getint()); putint(g); putint(v[0]); }";
    assert_eq!(outcome(text, "3", OptLevel::O2), ("22".into(), false));
}

#[test]
fn a_phi_keeps_the_line_of_its_variable() {
    let folder = Folder::new();
    let lines = [
        "float g;",
        "int main() {",
        "float x = getfloat(), pair[2] = {};",
        "int n = getint();",
        "while (n > 0) {",
        "x = x * x; g += x; pair[1] += g; n = n - 1; }",
        "putfloat(x + g + pair[1]); }",
    ];
    folder.write("a.c", &lines.join("\n"));
    let page = folder.toyc("report -O2 a.c").stdout;
    let data = page.split_once("id=\"contents\">").unwrap().1.split_once("</script>").unwrap().0;
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    let phis =
        data["rows"].as_array().unwrap().iter().filter(|row| row[1].to_string().contains("= phi "));
    let lines: BTreeSet<u64> = phis.map(|row| row[0].as_u64().unwrap()).collect();
    assert!(lines.is_superset(&[1, 3, 4].into()) && !lines.contains(&2), "{lines:?}");
}

/// `main` calls `f(from, to, k)` for ranges of 0 to 39 steps, also at both ends of the integers.
fn assert_same_for_all_ranges(function: &str) {
    let text = format!(
        "int a[256], b[256], starts[4] = {{0, -7, 2147483600, -2147483600}};
        int f(int from, int to, int k) {{ int s = k; {function} return s; }}
        int main() {{
          for (int i = 0; i < 256; i++) a[i] = i * i % 23 - 9;
          for (int n = getint(); n < 40; n++)
            for (int i = getint(); i < 4; i++) putint(f(starts[i], starts[i] + n, n % 5) + b[n + 2]);
        }}"
    );
    let source = Source::new("a.c", text);
    let input = format!("-2{}", " 0".repeat(42));
    let [plain, optimised] = [OptLevel::O0, OptLevel::O2].map(|level| {
        interpreted_transcript(&source, &options(level, 256, Dialect::SysY), input.as_bytes())
    });
    assert!(plain.is_ok() && plain == optimised, "{function}\n{plain:?}\n{optimised:?}");
}

const HEADS: [&str; 8] = [
    "int i = from; i < to; i++",
    "int i = from; i <= to; i += 2",
    "int i = from; i < to; i += 3",
    "int i = to; i > from; i--",
    "int i = to; i >= from; i -= 4",
    "int i = 3; i < 40; i++",
    "int i = 100; i >= 1; i -= 3",
    "int i = 0; i <= 89; i++",
];

#[test]
fn an_unrolled_loop_makes_every_trip_once() {
    for head in HEADS {
        for body in [
            "s = s * 3 + a[i & 255];",
            "s = s * 3 ^ i;",
            "if (k > 2) b[i & 63] += s; else s += a[i & 63]; if (a[i & 127] > 11 + k) break;",
            "int x = a[i & 255] * k; s += x < -3 ? -3 : x > 9 ? 9 : x; s -= x; s -= i; s -= b[1];",
        ] {
            assert_same_for_all_ranges(&format!("for ({head}) {{ {body} }}"));
        }
    }
    // The first trip runs although the counter starts far beyond its bound.
    assert_same_for_all_ranges(
        "int i = from; do s += a[i & 255]; while (++i < (from > 9 ? -to : to));",
    );
}

#[test]
fn a_digit_in_base_two_is_tested_without_dividing() {
    let tests = "s += (to / 4 % 2 == 1) + 2 * (to / 8 % 4 != 3) + 4 * (to / 1073741824 % 2 == 1);";
    assert_same_for_all_ranges(&format!("{tests} s += 8 * (to / 1073741824 % 4 == 1);"));
    let text = format!(
        "int f(int to, int s) {{ {tests} return s; }} int main() {{ return f(getint(), 0); }}"
    );
    let ir = compile(&text, &emitting(Emit::Ir, &options(OptLevel::O2, 256, Dialect::SysY)));
    assert!(!ir.contains("sdiv"), "{ir}");
}

#[test]
fn formulas_give_what_the_loops_would() {
    for head in HEADS {
        for body in [
            "s += i * k - from;",
            "if (k > 2) s += i; else s -= 3;",
            "s = i * 5 + k;",
            "s += i * i;",
            "s = k - s;",
            "for (int j = 0; j < k; j++) s += j + 2;",
            "for (int j = 0; j < k; j++) s += i;",
        ] {
            assert_same_for_all_ranges(&format!("for ({head}) {{ {body} }}"));
        }
    }
}

#[test]
fn loops_that_only_add_become_formulas() {
    for (body, printed) in [
        ("for (int i = 1; i <= n; i++) s += i;", "705082704"),
        ("for (int i = 0; i < n; i += 2) if (n > 5) s += 3; else s -= i;", "150000"),
        ("for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) s += 2;", "-1474836480"),
    ] {
        let text = format!("int main() {{ int n = getint(), s = 0; {body} putint(s); }}");
        assert_eq!(outcome(&text, "100000", OptLevel::O2), (printed.into(), false), "{body}");
    }
}

#[test]
fn a_short_nest_and_a_small_local_array_leave_no_memory_behind() {
    let text = "int main() { int t[100], s = 0, x = getint();
        for (int i = 0; i < 100; i++) t[i] = x;
        for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) s ^= t[i * 10 + j] * j;
        return s; }";
    let ir = compile(text, &emitting(Emit::Ir, &options(OptLevel::O2, 256, Dialect::SysY)));
    assert!(["alloca", "phi"].iter().all(|word| !ir.contains(word)), "{ir}");
}
