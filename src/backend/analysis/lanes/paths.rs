//! The paths that a single lane can take through a function.
//!
//! The blocks say where the *wave* goes. A lane goes along, but while its bit in EXEC is clear it
//! loads and stores nothing, so a store ends a slot's life only in the lanes that are on:
//!
//! ```text
//!                                 a lane where c holds    one where it does not
//! v1 = RESTORE %stack.0           reads                   reads
//! s0 = exec, exec &= c            on, s0 = 1              off, s0 = 1
//! SAVE v2, %stack.0               writes
//! exec |= s0                      on                      on
//! v3 = RESTORE %stack.0           reads v2                reads the old value again
//! ```
//!
//! This follows an arbitrary lane with what it knows of the masks, and makes a graph with a node
//! for each piece of code in each state that the lane can be in there. Textbook liveness on that
//! graph is liveness in one lane. It is *property simulation* (Das, Lerner and Seigle, "ESP:
//! Path-Sensitive Program Verification in Polynomial Time", 2002), and needs no particular shape
//! of control flow. What it cannot follow only adds paths.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bits::{Bit, EXEC, Effect, LANE_0, LaneBits, Scalars, VCC, scalars};
use crate::analysis::cfg::{BlockList, Cfg};
use crate::mir::{BlockId, Function, Inst, Opcode, Operand, RegFlags, known};
use crate::support::id::{EntityRef, PrimaryMap, SecondaryMap};

/// Beyond this many states at one point, a lane knows only whether it is on.
const MAX_STATES: usize = 256;

/// The graph is a [`Cfg`], so its nodes have the ids of blocks.
pub(super) type LegId = BlockId;

/// A part of a block that a lane goes through, either on or off.
pub(super) struct Leg {
    pub block: BlockId,
    pub insts: Range<usize>,
    pub is_on: bool,
}

pub(super) struct LanePaths {
    pub legs: PrimaryMap<LegId, Leg>,
    pub cfg: Cfg,
}

impl LanePaths {
    pub fn compute(function: &Function) -> LanePaths {
        Explorer::new(function).explore()
    }
}

/// Whether some instruction does more with EXEC than read it implicitly, as every vector one does.
pub(crate) fn are_switched(function: &Function) -> bool {
    function.insts().any(|inst| {
        inst.operands.iter().enumerate().any(|(index, operand)| {
            matches!(*operand, Operand::Reg(_, flags)
                if flags & (RegFlags::IMPLICIT | RegFlags::DEF) != RegFlags::IMPLICIT
                    && scalars(inst, index) & EXEC != 0)
        })
    })
}

/// The place before an instruction, or a block's end.
type Point = (BlockId, usize);

struct Explorer<'f> {
    function: &'f Function,
    effects: PrimaryMap<BlockId, Vec<Option<Effect>>>,
    /// At each point, the registers that will decide EXEC or a branch. The lane forgets the rest,
    /// which lets its states merge again.
    needed: SecondaryMap<BlockId, Vec<Scalars>>,
    /// Where each leg starts, and in what state.
    starts: Vec<(Point, LaneBits)>,
    legs_at: FxHashMap<Point, FxHashMap<LaneBits, LegId>>,
}

impl<'f> Explorer<'f> {
    fn new(function: &'f Function) -> Self {
        let blocks = function.blocks.values();
        let effects = blocks.map(|block| block.insts.iter().map(Effect::of).collect()).collect();
        let needed = needed_registers(function, &effects);
        Explorer { function, effects, needed, starts: Vec::new(), legs_at: FxHashMap::default() }
    }

    fn explore(mut self) -> LanePaths {
        // The first leg is empty, and leads to each state in which a lane may enter.
        let entry = (BlockId::ENTRY, 0);
        self.starts.push((entry, LaneBits::default()));
        let mut legs =
            PrimaryMap::from_iter([Leg { block: BlockId::ENTRY, insts: 0..0, is_on: false }]);
        // A launch turns lane 0 on, and so does toyc's convention for calls.
        let may_lack_lane_0 = !self.function.is_kernel && !known::is_known(self.function);
        let states = [(true, true), (false, true), (false, false)]
            .into_iter()
            .chain(may_lack_lane_0.then_some((true, false)));
        let states = states.map(|(is_lane_0, is_on)| {
            LaneBits::default().with(LANE_0, Bit::Lane(is_lane_0)).with(EXEC, Bit::Lane(is_on))
        });
        let mut successors: Vec<BlockList> =
            vec![states.map(|bits| self.leg_at(entry, bits)).collect()];

        while let Some(&((block, start), bits)) = self.starts.get(legs.len()) {
            let mut next = BlockList::new();
            let end = self.walk((block, start), bits, &mut next);
            legs.push(Leg { block, insts: start..end, is_on: bits.is_on() });
            successors.push(next);
        }
        LanePaths { legs, cfg: Cfg::new(successors.into_iter()) }
    }

    fn leg_at(&mut self, point: Point, bits: LaneBits) -> LegId {
        let legs = self.legs_at.entry(point).or_default();
        let bits = bits.only(self.needed[point.0][point.1]);
        let bits = if legs.len() < MAX_STATES || legs.contains_key(&bits) {
            bits
        } else {
            bits.only(EXEC)
        };
        *legs.entry(bits).or_insert_with(|| {
            self.starts.push((point, bits));
            LegId::new(self.starts.len() - 1)
        })
    }

    /// Goes on until the lane is switched, has two cases to tell apart, or leaves the block.
    /// Returns that position, and adds the legs that may follow to `next`.
    fn walk(&mut self, (id, start): Point, mut bits: LaneBits, next: &mut BlockList) -> usize {
        let block = &self.function.blocks[id];
        for (position, inst) in block.insts.iter().enumerate().skip(start) {
            let (after, other) = match &self.effects[id][position] {
                Some(effect) => effect.outcomes(bits, self.needed[id][position + 1]),
                None => (bits, None),
            };
            let outcomes = [after].into_iter().chain(other);
            let decision = is_taken(inst, after);
            if let Some(target) = target(inst).filter(|_| decision != Some(false)) {
                next.extend(outcomes.clone().map(|bits| self.leg_at((target, 0), bits)));
            }
            if decision == Some(true) {
                return block.insts.len();
            } else if other.is_some() || after.is_on() != bits.is_on() {
                next.extend(outcomes.map(|bits| self.leg_at((id, position + 1), bits)));
                return position + 1;
            }
            bits = after;
        }
        let is_named =
            |successor| block.insts.iter().rev().any(|inst| target(inst) == Some(successor));
        let rest = block
            .successors
            .iter()
            .filter(|&&successor| successor == id.next() || !is_named(successor));
        next.extend(rest.map(|&successor| self.leg_at((successor, 0), bits)));
        block.insts.len()
    }
}

/// Also of the branches that toyc has no model of.
fn target(inst: &Inst) -> Option<BlockId> {
    let named = inst.operands.iter().find(|operand| matches!(operand, Operand::Block(_)));
    named?.block().filter(|_| inst.opcode != Opcode::PHI)
}

/// The mask that a branch tests, and whether it is taken when some bit of that is set.
fn condition(inst: &Inst) -> Option<(Scalars, bool)> {
    match inst.name().strip_prefix("S_CBRANCH_")? {
        "EXECZ" => Some((EXEC, false)),
        "EXECNZ" => Some((EXEC, true)),
        "VCCZ" => Some((VCC, false)),
        "VCCNZ" => Some((VCC, true)),
        _ => None,
    }
}

/// Whether `inst` jumps, if the lane can tell. The wave never skips code that a lane is on for.
fn is_taken(inst: &Inst, bits: LaneBits) -> Option<bool> {
    if inst.opcode == Opcode::S_BRANCH {
        return Some(true);
    }
    let (mask, if_any) = condition(inst)?;
    match bits.get(mask) {
        Bit::Lane(true) | Bit::Wave(true) => Some(if_any),
        Bit::Wave(false) => Some(!if_any),
        Bit::Lane(false) | Bit::Unknown => None,
    }
}

/// Liveness of the scalar registers, in which only EXEC and the branches count as readers.
fn needed_registers(
    function: &Function,
    effects: &PrimaryMap<BlockId, Vec<Option<Effect>>>,
) -> SecondaryMap<BlockId, Vec<Scalars>> {
    let cfg = function.cfg();
    let mut needed: SecondaryMap<BlockId, Vec<Scalars>> = SecondaryMap::new();
    function.blocks.iter().for_each(|(id, block)| needed[id] = vec![EXEC; block.insts.len() + 1]);
    let mut pending: Vec<BlockId> = function.blocks.keys().collect();
    while let Some(id) = pending.pop() {
        let (insts, old) = (&function.blocks[id].insts, needed[id][0]);
        let mut now = cfg.successors[id].iter().fold(EXEC, |all, &next| all | needed[next][0]);
        needed[id][insts.len()] = now;
        for (position, inst) in insts.iter().enumerate().rev() {
            now = effects[id][position].as_ref().map_or(now, |effect| effect.needs(now));
            now |= condition(inst).map_or(0, |(mask, _)| mask);
            needed[id][position] = now;
        }
        if now != old {
            pending.extend(&cfg.predecessors[id]);
        }
    }
    needed
}
