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
    let text = crate::support::generator::program(7);
    for limit in [8, 13, 41, 64] {
        let assembly = assembly(&text, limit);
        let words = assembly.split(|c: char| !c.is_ascii_alphanumeric());
        let highest = words.filter_map(|word| word.strip_prefix('v')?.parse::<usize>().ok()).max();
        assert!(highest.unwrap() < limit, "{highest:?} with a limit of {limit}");
    }
}
