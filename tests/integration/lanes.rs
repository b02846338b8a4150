//! Which loops -O3 shares among the lanes, what it says about them, and that they stay right.

use toyc::{Dialect, Emit, OptLevel};

use crate::folder::Folder;
use crate::generated::check_program;
use crate::support::{compile, emitting, generator, options, simulate};

const WAYS: [(OptLevel, usize); 2] = [(OptLevel::O3, 8), (OptLevel::O3, 256)];

/// `code` is on line 4. No other loop can be shared.
fn program(code: &str, trips: i32) -> String {
    format!(
        "int a[400], b[400], order[400], grid[100][100], hash, zero; float f[400];
void mix(int x) {{ hash = hash * 31 + x; zero = hash * hash & 2; if (zero) putint(x); }}
int work(int p[], int q[], int n, int d) {{ int s = 0, at = -1; float r = 0; 
{code}
return s + at * 1000 + r; }}
int main() {{
  for (int i = 0; i < 400; i++) {{ mix(i); a[i] = hash % 50; b[i] = hash / 9 % 7; f[i] = b[i]; order[i] = i * 7 % 400; }}
  mix(work(a, b, {trips} + zero, 40 + zero));
  mix(work(a, a, {trips} + zero, 1 + zero));
  for (int i = 0; i < 400; i++) mix(a[i] + 3 * b[i] + f[i] + grid[i / 4][i % 100] + grid[i % 100][i / 4]);
  putint(hash);
  return 0;
}}
"
    )
}

/// Each loop must be explained with the words beside it, and give the results of -O0.
#[track_caller]
fn assert_loops(loops: &[(&str, &str)]) {
    let folder = Folder::new();
    for (code, words) in loops {
        folder.write("a.c", &program(code, 70));
        let told = folder.toyc("explain -O3 --function work a.c");
        let text = Vec::from_iter(told.stdout.split_whitespace()).join(" ");
        assert!(text.contains(words), "{code}\n{}{}", told.stdout, told.stderr);

        let ir = compile(
            &program(code, 70),
            &emitting(Emit::Ir, &options(OptLevel::O3, 256, Dialect::SysYF)),
        );
        assert_eq!(ir.contains("<32 x "), text.contains("work: shared"), "{code}");
        for trips in [0, 31, 32, 33, 97] {
            check_program(code, &program(code, trips), WAYS, trips == 97);
        }
    }
}

#[test]
fn independent_trips_are_shared() {
    let shared = "work: shared, 32 trips at a time";
    assert_loops(&[
        ("for (int i = 0; i < n; i++) a[i] = b[i] + i;", shared),
        ("for (int i = n; i > 2; i -= 3) a[2 * i] = b[order[i]];", shared),
        ("for (int i = 0; i < n; i++) a[i] = a[i + 1];", shared),
        ("for (int i = 0; i < n; i++) a[2 * i] = a[2 * i + 3] + a[4 * i + 1];", shared),
        (
            "int i = 0; while (i < n) { if (b[i] < 0) { i = i + 1; continue; } a[i] = 9; i = i + 1; }",
            shared,
        ),
        ("for (int i = 0; i < n; i++) if (b[i]) a[i] = 100 / b[i] + 100 / d;", shared),
        ("for (int i = 0; i < n; i++) if (b[i] > 9) a[i] = 7 / (d - 1) + a[d * 99999];", shared),
        (
            "for (int i = 0; i < n; i++) { int x = a[i] * i; while (x > 5) x = x / 2; b[i] = x; }",
            "while (x > 5)",
        ),
        (
            "for (int i = 0; i < n; i++) for (int k = 1; k < n; k++) grid[i][k] = grid[i][k - 1] + a[k];",
            "uniform k | a[k]",
        ),
    ]);
}

#[test]
fn sums_extrema_and_last_values_are_folded() {
    assert_loops(&[
        ("for (int i = 0; i < n; i++) if (b[i]) s -= a[i];", "own s; they are added up"),
        ("for (int i = 0; i < n; i++) if (a[i] < s) s = a[i];", "own s; the least is the result"),
        (
            "for (int i = 0; i < n; i++) if (b[i] > s) { s = b[i]; at = i; }",
            "own at; the lane with the best",
        ),
        (
            "for (int i = 0; i < n; i++) if (b[i] >= s) { s = b[i]; at = i; }",
            "own at; the lane with the best",
        ),
        (
            "for (int i = 0; i < n; i++) if (b[i] == 3) r = f[i] + i;",
            "own r; the one that was assigned latest",
        ),
        ("for (int i = 0; i < n; i++) { s = a[i] * 3; b[i] = s + 1; }", "The last trip runs alone"),
    ]);
}

#[test]
fn other_recurrences_follow_the_lanes_in_order() {
    let walk = "int x = a[i] * i + 99; while (x > 5) x = x / 3 + x % 2;";
    assert_loops(&[
        (
            &format!("for (int i = 0; i < n; i++) {{ {walk} r += x * 0.1; }}"),
            "r is updated one lane at a time",
        ),
        (
            &format!("for (int i = 0; i < n; i++) if (b[i]) {{ {walk} s = (s * 7 + x) % 1009; }}"),
            "s is updated one lane at a time",
        ),
        (
            &format!("for (int i = 0; i < n; i++) {{ {walk} s = s / 2 + x; b[i] = s; }}"),
            "s is updated one lane at a time",
        ),
        (
            "for (int i = 1; i < n; i++) { a[i] = a[i] / d + 999 / (b[i] + 9); f[i] = f[i - 1] * 0.5 + a[i]; }",
            "f[i - 1] is updated one lane at a time",
        ),
        (
            &format!(
                "for (int i = 0; i < n; i++) {{ {walk} s = s / 2 + x; b[i] = s; a[i] = b[order[i]]; }}"
            ),
            "trip i needs s from the trip before",
        ),
        ("for (int i = 0; i < n; i++) a[i + 1] = a[i] + b[i];", "Each lane gets a[i] by adding up"),
    ]);
}

#[test]
fn trips_that_may_meet_are_kept_apart_at_run_time() {
    assert_loops(&[
        ("for (int i = 0; i < n; i++) a[i + 8] = a[i] + 1;", "shared, 8 trips at a time"),
        ("for (int i = 0; i < n; i++) a[i + d] = a[i] + 1;", "If a check finds"),
        (
            "if (zero) s = work(q, p, n, d); for (int i = 0; i < n; i++) p[i + 1] = q[i] + 1;",
            "If a check finds",
        ),
        ("for (int i = 0; i < n; i++) a[i] = a[i] + a[d];", "cut at the trip that writes a[d]"),
        (
            "for (int i = 0; i < n; i++) { a[i] = i; b[i] = a[d]; }",
            "cut at the trip that writes a[d]",
        ),
        ("for (int i = 0; i < n; i++) a[order[i] % (d + 9)] += i;", "before two lanes would write"),
        (
            "for (int i = 0; i < n; i++) { int t[4] = {i}; t[a[i] & 3] += 5; b[i] = t[b[i] & 3]; }",
            "its own t.",
        ),
    ]);
}

#[test]
fn no_lane_goes_past_an_exit() {
    assert_loops(&[
        (
            "for (int i = 0; i < n; i++) { if (a[i] == 17) break; b[i] = i; s += i; }",
            "first tests a[i] == 17",
        ),
        ("a[399] = 77; at = 399 - n; while (a[at] != 77) at++;", "first tests a[at] != 77"),
        (
            "for (int i = 0; i < n; i++) { if (i == 50) return i; if (9 / (51 - i) > a[i] + 99) break; }",
            "first tests",
        ),
        (
            "if (zero) s = work(q, p, n, d); for (int i = 0; i < n; i++) if (p[i] == 17) return i;",
            "would have to do p[i] ahead of time",
        ),
    ]);
}

#[test]
fn a_loop_that_is_not_shared_has_its_reason() {
    assert_loops(&[
        (
            "for (int i = 1; i < n; i++) if (b[i]) a[i] = a[i - 1] + 1;",
            "trip i reads a[i - 1], which the trip before writes",
        ),
        (
            "for (int i = 1; i < n; i++) a[i] = a[i - 1] * 3 + 1;",
            "trip i needs a[i - 1] from the trip before",
        ),
        ("for (int i = 0; i < n; i++) r += f[i];", "r is a float sum"),
        ("for (int i = 0; i < n; i++) s = s * 3 + a[i];", "trip i needs s from the trip before"),
        (
            "for (int i = 0; i < n; i++) { s = s * 3 + a[i]; b[i] = s; }",
            "trip i needs s from the trip before",
        ),
        (
            "for (int i = 0; i < n; i++) putint(a[i]);",
            "the call putint(a[i]) must happen one trip at a time",
        ),
        (
            "for (int i = 0; i < n; i++) a[order[i]] = a[i];",
            "reads a[i], which may be where another writes a[order[i]]",
        ),
        (
            "int t[4] = {}; for (int i = 0; i < n; i++) { t[a[i] & 3] += 5; b[i] = t[b[i] & 3]; }",
            "not shared",
        ),
        ("for (int i = 0; i < 3; i++) a[i] = b[i];", "gone: an earlier pass has unrolled it"),
    ]);
}

#[test]
fn a_shared_loop_does_a_small_part_of_the_work() {
    let text = include_str!("../../testcases/tutorial/longest.c");
    let [one_lane, all_lanes] = [OptLevel::O2, OptLevel::O3].map(|level| {
        simulate(&compile(text, &options(level, 256, Dialect::SysYF)), b"1000").0.stats
    });
    assert!(all_lanes.instructions * 3 < one_lane.instructions, "{all_lanes}");
    assert!(all_lanes.lanes_at_work() > 0.5 && one_lane.lanes_at_work() < 0.04);
}

#[test]
fn a_loop_may_use_the_results_of_another_that_is_shared() {
    let first = "int k = 0; do { b[k] = k * d; k++; } while (k < n);";
    for second in [
        "do { a[k] = b[k - 1] + 1; k++; } while (k < 2 * n);",
        "for (int i = 0; i < k; i++) a[i] = a[i + k] + 1;",
        "for (int i = 0; i < n; i++) p[i] = q[k] + i;",
        "for (int i = 0; i < 90; i++) { if (grid[k][i] > d) break; a[i] = 1; }",
    ] {
        assert_loops(&[(&format!("{first} {second}"), "work: shared")]);
    }
}

/// Only the random loops can be shared, not those that prepare and print their arrays.
#[test]
fn random_loops_agree_with_one_lane() {
    let (seeds, mut shared) = (generator::seeds(24), 0);
    for seed in seeds.clone() {
        let text = generator::loops::program(seed);
        check_program(&format!("seed {seed}"), &text, WAYS, seed % 8 == 7);
        let mut to_ir = emitting(Emit::Ir, &options(OptLevel::O3, 256, Dialect::SysY));
        to_ir.verify_each = false;
        shared += usize::from(compile(&text, &to_ir).contains("<32 x "));
    }
    let count = seeds.count();
    println!("{shared} of {count} programs have a loop that is shared");
    assert!(shared * 2 >= count);
}

/// `code` is the body of `work`. What each loop computes is checked by the random loops in C.
#[test]
fn loops_in_c_are_shared_or_have_a_true_reason() {
    let program = |code: &str| {
        format!(
            "#include <math.h>\n#include <stdio.h>
struct order {{ char is_open; long cents; }} orders[300];
double x[300], y[300], *rows[] = {{x, y, x + 9, y + 1}};
short a[300], b[300], c[300];
long work(size_t n, short *p, short *q) {{ long s = 0; int at = 0; double r = 1;
{code}
return s + at + (long)r; }}
int main(void) {{
  size_t n = getchar();
  printf(\"%ld\", work(n, a, b) + work(n, b + 1, c) + a[n] + b[n] + (long)y[n] + orders[n].cents);
}}"
        )
    };
    let each = "for (size_t i = 0; i < n; i++)";
    let loops = [
        (each, "s += orders[i].is_open ? orders[i].cents : 0;", "Each lane has its own s"),
        (each, "y[i] = sqrt(fabs(x[i]));", "work: shared"),
        (each, "y[i] = sin(x[i]) * (x[i] + 1) * (y[i] + 3);", "sin(x[i]) is made for one lane"),
        (each, "y[i] = x[i] - r, r = x[i];", "Each lane takes r from the lane before it"),
        (each, "if (x[i] < r) r = x[i], at = i;", "own r; the least is the result"),
        (each, "if (a[i] > 0) b[at++] = a[i];", "Each lane gets at by adding up"),
        (each, "orders[i].cents = s += a[i];", "Each lane gets s by adding up"),
        (each, "a[i] += b[i], b[i + 1] = c[i];", "work: shared"),
        (each, "rows[n % 4][i] += 2;", "If a check finds"),
        (each, "y[i] = r += x[i];", "r is a float sum"),
        ("for (short *end = p + n; p != end;)", "*p++ = *q++ * 3;", "work: shared"),
        (
            "for (short *end = p + n; p != end; p++)",
            "p[1] = *p * 3;",
            "a trip needs *p from the trip before",
        ),
    ];
    let folder = Folder::new();
    for (head, body, words) in loops {
        folder.write("a.c", &program(&format!("{head} {body}")));
        let told = folder.toyc("explain -O3 --function work a.c").stdout;
        assert!(
            Vec::from_iter(told.split_whitespace()).join(" ").contains(words),
            "{body}\n{told}"
        );
    }
}
