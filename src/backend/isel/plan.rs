//! What selection works out about a function before it emits anything.

use super::Selector;
use super::lanes::regions::{Regions, as_read};
use super::return_address::SavePoint;
use super::scalar_unit;
use crate::analysis::loops::Loops;
use crate::ir::{BinaryOp, BlockId, Function, InstId, InstKind, Module, Type, Value};
use crate::ir_analysis::ranges::{Ranges, ranges};
use crate::mir::{self, Operand, RegClass};
use crate::support::id::{SecondaryMap, table_for};

pub(super) struct Plan {
    pub uses_sgprs: bool,
    pub loops: Loops,
    /// The reachable blocks, with each definition before its uses, phis aside.
    pub order: Vec<BlockId>,
    /// The instructions with an effect, and those whose results lead to one.
    pub is_needed: SecondaryMap<InstId, bool>,
    /// The instructions that add a constant to a phi, for that same phi.
    is_step: SecondaryMap<InstId, bool>,
    /// The allocas that can live in scratch.
    pub is_variable: SecondaryMap<InstId, bool>,
    pub on_scalar_unit: SecondaryMap<InstId, bool>,
    /// For each value, the depth of the innermost loop in which it changes.
    pub levels: SecondaryMap<InstId, u32>,
    pub ranges: Ranges,
    pub regions: Regions,
    pub return_address: SavePoint,
}

impl Plan {
    pub fn new(module: &Module, function: &Function, uses_sgprs: bool) -> Plan {
        let cfg = function.cfg();
        let loops = Loops::compute(&cfg);
        let order = loops.contiguous_order();
        let is_needed = needed_insts(module, function, &order);
        let divides = function
            .all_insts()
            .any(|(_, inst)| matches!(inst.kind, InstKind::Binary { op, .. } if op.is_division()));
        Plan {
            uses_sgprs,
            is_step: steps(module, function, &is_needed),
            is_variable: function.local_variables(module),
            on_scalar_unit: match uses_sgprs {
                true => scalar_unit::choose(module, function, &loops, &order),
                false => SecondaryMap::new(),
            },
            levels: levels(function, &loops, &order),
            ranges: if divides {
                ranges(function, &cfg, &loops.dominators)
            } else {
                Ranges::default()
            },
            regions: Regions::find(module, function, &cfg, &loops, &is_needed),
            return_address: SavePoint::find(function, &cfg, &loops),
            loops,
            order,
            is_needed,
        }
    }

    /// What to select between a block's phis and its terminator. A counter's step comes last,
    /// unless a user asks for it sooner. The old value is then dead, and the new one can take its
    /// register.
    pub fn body(&self, function: &Function, block: BlockId) -> impl Iterator<Item = InstId> {
        let insts = &function.blocks[block].insts;
        let body = insts[function.phis(block).len()..insts.len() - 1].iter().copied();
        let rest = body.clone().filter(|&id| self.is_needed[id] && !self.is_step[id]);
        rest.chain(body.filter(|&id| self.is_step[id]))
    }

    pub fn class_of_phi(&self, module: &Module, function: &Function, phi: InstId) -> RegClass {
        match function.insts[phi].ty {
            ty if self.on_scalar_unit[phi] || module.types.lane(ty) == Some(Type::I1) => {
                RegClass::SGPR
            }
            ty if module.types.lanes(ty).1 == Type::DOUBLE => RegClass::VGPR_PAIR,
            _ => RegClass::VGPR,
        }
    }

    /// Puts the selected blocks in order, with the code that switches lanes between them.
    pub fn lay_out(&self, mut function: mir::Function) -> mir::Function {
        let added = self.regions.switch_at_borders(&mut function);
        function.set_layout(&[&self.order[..], &added].concat());
        function
    }
}

impl Selector<'_> {
    /// Besides comparisons, these are the values that a user may find without an operand.
    pub(super) fn compute_on_demand(&mut self, value: Value) -> Operand {
        match value.inst().filter(|&id| self.plan.is_step[id]) {
            Some(step) => {
                self.select(step);
                self.scalar(value)
            }
            None if self.scalar_type(value).has_two_words() => self.pair(value),
            None => self.address_value(value),
        }
    }
}

fn steps(
    module: &Module,
    function: &Function,
    is_needed: &SecondaryMap<InstId, bool>,
) -> SecondaryMap<InstId, bool> {
    let mut is_step = SecondaryMap::new();
    let phis = function.blocks.keys().flat_map(|block| function.phis(block));
    for &phi in phis.filter(|&&phi| is_needed[phi]) {
        for &(value, _) in function.incoming(phi) {
            if let Some((next, (old, step))) =
                value.inst().zip(function.operands_of(BinaryOp::Add, value))
                && old == Value::Inst(phi)
                && matches!(module.uniform(function, step), Value::Int(_))
            {
                is_step[next] = true;
            }
        }
    }
    is_step
}

fn needed_insts(
    module: &Module,
    function: &Function,
    order: &[BlockId],
) -> SecondaryMap<InstId, bool> {
    let insts = order.iter().flat_map(|&block| function.insts_of(block));
    let mut worklist: Vec<InstId> =
        insts.filter(|(_, inst)| inst.kind.has_effect()).map(|(id, _)| id).collect();
    let mut is_needed = table_for(&function.insts);
    while let Some(id) = worklist.pop() {
        if std::mem::replace(&mut is_needed[id], true) {
            continue;
        }
        let mut need = |value: Value| worklist.extend(as_read(module, function, value).inst());
        match function.retested(Value::Inst(id)) {
            Some((condition, _)) => need(condition),
            None => function.insts[id].kind.for_each_operand(need),
        }
    }
    is_needed
}

fn levels(function: &Function, loops: &Loops, order: &[BlockId]) -> SecondaryMap<InstId, u32> {
    let mut levels: SecondaryMap<InstId, u32> = SecondaryMap::new();
    for &block in order.iter().filter(|&&block| loops.depth(block) > 0) {
        for (id, inst) in function.insts_of(block) {
            let mut level = 0;
            match inst.kind {
                InstKind::Phi(_)
                | InstKind::Load { .. }
                | InstKind::Gather { .. }
                | InstKind::Call { .. } => level = loops.depth(block),
                ref kind => kind.for_each_operand(|value| {
                    level = level.max(value.inst().map_or(0, |id| levels[id]))
                }),
            }
            levels[id] = level.min(loops.depth(block));
        }
    }
    levels
}
