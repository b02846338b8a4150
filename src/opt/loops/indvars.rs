//! Replaces a counting loop that only computes by its results, if those are *induction variables*:
//! counters, and sums of counters.
//!
//! ```text
//! do { s += i; } while (++i < n);   =>    t = i + 1 < n ? n - i : 1;
//!                                         s += i * t + t * (t - 1) / 2;
//! ```
//!
//! The formulas come from [`recurrence`](crate::opt::support::evolution::recurrence). A loop such as
//! `do ... while (++i <= n)` never ends if `n` is the greatest `int`. A test for that case stays,
//! and leads into an empty endless loop.

use rustc_hash::FxHashMap;

use super::licm;
use crate::ir::{BlockId, Builder, Function, InstId, InstKind, Module, Value};
use crate::opt::control::{adce, if_convert, simplifycfg};
use crate::opt::support::evolution::counter::Counter;
use crate::opt::support::evolution::recurrence::Solver;
use crate::opt::support::evolution::termination::{append_is_endless, doubtful_latches};
use crate::opt::support::nest::{Loop, Nest};
use crate::support::id::SecondaryMap;

/// Of a nest that can go.
const MAX_LEVELS: usize = 3;

pub(crate) fn run(module: &mut Module) {
    for _ in 0..MAX_LEVELS {
        let mut has_opened_outer_loop = false;
        module.each_function(|module, _, function| {
            has_opened_outer_loop |= replace_loops(module, function)
        });
        if !has_opened_outer_loop {
            break;
        }
        // The formulas and the guard of an inner loop are now plain code in the outer one.
        [adce::run, simplifycfg::run, licm::run, if_convert::run]
            .iter()
            .for_each(|pass| pass(module));
    }
}

/// Returns whether a loop inside another has gone.
fn replace_loops(module: &mut Module, function: &mut Function) -> bool {
    let Some(nest) = Nest::prepare(function) else { return false };
    let is_quiet = |it: &&Loop| {
        it.is_innermost
            && nest.insts(function, it).all(|(_, kind)| kind.is_terminator() || !kind.has_effect())
            && nest.exits(function, it).len() == 1
    };
    let counted = nest
        .loops
        .iter()
        .filter(is_quiet)
        .filter_map(|it| Some((it, Counter::of(function, &nest, it)?)));
    let loops: Vec<(&Loop, Counter)> = counted.collect();
    if loops.is_empty() {
        return false;
    }

    let mut loop_of: SecondaryMap<BlockId, Option<&Loop>> = SecondaryMap::new();
    for &(it, _) in &loops {
        nest.blocks(it).iter().for_each(|&block| loop_of[block] = Some(it));
    }
    let mut results: SecondaryMap<BlockId, Vec<InstId>> = SecondaryMap::new();
    for_each_use(function, |value, user| {
        if let Value::Inst(id) = *value
            && let Some(it) = loop_of[nest.homes[id]].filter(|it| !nest.contains(it, user))
        {
            results[it.header].push(id);
        }
    });
    let mut is_doubtful: SecondaryMap<BlockId, bool> = SecondaryMap::new();
    for latch in doubtful_latches(function, &nest.cfg, &nest.dominators) {
        is_doubtful[latch] = true;
    }

    let (mut finals, mut gone) = (FxHashMap::default(), Vec::new());
    for (it, counter) in loops {
        let results = &mut results[it.header];
        results.sort_unstable();
        results.dedup();
        if nest.blocks(it).iter().all(|&block| !is_doubtful[block] || block == counter.latch)
            && (!is_doubtful[counter.latch] || counter.predicate.is_signed())
            && let Some(values) = final_values(
                Builder::before_exit(module, function, it.preheader),
                &nest,
                it,
                &counter,
                results,
            )
        {
            function.remark_on_exit(
                counter.latch,
                "The loop only counts, so a formula gives its results.",
            );
            finals.extend(values);
            gone.push((it, counter));
        }
    }
    gone.iter().for_each(|(it, counter)| {
        bypass(module, function, it, counter, is_doubtful[counter.latch])
    });
    for_each_use(function, |value, _| {
        // One loop's result may be just what another's was.
        while let Some(&last) = value.inst().and_then(|id| finals.get(&id)) {
            *value = last;
        }
    });
    function.prune();
    gone.iter().any(|(it, _)| !it.is_outermost)
}

fn for_each_use(function: &mut Function, mut visit: impl FnMut(&mut Value, BlockId)) {
    for (block, data) in &function.blocks {
        data.insts.iter().for_each(|&id| {
            function.insts[id].kind.for_each_operand_mut(|value| visit(value, block))
        });
    }
}

/// All of `results` or none, computed in the preheader.
fn final_values(
    mut out: Builder<'_>,
    nest: &Nest,
    it: &Loop,
    counter: &Counter,
    results: &[InstId],
) -> Option<Vec<(InstId, Value)>> {
    if results.is_empty() {
        return Some(Vec::new());
    }
    let repeats = counter.append_repeats(&mut out)?;
    let mut solver = Solver::new(out, nest, it);
    results.iter().map(|&result| Some((result, solver.value_at(result, repeats)?))).collect()
}

/// Leads from the preheader to the exit. The latch stays on the way, for the exit's phis.
fn bypass(
    module: &mut Module,
    function: &mut Function,
    it: &Loop,
    counter: &Counter,
    may_be_endless: bool,
) {
    let exit = match may_be_endless {
        true => InstKind::Branch {
            condition: append_is_endless(
                &mut Builder::before_exit(module, function, it.preheader),
                counter,
            ),
            if_true: counter.latch,
            if_false: counter.exit,
        },
        false => InstKind::Jump(counter.exit),
    };
    function.blocks[counter.latch].insts = vec![function.terminator(counter.latch)];
    *function.exit_mut(counter.latch) = exit;
    function.retarget(it.preheader, it.header, counter.latch);
}
