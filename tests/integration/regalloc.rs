//! The quality of the allocation. `generated` and the cases check that it is correct.

use toyc::{Dialect, OptLevel, Stats};

use crate::support::{compile, options, simulate};

fn assembly(text: &str, max_vgprs: usize) -> String {
    compile(text, &options(OptLevel::O1, max_vgprs, Dialect::SysYF))
}

/// What 100 more trips of the program's loop cost, by `measure`. The input is the trip count.
fn per_hundred_trips(text: &str, max_vgprs: usize, measure: fn(Stats) -> u64) -> u64 {
    let assembly = assembly(text, max_vgprs);
    let [few, many] =
        ["1", "101"].map(|trips| measure(simulate(&assembly, trips.as_bytes()).0.stats));
    many - few
}

fn scratch_accesses(stats: Stats) -> u64 {
    stats.scratch_loads + stats.scratch_stores
}

#[test]
fn values_that_a_loop_does_not_use_are_spilled_outside_it() {
    let text = include_str!("../../testcases/examples/pressure.c");
    assert!(assembly(text, 8).contains("; spill"));
    assert!(!assembly(text, 256).contains("; spill"));
    assert_eq!(per_hundred_trips(text, 8, scratch_accesses), 0);
}

#[test]
fn a_live_range_is_split_between_two_loops() {
    // Ten values are live in both loops, and each loop uses its own five.
    let text = "int main() {
        int n = getint(), a = n+1, b = n+2, c = n+3, d = n+4, e = n+5, f = n+6, g = n+7, h = n+8, i = 0;
        while (i < n) { a = a + b; b = b + c; c = c + d; d = d + a; i = i + 1; }
        while (i > 0) { e = e + f; f = f + g; g = g + h; h = h + e; i = i - 1; }
        return a + b + c + d + e + f + g + h + n;
    }";
    assert_eq!(per_hundred_trips(text, 8, scratch_accesses), 0);
}

#[test]
fn a_loop_counter_needs_no_copy() {
    let text = "int main() { int n = getint(), i = 0, s = 0; while (i < n) { s = s + i; i = i + 1; } return s; }";
    // One comparison and two additions.
    assert_eq!(per_hundred_trips(text, 256, |stats| stats.vector_alu), 300);
}

#[test]
fn values_stay_in_registers_that_the_callee_leaves_alone() {
    let text = "int next(int x) { return x + 1; }
        int main() { int n = getint(), s = 0, i = 0; while (i < n) { s = s + i; i = next(i); } return s; }";
    assert_eq!(per_hundred_trips(text, 8, scratch_accesses), 0);
}

#[test]
fn an_invariant_is_stored_once_however_often_it_is_reloaded() {
    let text =
        "int main() { int n = getint(), k = n * n, i = 0; while (i < n) { putch(k); i = i + 1; } }";
    // Only `i` changes.
    assert_eq!(per_hundred_trips(text, 8, |stats| stats.scratch_stores), 100);
}

#[test]
fn a_constant_is_made_again_instead_of_spilled() {
    let assembly = assembly("int a, b; int main() { a = 12345; putch(10); b = 12345; }", 8);
    assert_eq!(assembly.matches(", 12345").count(), 2, "{assembly}");
    assert!(!assembly.contains("; spill"), "{assembly}");
}

#[test]
fn no_register_beyond_the_limit_is_used() {
    // A tuple is written `v[6:9]`. These stores make tuples of the last registers that there are.
    let elements = |pattern: &str| -> String {
        (0..70).map(|n| pattern.replace('#', &n.to_string())).collect()
    };
    let (loads, stores) = (elements("int x# = a[#];"), elements("b[#] = x#;"));
    let copies =
        format!("int a[70], b[70]; int main() {{ {loads} if (getint()) return 1; {stores} }}");
    let numbers = |word: &str| {
        let range = word.strip_prefix('v')?.trim_matches(['[', ']']);
        range.rsplit(':').next()?.parse::<usize>().ok()
    };
    assert_eq!(numbers("v[6:9]"), Some(9));
    for text in [crate::support::generator::program(7), copies] {
        for limit in [8, 13, 41, 64] {
            let assembly = assembly(&text, limit);
            let highest = assembly.split([' ', ',', '\n', '-']).filter_map(numbers).max();
            assert!(highest.unwrap() < limit, "{highest:?} with a limit of {limit}");
        }
    }
}

#[test]
fn the_reloads_after_a_call_are_under_way_together() {
    let text =
        "int f(int a, int b, int n) { if (n == 0) return 1; return (f(b, a, n - 1) * a + 1) * b; }";
    let assembly = assembly(&format!("{text} int main() {{ return f(2, 3, 4); }}"), 256);
    let before_first_use = assembly.split("v_mul_lo_u32").next().unwrap();
    assert_eq!(before_first_use.matches("; reload").count(), 2, "{assembly}");
}
