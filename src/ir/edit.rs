//! The small questions and changes that passes are made of.

use super::{
    BinaryOp, Block, BlockId, CastOp, FuncId, Function, Inst, InstId, InstKind, Module, Name,
    Predicate, Signature, Type, Value,
};
use crate::analysis::cfg::{BlockList, Cfg};
use crate::support::id::{PrimaryMap, SecondaryMap, define_id, table_for};
use crate::support::source::{Origin, Span};

impl Module {
    /// The ids of the definitions, for a pass that changes the module.
    pub fn definition_ids(&self) -> Vec<FuncId> {
        self.functions.keys().filter(|&id| !self.functions[id].is_declaration()).collect()
    }

    /// Takes a function out, so that it can change together with the module. Its address keeps its type.
    pub fn take_function(&mut self, id: FuncId) -> Function {
        let stand_in =
            Function { pointer_ty: self.functions[id].pointer_ty, ..Function::default() };
        std::mem::replace(&mut self.functions[id], stand_in)
    }
}

impl Function {
    pub fn text_name(&mut self, text: &str) -> Name {
        self.texts.push(text.to_owned());
        Name::Text(self.texts.len() as u32 - 1)
    }

    pub fn has_call_in(&self, block: BlockId) -> bool {
        self.insts_of(block).any(|(_, inst)| inst.kind.is_call())
    }

    /// Those that it calls by name.
    pub fn callees(&self) -> Vec<FuncId> {
        self.all_insts().filter_map(|(_, inst)| inst.kind.callee()).collect()
    }

    pub fn signature(&self) -> Signature {
        let params = self.params.iter().map(|param| param.ty).collect();
        Signature { result: self.result, params, is_variadic: self.is_variadic }
    }

    /// The instruction that gives `value`.
    pub fn definition(&self, value: Value) -> Option<&InstKind> {
        Some(&self.insts[value.inst()?].kind)
    }

    /// The type of a result, a parameter or a number.
    pub fn local_type(&self, value: Value) -> Option<Type> {
        match value {
            Value::Inst(id) => Some(self.insts[id].ty),
            Value::Param(index) => Some(self.params[index as usize].ty),
            _ => value.number_type(),
        }
    }

    /// The operands of `value`, if it is a result of `wanted`.
    pub fn operands_of(&self, wanted: BinaryOp, value: Value) -> Option<(Value, Value)> {
        match *self.definition(value)? {
            InstKind::Binary { op, lhs, rhs } if op == wanted => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// The same if the second operand is a constant.
    pub fn with_constant(&self, op: BinaryOp, value: Value) -> Option<(Value, i32)> {
        match self.operands_of(op, value)? {
            (lhs, Value::Int(constant)) => Some((lhs, constant)),
            _ => None,
        }
    }

    /// For `icmp ne (zext c), 0` and its opposite, gives `c` and whether it is the opposite.
    pub fn retested(&self, condition: Value) -> Option<(Value, bool)> {
        let InstKind::Compare { predicate, lhs, rhs: Value::Int(0) } =
            *self.definition(condition)?
        else {
            return None;
        };
        match (predicate, self.definition(lhs)?) {
            (Predicate::Ne | Predicate::Eq, &InstKind::Cast { op: CastOp::ZExt, value })
                if self.local_type(value) == Some(Type::I1) =>
            {
                Some((value, predicate == Predicate::Eq))
            }
            _ => None,
        }
    }

    pub fn terminator(&self, block: BlockId) -> InstId {
        *self.blocks[block].insts.last().expect("a block ends in a terminator")
    }

    pub fn exit(&self, block: BlockId) -> &InstKind {
        &self.insts[self.terminator(block)].kind
    }

    pub fn exit_mut(&mut self, block: BlockId) -> &mut InstKind {
        let terminator = self.terminator(block);
        &mut self.insts[terminator].kind
    }

    pub fn phis(&self, block: BlockId) -> &[InstId] {
        let phis =
            self.insts_of(block).take_while(|(_, inst)| matches!(inst.kind, InstKind::Phi(_)));
        &self.blocks[block].insts[..phis.count()]
    }

    pub fn incoming(&self, phi: InstId) -> &[(Value, BlockId)] {
        let InstKind::Phi(incoming) = &self.insts[phi].kind else { unreachable!("this is no phi") };
        incoming
    }

    pub fn incoming_mut(&mut self, phi: InstId) -> &mut Vec<(Value, BlockId)> {
        let InstKind::Phi(incoming) = &mut self.insts[phi].kind else {
            unreachable!("this is no phi")
        };
        incoming
    }

    pub fn incoming_from(&self, phi: InstId, predecessor: BlockId) -> Value {
        let entry = self.incoming(phi).iter().find(|&&(_, from)| from == predecessor);
        entry.expect("a phi has an entry for each predecessor").0
    }

    /// The block of each instruction.
    pub fn homes(&self) -> SecondaryMap<InstId, BlockId> {
        let mut homes = table_for(&self.insts);
        for (block, data) in &self.blocks {
            data.insts.iter().for_each(|&id| homes[id] = block);
        }
        homes
    }

    pub fn use_counts(&self) -> SecondaryMap<InstId, u32> {
        let mut counts = table_for(&self.insts);
        for (_, inst) in self.all_insts() {
            inst.kind
                .for_each_operand(|value| value.inst().into_iter().for_each(|id| counts[id] += 1));
        }
        counts
    }

    /// The number of instructions.
    pub fn size(&self) -> usize {
        self.blocks.values().map(|block| block.insts.len()).sum()
    }

    /// Makes an instruction that stands for `old`, and so has its span and its origin.
    pub fn new_inst_for(&mut self, old: InstId, kind: InstKind, ty: Type) -> InstId {
        self.insts.push(Inst { kind, ty, name: Name::Unnamed, ..self.insts[old] })
    }

    /// Tells the views that `new`, if this pass has made it, stands for the result of `old`.
    pub fn inherit(&mut self, new: Value, old: InstId) {
        let origin = self.insts[old].origin;
        if let Some(new) = new.inst().map(|id| &mut self.insts[id])
            && (new.name, new.origin) == (Name::Unnamed, Origin::NONE)
        {
            new.origin = origin;
        }
    }

    /// Makes a block that holds only `exit`.
    pub fn new_block(&mut self, exit: InstKind, span: Span) -> BlockId {
        let insts = vec![self.new_inst(exit, Type::VOID, span)];
        self.blocks.push(Block { insts, ..Block::default() })
    }

    /// Leaves the phis of both targets to the caller.
    pub fn retarget(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        self.exit_mut(block)
            .for_each_block_mut(|target| *target = if *target == old { new } else { *target });
    }

    /// Puts a new block on an edge.
    pub fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let between = self.new_block(InstKind::Jump(to), self.insts[self.terminator(from)].span);
        self.retarget(from, to, between);
        for phi in self.phis(to).to_vec() {
            let entries = self.incoming_mut(phi).iter_mut();
            entries.filter(|entry| entry.1 == from).for_each(|entry| entry.1 = between);
        }
        between
    }

    /// Makes all phis name `renamed(block)` where they named `block`.
    pub fn rename_predecessors(&mut self, mut renamed: impl FnMut(BlockId) -> BlockId) {
        for block in self.blocks.values() {
            for &id in &block.insts {
                let InstKind::Phi(incoming) = &mut self.insts[id].kind else { break };
                incoming.iter_mut().for_each(|(_, from)| *from = renamed(*from));
            }
        }
    }

    /// Of a load or a store.
    pub fn set_address(&mut self, access: InstId, new: Value) {
        if let InstKind::Load { address } | InstKind::Store { address, .. } =
            &mut self.insts[access].kind
        {
            *address = new;
        }
    }

    /// Makes each use of a parameter one of the value at its position.
    pub fn replace_params(&mut self, values: &[Value]) {
        for &id in self.blocks.values().flat_map(|block| &block.insts) {
            self.insts[id].kind.for_each_operand_mut(|value| {
                if let Value::Param(index) = *value {
                    *value = values[index as usize];
                }
            });
        }
    }

    pub fn take_allocas(&mut self, block: BlockId) -> Vec<InstId> {
        let is_alloca = |id: &mut InstId| matches!(self.insts[*id].kind, InstKind::Alloca(..));
        self.blocks[block].insts.extract_if(.., is_alloca).collect()
    }

    pub fn move_allocas_to_start(&mut self) {
        let allocas = self.take_allocas(BlockId::ENTRY);
        self.blocks[BlockId::ENTRY].insts.splice(0..0, allocas);
    }

    pub fn remove_insts(&mut self, is_removed: impl Fn(InstId) -> bool) {
        self.blocks.values_mut().for_each(|block| block.insts.retain(|&id| !is_removed(id)));
    }

    /// Renumbers the blocks to follow `layout`. Those that it leaves out, which must be
    /// unreachable, are deleted.
    pub fn set_layout(&mut self, layout: &[BlockId]) {
        let mut old_blocks =
            std::mem::replace(&mut self.blocks, PrimaryMap::with_capacity(layout.len()));
        let mut new_ids: SecondaryMap<BlockId, Option<BlockId>> = table_for(&old_blocks);
        for &old in layout {
            new_ids[old] = Some(self.blocks.push(std::mem::take(&mut old_blocks[old])));
        }
        let renumber = |block: &mut BlockId| new_ids[*block].map(|new| *block = new).is_some();
        for block in self.blocks.values() {
            for &id in &block.insts {
                let InstKind::Phi(incoming) = &mut self.insts[id].kind else { break };
                incoming.retain_mut(|(_, from)| renumber(from));
            }
            match block.insts.last().map(|&id| &mut self.insts[id].kind) {
                Some(InstKind::Jump(target)) => _ = renumber(target),
                Some(InstKind::Branch { if_true, if_false, .. }) => {
                    _ = [if_true, if_false].map(renumber)
                }
                _ => {}
            }
        }
    }

    /// Tidies up after edges have gone: folds the branches that have only one way to go, and drops
    /// unreachable blocks and the phis' entries for missing edges. Returns the graph.
    pub fn prune(&mut self) -> Cfg {
        for block in self.blocks.keys() {
            let Some(&last) = self.blocks[block].insts.last() else { continue };
            if let InstKind::Branch { condition, if_true, if_false } = self.insts[last].kind {
                if if_true == if_false || condition == Value::Bool(true) {
                    self.insts[last].kind = InstKind::Jump(if_true);
                } else if condition.is_constant() {
                    self.insts[last].kind = InstKind::Jump(if_false);
                }
            }
        }
        let mut cfg = self.cfg();
        // Mostly each block follows a predecessor, and then no walk is needed to see that all are reached.
        let follows_one =
            |(block, list): (BlockId, &BlockList)| list.first().is_some_and(|&first| first < block);
        if !cfg.predecessors.iter().skip(1).all(follows_one)
            && let order = cfg.reverse_postorder()
            && order.len() < cfg.len()
        {
            self.set_layout(&order);
            cfg = self.cfg();
        }
        for (block, predecessors) in &cfg.predecessors {
            for &id in &self.blocks[block].insts {
                let InstKind::Phi(incoming) = &mut self.insts[id].kind else { break };
                if incoming.len() != predecessors.len() {
                    incoming.retain(|(_, from)| predecessors.binary_search(from).is_ok());
                    incoming.sort_by_key(|&(_, from)| from);
                    incoming.dedup();
                }
            }
        }
        cfg
    }
}

/// Results that are to be replaced by other values.
#[derive(Default)]
pub(crate) struct Replacements {
    /// Few results are replaced, so the table of all holds only a small id.
    ids: SecondaryMap<InstId, Option<ReplacementId>>,
    values: PrimaryMap<ReplacementId, Value>,
}

define_id! {
    /// One of the [`Replacements`].
    ReplacementId
}

impl Replacements {
    pub fn insert(&mut self, id: InstId, value: Value) {
        self.ids[id] = Some(self.values.push(value));
    }

    fn find(&self, value: Value) -> Option<ReplacementId> {
        self.ids[value.inst()?]
    }

    /// Follows `value` through replaced results, and shortens the chain for the next time.
    pub fn resolve(&mut self, value: Value) -> Value {
        let mut target = value;
        while let Some(next) = self.find(target) {
            target = self.values[next];
        }
        let mut step = value;
        while let Some(next) = self.find(step) {
            step = std::mem::replace(&mut self.values[next], target);
        }
        target
    }

    /// Changes all uses, and deletes the replaced instructions.
    pub fn apply(mut self, function: &mut Function) {
        if !self.values.is_empty() {
            for old in self.ids.keys() {
                if self.ids[old].is_some() && function.insts[old].origin != Origin::NONE {
                    function.inherit(self.resolve(Value::Inst(old)), old);
                }
            }
            function.remove_insts(|id| self.ids[id].is_some());
            for &id in function.blocks.values().flat_map(|block| &block.insts) {
                function.insts[id].kind.for_each_operand_mut(|value| *value = self.resolve(*value));
            }
        }
    }
}
