//! Functions and their blocks.

use std::fmt::Display;

use super::{
    BlockId, CastOp, FuncId, Inst, InstId, InstKind, Module, Name, Signature, Type, Value,
};
use crate::analysis::cfg::Cfg;
use crate::support::id::{PrimaryMap, SecondaryMap, table_for};
use crate::support::recorder::Recorder;
use crate::support::source::Span;

#[derive(Clone, Copy)]
pub(crate) struct Param {
    pub ty: Type,
    pub name: Name,
    /// For a `char` or a `short` of a declaration: how a caller on x86-64 extends it to 32 bits.
    pub extension: Option<CastOp>,
}

impl Param {
    pub fn new(ty: Type) -> Param {
        Param { ty, name: Name::Unnamed, extension: None }
    }
}

/// Phis first, one terminator last.
#[derive(Clone, Default)]
pub(crate) struct Block {
    pub name: Name,
    pub insts: Vec<InstId>,
}

/// Why a pass changes the code at `span`, in its own words. The term is LLVM's.
#[derive(Clone)]
pub(crate) struct Remark {
    pub span: Span,
    pub reason: String,
}

/// A definition or, if it has no blocks, a declaration.
#[derive(Clone, Default)]
pub(crate) struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub result: Type,
    /// Whether a call may pass more arguments than there are parameters.
    pub is_variadic: bool,
    /// Whether other files cannot see it: C's `static`.
    pub is_internal: bool,
    /// A bit for each parameter that is the address of a structure which x86-64 passes otherwise.
    pub by_address: u64,
    /// The type of its address, which [`Module::add_function`] fills in.
    pub pointer_ty: Type,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub insts: PrimaryMap<InstId, Inst>,
    pub texts: Vec<String>,
    pub next_number: u32,
    pub span: Span,
    /// The allocas that an IR file had in loops, each with the terminator of its block there. They
    /// have moved to the entry block, but LLVM would take more stack on each trip.
    pub looping_allocas: Vec<[Span; 2]>,
    /// On while a pass runs that a view is watching.
    pub remarks: Recorder<Remark>,
}

impl Function {
    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn signature(&self) -> Signature {
        let params = self.params.iter().map(|param| param.ty).collect();
        Signature { result: self.result, params, is_variadic: self.is_variadic }
    }

    /// Makes an instruction that is not yet in any block.
    #[inline]
    pub fn new_inst(&mut self, kind: InstKind, ty: Type, span: Span) -> InstId {
        self.insts.push(Inst { kind, ty, name: Name::Unnamed, span })
    }

    #[inline]
    pub fn remark(&mut self, id: InstId, reason: impl Display) {
        self.remarks.record(|| Remark { span: self.insts[id].span, reason: reason.to_string() });
    }

    /// The same for the branch that ends `block`. A loop is known by its test.
    pub fn remark_on_exit(&mut self, block: BlockId, reason: impl Display) {
        if let Some(&exit) = self.blocks[block].insts.last() {
            self.remark(exit, reason);
        }
    }

    pub fn text_name(&mut self, text: &str) -> Name {
        self.texts.push(text.to_owned());
        Name::Text(self.texts.len() as u32 - 1)
    }

    /// The instructions of `block`, in order.
    pub fn insts_of(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (InstId, &Inst)> {
        self.blocks[block].insts.iter().map(|&id| (id, &self.insts[id]))
    }

    /// The instructions of all blocks, in layout order.
    pub fn all_insts(&self) -> impl Iterator<Item = (InstId, &Inst)> {
        self.blocks.keys().flat_map(|block| self.insts_of(block))
    }

    pub fn has_call_in(&self, block: BlockId) -> bool {
        self.insts_of(block).any(|(_, inst)| inst.kind.is_call())
    }

    /// Those that it calls by name.
    pub fn callees(&self) -> Vec<FuncId> {
        self.all_insts().filter_map(|(_, inst)| inst.kind.callee()).collect()
    }

    pub fn cfg(&self) -> Cfg {
        Cfg::new(self.blocks.keys().map(|block| {
            let last = self.insts_of(block).next_back();
            last.map(|(_, inst)| inst.kind.successors()).unwrap_or_default()
        }))
    }

    /// Numbers whatever has no name yet, in layout order, from the function's one counter.
    pub fn name_new_values(&mut self) {
        let mut assign = |name: &mut Name| {
            if *name == Name::Unnamed {
                *name = Name::Number(self.next_number);
                self.next_number += 1;
            }
        };
        self.params.iter_mut().for_each(|param| assign(&mut param.name));
        for block in self.blocks.values_mut() {
            assign(&mut block.name);
            for &id in &block.insts {
                if self.insts[id].ty != Type::VOID {
                    assign(&mut self.insts[id].name);
                }
            }
        }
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

    /// Which instructions are allocas of one scalar whose address is only loaded from and stored
    /// to. Nothing else can reach such a variable, so it need not be in addressable memory.
    pub fn local_variables(&self, module: &Module) -> SecondaryMap<InstId, bool> {
        let mut is_local = table_for(&self.insts);
        for (id, inst) in self.insts_of(BlockId::ENTRY) {
            is_local[id] =
                matches!(inst.kind, InstKind::Alloca(ty, _) if !module.types.is_aggregate(ty));
        }
        // With opaque pointers an access may have another type than the variable.
        let mut access = |value, ty: Option<Type>| {
            if let Value::Inst(id) = value
                && is_local[id]
            {
                is_local[id] =
                    matches!(self.insts[id].kind, InstKind::Alloca(own, _) if Some(own) == ty);
            }
        };
        for (_, inst) in self.all_insts() {
            match inst.kind {
                InstKind::Load { address } => access(address, Some(inst.ty)),
                InstKind::Store { value, address } => {
                    access(value, None);
                    access(address, Some(module.type_of(self, value)));
                }
                ref other => other.for_each_operand(|value| access(value, None)),
            }
        }
        is_local
    }
}
