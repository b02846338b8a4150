//! The walk over a function, which replaces each instruction that has an illegal type.

use rustc_hash::FxHashMap;

use super::words::{Words, ZERO, constant};
use crate::ir::BinaryOp::{self, *};
use crate::ir::Builder;
use crate::ir::{
    BlockId, CastOp, Function, Inst, InstId, InstKind, MathOp, Module, Replacements, Type, Value,
};
use crate::support::id::SecondaryMap;

fn is_illegal(ty: Type) -> bool {
    ty.is_int() && ty != Type::I1 && ty != Type::I32
}

fn is_legal(
    module: &Module,
    function: &Function,
    is_variable: &SecondaryMap<InstId, bool>,
    inst: &Inst,
) -> bool {
    let type_of = |value| module.types.lanes(module.type_of(function, value)).1;
    let ty = module.types.lanes(inst.ty).1;
    let mut has_illegal = is_illegal(ty);
    inst.kind.for_each_operand(|value| has_illegal |= is_illegal(type_of(value)));
    !has_illegal
        && match inst.kind {
            InstKind::Alloca(ty, _) => !is_illegal(ty),
            InstKind::Binary { op, .. } => ty != Type::I1 || op.is_bitwise(),
            InstKind::Compare { predicate, lhs, .. } => {
                type_of(lhs) != Type::I1 || !predicate.is_signed()
            }
            InstKind::Cast {
                op: CastOp::SIToFP | CastOp::FPToSI | CastOp::FPToUI | CastOp::PtrToInt,
                value,
            } => ![ty, type_of(value)].contains(&Type::I1),
            InstKind::Math { op, .. } => {
                op != MathOp::Fabs && (op, ty) != (MathOp::Sqrt, Type::FLOAT)
            }
            // These two together are a broadcast, which needs no instruction.
            InstKind::InsertElement { vector: Value::Undef(_), .. } => true,
            InstKind::Broadcast(first)
                if let Some(InstKind::InsertElement { vector: Value::Undef(_), .. }) =
                    function.definition(first) =>
            {
                true
            }
            InstKind::Select { .. }
            | InstKind::FNeg(_)
            | InstKind::InsertElement { .. }
            | InstKind::ExtractElement { .. }
            | InstKind::Broadcast(_)
            | InstKind::Shuffle { .. } => ty != Type::DOUBLE,
            InstKind::Gather { otherwise, .. } => {
                ty != Type::DOUBLE || matches!(otherwise, Value::Undef(_))
            }
            InstKind::Store { value, address } => {
                !module.types.is_pointer(type_of(value))
                    || address.inst().is_some_and(|id| is_variable[id])
            }
            _ => true,
        }
}

pub(super) fn is_needed(module: &Module, function: &Function) -> bool {
    let is_variable = function.local_variables(module);
    !function.all_insts().all(|(_, inst)| is_legal(module, function, &is_variable, inst))
}

pub(super) fn run(module: &mut Module, function: &mut Function) {
    let order = function.prune().reverse_postorder();
    let (is_variable, span) = (function.local_variables(module), function.span);
    let (words, replacements, phis) = Default::default();
    let out = Builder { module, function, block: BlockId::ENTRY, span };
    let mut rewriter = Rewriter { out, is_variable, words, replacements, phis };
    order.into_iter().for_each(|block| rewriter.block(block));
    rewriter.fill_phis();
    rewriter.replacements.apply(function);
    function.name_new_values();
}

struct Rewriter<'a> {
    out: Builder<'a>,
    is_variable: SecondaryMap<InstId, bool>,
    /// What stands for each illegal value. For a variable, these are the variables of its words.
    words: FxHashMap<Value, Words>,
    /// For the results that are legal themselves.
    replacements: Replacements,
    phis: Vec<InstId>,
}

impl Rewriter<'_> {
    fn split_params(&mut self) {
        for param in (0..self.out.function.params.len() as u32).map(Value::Param) {
            if is_illegal(self.out.lane_type_of(param)) {
                self.words.insert(param, self.out.split(param));
            }
        }
    }

    fn block(&mut self, block: BlockId) {
        let old = self.out.rewrite(block);
        if block == BlockId::ENTRY {
            self.split_params();
        }
        for id in old {
            let inst = &self.out.function.insts[id];
            if is_legal(self.out.module, self.out.function, &self.is_variable, inst) {
                self.out.keep(id);
            } else {
                self.out.span = inst.span;
                self.rewrite(id, inst.kind.clone());
            }
        }
    }

    fn words(&mut self, value: Value) -> Words {
        let value = self.replacements.resolve(value);
        let value = self.replacements.resolve(self.out.module.uniform(self.out.function, value));
        match (self.words.get(&value), value.all_bits()) {
            (Some(&words), _) => words,
            (_, Some(bits)) => constant(bits),
            _ if matches!(value, Value::Undef(_)) => [ZERO; 2],
            _ => self.out.split(value),
        }
    }

    fn set_words(&mut self, id: InstId, words: Words) {
        words.into_iter().for_each(|word| self.out.function.inherit(word, id));
        self.words.insert(Value::Inst(id), words);
    }

    fn signed_words(&mut self, value: Value) -> Words {
        let words = self.words(value);
        self.out.sign_extended(words, self.out.lane_type_of(value))
    }

    /// One for each word that `ty` has.
    fn for_each_word(
        &mut self,
        ty: Type,
        mut make: impl FnMut(&mut Builder<'_>, usize) -> Value,
    ) -> Words {
        [make(&mut self.out, 0), if ty.width() > 32 { make(&mut self.out, 1) } else { ZERO }]
    }

    fn variable(&self, address: Value) -> Option<Words> {
        self.words.get(&address).copied()
    }

    /// `result` is a scalar if all lanes have the same.
    fn replace(&mut self, id: InstId, result: Value) {
        let result =
            if self.out.is_vector(Value::Inst(id)) { self.out.splat(result) } else { result };
        self.replacements.insert(id, result);
    }

    fn rewrite(&mut self, id: InstId, kind: InstKind) {
        let ty = self.out.lane_type_of(Value::Inst(id));
        let words = match kind {
            InstKind::Alloca(contents, _) if self.is_variable[id] => {
                let variables = self.for_each_word(contents, |out, _| out.alloca(Type::I32, None));
                return self.set_words(id, variables);
            }
            InstKind::Load { address } => match self.variable(address) {
                Some(variables) => {
                    self.for_each_word(ty, |out, half| out.load(variables[half], Type::I32))
                }
                None => self.out.load_words(address, None, ty),
            },
            InstKind::Store { value, address } => return self.store(id, value, address),
            InstKind::Phi(_) => {
                self.phis.push(id);
                let is_vector = self.out.is_vector(Value::Inst(id));
                let word = if is_vector { self.out.vector_of(Type::I32) } else { Type::I32 };
                self.for_each_word(ty, |out, _| out.emit(InstKind::Phi(Vec::new()), word))
            }
            InstKind::Binary { op, lhs, rhs } => self.binary(op, lhs, rhs, ty),
            InstKind::Compare { predicate, lhs, rhs } => {
                let [a, b] = [lhs, rhs].map(|it| {
                    if predicate.is_signed() { self.signed_words(it) } else { self.words(it) }
                });
                let is_long = self.out.lane_type_of(lhs).width() > 32;
                let result = if is_long {
                    self.out.long_compare(predicate, a, b)
                } else {
                    self.out.holds(predicate, a[0], b[0])
                };
                return self.replace(id, result);
            }
            InstKind::Select { condition, if_true, if_false } => {
                let [a, b] = [if_true, if_false].map(|it| self.words(it));
                self.out.select_words(condition, a, b)
            }
            InstKind::FNeg(value) => {
                let words = self.words(value);
                self.out.long_op(Xor, words, constant(1 << 63))
            }
            InstKind::Math { op: MathOp::Fabs, value } => {
                let bits = if ty == Type::FLOAT {
                    self.out.convert(CastOp::BitCast, value, Type::I32)
                } else {
                    value
                };
                let words = self.words(bits);
                self.out.long_op(And, words, constant(ty.wrap(u64::MAX) >> 1))
            }
            // A `double` has so many more bits that rounding twice changes nothing.
            InstKind::Math { op, value } => {
                let value = self.out.convert(CastOp::FPExt, value, Type::DOUBLE);
                let root = self.out.compute(InstKind::Math { op, value }, Type::DOUBLE);
                let result = self.out.convert(CastOp::FPTrunc, root, ty);
                return self.replace(id, result);
            }
            InstKind::Freeze(value) => self.words(value),
            InstKind::Scatter { values, addresses, mask } => {
                let words = self.words(values);
                return self.out.store_words(
                    addresses,
                    Some(mask),
                    words,
                    self.out.lane_type_of(values),
                );
            }
            InstKind::Gather { .. }
            | InstKind::InsertElement { .. }
            | InstKind::ExtractElement { .. }
            | InstKind::Broadcast(_)
            | InstKind::Shuffle { .. } => self.on_lanes(kind, ty),
            InstKind::Cast { op, value } if ty.is_int() => self.cast_to_integer(op, value, ty),
            InstKind::Cast { op, value } => {
                let result = self.cast_from_integer(op, value, ty);
                return self.replace(id, result);
            }
            _ => return self.keep(id, kind, ty),
        };
        if is_illegal(ty) {
            self.set_words(id, words);
        } else {
            let result = self.out.joined(words, ty);
            self.replace(id, result);
        }
    }

    /// Each word moves between lanes by itself.
    fn on_lanes(&mut self, kind: InstKind, ty: Type) -> Words {
        match kind {
            InstKind::Gather { addresses, mask, otherwise } => {
                let loaded = self.out.load_words(addresses, Some(mask), Type::int(ty.width()));
                let others =
                    if let Value::Undef(_) = otherwise { loaded } else { self.words(otherwise) };
                self.out.select_words(mask, loaded, others)
            }
            InstKind::InsertElement { vector: Value::Undef(_), element, .. } => self.words(element),
            InstKind::InsertElement { vector, element, index } => {
                let [vector, element] = [vector, element].map(|it| self.words(it));
                self.for_each_word(ty, |out, half| {
                    out.with_lane(vector[half], index, element[half])
                })
            }
            InstKind::ExtractElement { vector, index } => {
                self.words(vector).map(|word| self.out.lane_of(word, index))
            }
            InstKind::Broadcast(vector) => {
                self.words(vector).map(|word| self.out.lane_of(word, ZERO))
            }
            InstKind::Shuffle { vector, order } => {
                self.words(vector).map(|vector| match self.out.is_vector(vector) {
                    true => self.out.compute(InstKind::Shuffle { vector, order }, Type::I32),
                    false => vector,
                })
            }
            _ => unreachable!("this works on each lane alone"),
        }
    }

    /// An index needs only its low word. A call and a return take carriers.
    fn keep(&mut self, id: InstId, mut kind: InstKind, ty: Type) {
        let is_gep = matches!(kind, InstKind::Gep { .. });
        kind.for_each_operand_mut(|value| {
            let own = self.out.lane_type_of(*value);
            if is_illegal(own) {
                let words = self.words(*value);
                let word = if is_gep { words[0] } else { self.out.joined(words, own) };
                *value = if self.out.is_vector(*value) { self.out.splat(word) } else { word };
            }
        });
        self.out.function.insts[id].kind = kind;
        self.out.keep(id);
        if is_illegal(ty) {
            let words = self.out.split(Value::Inst(id));
            self.set_words(id, words);
        }
    }

    fn store(&mut self, id: InstId, value: Value, address: Value) {
        let ty = self.out.lane_type_of(value);
        if !ty.is_int() {
            self.out.keep(id);
            let address = self.out.piece_at(address, 4, Type::I32);
            self.out.store(ZERO, address);
            return;
        }
        let words = self.words(value);
        let Some(variables) = self.variable(address) else {
            return self.out.store_words(address, None, words, ty);
        };
        self.for_each_word(ty, |out, half| {
            out.emit(InstKind::Store { value: words[half], address: variables[half] }, Type::VOID)
        });
    }

    fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value, ty: Type) -> Words {
        let a =
            if matches!(op, SDiv | SRem | AShr) { self.signed_words(lhs) } else { self.words(lhs) };
        let b = if matches!(op, SDiv | SRem) { self.signed_words(rhs) } else { self.words(rhs) };
        let result = if ty.width() > 32 {
            self.out.long_op(op, a, b)
        } else {
            [self.out.op(op, a[0], b[0]), ZERO]
        };
        if op.is_bitwise() || matches!(op, LShr | UDiv | URem) {
            result
        } else {
            self.out.wrapped(result, ty)
        }
    }

    fn cast_to_integer(&mut self, op: CastOp, value: Value, ty: Type) -> Words {
        let words = match op {
            CastOp::ZExt => return self.words(value),
            CastOp::SExt => self.signed_words(value),
            CastOp::FPToSI | CastOp::FPToUI if ty.width() > 32 => {
                let value = self.out.convert(CastOp::FPExt, value, Type::DOUBLE);
                if op == CastOp::FPToSI {
                    self.out.double_to_signed(value)
                } else {
                    self.out.double_to_unsigned(value)
                }
            }
            CastOp::FPToSI | CastOp::FPToUI | CastOp::PtrToInt => {
                [self.out.convert(op, value, Type::I32), ZERO]
            }
            _ => self.words(value),
        };
        self.out.wrapped(words, ty)
    }

    fn cast_from_integer(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        let (is_signed, is_long) =
            (op == CastOp::SIToFP, self.out.lane_type_of(value).width() > 32);
        let words = if is_signed { self.signed_words(value) } else { self.words(value) };
        match op {
            CastOp::BitCast => self.out.joined(words, ty),
            _ if is_long && ty == Type::DOUBLE => self.out.long_to_double(words, is_signed),
            _ if is_long && ty == Type::FLOAT => self.out.long_to_float(words, is_signed),
            _ => self.out.convert(op, words[0], ty),
        }
    }

    fn fill_phis(&mut self) {
        for old in std::mem::take(&mut self.phis) {
            let new = self.words[&Value::Inst(old)];
            self.out.span = self.out.function.insts[old].span;
            for (value, from) in self.out.function.incoming(old).to_vec() {
                self.out.block = from;
                for (phi, word) in new.iter().filter_map(|phi| phi.inst()).zip(self.words(value)) {
                    let word = if self.out.is_vector(value) { self.out.splat(word) } else { word };
                    self.out.function.incoming_mut(phi).push((word, from));
                }
            }
        }
    }
}
