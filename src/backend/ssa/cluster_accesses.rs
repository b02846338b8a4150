//! Brings loads of neighbouring words together, and likewise stores. The allocator then tries to
//! give them neighbouring registers, and
//! [`si_load_store_opt`](crate::backend::late::si_load_store_opt) merges them.
//!
//! ```text
//! %1 = load %a, offset 4                  %3 = load %a, offset 0
//! %2 = load %b, offset 0            =>    %1 = load %a, offset 4
//! %3 = load %a, offset 0                  %2 = load %b, offset 0
//! ```
//!
//! A load moves up to the first of its kind and a store down to the last, if nothing in between
//! may touch its word. (Davidson and Jinturkar, "Memory Access Coalescing", 1994.)

use super::machine_scheduler::{MIN_VGPRS, for_each_stretch};
use crate::backend::analysis::accesses::{Access, may_overlap};
use crate::backend::analysis::exec::Lanes;
use crate::mir::{Function, Inst, Target, Unit};

/// In instructions.
const MAX_DISTANCE: usize = 40;

pub(crate) fn run(function: &mut Function, target: Target) {
    let has_accesses = function.insts().filter_map(Access::of).nth(1).is_some();
    if target.max_vgprs < MIN_VGPRS || !has_accesses {
        return;
    }
    for_each_stretch(function, |insts, lanes| {
        gather(insts, lanes, true);
        if insts.iter().filter_map(Access::of).filter(|access| !access.is_load).nth(1).is_some() {
            insts.reverse();
            gather(insts, lanes, false);
            insts.reverse();
        }
    });
}

/// Moves the loads, or the stores, toward the front. Loads end up in rising order, stores in
/// falling.
fn gather(insts: &mut [Inst], lanes: Lanes, loads: bool) {
    for index in 1..insts.len() {
        let Some(own) = Access::of(&insts[index]).filter(|access| access.is_load == loads) else {
            continue;
        };
        let is_in_the_way = |other: &Inst| {
            let makes_mask = insts[index].lane_mask().is_some_and(|mask| other.writes(mask));
            makes_mask
                || other.opcode.form().unit == Unit::Memory
                    && !(loads && other.opcode.is_load())
                    && may_overlap(&insts[index], other, lanes)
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
