//! Value numbering: reuses what has been computed, loaded or stored before.
//!
//! ```text
//! %a = mul %i, %n                         %a = mul %i, %n
//! store 7, @g                             store 7, @g
//! %b = mul %i, %n                   =>
//! %c = load @g
//! ret (add %b, %c)                        ret (add %a, 7)
//! ```
//!
//! An instruction is redundant if an equal one dominates it (Briggs, Cooper and Simpson, "Value
//! Numbering", 1997). That goes for calls that touch no memory too. What memory holds flows along
//! the edges: a join keeps what all its predecessors agree on, and a loop what it does not write.
//! The algebra runs in the same sweep, so one step's result feeds the next.

use rustc_hash::FxHashMap;

use super::instcombine::{Verdict, simplify_block};
use super::known_memory::KnownMemory;
use crate::analysis::loops::Loops;
use crate::ir::{BlockId, FuncId, Function, InstId, InstKind, Module, Replacements, Type, Value};
use crate::opt::support::alias::{Aliases, Location, Regions};
use crate::support::id::{SecondaryMap, table_for};

pub(crate) fn run(module: &mut Module) {
    let aliases = Aliases::compute(module);
    module.each_function(|module, id, function| {
        let cfg = function.prune();
        let loops = Loops::compute(&cfg);
        let loop_writes = writes_of_loops(&aliases, id, function, &loops);
        let seen = FxHashMap::with_capacity_and_hasher(function.size() / 2, Default::default());
        let mut numbering = Numbering { module, id, aliases: &aliases, loops: &loops, seen };
        let mut replacements = Replacements::default();
        let mut at_ends: SecondaryMap<BlockId, Option<KnownMemory>> = table_for(&function.blocks);
        let mut readers: SecondaryMap<BlockId, usize> = table_for(&function.blocks);
        for &block in &loops.reverse_postorder {
            let mut memory: Option<KnownMemory> = None;
            for &from in cfg.predecessors[block]
                .iter()
                .filter(|&&from| !loops.dominators.dominates(block, from))
            {
                readers[from] += 1;
                let is_last = readers[from] == cfg.successors[from].len();
                let known = if is_last { at_ends[from].take() } else { at_ends[from].clone() }
                    .unwrap_or_default();
                match &mut memory {
                    Some(memory) => memory.intersect(&known),
                    None => memory = Some(known),
                }
            }
            let mut memory = memory.unwrap_or_default();
            memory.forget(loop_writes[block]);
            simplify_block(function, block, &mut replacements, |function, inst| {
                numbering.judge(function, block, inst, &mut memory)
            });
            at_ends[block] = Some(memory);
        }
        replacements.apply(function);
        function.prune();
    });
}

/// Any order will do, as long as `a + b` and `b + a` come out the same.
fn rank(value: Value) -> (Option<InstId>, Option<u32>) {
    (value.inst(), if let Value::Param(index) = value { Some(index) } else { None })
}

/// By header.
fn writes_of_loops(
    aliases: &Aliases,
    id: FuncId,
    function: &Function,
    loops: &Loops,
) -> SecondaryMap<BlockId, Regions> {
    let mut writes: SecondaryMap<BlockId, Regions> = SecondaryMap::new();
    for &block in loops.reverse_postorder.iter().rev() {
        let Some(header) = loops.innermost(block) else { continue };
        for (_, inst) in function.insts_of(block).filter(|(_, inst)| inst.kind.has_effect()) {
            writes[header] |= aliases.effects(id, function, &inst.kind).writes;
        }
        if let Some(outer) = loops.parent(header).filter(|_| block == header) {
            writes[outer] = writes[outer] | writes[header];
        }
    }
    writes
}

struct Numbering<'a> {
    module: &'a Module,
    id: FuncId,
    aliases: &'a Aliases,
    loops: &'a Loops,
    /// The latest instruction of each kind.
    seen: FxHashMap<(InstKind, Type), (InstId, BlockId)>,
}

impl Numbering<'_> {
    fn judge(
        &mut self,
        function: &Function,
        block: BlockId,
        id: InstId,
        memory: &mut KnownMemory,
    ) -> Verdict {
        let inst = &function.insts[id];
        let location = || self.aliases.location(self.module, self.id, function, id);
        match inst.kind {
            InstKind::Load { .. } => {
                let location = location();
                if let Some(value) = self
                    .constant_at(function, &location, inst.ty)
                    .or_else(|| memory.get(&location, inst.ty))
                {
                    return Verdict::Replace(value);
                }
                memory.learn(location, inst.ty, Value::Inst(id));
            }
            InstKind::Store { value, .. } => {
                let (location, ty) = (location(), self.module.type_of(function, value));
                if memory.get(&location, ty) == Some(value) {
                    return Verdict::Delete;
                }
                memory.store(location, ty, value);
            }
            InstKind::Call { .. } => match self.aliases.effects(self.id, function, &inst.kind) {
                effects
                    if effects.is_silent()
                        && effects.reads == Regions::NONE
                        && inst.ty != Type::VOID =>
                {
                    return self.number(function, block, id);
                }
                effects => memory.forget(effects.writes),
            },
            InstKind::Scatter { .. } => {
                memory.forget(self.aliases.effects(self.id, function, &inst.kind).writes)
            }
            InstKind::Alloca(..) | InstKind::Gather { .. } => {}
            ref kind if kind.is_terminator() => {}
            _ => return self.number(function, block, id),
        }
        Verdict::Keep
    }

    fn number(&mut self, function: &Function, block: BlockId, id: InstId) -> Verdict {
        let mut kind = function.insts[id].kind.clone();
        if let InstKind::Binary { op, lhs, rhs } = &mut kind
            && op.is_associative()
            && rank(*lhs) > rank(*rhs)
        {
            std::mem::swap(lhs, rhs);
        }
        let latest = self.seen.entry((kind, function.insts[id].ty)).or_insert((id, block));
        if latest.0 != id && self.loops.dominators.dominates(latest.1, block) {
            return Verdict::Replace(Value::Inst(latest.0));
        }
        *latest = (id, block);
        Verdict::Keep
    }

    fn constant_at(&self, function: &Function, place: &Location, ty: Type) -> Option<Value> {
        let Value::Global(global) = place.sum.root else { return None };
        (self.module.globals[global].is_constant && place.is_in_bounds(self.module, function))
            .then_some(())?;
        self.module.initial_value(global, place.sum.offset as u32, ty)
    }
}
