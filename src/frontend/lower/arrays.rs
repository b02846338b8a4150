//! Lowers subscripts, and the initialisers of local arrays and structures.

use smallvec::{SmallVec, smallvec};

use super::c::Field;
use super::{Lowering, Typed};
use crate::dialect::Rule;
use crate::frontend::ast::*;
use crate::frontend::facts::Initial;
use crate::ir::{InstKind, MemoryOp, Signature, Type, Value};
use crate::runtime::NEGATIVE_INDEX_SYMBOL;
use crate::support::source::Span;

/// An initialiser that leaves more scalars than this to be zero clears its array with a loop.
const MAX_ZERO_STORES: u64 = 16;

impl Lowering<'_> {
    /// All subscripts of one array go into one `getelementptr`.
    pub(super) fn element(&mut self, id: ExprId, mut base: ExprId, index: ExprId) -> Value {
        let (span, facts) = (self.ast.exprs[id].span, self.facts);
        if facts.type_of[base].is_integer() || facts.types.has_variable_size(facts.type_of[id]) {
            let operands = [self.typed(base), self.typed(index)];
            return self.pointer_sum(BinaryOp::Add, operands, span);
        }
        let is_array = |id| facts.types.array(facts.type_of[id]).is_some();
        let mut subscripts: SmallVec<[ExprId; 4]> = smallvec![index];
        while let ExprKind::Index { base: outer, index } = self.ast.exprs[base].kind
            && is_array(base)
            && !facts.types.has_variable_size(facts.type_of[base])
            && !facts.type_of[outer].is_integer()
        {
            subscripts.push(index);
            base = outer;
        }
        // A pointer points at its first element. An array needs an index 0 to get there.
        let (base, mut indices) = match is_array(base) {
            true => (self.address(base), smallvec![Value::Int(0)]),
            false => (self.expression(base), SmallVec::new()),
        };
        for &subscript in subscripts.iter().rev() {
            let value = self.typed(subscript);
            let index = self.index(value, span);
            if self.dialect.follows(Rule::CheckedSubscripts) {
                self.check_sign(index, span);
            }
            indices.push(index.0);
        }
        self.gep(base, indices, span)
    }

    /// In cminus-f a negative subscript ends the program.
    fn check_sign(&mut self, index: Typed, span: Span) {
        if index.0.integer().is_some_and(|constant| constant >= 0) {
            return;
        }
        let [negative, rest] = [(); 2].map(|()| self.layout.new_block());
        let is_negative = self.test(BinaryOp::Lt, index, span);
        self.at(span).branch(is_negative, negative, rest);
        self.layout.start(negative);
        let signature = Signature { result: Type::VOID, params: Vec::new(), is_variadic: false };
        let handler = self.import_function(NEGATIVE_INDEX_SYMBOL, &signature, Span::default());
        self.emit_call(handler, signature, Vec::new(), span);
        self.at(span).end_with(InstKind::Unreachable);
        self.layout.start(rest);
    }

    /// The IR takes an index as signed.
    pub(super) fn index(&mut self, value: Typed, span: Span) -> Typed {
        let ty = if matches!(value.1.promoted(), Ty::INT | Ty::FLOAT) { Ty::INT } else { Ty::LONG };
        (self.convert(value, ty, span), ty)
    }

    pub(super) fn first_scalar(&mut self, array: Value, span: Span) -> Value {
        let levels = std::iter::successors(Some(self.pointee_of(array)), |&ty| {
            self.module.types.element(ty)
        });
        self.gep(array, levels.map(|_| Value::Int(0)).collect(), span)
    }

    pub(super) fn gep(&mut self, base: Value, indices: SmallVec<[Value; 2]>, span: Span) -> Value {
        let pointee = self.pointee_of(base);
        self.at(span).gep(pointee, base, indices)
    }

    pub(super) fn initialize_parts(
        &mut self,
        address: Value,
        ty: Ty,
        initial: &[Initial],
        span: Span,
    ) {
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
                let zero = Value::zero(self.pointee_of(place));
                self.at(span).store(zero, place);
            }
            part.into_iter().for_each(|&part| self.initialize_part(address, ty, part, span));
        }
    }

    fn initialize_part(
        &mut self,
        address: Value,
        whole: Ty,
        Initial { offset, ty, value, bits }: Initial,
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
        } else if let Some(bits) = bits {
            self.write_field(source, Field { address: place, ty, bits }, ty, span);
        } else {
            self.assign(source, (place, ty), span);
        }
    }

    /// Writes `i = 0; do { array[i] = 0; i = i + 1; } while (i < count);` over all scalars.
    fn clear_array(&mut self, array: Value, count: i32, span: Span) {
        let first = self.first_scalar(array, span);
        let counter = self.alloca(Type::I32, span);
        self.at(span).store(Value::Int(0), counter);
        let [body, done] = [(); 2].map(|()| self.layout.new_block());
        self.at(span).jump(body);

        self.layout.start(body);
        let index = self.load(counter, span);
        let element = self.gep(first, smallvec![index], span);
        let zero = Value::zero(self.pointee_of(element));
        self.at(span).store(zero, element);
        let next = self.arithmetic(BinaryOp::Add, Ty::INT, [index, Value::Int(1)], span);
        self.at(span).store(next, counter);
        let has_more = self.arithmetic(BinaryOp::Lt, Ty::INT, [next, Value::Int(count)], span);
        self.at(span).branch(has_more, body, done);
        self.layout.start(done);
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
                (_, Some(record)) if record.has_fields_in_ir() => {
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
            place = self.byte_at(place, offset, span);
        }
        self.pointing_to(place, wanted, span)
    }
}
