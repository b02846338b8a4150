//! Calls, and what becomes of those to LLVM's intrinsics.

use super::attributes::{CONVENTIONS, OF_VALUES};
use super::errors::unsupported;
use super::instructions::Outcome;
use super::intrinsics::Intrinsic;
use super::parser::{Parser, Symbol};
use super::tokens::{Kind, tokenize};
use super::written::Written;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BinaryOp, InstKind, Type, Value};
use crate::support::source::Span;
use crate::support::text::counted;

impl Parser<'_> {
    /// `TYPE @name(TYPE VALUE, ...)`
    pub(super) fn call(&mut self) -> Result<Outcome> {
        [CONVENTIONS, OF_VALUES, "addrspace"]
            .into_iter()
            .try_for_each(|words| self.cursor.skip_attributes(words))?;
        let ty = if self.cursor.eat("void") { Type::VOID } else { self.exact(Self::value_type)? };
        if self.cursor.peek() == "(" {
            self.cursor.skip_group()?;
        }
        if self.cursor.kind() == Kind::Local {
            return Err(unsupported(self.cursor.span(), "a call through a pointer"));
        }
        let span = self.cursor.span();
        let value = match self.symbol()? {
            Symbol::Function(callee) => {
                let args =
                    self.arguments(|parser| parser.exact(Self::value_type).map(Written::Ir))?;
                let expected = self.module.functions[callee].params.len();
                if args.len() != expected {
                    let message =
                        format!("this takes {}, not {}", counted(expected, "argument"), args.len());
                    return Err(Diagnostic::at(span, message));
                }
                self.emit(InstKind::Call { callee: crate::ir::Callee::Direct(callee), args }, ty)
            }
            Symbol::Intrinsic(intrinsic @ (Intrinsic::Ignored | Intrinsic::RestoreStack)) => {
                self.body.restores_stack |= intrinsic == Intrinsic::RestoreStack;
                self.cursor.skip_group()?;
                Value::Undef(ty)
            }
            Symbol::Intrinsic(intrinsic) => {
                let args = self.arguments(Self::value_type)?;
                self.expand(intrinsic, &args, ty)?
            }
            _ => return Err(Diagnostic::at(span, "this is not a function")),
        };
        while !self.cursor.starts_line() && self.cursor.kind() == Kind::Annotation {
            self.cursor.advance();
        }
        Ok((ty != Type::VOID).then_some((value, Written::Ir(ty))))
    }

    fn arguments(&mut self, read_type: fn(&mut Self) -> Result<Written>) -> Result<Vec<Value>> {
        let mut args = Vec::new();
        self.cursor.expect("(")?;
        while !self.cursor.eat(")") {
            if !args.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `)`"));
            }
            let ty = read_type(self)?;
            self.cursor.skip_attributes(OF_VALUES)?;
            args.push(self.value(&ty)?);
        }
        Ok(args)
    }

    fn expand(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Type) -> Result<Value> {
        let span = self.cursor.since(self.body.start);
        match (intrinsic, args) {
            (Intrinsic::MemSet, &[to, Value::Int(byte), Value::Int(bytes), ..])
                if bytes % 4 == 0 =>
            {
                self.fill(to, i32::from_le_bytes([byte as u8; 4]), bytes / 4)?;
                Ok(Value::Undef(ty))
            }
            (Intrinsic::MemCopy, &[to, from, Value::Int(bytes), ..]) if bytes % 4 == 0 => {
                self.call_helper(
                    include_str!("copy_words.ll"),
                    vec![to, from, Value::Int(bytes / 4)],
                )?;
                Ok(Value::Undef(ty))
            }
            (Intrinsic::MultiplyAdd, &[a, b, c]) => {
                let product =
                    self.emit(InstKind::Binary { op: BinaryOp::FMul, lhs: a, rhs: b }, ty);
                Ok(self.emit(InstKind::Binary { op: BinaryOp::FAdd, lhs: product, rhs: c }, ty))
            }
            (Intrinsic::TrailingZeros, &[value, Value::Bool(_)]) => {
                Ok(self.emit(InstKind::TrailingZeros(value), ty))
            }
            (Intrinsic::Reduce(op), &[vector]) => {
                Ok(self.emit(InstKind::Reduce { op, vector }, ty))
            }
            // Before LLVM 22 these have their alignment as an argument too.
            (
                Intrinsic::Gather | Intrinsic::MaskedLoad,
                &[mut addresses, mask, otherwise]
                | &[mut addresses, Value::Int(_), mask, otherwise],
            ) => {
                if intrinsic == Intrinsic::MaskedLoad {
                    addresses = self.lane_addresses(ty, addresses)?;
                }
                Ok(self.emit(InstKind::Gather { addresses, mask, otherwise }, ty))
            }
            (
                Intrinsic::Scatter | Intrinsic::MaskedStore,
                &[values, mut addresses, mask] | &[values, mut addresses, Value::Int(_), mask],
            ) if ty == Type::VOID => {
                if intrinsic == Intrinsic::MaskedStore {
                    addresses = self.lane_addresses(self.type_of(values), addresses)?;
                }
                Ok(self.emit(InstKind::Scatter { values, addresses, mask }, ty))
            }
            (Intrinsic::MemSet | Intrinsic::MemCopy, _) => {
                Err(unsupported(span, "a size that is not a constant multiple of 4"))
            }
            _ => Err(Diagnostic::at(span, "this call does not fit the intrinsic")),
        }
    }

    /// Sets `count` words to `word`.
    pub(super) fn fill(&mut self, to: Value, word: i32, count: i32) -> Result<()> {
        self.call_helper(
            include_str!("fill_words.ll"),
            vec![to, Value::Int(word), Value::Int(count)],
        )
    }

    /// Calls the function that `text` defines, and adds it to the module the first time.
    fn call_helper(&mut self, text: &'static str, args: Vec<Value>) -> Result<()> {
        self.opaque_pointer()?;
        let callee = *self.helpers.entry(text).or_insert_with(|| {
            let module = tokenize(text).and_then(|tokens| Parser::new(text, &tokens, true).file());
            let module = module.expect("the helpers are valid IR");
            let mut helper = module.definitions().next().expect("each defines a function").clone();
            helper.span = Span::default();
            helper.insts.values_mut().for_each(|inst| inst.span = Span::default());
            self.module.functions.push(helper)
        });
        self.emit(InstKind::Call { callee: crate::ir::Callee::Direct(callee), args }, Type::VOID);
        Ok(())
    }
}
