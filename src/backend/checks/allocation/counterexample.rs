//! When a claim fails: a short path from the function's entry on which it does, with all that
//! happens on it. The proof keeps no paths, so this follows the one operand again, breadth first.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::moves::{Place, operand_pairs};
use super::pairing::{Pairing, Step};
use super::{Claim, Point, Prover, claim_before, overwritten_by_calls};
use crate::mir::{BlockId, FuncId, FunctionPrinter, Inst, Module, RegFlags};
use crate::support::id::SecondaryMap;

/// Of a pair of places, the first is before allocation and the second after it.
pub(crate) enum Action<'a> {
    /// A block after allocation, and each phi's result with the value that it takes.
    Enter(BlockId, Vec<(Place, Place)>),
    /// With the instruction before allocation. A call also overwrites the registers `lost`.
    Operation {
        inst: &'a Inst,
        reads: Vec<(Place, Place)>,
        results: Vec<(Place, Place)>,
        lost: Vec<Place>,
    },
    MoveBefore {
        to: Place,
        from: Place,
    },
    MoveAfter {
        to: Place,
        from: Place,
    },
    Swap(Place, Place),
    LastUse(Place),
}

/// `None` if all claims hold, if the operations differ, or if only lanes other than 0 go wrong.
pub(crate) fn counterexample<'a>(
    before: &'a Module,
    after: &'a Module,
) -> Option<(FuncId, Vec<Action<'a>>)> {
    let overwritten = overwritten_by_calls(after);
    for (id, function) in before.functions.iter().filter(|(_, it)| it.virt_reg_count > 0) {
        let at = FunctionPrinter { module: after, function: &after.functions[id] };
        let pairing = Pairing::new(function, at, &overwritten).ok()?;
        let mut prover = Prover::new(function, at.function, &pairing);
        if let Err((_, user)) = prover.prove_all() {
            return Some((id, actions(&pairing, &failing_path(&prover, user)?)));
        }
    }
    None
}

fn failing_path(prover: &Prover<'_>, user: &Inst) -> Option<Vec<BlockId>> {
    let pairing = prover.pairing;
    // Each claim that has come up, with the number of the one that it is to prove.
    let mut found: IndexMap<(Claim, Point), Option<usize>, FxBuildHasher> = IndexMap::default();
    for (block, steps) in pairing.blocks.iter() {
        for index in steps.clone() {
            if let Step::Operation { before, after, .. } = pairing.steps[index]
                && std::ptr::eq(after, user)
            {
                for (value, holder) in
                    operand_pairs(&pairing.classes, before, after, RegFlags::reads)
                {
                    found.insert(
                        (Claim { value, holder, in_all_lanes: false }, (block, index)),
                        None,
                    );
                }
            }
        }
    }
    let mut number = 0;
    loop {
        let (&(claim, point), _) = found.get_index(number)?;
        let Some(earlier) = claims_before(prover, claim, point) else { break };
        earlier.into_iter().for_each(|earlier| _ = found.entry(earlier).or_insert(Some(number)));
        number += 1;
    }
    let chain = std::iter::successors(Some(number), |&number| found[number]);
    let points = Vec::from_iter(chain.filter_map(|number| Some(found.get_index(number)?.0.1)));
    let mut path = path_from_entry(prover, points[0].0)?;
    // Within one visit of a block, each point is later than the one before it.
    let leaves = |pair: &&[Point]| pair[0].0 != pair[1].0 || pair[0].1 >= pair[1].1;
    path.extend(points.windows(2).filter(leaves).map(|pair| pair[1].0));
    Some(path)
}

/// One step of [`Prover::follow`]. `None` if the claim fails there.
fn claims_before(
    prover: &Prover<'_>,
    claim: Claim,
    (block, end): Point,
) -> Option<Vec<(Claim, Point)>> {
    let pairing = prover.pairing;
    let end_of = |block| (block, pairing.blocks[block].end);
    if claim.value.is_constant() && claim.holder.is_constant() {
        (claim.value == claim.holder).then(Vec::new)
    } else if let Some(index) =
        pairing.last_write(claim.value, claim.holder, pairing.blocks[block].start..end)
    {
        let earlier = claim_before(&pairing.classes, &pairing.steps[index], claim).ok()?;
        Some(Vec::from_iter(earlier.map(|earlier| (earlier, (block, index)))))
    } else if let Some(inputs) = pairing.phi_inputs(claim.value, block) {
        Some(inputs.iter().map(|&(value, from)| (Claim { value, ..claim }, end_of(from))).collect())
    } else if block == BlockId::ENTRY {
        prover.holds_on_entry(claim).then(Vec::new)
    } else {
        Some(prover.cfg.predecessors[block].iter().map(|&from| (claim, end_of(from))).collect())
    }
}

fn path_from_entry(prover: &Prover<'_>, goal: BlockId) -> Option<Vec<BlockId>> {
    let mut next: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
    let mut pending = VecDeque::from([goal]);
    while let block = pending.pop_front()?
        && block != BlockId::ENTRY
    {
        for &from in prover.cfg.predecessors[block].iter().filter(|&&from| from != goal) {
            if next[from].is_none() {
                next[from] = Some(block);
                pending.push_back(from);
            }
        }
    }
    Some(std::iter::successors(Some(BlockId::ENTRY), |&block| next[block]).collect())
}

fn actions<'a>(pairing: &Pairing<'a>, path: &[BlockId]) -> Vec<Action<'a>> {
    let by_step = |writes: &FxHashMap<Place, Vec<usize>>| {
        let mut places = vec![Vec::new(); pairing.steps.len()];
        writes
            .iter()
            .for_each(|(&place, steps)| steps.iter().for_each(|&step| places[step].push(place)));
        places.iter_mut().for_each(|places| places.sort());
        places
    };
    let (values, holders) = (by_step(&pairing.writes_before), by_step(&pairing.writes_after));
    let mut phis: FxHashMap<[BlockId; 2], Vec<(Place, Place)>> = FxHashMap::default();
    for (&(result, block), inputs) in &pairing.phis {
        inputs.iter().for_each(|&(value, from)| {
            phis.entry([from, block]).or_default().push((result, value))
        });
    }
    phis.values_mut().for_each(|phis| phis.sort());

    let mut actions = Vec::new();
    for (position, &block) in path.iter().enumerate() {
        let taken = position.checked_sub(1).and_then(|last| phis.get(&[path[last], block]));
        actions.push(Action::Enter(block, taken.cloned().unwrap_or_default()));
        actions.extend(pairing.blocks[block].clone().map(|index| match pairing.steps[index] {
            Step::Operation { before, after, .. } => {
                let pairs =
                    |wanted| operand_pairs(&pairing.classes, before, after, wanted).to_vec();
                let results = pairs(|flags| flags.contains(RegFlags::DEF));
                let mut lost = holders[index].clone();
                lost.retain(|&place| results.iter().all(|&(_, holder)| holder != place));
                Action::Operation { inst: before, reads: pairs(RegFlags::reads), results, lost }
            }
            Step::MoveBefore { from } => Action::MoveBefore { to: values[index][0], from },
            Step::MoveAfter { from, .. } => Action::MoveAfter { to: holders[index][0], from },
            Step::Swap(a, b, _) => Action::Swap(a, b),
            Step::LastUse => Action::LastUse(holders[index][0]),
        }));
    }
    actions
}
