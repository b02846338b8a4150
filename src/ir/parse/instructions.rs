//! One instruction, from its opcode on. The verifier checks most of the types afterwards.

use super::attributes::is_among;
use super::errors::unsupported;
use super::parser::Parser;
use super::tokens::Kind;
use super::written::Written;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BinaryOp, CastOp, InstKind, Predicate, Type, Value};
use crate::support::source::Span;

const OTHER_OPCODES: &str = "atomicrmw callbr cmpxchg extractvalue fence fptoui frem indirectbr \
    insertvalue inttoptr invoke landingpad ptrtoint resume switch va_arg";

/// An instruction's result, if it has one.
pub(super) type Outcome = Option<(Value, Written)>;

impl Parser<'_> {
    pub(super) fn instruction(&mut self) -> Result<Outcome> {
        if matches!(self.cursor.peek(), "tail" | "notail" | "musttail")
            && self.cursor.ahead().peek() == "call"
        {
            self.cursor.advance();
        }
        let (span, opcode) = (self.cursor.span(), self.cursor.advance());
        let has_flags = self.cursor.skip_flags(opcode)?;
        let outcome = self.operation(opcode, span)?;
        let is_float = |(_, ty): &(_, Written)| self.module.types.lanes(ty.ir()).1.is_float();
        if has_flags
            && is_among(opcode, "call phi select")
            && !outcome.as_ref().is_some_and(is_float)
        {
            return Err(Diagnostic::at(span, format!("only a `{opcode}` of floats has flags")));
        }
        Ok(outcome)
    }

    fn operation(&mut self, opcode: &str, span: Span) -> Result<Outcome> {
        if let word @ ("volatile" | "atomic") = self.cursor.peek() {
            return Err(unsupported(self.cursor.span(), &format!("`{word}`")));
        }
        let result = match opcode {
            "call" => return self.call(),
            "store" => return self.store().map(|()| None),
            "br" | "ret" | "unreachable" => return self.terminator(opcode).map(|()| None),
            "alloca" => self.alloca(),
            "load" => self.load(),
            "getelementptr" => self.gep(),
            "icmp" | "fcmp" => self.compare(opcode),
            "select" => self.select(),
            "phi" => self.phi(),
            "fneg" => self.typed_value().map(|(value, ty)| self.result(InstKind::FNeg(value), ty)),
            "freeze" => self.freeze(),
            "insertelement" => self.insert_element(),
            "extractelement" => self.extract_element(),
            "shufflevector" => self.shuffle(),
            "addrspacecast" => self.cast(CastOp::BitCast),
            _ if let Some(&op) = BinaryOp::ALL.iter().find(|op| op.keyword() == opcode) => {
                self.binary(op)
            }
            _ if let Some(&op) = CastOp::ALL.iter().find(|op| op.keyword() == opcode) => {
                self.cast(op)
            }
            _ if is_among(opcode, OTHER_OPCODES) => Err(unsupported(span, &format!("`{opcode}`"))),
            _ => Err(Diagnostic::expected(span, "an instruction", opcode)),
        };
        result.map(Some)
    }

    pub(super) fn result(&mut self, kind: InstKind, ty: Written) -> (Value, Written) {
        (self.emit(kind, ty.ir()), ty)
    }

    fn is_bits(&self, ty: &Written) -> bool {
        self.module.types.lanes(ty.ir()).1 == Type::I1
    }

    fn number_from_bit(&self) -> Diagnostic {
        unsupported(self.cursor.since(self.body.start), "`i1` as a number")
    }

    fn next_value(&mut self, ty: &Written) -> Result<Value> {
        self.cursor.expect(",")?;
        self.value(ty)
    }

    fn binary(&mut self, op: BinaryOp) -> Result<(Value, Written)> {
        // For these, the low 32 bits of the result depend on no others.
        let is_narrowable =
            matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) || op.is_bitwise();
        let ty = match is_narrowable && self.cursor.eat("i64") {
            true => Written::Long,
            false => Written::Ir(self.exact(Self::value_type)?),
        };
        let (lhs, rhs) = (self.value(&ty)?, self.next_value(&ty)?);
        if self.is_bits(&ty) && !op.is_bitwise() && !op.is_float() {
            return Err(self.number_from_bit());
        }
        Ok(self.result(InstKind::Binary { op, lhs, rhs }, ty))
    }

    fn compare(&mut self, opcode: &str) -> Result<(Value, Written)> {
        let words = Some((opcode, self.cursor.peek()));
        let found = Predicate::ALL.iter().find(|known| known.keyword().split_once(' ') == words);
        let &predicate =
            found.ok_or_else(|| self.cursor.expected(&format!("a predicate of `{opcode}`")))?;
        self.cursor.advance();
        let ty = Written::Ir(self.exact(Self::value_type)?);
        let (lhs, rhs) = (self.value(&ty)?, self.next_value(&ty)?);
        if predicate.is_signed() && self.is_bits(&ty) {
            return Err(self.number_from_bit());
        }
        let ty = self.shaped_like(&[lhs], Type::I1);
        Ok(self.result(InstKind::Compare { predicate, lhs, rhs }, ty))
    }

    fn freeze(&mut self) -> Result<(Value, Written)> {
        match (self.cursor.span(), self.typed_value()?) {
            (span, (_, Written::Ir(Type::DOUBLE))) => Err(unsupported(span, "freezing a `double`")),
            (_, (value, ty)) => Ok(self.result(InstKind::Freeze(value), ty)),
        }
    }

    /// `TYPE VALUE to TYPE`
    pub(super) fn cast(&mut self, op: CastOp) -> Result<(Value, Written)> {
        use Written::{Ir, Long};
        let (value, from) = self.typed_value()?;
        self.cursor.expect("to")?;
        let to = self.value_type()?;
        let changes_nothing = match (op, &from, &to) {
            (CastOp::SExt | CastOp::ZExt, Ir(Type::I32), Long) => true,
            (CastOp::SIToFP, Ir(Type::I1), _) | (CastOp::FPToSI, _, Ir(Type::I1)) => {
                return Err(self.number_from_bit());
            }
            (CastOp::Trunc, Long, Ir(Type::I32)) => true,
            (CastOp::BitCast, Ir(Type::PTR), Ir(Type::PTR)) => true,
            (CastOp::SExt | CastOp::ZExt, Ir(Type::I1), Long) | (_, Ir(_), Ir(_)) => false,
            _ => return Err(unsupported(self.cursor.since(self.body.start), "this cast")),
        };
        let kind = match changes_nothing {
            false => InstKind::Cast { op, value },
            // One early name must not stand for another: they could form a circle.
            true if self.is_early(value) => {
                InstKind::Select { condition: Value::Bool(true), if_true: value, if_false: value }
            }
            true => return Ok((value, to)),
        };
        Ok(self.result(kind, to))
    }

    fn select(&mut self) -> Result<(Value, Written)> {
        let condition = self.exact_value()?;
        self.cursor.expect(",")?;
        let (if_true, ty) = self.typed_value()?;
        let if_false = self.next_typed_value()?;
        Ok(self.result(InstKind::Select { condition, if_true, if_false }, ty))
    }

    fn phi(&mut self) -> Result<(Value, Written)> {
        let ty = self.value_type()?;
        let mut incoming = Vec::new();
        self.body.is_in_phi = true;
        // In a block without predecessors the list is empty.
        while self.cursor.peek() == "[" || self.cursor.has_operand() && self.cursor.eat(",") {
            self.cursor.expect("[")?;
            let value = self.value(&ty)?;
            self.cursor.expect(",")?;
            incoming.push((value, self.label()?));
            self.cursor.expect("]")?;
        }
        self.body.is_in_phi = false;
        Ok(self.result(InstKind::Phi(incoming), ty))
    }

    fn terminator(&mut self, opcode: &str) -> Result<()> {
        let kind = match opcode {
            "ret" if self.cursor.eat("void") => InstKind::Return(None),
            "ret" => InstKind::Return(Some(self.exact_value()?)),
            "br" if self.cursor.eat("label") => InstKind::Jump(self.label()?),
            "br" if self.cursor.kind() == Kind::Local => {
                return Err(self.cursor.expected("`label` or `i1`"));
            }
            "br" => {
                let condition = self.exact_value()?;
                InstKind::Branch { condition, if_true: self.target()?, if_false: self.target()? }
            }
            _ => InstKind::Unreachable,
        };
        self.emit(kind, Type::VOID);
        Ok(())
    }

    fn target(&mut self) -> Result<crate::ir::BlockId> {
        self.cursor.expect(",")?;
        self.cursor.expect("label")?;
        self.label()
    }
}
