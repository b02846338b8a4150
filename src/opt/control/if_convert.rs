//! If-conversion: runs both arms of a small `if`, and selects the result. A taken branch costs the
//! machine as much as thirty other instructions.
//!
//! ```text
//!        br %c, %then, %join              %y = add %x, 1
//! then:  %y = add %x, 1             =>    %z = select %c, %y, %x
//!        br %join
//! join:  %z = phi [%y, %then], [%x, ...]
//! ```
//!
//! After Allen et al., "Conversion of Control Dependence to Data Dependence", 1983.

use super::simplifycfg;
use crate::ir::{BlockId, Builder, Function, InstKind, Module, Replacements, Type};
use crate::opt::support::{cost, is_harmless};
use crate::support::id::{SecondaryMap, table_for};

/// Of both arms and the selects.
const MAX_COST: usize = 4;
const MAX_PREDECESSORS: usize = 8;

pub(crate) fn run(module: &mut Module) {
    module.each_function(|module, _, function| {
        let cfg = function.prune();
        let mut entries: SecondaryMap<BlockId, usize> = table_for(&function.blocks);
        cfg.predecessors.iter().for_each(|(block, list)| entries[block] = list.len());
        // Inner ones first.
        let (mut replacements, mut has_changed) = (Replacements::default(), false);
        for block in cfg.reverse_postorder().into_iter().rev() {
            has_changed |=
                convert(module, function, block, &mut entries, &mut replacements).is_some();
        }
        if has_changed {
            replacements.apply(function);
            simplifycfg::simplify(function);
        }
    });
}

fn convert(
    module: &mut Module,
    function: &mut Function,
    block: BlockId,
    entries: &mut SecondaryMap<BlockId, usize>,
    replacements: &mut Replacements,
) -> Option<()> {
    let InstKind::Branch { condition, if_true, if_false } = *function.exit(block) else {
        return None;
    };
    // For each side: the block from which it reaches the join, and the join.
    let [(true_end, join), (false_end, other_join)] =
        [if_true, if_false].map(|arm| match *function.exit(arm) {
            InstKind::Jump(join) if entries[arm] == 1 => (arm, join),
            _ => (block, arm),
        });
    (join == other_join && entries[join] <= MAX_PREDECESSORS).then_some(())?;

    let arms = [true_end, false_end].into_iter().filter(|&end| end != block);
    let moved: Vec<_> = arms
        .flat_map(|arm| {
            function
                .insts_of(arm)
                .rev()
                .skip(1)
                .take(MAX_COST + 1)
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
        })
        .collect();
    let choices = function.phis(join).iter().map(|&phi| {
        (phi, function.incoming_from(phi, true_end), function.incoming_from(phi, false_end))
    });
    let choices: Vec<_> = choices.collect();
    let selects = choices.iter().filter(|(_, a, b)| a != b);
    let total = moved.iter().map(|&id| cost(&function.insts[id].kind)).sum::<usize>()
        + selects.clone().count();
    // The machine has one place for a condition, so a choice between two of them is dear.
    let is_cheap =
        total <= MAX_COST && selects.clone().all(|&(phi, ..)| function.insts[phi].ty != Type::I1);
    (is_cheap && moved.iter().all(|&id| is_harmless(&function.insts[id].kind))).then_some(())?;

    function.remark_on_exit(
        block,
        "Both arms are cheap and harmless, so both run and a select chooses.",
    );
    let insts = &mut function.blocks[block].insts;
    insts.splice(insts.len() - 1..insts.len() - 1, moved.into_iter().rev());
    for (phi, if_true, if_false) in choices {
        let value = if if_true == if_false {
            if_true
        } else {
            Builder::before_exit(module, function, block).select(condition, if_true, if_false)
        };
        let incoming = function.incoming_mut(phi);
        incoming.retain(|&(_, from)| from != true_end && from != false_end);
        incoming.push((value, block));
    }
    *function.exit_mut(block) = InstKind::Jump(join);
    entries[join] -= 1;
    if entries[join] == 1 {
        absorb(function, block, join, entries, replacements);
    }
    Some(())
}

/// Takes in a join that nothing else leads to any more, so that `block` can be an arm in its turn.
fn absorb(
    function: &mut Function,
    block: BlockId,
    join: BlockId,
    entries: &SecondaryMap<BlockId, usize>,
    replacements: &mut Replacements,
) {
    let (InstKind::Jump(next), phis) = (function.exit(join).clone(), function.phis(join).len())
    else {
        return;
    };
    if function.blocks[join].insts.len() > phis + 1 + MAX_COST || entries[next] > MAX_PREDECESSORS {
        return;
    }
    for &phi in function.phis(join) {
        replacements.insert(phi, function.incoming(phi)[0].0);
    }
    let rest = function.blocks[join].insts.split_off(phis);
    function.blocks[block].insts.pop();
    function.blocks[block].insts.extend(rest);
    for phi in function.phis(next).to_vec() {
        let entries = function.incoming_mut(phi).iter_mut();
        entries.filter(|entry| entry.1 == join).for_each(|entry| entry.1 = block);
    }
}
