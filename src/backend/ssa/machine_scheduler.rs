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
use crate::backend::analysis::exec::{KnownLanes, Lanes, lanes_after};
use crate::mir::{Effect, Function, Inst, Reg, RegFlags, Target, VirtReg};
use crate::support::id::SecondaryMap;

/// The instructions of a window are the bits of a [`Set`].
const MAX_WINDOW: usize = 128;
/// A window can tie up a register for each instruction. This much less than half are risked.
const RESERVE: usize = 6;
/// With fewer, the spills would cost more than the stalls.
pub(super) const MIN_VGPRS: usize = 32;

pub(crate) fn run(function: &mut Function, target: Target) {
    if target.max_vgprs < MIN_VGPRS {
        return;
    }
    let window = MAX_WINDOW.min(target.max_vgprs / 2 - RESERVE);
    // A phi's next value comes after the uses of its present one, so that they can share a
    // register.
    let mut replaces: SecondaryMap<VirtReg, Option<VirtReg>> = SecondaryMap::new();
    for phi in function.blocks.values().flat_map(|block| block.phis()) {
        phi.phi_inputs().for_each(|(value, _)| replaces[value] = phi.operands[0].virt_reg());
    }
    let mut accesses = function.register_table();
    for_each_stretch(function, |stretch, lanes| {
        for insts in stretch.chunks_mut(window).filter(|insts| insts.len() > 2) {
            let order = Graph::of(insts, lanes, &replaces, &mut accesses).order();
            permute(insts, order);
        }
    });
}

/// Visits each run of instructions that may change places, with the lanes that it runs on.
pub(super) fn for_each_stretch(function: &mut Function, mut visit: impl FnMut(&mut [Inst], Lanes)) {
    let known = KnownLanes::compute(function);
    for (id, block) in &mut function.blocks {
        let (mut lanes, mut rest) = (known.on_entry(id), &mut block.insts[..]);
        while let Some(end) = rest.iter().position(|inst| !can_move(inst)) {
            visit(&mut rest[..end], lanes);
            lanes = lanes_after(&rest[end], lanes);
            rest = &mut rest[end + 1..];
        }
        visit(rest, lanes);
    }
}

/// Calls, the copies that carry their arguments, writes to EXEC and to the reserved registers, and
/// loads that are marked already stay where they are.
fn can_move(inst: &Inst) -> bool {
    let is_free = |(reg, flags): (Reg, RegFlags)| match reg {
        Reg::Virtual(_) | Reg::Vcc | Reg::Scc | Reg::Null => true,
        Reg::Vgpr(_) | Reg::VgprTuple(..) => false,
        _ => !flags.contains(RegFlags::DEF),
    };
    matches!(inst.opcode.form().effect, Effect::None | Effect::Load(_) | Effect::Store(_))
        && inst.regs().all(is_free)
        && inst.memory.is_none_or(|memory| !memory.is_last_use)
}

/// A set of the window's instructions.
type Set = u128;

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

/// The same for VCC or SCC, which are written again and again.
#[derive(Default)]
struct Condition {
    /// Of the latest value that is read.
    accesses: Accesses,
    /// Those that have overwritten it since with a value that nothing reads, in any order.
    clobbers: Set,
}

impl Condition {
    /// Gives the writer. Whatever overwrites the value must come after `reader`.
    fn read(&mut self, reader: Set) -> Set {
        self.accesses.readers |= reader;
        self.accesses.writer
    }

    /// Gives those that must come before `writer`.
    fn write(&mut self, writer: Set, is_dead: bool) -> Set {
        let before = self.accesses.writer | self.accesses.readers;
        if is_dead {
            self.clobbers |= writer;
            return before;
        }
        self.accesses = Accesses { writer, readers: 0 };
        before | std::mem::take(&mut self.clobbers)
    }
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
        lanes: Lanes,
        replaces: &SecondaryMap<VirtReg, Option<VirtReg>>,
        values: &mut SecondaryMap<VirtReg, Accesses>,
    ) -> Graph {
        let (mut vcc, mut scc, mut loads, mut stores): (Condition, Condition, Set, Set) =
            Default::default();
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
            for (reg, flags) in inst.uses().chain(inst.defs()) {
                let condition = match reg {
                    Reg::Vcc => &mut vcc,
                    Reg::Scc => &mut scc,
                    _ => continue,
                };
                if flags.contains(RegFlags::DEF) {
                    before |=
                        condition.write(own, reg == Reg::Scc && flags.contains(RegFlags::DEAD));
                } else {
                    operands |= condition.read(own);
                }
            }
            if matches!(inst.opcode.form().effect, Effect::Load(_) | Effect::Store(_)) {
                let rivals = if inst.opcode.is_load() { stores } else { loads | stores };
                before = members(rivals)
                    .filter(|&other| may_overlap(inst, &insts[other], lanes))
                    .fold(before, |set, other| set | 1 << other);
                *(if inst.opcode.is_load() { &mut loads } else { &mut stores }) |= own;
            }
            Node {
                operands,
                before: (before | operands) & !own,
                latency: inst.opcode.form().latency,
            }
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
