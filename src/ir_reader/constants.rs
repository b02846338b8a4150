//! Constants, and the initial contents of globals.

use super::attributes::is_among;
use super::errors::unsupported;
use super::names::Operand;
use super::operand::{member, member_count};
use super::parser::{Parser, Symbol};
use super::tokens::Kind;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BinaryOp, CastOp, GlobalId, InstKind, Piece, Step, Type, TypeKind, Value};
use crate::support::encoding::encode;

const EXPRESSIONS: &str = "getelementptr bitcast addrspacecast ptrtoint inttoptr trunc zext sext \
    add sub mul shl and or xor icmp select";

/// Scalars with their offsets, in order. What is left out is zero.
pub(super) type Contents = Vec<(u64, Value)>;

impl Parser<'_> {
    pub(super) fn constant(&mut self, ty: Type) -> Result<Operand> {
        if self.cursor.eat("undef") || self.cursor.eat("poison") {
            return self.build(ty, |_, _, (ty, _)| Ok(Value::Undef(ty)));
        }
        if member_count(&self.module.types, ty).is_none() {
            return Ok(Operand::whole(ty, self.scalar_constant(ty)?));
        }
        let (scalars, mut given) = (self.scalars(ty)?, self.contents(ty)?.into_iter().peekable());
        let parts = scalars.into_iter().map(|(ty, offset)| {
            given.next_if(|given| given.0 == offset).map_or(Value::zero(ty), |given| given.1)
        });
        let operand = Operand { ty, parts: parts.collect() };
        match self.module.types.lane(ty).filter(|_| self.keeps_vectors) {
            None => Ok(operand),
            Some(lane) if self.module.types.is_pointer(lane) => Err(self.reread()),
            Some(_) if !operand.parts.iter().all(|part| part.is_constant()) => Err(self.reread()),
            Some(lane)
                if !matches!(lane, Type::I1 | Type::I32 | Type::FLOAT)
                    && operand.parts.iter().any(|&part| part != operand.parts[0]) =>
            {
                Err(self.reread())
            }
            Some(lane) => Ok(Operand::whole(ty, self.module.vector_constant(lane, operand.parts))),
        }
    }

    /// A constant expression becomes instructions.
    fn scalar_constant(&mut self, ty: Type) -> Result<Value> {
        let (span, kind, text) = (self.cursor.span(), self.cursor.kind(), self.cursor.peek());
        let value = match (kind, text) {
            (Kind::Integer, _) if let (true, Ok(value)) = (ty.is_int(), text.parse::<i128>()) => {
                Value::int_of(ty, value as i64)
            }
            (Kind::Float, _) if let Some(value) = parse_float(text).filter(|_| ty.is_float()) => {
                let nearest = ty.real(ty.rounded(value));
                if nearest != value && !value.is_nan() {
                    let help =
                        format!("the nearest that it can hold is written {:#x}", nearest.to_bits());
                    return Err(Diagnostic::at(span, "a `float` cannot hold this number exactly")
                        .with_help(help));
                }
                if ty == Type::DOUBLE {
                    Value::double(value)
                } else {
                    Value::Float((value as f32).to_bits())
                }
            }
            (Kind::Global, _) => {
                let value = match self.symbol()? {
                    Symbol::Global(id) => Value::Global(id),
                    Symbol::Function(id) => Value::Function(id),
                    _ => return Err(Diagnostic::at(span, "an intrinsic can only be called")),
                };
                return self.check_type(self.type_of(value), ty, span).map(|()| value);
            }
            (_, "undef" | "poison") => Value::Undef(ty),
            (_, "zeroinitializer") => Value::zero(ty),
            (_, "true" | "false") if ty == Type::I1 => Value::Bool(text == "true"),
            (_, "null") if self.module.types.is_pointer(ty) => Value::Null(ty),
            (_, "blockaddress") => return Err(unsupported(span, "the address of a block")),
            _ if is_among(text, EXPRESSIONS) => {
                let result = self.nested(Self::constant_expression)?;
                return self.check_type(result.ty, ty, span).map(|()| result.parts[0]);
            }
            _ => {
                return Err(self
                    .cursor
                    .expected(&format!("a value of type {}", self.describe(ty))));
            }
        };
        self.cursor.advance();
        Ok(value)
    }

    pub(super) fn contents(&mut self, ty: Type) -> Result<Contents> {
        let mut contents = Vec::new();
        self.add_contents(ty, 0, &mut contents)?;
        Ok(contents)
    }

    fn add_contents(&mut self, ty: Type, start: u64, out: &mut Contents) -> Result<()> {
        let types = &self.module.types;
        let Some(count) = member_count(types, ty) else {
            let value = self.scalar_constant(ty)?;
            out.extend((value.all_bits() != Some(0)).then_some((start, value)));
            return Ok(());
        };
        if ["zeroinitializer", "undef", "poison"].iter().any(|word| self.cursor.eat(word)) {
            return Ok(());
        }
        if let Some(half) = self.high_half(ty) {
            let text = self.cursor.peek();
            let bits = text.parse().or_else(|_| text.parse::<u128>().map(u128::cast_signed));
            let bits: i128 = bits.map_err(|_| self.cursor.expected("an integer"))?;
            out.push((start, Value::int_of(Type::I64, bits as i64)));
            out.push((start + 8, Value::int_of(half, (bits >> 64) as i64)));
            self.cursor.advance();
            return Ok(());
        }
        let brackets: (&[&str], &[&str]) = match types.kind(ty) {
            TypeKind::Array { element: Type::I8, .. } if self.cursor.eat("c") => {
                return self.add_string(count, start, out);
            }
            TypeKind::Vector { element, .. } if self.cursor.eat("splat") => {
                return self.add_splat(ty, element, start, out);
            }
            TypeKind::Array { .. } => (&["["], &["]"]),
            TypeKind::Vector { .. } => (&["<"], &[">"]),
            _ if types.structure(ty).is_some_and(|it| it.is_packed) => (&["<", "{"], &["}", ">"]),
            _ => (&["{"], &["}"]),
        };
        brackets.0.iter().try_for_each(|open| self.cursor.expect(open))?;
        for index in 0..count {
            if index > 0 && !self.cursor.eat(",") {
                return Err(self
                    .cursor
                    .expected(&format!("`,` and the rest of the {count} elements")));
            }
            let (own, offset) = member(&self.module.types, ty, index);
            self.expect_member(own, ty)?;
            self.nested(|parser| parser.add_contents(own, start + offset, out))?;
        }
        brackets.1.iter().try_for_each(|close| self.cursor.expect(close))
    }

    fn expect_member(&mut self, own: Type, whole: Type) -> Result<()> {
        let start = self.cursor.span();
        if self.written_type()? == own {
            return Ok(());
        }
        let message = format!("this is not an element of {}", self.describe(whole));
        Err(Diagnostic::at(self.cursor.since(start), message))
    }

    fn add_splat(&mut self, ty: Type, lane: Type, start: u64, out: &mut Contents) -> Result<()> {
        self.cursor.expect("(")?;
        self.expect_member(lane, ty)?;
        let value = self.scalar_constant(lane)?;
        out.extend(self.scalars(ty)?.iter().map(|&(_, offset)| (start + offset, value)));
        self.cursor.expect(")")
    }

    /// In a string, `\0A` is a byte and `\\` a backslash.
    fn add_string(&mut self, count: usize, start: u64, out: &mut Contents) -> Result<()> {
        if self.cursor.kind() != Kind::String {
            return Err(self.cursor.expected("a string"));
        }
        let (span, text) = (self.cursor.span(), self.cursor.advance());
        let written = encode(&text[1..text.len() - 1]);
        let (mut rest, mut bytes) = (&written[..], Vec::new());
        let digit = |byte: u8| char::from(byte).to_digit(16);
        while let Some(&first) = rest.first() {
            let (byte, len) = match *rest {
                [b'\\', b'\\', ..] => (first, 2),
                [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                    ((16 * high + low) as u8, 3)
                }
                _ => (first, 1),
            };
            bytes.push(byte);
            rest = &rest[len..];
        }
        if bytes.len() != count {
            let message =
                format!("this string has {} bytes, but its type has {count}", bytes.len());
            return Err(
                Diagnostic::at(span, message).with_help("an escape such as `\\0A` is one byte")
            );
        }
        let nonzero = (start..).zip(bytes).filter(|&(_, byte)| byte != 0);
        out.extend(nonzero.map(|(offset, byte)| (offset, Value::int_of(Type::I8, byte.into()))));
        Ok(())
    }

    /// Reads what a global of the written type `ty` starts as.
    pub(super) fn initializer(&mut self, id: GlobalId, ty: Type) -> Result<()> {
        self.begin_scratch_body();
        let (mut pieces, mut is_relative) = (Vec::new(), false);
        for (mut offset, mut value) in self.contents(ty)? {
            // clang keeps a `switch`'s table of addresses as distances from the table.
            if let Some(&InstKind::Cast { op: CastOp::Trunc, value: distance }) =
                self.body.function.definition(value)
                && let Some((target, table)) =
                    self.body.function.operands_of(BinaryOp::Sub, distance)
                && self.evaluate(table) == Some((Value::Global(id), 0))
            {
                (offset, value, is_relative) = (2 * offset, target, true);
            }
            let found = self.evaluate(value);
            let (value, addend) =
                found.ok_or_else(|| unsupported(self.so_far(), "this constant expression"))?;
            if !matches!(value, Value::Undef(_)) && value.all_bits() != Some(0) {
                pieces.push(Piece { offset: offset as u32, value, addend: addend as i32 });
            }
        }
        if is_relative {
            let len = self.module.types.size(ty).div_ceil(4) as u32;
            self.module.globals[id].ty = self.module.types.array_of(len, self.opaque_pointer()?);
        }
        self.module.globals[id].initial = pieces;
        Ok(())
    }

    /// A number, or a symbol and the bytes to add to its address.
    fn evaluate(&self, value: Value) -> Option<(Value, i64)> {
        let Value::Inst(id) = value else { return Some((value, 0)) };
        let (inst, types) = (&self.body.function.insts[id], &self.module.types);
        let (base, addend) = match inst.kind {
            InstKind::Cast { op, value } => {
                let (inner, to) = (self.evaluate(value)?, inst.ty);
                let Some(bits) = inner.0.all_bits() else {
                    return Some(inner).filter(|_| to.width() == 64);
                };
                let bits = op.apply(self.type_of(value), to, bits);
                return Some((
                    Value::from_bits(to, bits).or(Value::from_bits(Type::I64, bits))?,
                    0,
                ));
            }
            InstKind::Binary { op: BinaryOp::Add, lhs, rhs } => (lhs, rhs.integer()?),
            InstKind::Binary { op: BinaryOp::Sub, lhs, rhs } => {
                (lhs, rhs.integer()?.wrapping_neg())
            }
            InstKind::Gep { pointee, base, ref indices } => {
                (base, Step::total(types.gep_steps(pointee, indices))?)
            }
            _ => return None,
        };
        let (base, before) = self.evaluate(base)?;
        Some(match base.all_bits() {
            Some(bits) => {
                let ty = base.number_type().filter(|ty| ty.is_int()).unwrap_or(Type::I64);
                (Value::int_of(ty, addend.wrapping_add(bits as i64)), 0)
            }
            None => (base, before.wrapping_add(addend)),
        })
    }
}

/// In hexadecimal, a number of either float type is given by the bits of a double.
fn parse_float(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(f64::from_bits),
        None => text.parse().ok(),
    }
}
