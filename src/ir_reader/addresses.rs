//! The instructions that make and use addresses.

use smallvec::smallvec;

use super::errors::{misfit, unsupported};
use super::names::Operand;
use super::parser::Parser;
use super::tokens::Kind;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Align, BinaryOp, CastOp, InstKind, MemoryOp, Type, Value};
use crate::runtime::STACK_TAKE_SYMBOL;

impl Parser<'_> {
    pub(super) fn alloca(&mut self) -> Result<Operand> {
        let (start, mut contents) = (self.cursor.span(), self.member_type()?);
        let natural = self.module.types.align(contents);
        if self.cursor.has_operand() && self.cursor.eat(",") {
            let count = self.scalar()?;
            match count.integer().map(u32::try_from) {
                // A variable-length array stays one, even if its length has become a constant.
                _ if self.body.saves_stack => return self.variable_alloca(contents, count),
                Some(Ok(1)) => {}
                Some(Ok(count)) => {
                    self.opaque_pointer()?;
                    let array = self.module.types.array_of(count, contents);
                    contents = self.check_sized(array, self.cursor.since(start))?;
                }
                _ => return self.variable_alloca(contents, count),
            }
        }
        let contents = self.in_memory(contents)?;
        let align =
            Align::beyond(&self.module.types, contents, self.cursor.alignment().unwrap_or(natural));
        let alloca = self.out().alloca(contents, align);
        self.body.note_alloca(alloca);
        Ok(Operand::whole(self.type_of(alloca), alloca))
    }

    /// One that takes its memory where it stands, and not in the entry block.
    fn variable_alloca(&mut self, element: Type, count: Value) -> Result<Operand> {
        if !self.type_of(count).is_int() {
            return Err(misfit(self.so_far()));
        } else if self.cursor.alignment() > Some(16) {
            return Err(unsupported(self.so_far(), "this alignment for a variable length"));
        }
        let mut out = self.out();
        let (stride, mut size) =
            (out.module.types.size(element), out.resized(count, Type::I64, CastOp::ZExt));
        if stride != 1 {
            size = out.binary_with(BinaryOp::Mul, size, stride as i64);
        }
        let bytes = self.library_call(STACK_TAKE_SYMBOL, &[size]).expect("the library has a stack");
        let ty = self.module.types.pointer_to(element);
        Ok(Operand::whole(ty, self.out().cast(CastOp::BitCast, bytes, ty)))
    }

    /// Memory that the file does not have.
    pub(super) fn temporary(&mut self, ty: Type) -> Result<Value> {
        let contents = self.in_memory(ty)?;
        self.opaque_pointer().map(|_| self.out().alloca(contents, None))
    }

    /// A variable holds an array where the file has a vector.
    pub(super) fn in_memory(&mut self, ty: Type) -> Result<Type> {
        let Some(lane) = self.module.types.lane(ty) else { return Ok(ty) };
        self.opaque_pointer()?;
        self.check_addressable(ty)?;
        let types = &mut self.module.types;
        Ok(types.array_of((types.size(ty) / types.size(lane)) as u32, lane))
    }

    /// Lanes of other widths have no addresses of their own.
    fn check_addressable(&self, ty: Type) -> Result<()> {
        match self.module.types.lane(ty).map(Type::width) {
            None | Some(8 | 16 | 32 | 64) => Ok(()),
            _ => Err(unsupported(self.so_far(), "this vector in memory")),
        }
    }

    /// `volatile` is dropped: only the program itself sees its memory.
    fn access_type(&mut self) -> Result<Type> {
        if self.cursor.peek() == "atomic" {
            return Err(unsupported(self.cursor.span(), "`atomic`"));
        }
        self.cursor.eat("volatile");
        self.sized_type()
    }

    pub(super) fn load(&mut self) -> Result<Operand> {
        let (ty, address) = (self.access_type()?, self.next_scalar()?);
        self.load_from(address, ty)
    }

    pub(super) fn load_from(&mut self, address: Value, ty: Type) -> Result<Operand> {
        self.check_addressable(ty)?;
        if self.is_wave(ty) {
            let (addresses, mask) = (self.lane_addresses(ty, address)?, self.all_lanes());
            return self.gather(&addresses, &mask, &Operand::whole(ty, Value::Undef(ty)));
        }
        self.build(ty, |parser, _, (part, offset)| {
            let address = if part == ty { address } else { parser.byte_at(address, offset)? };
            Ok(parser.out().load(address, part))
        })
    }

    pub(super) fn store(&mut self) -> Result<()> {
        let ty = self.access_type()?;
        if !self.module.types.is_aggregate(ty) || self.cursor.kind() == Kind::Local {
            let (value, address) = (self.value(ty)?, self.next_scalar()?);
            return self.store_to(address, &value);
        }
        // A constant may be huge, and is mostly zeros.
        let (contents, start) = (self.contents(ty)?, self.next_scalar()?);
        let size = self.size_of(ty);
        self.out().memory_op(MemoryOp::Set, start, Value::zero(Type::I8), size);
        for (offset, value) in contents {
            let address = self.byte_at(start, offset)?;
            self.out().store(value, address);
        }
        Ok(())
    }

    pub(super) fn store_to(&mut self, address: Value, whole: &Operand) -> Result<()> {
        self.check_addressable(whole.ty)?;
        if self.is_wave(whole.ty) {
            let (addresses, mask) = (self.lane_addresses(whole.ty, address)?, self.all_lanes());
            return self.scatter(whole, &addresses, &mask);
        }
        for (&value, (part, offset)) in whole.parts.iter().zip(self.leaves(whole.ty)?) {
            let address = if part == whole.ty { address } else { self.byte_at(address, offset)? };
            self.out().store(value, address);
        }
        Ok(())
    }

    pub(super) fn size_of(&self, ty: Type) -> Value {
        Value::int_of(Type::I64, self.module.types.size(ty) as i64)
    }

    pub(super) fn gep(&mut self) -> Result<Operand> {
        let (start, written) = (self.cursor.span(), self.member_type()?);
        let pointee = self.in_memory(written)?;
        let mut operands = vec![self.next_typed_value()?];
        while self.cursor.has_operand() && self.cursor.eat(",") {
            self.cursor.eat("inrange");
            let index = self.typed_value()?;
            if !self.module.types.lanes(index.ty).1.is_int() {
                return Err(misfit(self.so_far()));
            }
            let parts = index.parts.iter().map(|&part| self.as_index(part)).collect();
            operands.push(Operand { parts, ..index });
        }
        let first: Vec<Value> = operands.iter().skip(1).map(|index| index.parts[0]).collect();
        let reached = self.module.types.gep_target(pointee, &first).ok_or_else(|| {
            let message = "there are too many indices, or one of them names no field";
            Diagnostic::at(self.cursor.since(start), message)
        })?;
        let pointer = self.module.types.pointer_to(reached);
        let ty = self.shaped_like(&operands, pointer);
        self.map(ty, &operands, |parser, it, ty| {
            Ok(parser
                .out()
                .emit(InstKind::Gep { pointee, base: it[0], indices: it[1..].into() }, ty))
        })
    }

    /// An index has 32 bits, unless it needs 64.
    fn as_index(&mut self, index: Value) -> Value {
        if let Some(Ok(small)) = index.integer().map(i32::try_from) {
            return Value::Int(small);
        }
        if let Some(&InstKind::Cast { op: CastOp::SExt, value }) =
            self.body.function.definition(index)
            && self.type_of(value) == Type::I32
        {
            return value;
        }
        match self.type_of(index).int_bits() {
            Some(bits) => {
                self.out().resized(index, Type::int(bits.next_multiple_of(32)), CastOp::SExt)
            }
            None => index,
        }
    }

    pub(super) fn byte_at(&mut self, base: Value, offset: u64) -> Result<Value> {
        let indices = self.opaque_pointer().map(|_| smallvec![Value::Int(offset as i32)])?;
        Ok(if offset == 0 { base } else { self.out().gep(Type::I8, base, indices) })
    }
}
