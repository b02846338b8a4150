//! Brings loads of neighbouring words together, and likewise stores. The allocator then tries to
//! give them neighbouring registers, and [`si_load_store_opt`](crate::backend::late::si_load_store_opt) merges them.
//!
//! ```text
//! %1 = load %a, offset 4                  %3 = load %a, offset 0
//! %2 = load %b, offset 0            =>    %1 = load %a, offset 4
//! %3 = load %a, offset 0                  %2 = load %b, offset 0
//! ```
//!
//! A load moves up to the first of its kind and a store down to the last, if nothing in between
//! may touch its word. (Davidson and Jinturkar, "Memory Access Coalescing", 1994.)

use super::machine_scheduler::{MIN_VGPRS, can_move};
use crate::backend::analysis::accesses::{Access, may_overlap};
use crate::mir::{Function, Inst, Target, Unit};

/// In instructions.
const MAX_DISTANCE: usize = 40;

pub(crate) fn run(function: &mut Function, target: Target) {
    if target.max_vgprs < MIN_VGPRS || function.def_counts().values().any(|&count| count > 1) {
        return;
    }
    for insts in
        function.blocks.values_mut().flat_map(|block| block.insts.split_mut(|inst| !can_move(inst)))
    {
        gather(insts, true);
        if insts.iter().filter_map(Access::of).filter(|access| !access.is_load).nth(1).is_some() {
            insts.reverse();
            gather(insts, false);
            insts.reverse();
        }
    }
}

/// Moves the loads, or the stores, toward the front. Loads end up in rising order, stores in falling.
fn gather(insts: &mut [Inst], loads: bool) {
    for index in 1..insts.len() {
        let Some(own) = Access::of(&insts[index]).filter(|access| access.is_load == loads) else {
            continue;
        };
        let is_in_the_way = |other: &Inst| {
            other.opcode.form().unit == Unit::Memory
                && !(loads && other.opcode.is_load())
                && may_overlap(&insts[index], other)
        };
        let passable = (index.saturating_sub(MAX_DISTANCE)..index)
            .rev()
            .take_while(|&other| !is_in_the_way(&insts[other]));
        let mut accesses =
            passable.filter_map(|position| Some((position, Access::of(&insts[position])?)));
        let place = accesses.find_map(|(position, other)| {
            match (other.is_followed_by(own), own.is_followed_by(other)) {
                (false, false) => None,
                (is_higher, _) => Some(position + usize::from(is_higher == loads)),
            }
        });
        if let Some(place) = place {
            insts[place..=index].rotate_right(1);
        }
    }
}
