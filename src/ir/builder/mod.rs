//! Writes instructions. Lowering, the IR reader, the optimiser and legalisation all use this one
//! builder, and the stages that have operations of their own add those to it as methods.
//!
//! ```text
//! let sum = out.binary(Add, a, b);          %op3 = add i32 %a, %b
//! out.store(sum, address);            =>    store i32 %op3, i32* %address
//! out.jump(next);                           br label %next
//! ```

mod memory_ops;
mod switch;
mod vectors;

use smallvec::SmallVec;

pub(crate) use self::memory_ops::MemoryOp;
use super::{
    Align, BinaryOp, BlockId, Callee, CastOp, FuncId, Function, InstId, InstKind, Module,
    Predicate, Type, Value,
};
use crate::support::source::{Origin, Span};

/// A place to write: the end of `block`, or just before its terminator if it has one already.
pub(crate) struct Builder<'a> {
    pub module: &'a mut Module,
    /// It is not in the module while it changes.
    pub function: &'a mut Function,
    pub block: BlockId,
    /// The source text that new instructions come from.
    pub span: Span,
}

impl<'a> Builder<'a> {
    /// Writes before the terminator of `block`, with the span of that.
    pub fn before_exit(module: &'a mut Module, function: &'a mut Function, block: BlockId) -> Self {
        let span = function.insts[function.terminator(block)].span;
        Builder { module, function, block, span }
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    #[inline(always)]
    pub fn emit(&mut self, kind: InstKind, ty: Type) -> Value {
        // An alloca in a loop would take new stack on every trip.
        let block = if matches!(kind, InstKind::Alloca(..)) { BlockId::ENTRY } else { self.block };
        let id = self.function.new_inst(kind, ty, self.span);
        let has_exit = self.exit_of(block).is_some();
        let insts = &mut self.function.blocks[block].insts;
        if has_exit {
            insts.insert(insts.len() - 1, id)
        } else {
            insts.push(id)
        }
        Value::Inst(id)
    }

    #[inline(always)]
    fn exit_of(&self, block: BlockId) -> Option<InstId> {
        let last = self.function.blocks[block].insts.last().copied();
        last.filter(|&id| self.function.insts[id].kind.is_terminator())
    }

    /// Empties `block`, for a pass that rewrites it and [keeps](Self::keep) some of what it had.
    pub fn rewrite(&mut self, block: BlockId) -> Vec<InstId> {
        self.block = block;
        std::mem::take(&mut self.function.blocks[block].insts)
    }

    /// Rewrites all blocks. `visit` writes before the instruction, with its span, and says whether
    /// that stays.
    pub fn rewrite_all(
        module: &mut Module,
        function: &mut Function,
        mut visit: impl FnMut(&mut Builder<'_>, InstId) -> bool,
    ) {
        let mut out = Builder { module, function, block: BlockId::ENTRY, span: Span::default() };
        for block in out.function.blocks.keys() {
            for id in out.rewrite(block) {
                out.span = out.function.insts[id].span;
                if visit(&mut out, id) {
                    out.keep(id);
                }
            }
        }
    }

    pub fn keep(&mut self, id: InstId) {
        self.function.blocks[self.block].insts.push(id);
    }

    pub fn alloca(&mut self, contents: Type, align: Option<Align>) -> Value {
        let ty = self.module.types.pointer_to(contents);
        self.emit(InstKind::Alloca(contents, align), ty)
    }

    /// The same for a variable of the source, which the views show by its name.
    pub fn variable_alloca(&mut self, contents: Type, align: Option<Align>) -> Value {
        let address = self.alloca(contents, align);
        address.inst().into_iter().for_each(|id| self.function.insts[id].origin = Origin::VARIABLE);
        address
    }

    #[inline]
    pub fn load(&mut self, address: Value, ty: Type) -> Value {
        self.emit(InstKind::Load { address }, ty)
    }

    #[inline]
    pub fn store(&mut self, value: Value, address: Value) {
        self.emit(InstKind::Store { value, address }, Type::VOID);
    }

    pub fn gep(&mut self, pointee: Type, base: Value, indices: SmallVec<[Value; 2]>) -> Value {
        let types = &mut self.module.types;
        let ty = types.pointer_to(types.gep_target(pointee, &indices).expect("the indices fit"));
        self.emit(InstKind::Gep { pointee, base, indices }, ty)
    }

    #[inline]
    pub fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        self.emit(InstKind::Binary { op, lhs, rhs }, self.type_of(lhs))
    }

    /// The same with a constant of the other operand's type.
    pub fn binary_with(&mut self, op: BinaryOp, lhs: Value, number: i64) -> Value {
        self.binary(op, lhs, Value::int_of(self.type_of(lhs), number))
    }

    #[inline]
    pub fn compare(&mut self, predicate: Predicate, lhs: Value, rhs: Value) -> Value {
        self.emit(InstKind::Compare { predicate, lhs, rhs }, Type::I1)
    }

    pub fn compare_with(&mut self, predicate: Predicate, lhs: Value, number: i64) -> Value {
        self.compare(predicate, lhs, Value::int_of(self.type_of(lhs), number))
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(InstKind::Select { condition, if_true, if_false }, self.type_of(if_true))
    }

    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        let changes_nothing = op == CastOp::BitCast && self.type_of(value) == to;
        if changes_nothing { value } else { self.emit(InstKind::Cast { op, value }, to) }
    }

    /// An integer, cut or extended to the type `to`.
    pub fn resized(&mut self, value: Value, to: Type, extension: CastOp) -> Value {
        let from = self.type_of(value);
        let op = if from.width() > to.width() { CastOp::Trunc } else { extension };
        match value.all_bits() {
            _ if from == to => value,
            Some(bits) => Value::int_of(to, op.apply(from, to, bits) as i64),
            None => self.cast(op, value, to),
        }
    }

    pub fn call(&mut self, callee: FuncId, args: Vec<Value>, result: Type) -> Value {
        self.emit(InstKind::Call { callee: Callee::Direct(callee), args }, result)
    }

    /// A block that as yet ends in `unreachable`.
    pub fn new_block(&mut self) -> BlockId {
        self.function.new_block(InstKind::Unreachable, self.span)
    }

    /// Gives the block its terminator, in place of any that it has.
    #[inline]
    pub fn end_with(&mut self, kind: InstKind) {
        match self.exit_of(self.block) {
            Some(id) => {
                (self.function.insts[id].kind, self.function.insts[id].span) = (kind, self.span)
            }
            None => _ = self.emit(kind, Type::VOID),
        }
    }

    pub fn jump(&mut self, target: BlockId) {
        self.end_with(InstKind::Jump(target));
    }

    pub fn branch(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) {
        self.end_with(InstKind::Branch { condition, if_true, if_false });
    }

    /// Goes on in a new block if `condition` holds.
    pub fn unless_go_to(&mut self, condition: Value, if_false: BlockId) {
        let if_true = self.new_block();
        self.branch(condition, if_true, if_false);
        self.block = if_true;
    }

    /// Returns what `callee` returns. The call is yet to be [fitted](Module::fit_calls).
    pub fn return_call(&mut self, callee: Callee, args: Vec<Value>) {
        let result = self.emit(InstKind::Call { callee, args }, self.function.result);
        self.end_with(InstKind::Return((self.function.result != Type::VOID).then_some(result)));
    }
}
