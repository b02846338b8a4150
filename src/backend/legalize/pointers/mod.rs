//! Keeps the upper word of the pointers that may have one.
//!
//! On the machine a pointer is one word: an offset into the program's memory. But C lets a pointer
//! carry any 64 bits, such as `(void *)-1` or a tag above an address. [`classes`] finds the
//! pointers that may do so. Each of these *wide* pointers travels as an `i64`, and is a pointer
//! only where it is followed.
//!
//! ```text
//! %p = load ptr, ptr %box                 %bits = load i64, ptr %box
//!                                   =>    %p = inttoptr i64 %bits to ptr
//! %c = icmp eq ptr %p, null               %c = icmp eq i64 %bits, 0
//! %v = load i32, ptr %p                   %v = load i32, ptr %p
//! ```
//!
//! The `i64` is then expanded like any other, and selection drops each word that nothing needs.

mod classes;

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use self::classes::{Holder, wide_pointers};
use crate::ir::Builder;
use crate::ir::{
    BinaryOp, BlockId, CastOp, FuncId, Function, Inst, InstId, InstKind, Module, Step, Type, Value,
};
use crate::support::id::SecondaryMap;

pub(super) fn widen(module: &mut Module) {
    if !module.definitions().any(|function| looks_at_pointers(module, function)) {
        return;
    }
    let wide = wide_pointers(module);
    if wide.iter().all(|holder| matches!(holder, Holder::AnyWide | Holder::Global(_))) {
        return;
    }
    for id in module.definition_ids() {
        let mut function = module.take_function(id);
        let order = function.prune().reverse_postorder();
        let (is_variable, span) = (function.local_variables(module), function.span);
        let out = Builder { module, function: &mut function, block: BlockId::ENTRY, span };
        let (bits, params, phis) = Default::default();
        let mut widener = Widener { out, id, wide: &wide, is_variable, bits, params, phis };
        order.into_iter().for_each(|block| widener.block(block));
        widener.fill_phis();
        function.name_new_values();
        module.functions[id] = function;
    }
}

/// Whether an upper word could show. In SysY none can.
fn looks_at_pointers(module: &Module, function: &Function) -> bool {
    let is_pointer = |value| module.types.is_pointer(module.type_of(function, value));
    let variables = LazyCell::new(|| function.local_variables(module));
    let is_variable = |address: Value| address.inst().is_some_and(|id| variables[id]);
    function.all_insts().any(|(_, inst)| match inst.kind {
        InstKind::Cast { op, .. } => matches!(op, CastOp::PtrToInt | CastOp::IntToPtr),
        InstKind::Compare { lhs, .. } => is_pointer(lhs),
        InstKind::Load { address } => module.types.is_pointer(inst.ty) && !is_variable(address),
        InstKind::Store { value, address } => is_pointer(value) && !is_variable(address),
        _ => false,
    })
}

struct Widener<'a> {
    out: Builder<'a>,
    id: FuncId,
    wide: &'a FxHashSet<Holder>,
    is_variable: SecondaryMap<InstId, bool>,
    /// The `i64` that goes with each wide pointer.
    bits: FxHashMap<Value, Value>,
    /// The pointer that stands for each parameter that has become an `i64`.
    params: FxHashMap<Value, Value>,
    /// The new phis, whose operands are still pointers.
    phis: Vec<InstId>,
}

impl Widener<'_> {
    fn is_wide(&self, value: Value) -> bool {
        self.wide.contains(&Holder::Local(self.id, value))
    }

    fn is_pointer(&self, value: Value) -> bool {
        self.out.module.types.is_pointer(self.out.type_of(value))
    }

    fn change_signature(&mut self) {
        for index in 0..self.out.function.params.len() {
            let param = Value::Param(index as u32);
            if self.is_wide(param) {
                let ty = std::mem::replace(&mut self.out.function.params[index].ty, Type::I64);
                let pointer = self.out.convert(CastOp::IntToPtr, param, ty);
                self.params.insert(param, pointer);
                self.bits.insert(pointer, param);
            }
        }
        if self.wide.contains(&Holder::Result(self.id)) {
            self.out.function.result = Type::I64;
        }
        let ty = self.out.module.types.function_type(self.out.function.signature());
        self.out.function.pointer_ty = self.out.module.types.pointer_to(ty);
    }

    fn block(&mut self, block: BlockId) {
        let phi_count = self.out.function.phis(block).len();
        let old = self.out.rewrite(block);
        if block == BlockId::ENTRY {
            self.change_signature();
        }
        for id in old {
            let Inst { mut kind, ty, span, .. } = self.out.function.insts[id].clone();
            kind.for_each_operand_mut(|value| *value = *self.params.get(value).unwrap_or(value));
            self.out.span = span;
            self.out.function.insts[id].kind = self.rewritten(Value::Inst(id), kind, ty);
            self.out.keep(id);
        }
        if phi_count > 0 {
            let Function { blocks, insts, .. } = self.out.function;
            blocks[block].insts.sort_by_key(|&id| !matches!(insts[id].kind, InstKind::Phi(_)));
        }
    }

    /// What the instruction `own` becomes.
    fn rewritten(&mut self, own: Value, mut kind: InstKind, ty: Type) -> InstKind {
        let gives_wide = self.is_wide(own) && self.is_pointer(own);
        let has_bits = |value| self.bits.contains_key(&value);
        match kind {
            InstKind::Store { value, address } if self.is_wide(own) && self.is_pointer(value) => {
                InstKind::Store { value: self.bits(value), address: self.place_for_bits(address) }
            }
            InstKind::Compare { predicate, lhs, rhs } if has_bits(lhs) || has_bits(rhs) => {
                InstKind::Compare { predicate, lhs: self.bits(lhs), rhs: self.bits(rhs) }
            }
            InstKind::Cast { op: CastOp::PtrToInt, value } if has_bits(value) => {
                InstKind::Freeze(self.out.convert(CastOp::Trunc, self.bits[&value], ty))
            }
            InstKind::Return(Some(value)) if self.wide.contains(&Holder::Result(self.id)) => {
                InstKind::Return(Some(self.bits(value)))
            }
            InstKind::Call { .. } => self.call(own, kind, ty),
            _ if !gives_wide => kind,

            // These stay, so that selection can still fold them into a load or a store.
            InstKind::Gep { pointee, base, ref indices } => {
                let steps = Vec::from_iter(self.out.module.types.gep_steps(pointee, indices));
                let start = self.bits(base);
                let sum = steps.into_iter().fold(start, |sum, step| self.advanced(sum, step));
                self.bits.insert(own, sum);
                kind
            }
            InstKind::Cast { op, value } => {
                let bits = match op {
                    CastOp::IntToPtr => self.out.convert(CastOp::ZExt, value, Type::I64),
                    _ => self.bits(value),
                };
                self.bits.insert(own, bits);
                kind
            }

            InstKind::Load { address } => {
                let address = self.place_for_bits(address);
                self.as_integer(own, InstKind::Load { address })
            }
            InstKind::Select { .. } | InstKind::Freeze(_) => {
                kind.for_each_operand_mut(|value| {
                    *value = if self.is_pointer(*value) { self.bits(*value) } else { *value }
                });
                self.as_integer(own, kind)
            }
            InstKind::Phi(_) => {
                self.phis.push(self.out.function.insts.next_key());
                self.as_integer(own, kind)
            }
            _ => kind,
        }
    }

    fn call(&mut self, own: Value, mut kind: InstKind, ty: Type) -> InstKind {
        let (callee, mut index) = (kind.callee().expect("calls are direct"), 0);
        kind.for_each_operand_mut(|arg| {
            if self.wide.contains(&Holder::Local(callee, Value::Param(index))) {
                *arg = self.bits(*arg);
            }
            index += 1;
        });
        match ty != Type::VOID && self.wide.contains(&Holder::Result(callee)) {
            true => self.as_integer(own, kind),
            false => kind,
        }
    }

    /// Emits `kind` with an `i64` as its result, and gives the cast that makes `own` of that.
    fn as_integer(&mut self, own: Value, kind: InstKind) -> InstKind {
        let value = self.out.emit(kind, Type::I64);
        self.bits.insert(own, value);
        InstKind::Cast { op: CastOp::IntToPtr, value }
    }

    fn bits(&mut self, pointer: Value) -> Value {
        match self.bits.get(&pointer) {
            Some(&bits) => bits,
            None => self.out.convert(CastOp::PtrToInt, pointer, Type::I64),
        }
    }

    /// A variable whose address goes nowhere changes its type, and so can stay in scratch.
    fn place_for_bits(&mut self, address: Value) -> Value {
        let ty = self.out.module.types.pointer_to(Type::I64);
        if let Some(id) = address.inst().filter(|&id| self.is_variable[id]) {
            let variable = &mut self.out.function.insts[id];
            (variable.kind, variable.ty) = (InstKind::Alloca(Type::I64, None), ty);
        }
        self.out.convert(CastOp::BitCast, address, ty)
    }

    fn advanced(&mut self, bits: Value, step: Step) -> Value {
        let long = |number: u64| Value::int_of(Type::I64, number as i64);
        let bytes = match step {
            Step::Field { offset } => long(offset),
            Step::Element { index, stride } => {
                let index = self.out.convert(CastOp::SExt, index, Type::I64);
                self.out.op(BinaryOp::Mul, index, long(stride))
            }
        };
        self.out.op(BinaryOp::Add, bits, bytes)
    }

    /// An operand that has no `i64` yet gets one at the end of its predecessor.
    fn fill_phis(&mut self) {
        for phi in std::mem::take(&mut self.phis) {
            let mut incoming = std::mem::take(self.out.function.incoming_mut(phi));
            let mut given = FxHashMap::default();
            for (value, from) in &mut incoming {
                self.out.block = *from;
                *value = *given.entry(*from).or_insert_with(|| self.bits(*value));
            }
            *self.out.function.incoming_mut(phi) = incoming;
        }
    }
}
