//! The division sequences against the host's own division.

use std::fmt::Write;

use fastrand::Rng;
use toyc::{Dialect, OptLevel};

use crate::support::stress::repeat;
use crate::support::{compile, options, simulate};

/// Runs `body` once for each line of `input`, and returns the words that it prints.
fn run_for_each(body: &str, input: &str) -> Vec<String> {
    let text = format!(
        "int main() {{ int count = {}; while (count) {{ {body} count = count - 1; }} }}",
        input.lines().count()
    );
    let (run, output) =
        simulate(&compile(&text, &options(OptLevel::O1, 256, Dialect::SysY)), input.as_bytes());
    run.result.unwrap();
    String::from_utf8(output).unwrap().split_whitespace().map(String::from).collect()
}

fn interesting_integers() -> Vec<i32> {
    let mut rng = Rng::with_seed(1);
    let near_powers =
        (0..32).flat_map(|log| [-1, 0, 1].map(|step| (1i32 << log).wrapping_add(step)));
    let random = (0..60).map(|_| rng.i32(..) >> rng.u32(0..30));
    near_powers.chain(0..30).chain(random).flat_map(|value| [value, value.wrapping_neg()]).collect()
}

fn check_integers(found: &[String], pairs: impl Iterator<Item = (i32, i32)>) {
    let mut found = found.chunks(2);
    for (n, d) in pairs {
        let expected = [n.wrapping_div(d), n.wrapping_rem(d)].map(|value| value.to_string());
        assert_eq!(found.next(), Some(&expected[..]), "{n} / {d}");
    }
}

#[test]
fn integer_division_is_exact() {
    let values = interesting_integers();
    let pairs =
        values.iter().flat_map(|&n| values.iter().map(move |&d| (n, d))).filter(|&(_, d)| d != 0);
    let mut input = String::new();
    pairs.clone().for_each(|(n, d)| writeln!(input, "{n} {d}").unwrap());
    let body =
        "int n = getint(), d = getint(); putint(n / d); putch(32); putint(n % d); putch(32);";
    check_integers(&run_for_each(body, &input), pairs);
}

#[test]
fn division_by_a_constant_is_exact() {
    let values = interesting_integers();
    let divisors: Vec<i32> = values.iter().copied().filter(|&d| d != 0).collect();
    let divide = |i: usize| {
        format!("putint(n / ({0})); putch(32); putint(n % ({0})); putch(32);\n", divisors[i])
    };
    let body = format!("int n = getint(); {}", repeat(divisors.len(), divide));
    // The rounding of a multiplier matters most at the largest multiples of the divisor.
    let extremes =
        divisors.iter().flat_map(|&d| [i32::MAX, i32::MIN].map(|n| n - n.wrapping_rem(d)));
    let dividends: Vec<i32> =
        extremes.flat_map(|n| [n, n - n.signum()]).chain(values.iter().copied()).collect();
    let input = repeat(dividends.len(), |i| format!("{}\n", dividends[i]));
    let pairs = dividends.iter().flat_map(|&n| divisors.iter().map(move |&d| (n, d)));
    check_integers(&run_for_each(&body, &input), pairs);
}

#[test]
fn division_by_a_constant_is_a_multiplication() {
    let assembly =
        compile("int main() { return getint() / 7; }", &options(OptLevel::O1, 256, Dialect::SysY));
    assert!(assembly.contains("v_mul_hi_i32") && !assembly.contains("v_rcp"), "{assembly}");
}

#[test]
fn float_division_rounds_correctly() {
    let mut rng = Rng::with_seed(2);
    let mut operand = || {
        let exponent =
            [rng.u32(0..255), rng.u32(0..255), rng.u32(0..3), rng.u32(251..255)][rng.usize(..4)];
        let fraction = [rng.u32(..1 << 23), rng.u32(..1 << 23), rng.u32(..4), rng.u32(..8) << 20]
            [rng.usize(..4)];
        f32::from_bits(rng.u32(..2) << 31 | exponent << 23 | fraction)
    };
    let special = [0.0, -0.0, 1.0, f32::INFINITY, f32::MAX, f32::MIN_POSITIVE, f32::from_bits(1)];
    let mut pairs: Vec<(f32, f32)> = (0..200_000).map(|_| (operand(), operand())).collect();
    pairs.extend(special.into_iter().flat_map(|n| special.map(|d| (n, d))));
    pairs.retain(|(n, d)| !(n / d).is_nan());

    let input = repeat(pairs.len(), |i| {
        format!("{:e} {:e} {:e}\n", pairs[i].0, pairs[i].1, pairs[i].0 / pairs[i].1)
    });
    let body = "putfloat(getfloat() / getfloat()); putch(32); putfloat(getfloat()); putch(32);";
    let printed = run_for_each(body, &input);
    assert_eq!(printed.len(), 2 * pairs.len());
    for ((n, d), quotients) in pairs.iter().zip(printed.chunks(2)) {
        assert_eq!(quotients[0], quotients[1], "{n:e} / {d:e}");
    }
}

#[test]
fn a_counter_that_goes_round_needs_no_division() {
    let text = "int main() { int at = 0; while (getint()) at = (at + 700) % 1000; return at; }";
    let assembly = compile(text, &options(OptLevel::O2, 256, Dialect::SysY));
    assert!(assembly.contains("_min_u32") && !assembly.contains("_mul_hi"), "{assembly}");
    assert_eq!(simulate(&assembly, b"1 1 1 0").0.result.unwrap(), 100);
}
