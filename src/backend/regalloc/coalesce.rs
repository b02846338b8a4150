//! Leaves SSA form with as few copies as it can.
//!
//! ```text
//! loop:  %1 = PHI %0, entry, %2, loop            entry: %0 = ...
//!        %2 = add %1, 1                    =>    loop:  %0 = add %0, 1
//! ```
//!
//! A phi and its operand can be one virtual register if their live intervals do not overlap. The
//! values joined in this way form a *web*, which shares a register and, if spilled, a stack slot.
//! Each operand that cannot join is copied at the end of its predecessor. The most deeply nested
//! edges get the first chance to join. (Sreedhar et al., "Translating Out of Static Single
//! Assignment Form", 1999.)

use std::collections::BTreeMap;

use super::parallel_copy::{Step, rotate_through, sequentialize};
use super::remat::Recipes;
use crate::analysis::cfg::Cfg;
use crate::analysis::loops::Loops;
use crate::analysis::union_find::UnionFind;
use crate::backend::analysis::live_intervals::{LiveIntervals, live_intervals};
use crate::backend::analysis::slot_indexes::{SlotIndex, SlotIndexes};
use crate::backend::events::{Coalescing, EdgeCopies, Fate, PhiInput};
use crate::mir::{Function, Inst, Reg, VirtReg};
use crate::support::id::SecondaryMap;
use crate::support::recorder::Recorder;

pub(super) fn eliminate_phis(
    function: &mut Function,
    cfg: &Cfg,
    loops: &Loops,
    events: &mut Recorder<Coalescing>,
) {
    events.record(|| Coalescing::Start(Box::new(function.clone())));
    let mut inputs = Vec::new();
    for phi in function.blocks.values().flat_map(|block| block.phis()) {
        for (result, _) in phi.virt_defs() {
            inputs.extend(phi.phi_inputs().map(|(value, from)| PhiInput { result, value, from }));
        }
    }
    if inputs.is_empty() {
        return;
    }
    let mut is_related: SecondaryMap<VirtReg, bool> = SecondaryMap::new();
    inputs
        .iter()
        .flat_map(|input| [input.result, input.value])
        .for_each(|reg| is_related[reg] = true);
    let intervals =
        live_intervals(function, cfg, &SlotIndexes::compute(function), |reg| is_related[reg]);

    // A constant is made anew on the edge, which beats keeping it in a register until then.
    let recipes = Recipes::find(function);
    let mut webs = Webs::new(function, &intervals);
    inputs.sort_by_key(|input| std::cmp::Reverse(loops.depth(input.from)));
    for &input in &inputs {
        let fate = match recipes.is_constant(input.value) {
            true => Fate::Constant,
            false => webs.try_join(input.result, input.value),
        };
        events.record(|| Coalescing::Input(input, fate));
    }
    events.record_all(|| {
        let members = is_related.iter().filter(|&(_, &is_related)| is_related);
        members.map(|(member, _)| Coalescing::Renamed { member, web: webs.sets.find(member) })
    });

    for block in function.blocks.values_mut() {
        block.insts.drain(..block.phis().len());
    }
    for (reg, _) in function.insts_mut().flat_map(Inst::regs_mut) {
        if let Reg::Virtual(reg) = reg {
            *reg = webs.sets.find(*reg);
        }
    }
    inputs.sort_by_key(|input| input.from);
    for edge in inputs.chunk_by(|a, b| a.from == b.from) {
        let (from, insts) = (edge[0].from, copies_for(function, edge, &mut webs, &recipes));
        events.record(|| Coalescing::Copies(EdgeCopies { from, insts: insts.clone() }));
        function.blocks[from].insert_before_terminators(insts);
    }
}

fn copies_for(
    function: &mut Function,
    edge: &[PhiInput],
    webs: &mut Webs,
    recipes: &Recipes,
) -> Vec<Inst> {
    let span = function.blocks[edge[0].from].end_span();
    let (mut copies, mut constants) = (Vec::new(), Vec::new());
    for input in edge {
        let result = webs.sets.find(input.result);
        if recipes.is_constant(input.value) {
            constants.extend(recipes.remake(input.value, result));
        } else {
            copies.push((result, webs.sets.find(input.value)));
        }
    }

    let mut insts = Vec::new();
    for step in sequentialize(&copies) {
        match step {
            Step::Copy { to, from } => insts.push(Inst::copy(to, from, span)),
            Step::Rotate(cycle) => {
                let copies =
                    rotate_through(&cycle, function.new_virt_reg_of(function.classes[cycle[0]]));
                insts.extend(copies.map(|(to, from)| Inst::copy(to, from, span)));
            }
        }
    }
    insts.extend(constants);
    insts
}

struct Webs {
    sets: UnionFind<VirtReg>,
    /// For each web's representative, the segments of all its members: start to end.
    segments: SecondaryMap<VirtReg, BTreeMap<SlotIndex, SlotIndex>>,
}

impl Webs {
    fn new(function: &Function, intervals: &LiveIntervals) -> Webs {
        let mut segments = SecondaryMap::new();
        for (reg, interval) in intervals.iter().filter(|(_, interval)| !interval.is_empty()) {
            segments[reg] = interval.iter().map(|segment| (segment.start, segment.end)).collect();
        }
        Webs { sets: UnionFind::new(function.virt_reg_count), segments }
    }

    /// Costs only as much as the smaller web, however large the other has grown.
    fn try_join(&mut self, a: VirtReg, b: VirtReg) -> Fate {
        let mut pair = [a, b].map(|reg| self.sets.find(reg));
        pair.sort_by_key(|&web| self.segments[web].len());
        let [small, large] = pair;
        if small == large {
            return Fate::Joined;
        }
        let overlap = |(&start, &end)| {
            let (&other_start, &other_end) = self.segments[large].range(..end).next_back()?;
            (other_end > start).then(|| SlotIndex::max(start, other_start))
        };
        if let Some(place) = self.segments[small].iter().find_map(overlap) {
            return Fate::Overlaps(place);
        }
        let moved = std::mem::take(&mut self.segments[small]);
        self.segments[large].extend(moved);
        self.sets.merge(small, large);
        Fate::Joined
    }
}
