//! Gives variables their memory and their initial values, and computes addresses in them.

use smallvec::{SmallVec, smallvec};

use super::link_names::link_name;
use super::{Lowering, scalar_type, zero};
use crate::frontend::ast::{BinaryOp, ExprId, ExprKind, VarId};
use crate::ir::{Global, InstKind, Piece, Type, Value};
use crate::support::source::Span;

/// An initialiser that leaves more scalars than this to be zero clears its array with a loop.
const MAX_ZERO_STORES: u64 = 16;

impl Lowering<'_> {
    /// The type of the variable's memory. An array parameter holds a pointer.
    pub(super) fn variable_type(&mut self, id: VarId) -> Type {
        let (var, types) = (&self.ast.vars[id], &mut self.module.types);
        let dims = self.facts.dims[id].iter();
        let ty = dims.rfold(scalar_type(var.scalar), |element, &len| types.array_of(len, element));
        if var.open_dim.is_some() { types.pointer_to(ty) } else { ty }
    }

    /// Every use of a scalar constant has been folded.
    fn needs_memory(&self, id: VarId) -> bool {
        !self.ast.vars[id].is_const || !self.facts.dims[id].is_empty()
    }

    pub(super) fn global(&mut self, id: VarId) {
        if !self.needs_memory(id) {
            return;
        }
        let var = &self.ast.vars[id];
        let initial = self.facts.initial[id].iter().map(|&(index, value)| {
            let value = self.facts.constants[value].expect("the checker requires a constant");
            (index, value.convert(var.scalar).bits())
        });
        let ty = self.variable_type(id);
        let scalar = self.module.types.innermost(ty);
        let initial = initial.filter(|&(_, bits)| bits != 0).filter_map(|(index, bits)| {
            Some(Piece::number(4 * index, Value::from_bits(scalar, bits.into())?))
        });
        let global =
            Global::new(&mut self.module.types, link_name(var.name.text), ty, var.name.span);
        let global = Global { is_constant: var.is_const, initial: initial.collect(), ..global };
        let global = self.module.globals.push(global);
        self.addresses[id] = Some(Value::Global(global));
    }

    pub(super) fn local(&mut self, id: VarId) {
        if !self.needs_memory(id) {
            return;
        }
        let address = self.allocate(id);
        if self.ast.vars[id].init.is_none() {
            return;
        }
        let span = self.ast.vars[id].name.span;
        match (&self.facts.dims[id], &self.facts.initial[id]) {
            ([], &[(_, value)]) => {
                let value = self.expression(value);
                self.assign(value, address, span);
            }
            _ => self.initialize_elements(id, address, span),
        }
    }

    fn initialize_elements(&mut self, id: VarId, address: Value, span: Span) {
        let initial = &self.facts.initial[id];
        let count = self.module.types.words(self.pointee_of(address));
        let mut values: SmallVec<[(u32, Option<ExprId>); 1]> = SmallVec::new();
        if count - initial.len() as u64 > MAX_ZERO_STORES {
            self.clear_array(address, count as i32, span);
            values.extend(initial.iter().map(|&(position, value)| (position, Some(value))));
        } else {
            values.extend((0..count as u32).map(|position| (position, None)));
            initial.iter().for_each(|&(position, value)| values[position as usize].1 = Some(value));
        }
        for (position, value) in values {
            let value = value.map_or(Value::Int(0), |value| self.expression(value));
            let element = self.element_at(id, address, position, span);
            self.assign(value, element, span);
        }
    }

    /// Writes `i = 0; do { array[i] = 0; i = i + 1; } while (i < count);` over all scalars.
    fn clear_array(&mut self, array: Value, count: i32, span: Span) {
        let first = self.first_scalar(array, span);
        let counter = self.alloca(Type::I32, span);
        self.builder.store(Value::Int(0), counter, span);
        let [body, done] = [(); 2].map(|()| self.builder.new_block());
        self.builder.jump(body, span);

        self.builder.start(body);
        let index = self.load(counter, span);
        let element = self.gep(first, smallvec![index], span);
        self.builder.store(zero(self.pointee_of(element)), element, span);
        let next = self.binary(BinaryOp::Add, index, Value::Int(1), span);
        self.builder.store(next, counter, span);
        let has_more = self.compare(BinaryOp::Lt, next, Value::Int(count), span);
        self.builder.branch(has_more, body, done, span);
        self.builder.start(done);
    }

    /// The address of the scalar that has `position` in row-major order.
    fn element_at(&mut self, id: VarId, address: Value, mut position: u32, span: Span) -> Value {
        let mut indices = SmallVec::new();
        for &len in self.facts.dims[id].iter().rev() {
            indices.push(Value::Int((position % len) as i32));
            position /= len;
        }
        if indices.is_empty() {
            return address;
        }
        indices.push(Value::Int(0));
        indices.reverse();
        self.gep(address, indices, span)
    }

    pub(super) fn allocate(&mut self, id: VarId) -> Value {
        let ty = self.variable_type(id);
        let address = self.alloca(ty, self.ast.vars[id].name.span);
        self.addresses[id] = Some(address);
        address
    }

    /// The address of what the variable expression `id` names.
    pub(super) fn address(&mut self, id: ExprId) -> Value {
        let (expr, var) = (&self.ast.exprs[id], self.facts.bindings[id]);
        let ExprKind::Variable { indices, .. } = expr.kind else {
            unreachable!("the checker allows only variables here")
        };
        let subscripts = &self.ast[indices];
        let address = self.addresses[var].expect("a variable is declared before its uses");
        if subscripts.is_empty() {
            return address;
        }
        // A parameter points at its first element. An array needs an index 0 to get there.
        let (base, mut indices) = match self.ast.vars[var].open_dim {
            Some(_) => (self.load(address, expr.span), SmallVec::new()),
            None => (address, smallvec![Value::Int(0)]),
        };
        indices.extend(subscripts.iter().map(|&subscript| self.expression(subscript)));
        self.gep(base, indices, expr.span)
    }

    pub(super) fn first_element(&mut self, array: Value, span: Span) -> Value {
        self.gep(array, smallvec![Value::Int(0); 2], span)
    }

    pub(super) fn first_scalar(&mut self, array: Value, span: Span) -> Value {
        let levels = std::iter::successors(Some(self.pointee_of(array)), |&ty| {
            self.module.types.element(ty)
        });
        self.gep(array, levels.map(|_| Value::Int(0)).collect(), span)
    }

    fn gep(&mut self, base: Value, indices: SmallVec<[Value; 2]>, span: Span) -> Value {
        let pointee = self.pointee_of(base);
        let types = &mut self.module.types;
        let reached = indices[1..].iter().try_fold(pointee, |ty, _| types.element(ty));
        let ty = types.pointer_to(reached.expect("the checker counted the subscripts"));
        self.builder.emit(InstKind::Gep { pointee, base, indices }, ty, span)
    }

    pub(super) fn alloca(&mut self, contents: Type, span: Span) -> Value {
        let ty = self.module.types.pointer_to(contents);
        self.builder.emit(InstKind::Alloca(contents, None), ty, span)
    }

    pub(super) fn load(&mut self, address: Value, span: Span) -> Value {
        self.builder.emit(InstKind::Load { address }, self.pointee_of(address), span)
    }

    /// Stores `value`, converted to the type of the place, and returns that.
    pub(super) fn assign(&mut self, value: Value, address: Value, span: Span) -> Value {
        let value = self.convert(value, self.pointee_of(address), span);
        self.builder.store(value, address, span);
        value
    }
}
