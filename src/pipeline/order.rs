//! Why the pass table has its order. Whoever moves a pass learns from a test what that would break.
//! The idea is that of `passOrder` in Go's compiler.

use super::passes::{ALLOCATION, MARKING, PASSES, SELECTION, SPILLING};

/// Each rule is about two passes, `a` and `b`.
#[derive(Clone, Copy, Debug)]
enum Order {
    /// `a` has run by the time that `b` first runs.
    Prepares,
    /// `a` has run for the last time by then.
    EndsBefore,
    /// `b` runs after the last `a`.
    IsFollowedBy,
}

use Order::{EndsBefore, IsFollowedBy, Prepares};

#[rustfmt::skip]
const RULES: &[(&str, Order, &str, &str)] = &[
    ("mem2reg", EndsBefore, "sccp", "the optimisations follow SSA values, not memory"),
    ("sccp", Prepares, "inline", "a function's size decides whether it is inlined"),
    ("adce", Prepares, "inline", "a function's size decides whether it is inlined"),
    ("tailcallelim", Prepares, "inline", "a function that no longer calls itself can be inlined"),
    ("call-promotion", Prepares, "inline", "only a direct call can be inlined"),
    ("inline", Prepares, "globalopt", "inlining leaves a global with one function that uses it"),
    ("inline", IsFollowedBy, "sccp", "constant arguments have become constant operands"),
    ("correlated-propagation", Prepares, "loop-rotate", "a loop's test must still dominate its body"),
    ("loop-rotate", Prepares, "licm", "a rotated loop's body runs at least once"),
    ("reassociate", Prepares, "licm", "it gathers a sum's invariant terms"),
    ("indvars", IsFollowedBy, "adce", "a loop whose results are worked out is dead"),
    ("loop-unroll-full", Prepares, "sroa", "unrolling makes indexes constant"),
    ("loop-unroll-full", EndsBefore, "loop-unroll", "only a loop that stays is unrolled in part"),
    ("loop-unroll-full", Prepares, "licm", "a constant index is invariant in the loops around"),
    ("if-convert", Prepares, "indvars", "a sum under an invariant test is found as a select"),
    ("licm", Prepares, "loop-counters", "a loop's bound must be outside it"),
    ("loop-counters", Prepares, "indvars", "from here on, the passes count with an int"),
    ("libcalls", Prepares, "licm", "an instruction can move where a call cannot"),
    ("licm", Prepares, "loop-unswitch", "an invariant condition must be outside its loop"),
    ("loop-vectorize", EndsBefore, "loop-unswitch", "lanes that disagree would run both copies"),
    ("loop-unswitch", Prepares, "loop-unroll", "each copy has a shorter body"),
    ("gvn", EndsBefore, "load-hoist", "a load that repeats another must not take a register"),
    ("licm", EndsBefore, "sink", "they pull in opposite directions"),
    ("loop-simplify", Prepares, "loop-vectorize", "a counter must have one step"),
    ("if-convert", Prepares, "loop-vectorize", "a minimum is found as a select"),
    ("sroa", Prepares, "loop-vectorize", "an array that has become values needs no copy per lane"),
    ("loop-vectorize", EndsBefore, "loop-unroll", "an unrolled loop has several times the stride"),
    ("loop-vectorize", IsFollowedBy, "licm", "it writes broadcasts and checks where they are used"),
    ("loop-unroll", IsFollowedBy, "gvn", "the copies of a body compute some values twice"),
    ("loop-unroll", IsFollowedBy, "simplifycfg", "the copies are joined by needless jumps"),
    ("sroa", Prepares, "argpromotion", "a structure's copy must have become loads and stores"),
    ("loop-counters", Prepares, "loop-load-elim", "a pointer that walks must have become an index"),
    ("loop-load-elim", Prepares, "loop-vectorize", "a prefix sum is found as a variable"),
    ("licm", Prepares, "invariant-division", "a divisor must be outside its loop"),
    ("invariant-division", EndsBefore, "bypass-slow-division", "a multiplication beats both ways"),
    ("loop-vectorize", EndsBefore, "bypass-slow-division", "lanes that disagree would go both ways"),
    ("loop-vectorize", EndsBefore, "loop-reduce", "the lanes want indexes in terms of one counter"),
    ("loop-reduce", EndsBefore, "loop-unroll", "each copy would have its own multiplication"),

    ("link-library", EndsBefore, "merge-bytes", "only the GPU is sure to take a word at any address"),
    ("merge-bytes", EndsBefore, "legalize", "a byte is still known by its type"),
    ("link-library", EndsBefore, "legalize", "the library has illegal types too"),
    ("legalize", EndsBefore, SELECTION, "selection knows only what the machine has"),
    (SELECTION, EndsBefore, "machine-cse", "there must be MIR"),
    ("early-machinelicm", IsFollowedBy, "machine-cse", "two loops may hoist the same instruction"),
    ("peephole-opt", IsFollowedBy, "dead-mi-elimination", "fusing leaves the first of a pair unused"),
    ("machine-scheduler", EndsBefore, "cluster-accesses", "scheduling would part the neighbours"),
    ("init-stack-slots", EndsBefore, SPILLING, "it needs a virtual register"),
    (SPILLING, EndsBefore, ALLOCATION, "the values must fit before each can get a register"),
    (ALLOCATION, EndsBefore, MARKING, "the reloads must be there to be marked"),
    (ALLOCATION, EndsBefore, "si-lower-lane-masks", "copies and spills must move all lanes"),
    (MARKING, EndsBefore, "stack-slot-coloring", "each slot must still hold one variable"),
    ("stack-slot-coloring", EndsBefore, "prologepilog", "slots that are shared get one offset"),
    (ALLOCATION, EndsBefore, "branch-folder", "it must be known which edge blocks stay empty"),
    ("prologepilog", EndsBefore, "si-load-store-opt", "neighbours are found by their offsets"),
    ("postrapseudos", EndsBefore, "gcn-create-vopd", "a copy can be paired once it is a move"),
    ("block-placement", EndsBefore, "si-insert-waitcnts", "waits depend on the final order"),
    ("si-load-store-opt", EndsBefore, "si-insert-waitcnts", "a wait counts the loads"),
    ("gcn-create-vopd", EndsBefore, "si-insert-waitcnts", "waits depend on the final order"),
    ("si-insert-waitcnts", EndsBefore, "branch-relaxation", "it needs every instruction's size"),
    ("amdgpu-wait-sgpr-hazards", EndsBefore, "branch-relaxation", "it needs every instruction's size"),
];

/// The rules that passes in this order would break. A rule about a missing pass is broken.
fn broken_rules(passes: &[&str]) -> Vec<String> {
    let runs = |name| {
        let is_named = |&pass: &&str| pass == name;
        passes.iter().position(is_named).zip(passes.iter().rposition(is_named))
    };
    let holds = |a, order, b| {
        runs(a).zip(runs(b)).is_some_and(|((first_a, last_a), (first_b, last_b))| match order {
            Prepares => first_a < first_b,
            EndsBefore => last_a < first_b,
            IsFollowedBy => last_a < last_b,
        })
    };
    let broken = RULES.iter().filter(|&&(a, order, b, _)| !holds(a, order, b));
    broken.map(|(a, order, b, reason)| format!("`{a}` {order:?} `{b}`: {reason}")).collect()
}

#[test]
fn the_table_keeps_every_rule() {
    let passes = Vec::from_iter(PASSES.iter().map(|pass| pass.name));
    assert_eq!(broken_rules(&passes), [""; 0]);
}

#[test]
fn the_table_in_reverse_breaks_every_rule_about_passes_that_run_once() {
    let passes = Vec::from_iter(PASSES.iter().rev().map(|pass| pass.name));
    let runs_once = |name| passes.iter().filter(|&&pass| pass == name).count() == 1;
    let broken = broken_rules(&passes).concat();
    for &(a, order, b, _) in RULES.iter().filter(|rule| runs_once(rule.0) && runs_once(rule.2)) {
        assert!(broken.contains(&format!("`{a}` {order:?} `{b}`")), "{a}, {b}");
    }
}
