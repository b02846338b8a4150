//! Gives each expression its type, and notes the value of each constant one.

use super::Checker;
use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::arithmetic::number;
use crate::frontend::ast::*;

impl Checker<'_, '_> {
    /// An array or a function keeps its own type here.
    pub(super) fn expression(&mut self, id: ExprId) -> Result<Ty> {
        let Expr { kind, span } = self.ast.exprs[id];
        let ty = match kind {
            ExprKind::Number { value, ty, .. } => {
                self.facts.constants[id] = Some(value);
                ty
            }
            ExprKind::Name(name) => self.name(id, name)?,
            ExprKind::Index { .. } => self.subscripts(id)?,
            ExprKind::Binary { op: BinaryOp::Comma, .. } => self.comma(id)?,
            ExprKind::Binary { .. } => self.binary(id)?,
            _ => self.nested(span, |checker| checker.nesting_expression(id))?,
        };
        self.facts.type_of[id] = ty;
        Ok(ty)
    }

    /// The kinds that count as a level of nesting.
    fn nesting_expression(&mut self, id: ExprId) -> Result<Ty> {
        let Expr { kind, span } = self.ast.exprs[id];
        let is_unused = self.unused == Some(id);
        match kind {
            ExprKind::Paren(inner) => {
                let ty = if is_unused { self.effect(inner) } else { self.expression(inner) }?;
                self.facts.constants[id] = self.facts.constants[inner];
                Ok(ty)
            }
            ExprKind::String(text) => {
                self.reporter.extension(span, Feature::StringValue);
                let Text { element, ref units, .. } = self.ast.strings[text];
                Ok(self.facts.types.array_of(element, Some(units.len() as u32 + 1)))
            }
            ExprKind::Member { base, name } => self.member(id, base, name),
            ExprKind::Deref(pointer) => self.dereference(id, pointer),
            ExprKind::AddressOf(place) => self.address_of(id, place),
            ExprKind::Compound(decl) => self.compound_literal(decl),
            ExprKind::Call { callee, args } => self.call(id, callee, &self.ast[args]),
            ExprKind::Unary { op, operand } => self.unary(id, op, operand),
            ExprKind::Assign { op, target, value } => self.assignment(id, op, target, value),
            ExprKind::Step { op, is_prefix, target } => self.step(id, op, is_prefix, target),
            ExprKind::Conditional { condition, if_true, if_false } => {
                self.conditional(id, condition, [if_true, if_false], is_unused)
            }
            ExprKind::Cast { to, operand } => self.cast(id, to, operand),
            ExprKind::SizeOf(operand) => {
                self.expression(operand).and_then(|ty| self.measure(id, ty))
            }
            ExprKind::SizeOfType(decl) | ExprKind::AlignOf(decl) => {
                self.declared_type(decl).and_then(|ty| self.measure(id, ty))
            }
            ExprKind::Generic { operand, choices } => self.generic(id, operand, &self.ast[choices]),
            _ => unreachable!("this kind does not nest"),
        }
    }

    /// Checks an expression that is there only for what it does.
    pub(super) fn effect(&mut self, id: ExprId) -> Result<Ty> {
        self.unused = Some(id);
        self.value(id)
    }

    /// Checks an expression whose value is needed. That of an array is a pointer to its start.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Result<Ty> {
        let ty = self.expression(id)?;
        if ty.is_number() { Ok(ty.unqualified()) } else { self.as_value(id, ty) }
    }

    pub(super) fn as_value(&mut self, id: ExprId, ty: Ty) -> Result<Ty> {
        if self.facts.types.record(ty).is_some() {
            self.size_of(ty, self.span(id), "a value")?;
        }
        Ok(self.facts.types.decayed(ty))
    }

    /// A number or a pointer, either of which is true or false.
    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Ty> {
        let ty = self.value(id)?;
        self.require_scalar(id, ty).map(|()| ty)
    }

    /// SysY has no pointers, so under `--strict` an array is no scalar.
    pub(super) fn require_scalar(&self, id: ExprId, ty: Ty) -> Result<()> {
        let is_pointer = || self.facts.types.is_pointer(ty) && !self.reporter.is_strict();
        if ty.is_number() || is_pointer() { Ok(()) } else { Err(self.not_a_number(id)) }
    }

    pub(super) fn number(&mut self, id: ExprId) -> Result<Ty> {
        Some(self.value(id)?).filter(|ty| ty.is_number()).ok_or_else(|| self.not_a_number(id))
    }

    pub(super) fn integer(&mut self, id: ExprId, what: &str) -> Result<Ty> {
        let ty = self.number(id)?;
        if ty.is_integer() {
            return Ok(ty);
        }
        Err(Code::NotAnInteger
            .at(self.span(id), format!("{what} must be an `int`, not a `{}`", self.spell(ty)))
            .with_help("`(int)` before a value drops its fraction"))
    }

    fn measure(&mut self, id: ExprId, ty: Ty) -> Result<Ty> {
        let size = self.size_of(ty, self.span(id), "what is measured")?;
        let is_align = matches!(self.ast.exprs[id].kind, ExprKind::AlignOf(_));
        let bytes = if is_align { self.facts.types.align(ty) } else { size };
        self.facts.constants[id] = Some(number(Ty::ULONG, bytes));
        Ok(Ty::ULONG)
    }

    fn generic(&mut self, id: ExprId, operand: ExprId, choices: &[DeclId]) -> Result<Ty> {
        let (wanted, mut chosen) = (self.value(operand)?, None);
        for &choice in choices {
            let ty = self.declared_type(choice)?;
            if let Some(&Init::Value(value)) =
                self.ast.decls[choice].init.map(|init| &self.ast.inits[init])
            {
                self.expression(value)?;
                chosen = if ty == wanted || ty.is_void() && chosen.is_none() {
                    Some(value)
                } else {
                    chosen
                };
            }
        }
        let message = || format!("there is no choice for `{}`", self.spell(wanted));
        let chosen = chosen.ok_or_else(|| Code::TypeMismatch.at(self.span(operand), message()))?;
        self.facts.chosen.insert(id, chosen);
        self.facts.constants[id] = self.facts.constants[chosen];
        Ok(self.facts.type_of[chosen])
    }
}
