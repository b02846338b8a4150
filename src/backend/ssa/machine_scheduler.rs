//! Instruction scheduling. The machine issues in order, and a load takes hundreds of cycles, so
//! loads should all be under way before the first is waited for.
//!
//! ```text
//! %1 = load %a                            %1 = load %a
//! %2 = add %s, %1                   =>    %3 = load %b
//! %3 = load %b                            %2 = add %s, %1
//! %4 = add %2, %3                         %4 = add %2, %3
//! ```
//!
//! This is list scheduling (Gibbons and Muchnick, "Efficient Instruction Scheduling for a Pipelined
//! Architecture", 1986): of the instructions that can start soonest, take the one with the longest
//! chain after it. It works on short windows, which bounds both its time and the registers that it
//! can tie up.

use crate::backend::analysis::accesses::may_overlap;
use crate::mir::{Function, Inst, Opcode, Reg, Target, Unit, VirtReg};
use crate::support::id::SecondaryMap;

/// The instructions of a window are the bits of a word.
const MAX_WINDOW: usize = 64;
/// With fewer, the spills would cost more than the stalls.
pub(super) const MIN_VGPRS: usize = 32;
const LOAD_LATENCY: u32 = 320;

pub(crate) fn run(function: &mut Function, target: Target) {
    if target.max_vgprs < MIN_VGPRS || function.def_counts().values().any(|&count| count > 1) {
        return;
    }
    let window = MAX_WINDOW.min(target.max_vgprs / 3);
    // A phi's next value comes after the uses of its present one, so that they can share a register.
    let mut replaces: SecondaryMap<VirtReg, Option<VirtReg>> = SecondaryMap::new();
    for phi in function.blocks.values().flat_map(|block| block.phis()) {
        phi.phi_inputs().for_each(|(value, _)| replaces[value] = phi.operands[0].virt_reg());
    }
    let mut accesses = SecondaryMap::with_capacity(function.virt_reg_count);
    for block in function.blocks.values_mut() {
        let stretches = block.insts.split_mut(|inst| !can_move(inst));
        for insts in
            stretches.flat_map(|stretch| stretch.chunks_mut(window)).filter(|insts| insts.len() > 2)
        {
            let order = Graph::of(insts, &replaces, &mut accesses).order();
            permute(insts, order);
        }
    }
}

/// Calls, the copies that carry their arguments, and loads that are marked already stay where they are.
pub(super) fn can_move(inst: &Inst) -> bool {
    matches!(inst.opcode.form().unit, Unit::Vector | Unit::Memory)
        && inst.regs().all(|(reg, _)| reg.vgprs().next().is_none())
        && inst.memory.is_none_or(|memory| !memory.is_last_use)
}

fn latency(inst: &Inst) -> u32 {
    match inst.opcode {
        Opcode::V_MUL_LO_U32_e64 | Opcode::V_MUL_HI_U32_e64 | Opcode::V_MUL_HI_I32_e64 => 8,
        Opcode::V_RCP_F32_e32 | Opcode::V_RCP_IFLAG_F32_e32 => 10,
        opcode if opcode.is_load() => LOAD_LATENCY,
        _ => 5,
    }
}

/// A set of the window's instructions.
type Set = u64;

fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (set != 0).then(|| set.trailing_zeros() as usize).inspect(|_| set &= set - 1)
    })
}

/// Who in the window has written and read a register.
#[derive(Clone, Copy, Default)]
struct Accesses {
    writer: Set,
    readers: Set,
}

struct Node {
    /// Those whose results it needs, and all that must come before it.
    operands: Set,
    before: Set,
    latency: u32,
}

struct Graph(Vec<Node>);

impl Graph {
    /// `values` is blank before and after.
    fn of(
        insts: &[Inst],
        replaces: &SecondaryMap<VirtReg, Option<VirtReg>>,
        values: &mut SecondaryMap<VirtReg, Accesses>,
    ) -> Graph {
        // The scalar registers that change are few, and are treated as one.
        let (mut scalars, mut loads, mut stores): (Accesses, Set, Set) = Default::default();
        let is_scalar =
            |&(reg, _): &(Reg, _)| matches!(reg, Reg::Vcc | Reg::Sgpr(_) | Reg::SgprPair(_));
        let nodes = insts.iter().enumerate().map(|(index, inst)| {
            let (own, mut operands, mut before) = (1 << index, 0, 0);
            for (reg, _) in inst.virt_uses() {
                operands |= values[reg].writer;
                values[reg].readers |= own;
            }
            for (reg, _) in inst.virt_defs() {
                values[reg].writer = own;
                before |= replaces[reg].map_or(0, |old| values[old].readers);
            }
            if inst.uses().filter(is_scalar).any(|(reg, _)| !Reg::RESERVED.contains(&reg)) {
                operands |= scalars.writer;
                scalars.readers |= own;
            }
            if inst.defs().any(|def| is_scalar(&def)) {
                before |= scalars.writer | scalars.readers;
                scalars = Accesses { writer: own, readers: 0 };
            }
            if inst.opcode.form().unit == Unit::Memory {
                let rivals = if inst.opcode.is_load() { stores } else { loads | stores };
                before = members(rivals)
                    .filter(|&other| may_overlap(inst, &insts[other]))
                    .fold(before, |set, other| set | 1 << other);
                *(if inst.opcode.is_load() { &mut loads } else { &mut stores }) |= own;
            }
            Node { operands, before: (before | operands) & !own, latency: latency(inst) }
        });
        let nodes = nodes.collect();
        insts
            .iter()
            .flat_map(Inst::regs)
            .filter_map(|(reg, _)| reg.virt_reg())
            .for_each(|reg| values[reg] = Accesses::default());
        Graph(nodes)
    }

    fn order(&self) -> Vec<usize> {
        let nodes = &self.0;
        let mut heights: Vec<u32> = nodes.iter().map(|node| node.latency).collect();
        let mut followers: Vec<Set> = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            for earlier in members(node.before) {
                let gap =
                    if node.operands >> earlier & 1 == 1 { nodes[earlier].latency } else { 1 };
                heights[earlier] = heights[earlier].max(heights[index] + gap);
                followers[earlier] |= 1 << index;
            }
        }
        let mut ready = (0..nodes.len())
            .filter(|&index| nodes[index].before == 0)
            .fold(0, |set: Set, index| set | 1 << index);
        let (mut order, mut starts, mut done, mut now) =
            (Vec::with_capacity(nodes.len()), vec![0; nodes.len()], 0, 0);
        while let Some(next) =
            members(ready).min_by_key(|&index| (starts[index].max(now), u32::MAX - heights[index]))
        {
            order.push(next);
            (ready, done, now) =
                (ready & !(1 << next), done | 1 << next, starts[next].max(now) + 1);
            for follower in members(followers[next]) {
                if nodes[follower].operands >> next & 1 == 1 {
                    starts[follower] = starts[follower].max(now - 1 + nodes[next].latency);
                }
                ready |= Set::from(nodes[follower].before & !done == 0) << follower;
            }
        }
        order
    }
}

/// Puts the instruction that was at `order[n]` at `n`.
fn permute(insts: &mut [Inst], mut order: Vec<usize>) {
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            insts.swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}
