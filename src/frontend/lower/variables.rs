//! Gives variables their memory and their initial values.

use smallvec::{SmallVec, smallvec};

use super::Lowering;
use crate::frontend::ast::{BinaryOp, DeclId, Ty};
use crate::frontend::facts::{Declared, Initial, Role};
use crate::ir::{MemoryOp, Type, Value};
use crate::support::source::Span;

/// An initialiser that leaves more scalars than this to be zero clears its array with a loop.
const MAX_ZERO_STORES: u64 = 16;

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, id: DeclId) {
        match (self.facts.declared[id].role, self.ast.decls[id].body) {
            (_, Some(body)) => self.function(id, body),
            (Role::Local | Role::Static, _) if !self.ast.decls[id].name.text.is_empty() => {
                self.variable(id)
            }
            _ => {}
        }
    }

    pub(super) fn variable(&mut self, id: DeclId) {
        let (decl, first) = (&self.ast.decls[id], self.facts.declared[id].first);
        let Declared { ty, role, is_defined, is_only_a_value, .. } = self.facts.declared[first];
        if is_only_a_value || !is_defined {
            return;
        }
        let address = if role == Role::Local { self.allocate(id) } else { self.address_of(first) };
        match (role, &self.facts.initial[first]) {
            _ if decl.init.is_none() => {}
            (Role::Static, initial) => self.set_initial(address, initial),
            (_, &[only]) if only.ty == ty && self.facts.types.array(ty).is_none() => {
                let value = self.typed(only.value);
                self.assign(value, (address, ty), decl.name.span);
            }
            (_, initial) => self.initialize_parts(address, ty, initial, decl.name.span),
        }
    }

    /// In a loop, its values may read what it held on the last trip. So they are gathered elsewhere.
    pub(super) fn compound_literal(&mut self, id: DeclId) -> Value {
        let (declared, span) = (self.facts.declared[id], self.ast.decls[id].name.span);
        self.variable(id);
        let address = self.address_of(id);
        let is_constant = |part: &Initial| self.facts.constants[part.value].is_some();
        if declared.role == Role::Static || self.facts.initial[id].iter().all(is_constant) {
            return address;
        }
        let home = self.allocate(id);
        self.memory_op(MemoryOp::Move, home, address, self.size_of(declared.ty), span);
        home
    }

    pub(super) fn allocate(&mut self, id: DeclId) -> Value {
        let ty = self.ty(self.facts.declared[id].ty);
        let address = self.alloca(ty, self.ast.decls[id].name.span);
        *self.addresses[id].insert(address)
    }

    fn initialize_parts(&mut self, address: Value, ty: Ty, initial: &[Initial], span: Span) {
        let scalar = self.facts.types.innermost(ty);
        // The scalars to which this has still to give a zero, by their offsets.
        let mut zeros = (0..0).step_by(1).peekable();
        if self.is_record(scalar) || initial.iter().any(|part| part.ty != scalar) {
            self.memory_op(MemoryOp::Set, address, Value::zero(Type::I8), self.size_of(ty), span);
        } else {
            let (size, stride) = (self.size_of(ty), self.size_of(scalar));
            match size / stride - initial.len() as u64 {
                0..=MAX_ZERO_STORES => zeros = (0..size).step_by(stride as usize).peekable(),
                _ => self.clear_array(address, (size / stride) as i32, span),
            }
        }
        for part in initial.iter().map(Some).chain([None]) {
            let end = part.map_or(u64::MAX, |part| part.offset.into());
            while let Some(offset) =
                zeros.next_if(|&offset| offset <= end).filter(|&offset| offset < end)
            {
                let place = self.part_at((address, ty), offset, scalar, span);
                self.builder.store(Value::zero(self.pointee_of(place)), place, span);
            }
            part.into_iter().for_each(|&part| self.initialize_part(address, ty, part, span));
        }
    }

    fn initialize_part(
        &mut self,
        address: Value,
        whole: Ty,
        Initial { offset, ty, value }: Initial,
        span: Span,
    ) {
        let source = self.typed(value);
        let place = self.part_at((address, whole), offset.into(), ty, span);
        if self.facts.types.array(ty).is_some() {
            self.memory_op(
                MemoryOp::Move,
                place,
                source.0,
                self.size_of(ty).min(self.size_of(source.1)),
                span,
            );
        } else {
            self.assign(source, (place, ty), span);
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
        self.builder.store(Value::zero(self.pointee_of(element)), element, span);
        let next = self.arithmetic(BinaryOp::Add, Ty::INT, [index, Value::Int(1)], span);
        self.builder.store(next, counter, span);
        let has_more = self.arithmetic(BinaryOp::Lt, Ty::INT, [next, Value::Int(count)], span);
        self.builder.branch(has_more, body, done, span);
        self.builder.start(done);
    }

    /// The address of the part of type `wanted` that lies at `offset` in the variable.
    fn part_at(
        &mut self,
        (address, mut ty): (Value, Ty),
        mut offset: u64,
        wanted: Ty,
        span: Span,
    ) -> Value {
        let (types, mut indices): (_, SmallVec<_>) = (&self.facts.types, smallvec![Value::Int(0)]);
        while ty.index() != wanted.index() {
            let (index, start, inner) = match (types.array(ty), types.record(ty)) {
                (Some((element, _)), _) => {
                    let stride = self.size_of(element);
                    (offset / stride, offset - offset % stride, element)
                }
                (_, Some(record)) if !record.is_union => {
                    let index =
                        record.members.partition_point(|member| member.offset <= offset) - 1;
                    (index as u64, record.members[index].offset, record.members[index].ty)
                }
                _ => break,
            };
            indices.push(Value::Int(index as i32));
            (ty, offset) = (inner, offset - start);
        }
        let mut place = if indices.len() > 1 { self.gep(address, indices, span) } else { address };
        if offset > 0 {
            place = self.pointing_to(place, Ty::CHAR, span);
            place = self.gep(place, smallvec![Value::Int(offset as i32)], span);
        }
        self.pointing_to(place, wanted, span)
    }
}
