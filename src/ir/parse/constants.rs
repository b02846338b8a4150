//! Numbers, and the initial contents of memory.

use super::errors::unsupported;
use super::parser::Parser;
use super::tokens::Kind;
use super::written::Written;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Type, Value};

impl Parser<'_> {
    /// A constant of a type that is not an array.
    pub(super) fn scalar_constant(&mut self, ty: &Written) -> Result<Value> {
        let (span, kind, text) = (self.cursor.span(), self.cursor.kind(), self.cursor.peek());
        let is_zero = text == "zeroinitializer";
        let integer = if is_zero { Some(0) } else { text.parse::<i64>().ok() };
        let float =
            if is_zero { Some(0.0) } else { parse_float(text).filter(|_| kind == Kind::Float) };
        let value = match (ty.ir(), integer, float) {
            (ty, ..) if text == "undef" || text == "poison" => Value::Undef(ty),
            (Type::I1, ..) if text == "true" || text == "false" => Value::Bool(text == "true"),
            (Type::I1, Some(value), _) => Value::Bool(value & 1 == 1),
            (Type::I32, Some(value), _) => Value::Int(value as i32),
            (Type::FLOAT, _, Some(value)) if value.is_nan() || f64::from(value as f32) == value => {
                Value::Float((value as f32).to_bits())
            }
            (Type::FLOAT, _, Some(value)) => {
                let nearest = f64::from(value as f32).to_bits();
                return Err(Diagnostic::at(span, "a `float` cannot hold this number exactly")
                    .with_help(format!("the nearest that it can hold is written {nearest:#x}")));
            }
            (Type::DOUBLE, _, Some(value)) => Value::double(value),
            _ if text == "null" => return Err(unsupported(span, "`null`")),
            _ => {
                return Err(self
                    .cursor
                    .expected(&format!("a value of type {}", self.describe(ty))));
            }
        };
        self.cursor.advance();
        Ok(value)
    }

    /// A constant made of `i32`s or `float`s, as the (index, bits) of those that are not zero.
    pub(super) fn contents(&mut self, ty: &Written) -> Result<Vec<(u32, u32)>> {
        let mut nonzero = Vec::new();
        self.add_contents(ty, 0, &mut nonzero)?;
        Ok(nonzero)
    }

    fn add_contents(&mut self, ty: &Written, first: u32, out: &mut Vec<(u32, u32)>) -> Result<()> {
        if ["zeroinitializer", "undef", "poison"].iter().any(|word| self.cursor.eat(word)) {
            return Ok(());
        }
        let Some(count) = self.part_count(ty) else {
            let bits = self.scalar_constant(ty)?.bits().filter(|&bits| bits != 0);
            out.extend(bits.map(|bits| (first, bits)));
            return Ok(());
        };

        let is_structure = matches!(ty, Written::Pieces(pieces) if pieces.len.is_none());
        let is_packed = is_structure && self.cursor.eat("<");
        self.cursor.expect(if is_structure { "{" } else { "[" })?;
        let mut next = first;
        for index in 0..count {
            if index > 0 && !self.cursor.eat(",") {
                return Err(self
                    .cursor
                    .expected(&format!("`,` and the rest of the {count} elements")));
            }
            let (start, part) = (self.cursor.span(), self.written_type()?);
            if Some(&part) != self.part(ty, index).as_ref() {
                let message = format!("this is not an element of {}", self.describe(ty));
                return Err(Diagnostic::at(self.cursor.since(start), message));
            }
            self.add_contents(&part, next, out)?;
            next += self.module.types.words(part.ir()) as u32;
        }
        self.cursor.expect(if is_structure { "}" } else { "]" })?;
        if is_packed { self.cursor.expect(">") } else { Ok(()) }
    }
}

/// In hexadecimal, a number of either float type is given by the bits of a double.
fn parse_float(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(f64::from_bits),
        None => text.parse().ok(),
    }
}
