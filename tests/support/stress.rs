//! Programs too large to keep as files, with results worked out here.

use toyc::{Dialect, Source};

use super::case::Case;

pub fn repeat(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn case(name: &str, text: String, printed: i32) -> Case {
    let (source, expected) = (Source::new(name, text), format!("{printed}\n0\n"));
    Case { name: name.into(), source, dialect: Dialect::SysYF, input: b"3".to_vec(), expected }
}

/// Programs that reach the limits of the machine's encodings.
pub fn cases() -> Vec<Case> {
    vec![far_branches(), many_arguments(), many_live_values(), huge_arrays()]
}

/// A loop, an `if` and a call, each across more than 128 KiB of code.
fn far_branches() -> Case {
    const STEPS: usize = 8000;
    let body = repeat(STEPS, |i| format!("x = x * 1001 + {};\n", 100 + i));
    let text = format!(
        "int near(int x) {{ return x + 1; }}
         int main() {{
           int n = getint(), x = 0;
           while (n > 0) {{ n = n - 1; if (n != 1) {{ {body} }} else x = x - 5; x = near(x); }}
           putint(x);
         }}"
    );
    let run_body =
        |x: i32| (0..STEPS as i32).fold(x, |x, i| x.wrapping_mul(1001).wrapping_add(100 + i));
    case("far_branches", text, run_body(run_body(0) + 1 - 5 + 1) + 1)
}

fn many_arguments() -> Case {
    const COUNT: usize = 500;
    let text = format!(
        "int f(int depth{}) {{ if (depth) return f(depth - 1{}, p0); return 0{}; }}
         int main() {{ int n = getint(); putint(f(n{})); }}",
        repeat(COUNT, |i| format!(", int p{i}")),
        repeat(COUNT - 1, |i| format!(", p{}", i + 1)),
        repeat(COUNT, |i| format!(" + p{i} * {i}")),
        repeat(COUNT, |i| format!(", n + {i}")),
    );
    case("many_arguments", text, (0..COUNT).map(|i| (i * (3 + (i + 3) % COUNT)) as i32).sum())
}

/// More phis at one loop header than there are registers, all in one cycle.
fn many_live_values() -> Case {
    const COUNT: usize = 600;
    let text = format!(
        "int main() {{ int n = getint(); {} while (n > 0) {{ int t = v0; {} v{} = t; n = n - 1; }} putint(0{}); }}",
        repeat(COUNT, |i| format!("int v{i} = n + {i};\n")),
        repeat(COUNT - 1, |i| format!("v{i} = v{};\n", i + 1)),
        COUNT - 1,
        repeat(COUNT, |i| format!(" + v{i} * {i}")),
    );
    case("many_live_values", text, (0..COUNT).map(|i| (i * (3 + (i + 3) % COUNT)) as i32).sum())
}

/// Offsets beyond 24 bits, in memory that is almost all untouched.
fn huge_arrays() -> Case {
    let text = "int sparse[20000][20000] = {{1}, {0, 2}};
        float after[3000000] = {0.5};
        int main() {
          int n = getint();
          sparse[19999][19999] = 40;
          after[2999999] = 8;
          putint(sparse[0][0] + sparse[1][1] + sparse[19996 + n][19999] + after[0] * after[2999996 + n]);
        }";
    case("huge_arrays", text.into(), 47)
}
