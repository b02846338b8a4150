//! One instruction, from its opcode on. The verifier checks most of the types afterwards.

use rustc_hash::FxHashSet;

use super::attributes::is_among;
use super::errors::{misfit, unsupported};
use super::names::Operand;
use super::parser::Parser;
use super::tokens::Kind;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{BinaryOp, BlockId, Builder, CastOp, InstKind, Predicate, Type, Value};
use crate::support::source::Span;

const OTHER_OPCODES: &str =
    "atomicrmw callbr cmpxchg fence indirectbr invoke landingpad resume va_arg";

impl Parser<'_> {
    /// Gives the result, if there is one.
    pub(super) fn instruction(&mut self) -> Result<Option<Operand>> {
        if matches!(self.cursor.peek(), "tail" | "notail" | "musttail")
            && self.cursor.ahead().peek() == "call"
        {
            self.cursor.advance();
        }
        let (span, opcode) = (self.cursor.span(), self.cursor.advance());
        let has_flags = self.cursor.skip_flags(opcode)?;
        let result = match opcode {
            "call" => self.call()?,
            "store" => self.store().map(|()| None)?,
            "switch" => self.switch().map(|()| None)?,
            "br" | "ret" | "unreachable" => self.terminator(opcode).map(|()| None)?,
            _ => Some(self.operation(opcode, span)?),
        };
        let is_float = |it: &Operand| self.module.types.lanes(it.ty).1.is_float();
        if has_flags
            && is_among(opcode, "call phi select")
            && !result.as_ref().is_some_and(is_float)
        {
            return Err(Diagnostic::at(span, format!("only a `{opcode}` of floats has flags")));
        }
        Ok(result)
    }

    /// An instruction with its operands in parentheses, where a constant is expected.
    pub(super) fn constant_expression(&mut self) -> Result<Operand> {
        let (span, opcode) = (self.cursor.span(), self.cursor.advance());
        self.cursor.skip_flags(opcode)?;
        self.cursor.skip_attributes("inrange")?;
        let predicate = (opcode == "icmp").then(|| self.predicate(opcode)).transpose()?;
        self.cursor.expect("(")?;
        let outer = std::mem::replace(&mut self.body.is_in_constant, true);
        let result = match predicate {
            Some(predicate) => self.compare(predicate)?,
            None => self.operation(opcode, span)?,
        };
        self.body.is_in_constant = outer;
        self.cursor.expect(")")?;
        Ok(result)
    }

    fn operation(&mut self, opcode: &str, span: Span) -> Result<Operand> {
        match opcode {
            "alloca" => self.alloca(),
            "load" => self.load(),
            "getelementptr" => self.gep(),
            "icmp" | "fcmp" => self.predicate(opcode).and_then(|predicate| self.compare(predicate)),
            "select" => self.select(),
            "phi" => self.phi(),
            "fneg" => self.unary(InstKind::FNeg),
            "freeze" => self.unary(InstKind::Freeze),
            "frem" => self.pair().and_then(|pair| self.expand("fmod", &pair, pair[0].ty)),
            "insertelement" => self.insert_element(),
            "extractelement" => self.extract_element(),
            "shufflevector" => self.shuffle(),
            "insertvalue" => self.insert_value(),
            "extractvalue" => self.extract_value(),
            "addrspacecast" => self.cast(CastOp::BitCast),
            _ if let Some(&op) = BinaryOp::ALL.iter().find(|op| op.keyword() == opcode) => {
                self.binary(op)
            }
            _ if let Some(&op) = CastOp::ALL.iter().find(|op| op.keyword() == opcode) => {
                self.cast(op)
            }
            _ if is_among(opcode, OTHER_OPCODES) => Err(unsupported(span, &format!("`{opcode}`"))),
            _ => Err(Diagnostic::expected(span, "an instruction", opcode)),
        }
    }

    fn unary(&mut self, kind: fn(Value) -> InstKind) -> Result<Operand> {
        let operand = self.typed_value()?;
        self.map(operand.ty, &[operand], |parser, it, ty| Ok(parser.out().emit(kind(it[0]), ty)))
    }

    /// `TYPE VALUE, VALUE`. A constant expression repeats the type.
    fn pair(&mut self) -> Result<[Operand; 2]> {
        let lhs = self.typed_value()?;
        self.cursor.expect(",")?;
        let rhs = if self.body.is_in_constant { self.typed_value()? } else { self.value(lhs.ty)? };
        let is_number = !self.module.types.is_aggregate(lhs.ty) || self.high_half(lhs.ty).is_some();
        if lhs.ty == rhs.ty && is_number { Ok([lhs, rhs]) } else { Err(misfit(self.so_far())) }
    }

    /// The lanes of a mask are no numbers to the back end.
    fn not_on_mask(&self, ty: Type) -> Result<()> {
        if self.module.types.lane(ty) == Some(Type::I1) { self.not_on_wave(ty) } else { Ok(()) }
    }

    fn binary(&mut self, op: BinaryOp) -> Result<Operand> {
        let pair = self.pair()?;
        if self.high_half(pair[0].ty).is_some() {
            return self.wide_binary(op, &pair);
        }
        if !op.is_bitwise() {
            self.not_on_mask(pair[0].ty)?;
        }
        self.map(pair[0].ty, &pair, |parser, it, _| Ok(parser.out().binary(op, it[0], it[1])))
    }

    fn predicate(&mut self, opcode: &str) -> Result<Predicate> {
        let words = Some((opcode, self.cursor.peek()));
        let found = Predicate::ALL.iter().find(|known| known.keyword().split_once(' ') == words);
        let found =
            found.ok_or_else(|| self.cursor.expected(&format!("a predicate of `{opcode}`")))?;
        self.cursor.advance();
        Ok(*found)
    }

    fn compare(&mut self, predicate: Predicate) -> Result<Operand> {
        let pair = self.pair()?;
        if self.high_half(pair[0].ty).is_some() {
            return Ok(self.wide_compare(predicate, &pair));
        }
        if predicate.is_signed() {
            self.not_on_mask(pair[0].ty)?;
        }
        let ty = self.shaped_like(&pair, Type::I1);
        self.map(ty, &pair, |parser, it, ty| {
            Ok(parser.out().emit(InstKind::Compare { predicate, lhs: it[0], rhs: it[1] }, ty))
        })
    }

    /// `TYPE VALUE to TYPE`
    fn cast(&mut self, op: CastOp) -> Result<Operand> {
        let from = self.typed_value()?;
        self.cursor.expect("to")?;
        let (to, types) = (self.sized_type()?, &self.module.types);
        let [(from_len, from_lane), (len, lane)] = [from.ty, to].map(|ty| types.lanes(ty));
        match op {
            _ if self.high_half(from.ty).or(self.high_half(to)).is_some() => {
                return self.wide_cast(op, &from, to);
            }
            _ if types.is_aggregate(from.ty) || types.is_aggregate(to) => {
                return Err(misfit(self.so_far()));
            }
            CastOp::BitCast if from.ty == to => return Ok(from),
            CastOp::BitCast if from_len != len => return self.reshape(from, to),
            _ if from_len != len => return Err(misfit(self.so_far())),
            CastOp::PtrToInt | CastOp::IntToPtr => self.not_on_wave(to)?,
            CastOp::SIToFP | CastOp::FPToSI | CastOp::FPToUI
                if [from_lane, lane].contains(&Type::I1) =>
            {
                self.not_on_wave(to)?
            }
            _ => {}
        }
        self.map(to, &[from], |parser, it, ty| Ok(parser.out().cast(op, it[0], ty)))
    }

    fn select(&mut self) -> Result<Operand> {
        let operands = [self.typed_value()?, self.next_typed_value()?, self.next_typed_value()?];
        if operands[1].ty != operands[2].ty {
            return Err(misfit(self.so_far()));
        }
        self.map(operands[1].ty, &operands, |parser, it, _| {
            Ok(parser.out().select(it[0], it[1], it[2]))
        })
    }

    fn phi(&mut self) -> Result<Operand> {
        let ty = self.sized_type()?;
        let mut incoming = Vec::new();
        self.body.is_in_phi = true;
        // In a block without predecessors the list is empty.
        while self.cursor.peek() == "[" || self.cursor.has_operand() && self.cursor.eat(",") {
            self.cursor.expect("[")?;
            let value = self.value(ty)?;
            self.cursor.expect(",")?;
            incoming.push((value, self.label()?));
            self.cursor.expect("]")?;
        }
        self.body.is_in_phi = false;
        self.build(ty, |parser, index, (ty, _)| {
            let incoming = incoming.iter().map(|(value, from)| (value.parts[index], *from));
            Ok(parser.out().emit(InstKind::Phi(incoming.collect()), ty))
        })
    }

    fn terminator(&mut self, opcode: &str) -> Result<()> {
        let kind = match opcode {
            "ret" => InstKind::Return(self.returned()?),
            "br" if self.cursor.eat("label") => InstKind::Jump(self.label()?),
            "br" if self.cursor.kind() == Kind::Local => {
                return Err(self.cursor.expected("`label` or `i1`"));
            }
            "br" => {
                let condition = self.scalar()?;
                InstKind::Branch { condition, if_true: self.target()?, if_false: self.target()? }
            }
            _ => InstKind::Unreachable,
        };
        self.out().end_with(kind);
        Ok(())
    }

    /// `TYPE VALUE, label %default [ TYPE CONSTANT, label %case ... ]`
    fn switch(&mut self) -> Result<()> {
        let (value, default) = (self.scalar()?, self.target()?);
        let (span, mut cases, mut seen) = (self.so_far(), Vec::new(), FxHashSet::default());
        self.cursor.expect("[")?;
        while !self.cursor.eat("]") {
            let (start, case) = (self.cursor.span(), self.scalar()?);
            self.check_type(self.type_of(case), self.type_of(value), start)?;
            if !case.integer().is_some_and(|number| seen.insert(number)) {
                let message = "a case must be an integer that no other case has";
                return Err(Diagnostic::at(self.cursor.since(start), message));
            }
            cases.push((case, self.target()?));
        }
        let added = Builder { span, ..self.out() }.switch(value, &mut cases, default);
        self.body.note_switch(added);
        Ok(())
    }

    fn target(&mut self) -> Result<BlockId> {
        self.cursor.expect(",")?;
        self.cursor.expect("label")?;
        self.label()
    }
}
