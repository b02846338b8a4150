//! What C has beyond SysY. A reader who follows a SysY program can skip this folder.
//!
//! This file has C's operators.

mod calls;
mod formats;
mod layout;
mod pointers;
mod statements;
mod tags;
mod variable_arrays;
mod variadic;
mod widening;

pub(super) use self::statements::Jumps;

use crate::diagnostic::{Code, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::arithmetic::{convert, is_true, number};
use crate::frontend::ast::*;
use crate::frontend::check::{Checker, Operand};
use crate::frontend::facts::{Declared, Role};

impl Checker<'_, '_> {
    pub fn expression_of_c(&mut self, id: ExprId) -> Result<Ty> {
        let Expr { kind, span } = self.ast.exprs[id];
        let is_unused = self.unused == Some(id);
        match kind {
            ExprKind::String(text) => {
                self.reporter.extension(span, Feature::StringValue);
                let Text { element, ref units, .. } = self.ast.strings[text];
                Ok(self.facts.types.array_of(element, Some(units.len() as u32 + 1)))
            }
            ExprKind::Member { base, name } => self.member(id, base, name),
            ExprKind::Deref(pointer) => self.dereference(id, pointer),
            ExprKind::AddressOf(place) => self.address_of(id, place),
            ExprKind::Compound(decl) => self.compound_literal(decl),

            ExprKind::Step { op, is_prefix, target } => self.step(id, op, is_prefix, target),
            ExprKind::Conditional { condition, if_true, if_false } => {
                self.conditional(id, condition, [if_true, if_false], is_unused)
            }
            ExprKind::Cast { to, operand } => self.cast(id, to, operand),
            ExprKind::SizeOf(operand) => {
                let ty = self.expression(operand)?;
                self.refuse_bit_field(operand, "size in bytes")?;
                self.measure(id, ty)
            }
            ExprKind::SizeOfType(decl) | ExprKind::AlignOf(decl) => {
                self.facts.declared[decl].ty = self.declared_type(decl)?;
                self.measure(id, self.facts.declared[decl].ty)
            }
            ExprKind::Generic { operand, choices } => self.generic(id, operand, &self.ast[choices]),
            ExprKind::VaArg { list, ty } => self.va_arg(id, list, ty),
            _ => unreachable!("SysY has this kind of expression"),
        }
    }

    /// Tells `--strict` of the operators that SysY lacks, or has only in a condition.
    pub fn note_operator(&self, id: ExprId, op: BinaryOp) {
        let feature = match op {
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => Feature::BitOperator,
            BinaryOp::Shl | BinaryOp::Shr => Feature::Shift,
            _ if (op.is_comparison() || op.is_logical()) && !self.in_condition => {
                Feature::TruthValue
            }
            _ => return,
        };
        self.reporter.spelled_extension(self.span(id), feature, op.symbol());
    }

    /// Notes what C's wider types change about an operation that works in the type `ty`.
    pub fn note_operands(&mut self, id: ExprId, op: BinaryOp, operands: [Operand; 2], ty: Ty) {
        operands.into_iter().for_each(|(operand, own)| self.note_widening(operand, own, ty));
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        self.note_precision(
            id,
            &operands.map(|(operand, _)| operand)[..if is_shift { 1 } else { 2 }],
        );
    }

    /// Tells `--strict` of the forms of assignment that SysY lacks.
    pub fn note_assignment(&self, id: ExprId, op: Option<BinaryOp>, target: ExprId) {
        let span = self.span(id);
        match op {
            Some(op) => {
                self.reporter.spelled_extension(span, Feature::CompoundAssignment, op.symbol())
            }
            None if self.unused != Some(id) => {
                self.reporter.extension(span, Feature::AssignmentValue)
            }
            None => {}
        }
        if target != self.ast.without_parentheses(target) {
            self.reporter.extension(self.span(target), Feature::ParenthesizedTarget);
        }
    }

    /// Before what cannot change, as in `--1`, `++` and `--` are the two signs that they are in SysY.
    fn step(&mut self, id: ExprId, op: BinaryOp, is_prefix: bool, target: ExprId) -> Result<Ty> {
        let ty = self.expression(target)?;
        let is_fixed = !self.is_place(target) || self.facts.constants[target].is_some();
        if is_prefix
            && is_fixed
            && matches!(ty.unqualified(), Ty::INT | Ty::FLOAT)
            && self.follows(Rule::TakesAllOfSysY)
        {
            self.facts.sign_pairs.insert(id);
            self.facts.constants[id] = self.facts.constants[target];
            return Ok(ty.unqualified());
        }
        self.reporter.spelled_extension(self.span(id), Feature::Step, op.symbol());
        let ty = self.changeable(target, ty)?;
        self.require_scalar(target, ty)?;
        self.require_stride(target, ty).map(|()| ty)
    }

    /// `a, b, c` has the type and the value of `c`. As in C, it is never constant.
    pub fn comma(&mut self, id: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Comma);
        let is_unused = self.unused == Some(id);
        let (first, links) = self.ast.chain(id, |link| link.op == BinaryOp::Comma);
        let mut result = self.effect(first);
        for link in links {
            let check = if is_unused || link.id != id { Self::effect } else { Self::value };
            result = self.both(result, |checker| check(checker, link.rhs)).map(|(_, ty)| ty);
            self.facts.type_of[link.id] = *result.as_ref().unwrap_or(&Ty::VOID);
        }
        result
    }

    fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        arms: [ExprId; 2],
        is_unused: bool,
    ) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Conditional);
        let check = if is_unused { Self::effect } else { Self::value };
        let checked = self.scalar(condition);
        let (_, (a, b)) = self.both(checked, |checker| {
            let first = check(checker, arms[0]);
            checker.both(first, |checker| check(checker, arms[1]))
        })?;
        let operands = [(arms[0], a), (arms[1], b)];
        let ty = match self.common_pointer(operands) {
            _ if a.is_number() && b.is_number() => a.common(b),
            Some(pointer) => pointer,
            None if a == b => return Ok(a),
            // One arm may be a `printf` that has lost its result.
            None if is_unused
                && self.follows(Rule::TakesAllOfSysY)
                && (a.is_void() || b.is_void()) =>
            {
                return Ok(Ty::VOID);
            }
            None => {
                let clash = self.clash(id, "`?:`", arms);
                let ty = match [a, b].map(|ty| self.facts.types.is_pointer(ty)) {
                    _ if a.is_void() || b.is_void() => {
                        return self.reporter.allow(clash).map(|()| Ty::VOID);
                    }
                    [true, true] => self.facts.types.pointer_to(Ty::VOID),
                    [true, _] if b.is_integer() => a,
                    [_, true] if a.is_integer() => b,
                    _ => return Err(clash),
                };
                self.reporter.allow(clash).map(|()| ty)?
            }
        };
        operands.into_iter().for_each(|(arm, own)| self.note_widening(arm, own, ty));
        self.note_precision(id, &arms);
        let constants = &mut self.facts.constants;
        let chosen = constants[condition].map(|truth| operands[usize::from(!is_true(truth))]);
        constants[id] = chosen.and_then(|(arm, own)| Some(convert(constants[arm]?, own, ty)));
        Ok(ty)
    }

    fn cast(&mut self, id: ExprId, to: DeclId, operand: ExprId) -> Result<Ty> {
        self.reporter.extension(self.span(id), Feature::Cast);
        let to = self.declared_type(to);
        let (to, from) = self.both(to, |checker| checker.value(operand))?;
        let (to, types) = (to.unqualified(), &self.facts.types);
        let is_mixed = |a: Ty, b| a.is_floating() && types.is_pointer(b);
        if to.is_void() || to == from && !types.is_scalar(to) {
            return Ok(to);
        } else if !types.is_scalar(from)
            || !types.is_scalar(to)
            || is_mixed(from, to)
            || is_mixed(to, from)
        {
            let message = format!(
                "cannot cast `{}` to `{}`",
                self.spell(self.facts.type_of[operand]),
                self.spell(to)
            );
            return Err(Code::TypeMismatch.at(self.span(id), message));
        }
        // This is how `offsetof` comes to be constant.
        let plain_address = || {
            let address = types
                .is_pointer(from)
                .then(|| self.facts.constant_address(self.ast, operand))??;
            address.root.is_none().then(|| number(from, address.offset as u64))
        };
        let constant = self.facts.constants[operand].or_else(plain_address);
        self.facts.constants[id] = constant.map(|constant| convert(constant, from, to));
        self.note_widening(operand, from, to);
        Ok(to)
    }

    fn measure(&mut self, id: ExprId, ty: Ty) -> Result<Ty> {
        let size = self.size_of(ty, self.span(id), "what is measured")?;
        let is_align = matches!(self.ast.exprs[id].kind, ExprKind::AlignOf(_));
        let bytes = if is_align { self.facts.types.align(ty) } else { size };
        let is_constant = is_align || !self.facts.types.has_variable_size(ty);
        self.facts.constants[id] = is_constant.then(|| number(Ty::ULONG, bytes));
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

    fn member(&mut self, id: ExprId, base: ExprId, name: &str) -> Result<Ty> {
        let ty = self.expression(base)?;
        let types = &self.facts.types;
        let Some(record) = types.record(ty) else {
            let error = Code::UnknownMember
                .at(self.span(id), format!("`{}` has no members", self.spell(ty)));
            let is_pointer = types.target(ty).is_some_and(|target| types.record(target).is_some());
            return Err(if is_pointer {
                error.with_help("to go through a pointer, write `->`")
            } else {
                error
            });
        };
        self.size_of(ty, self.span(base), "what is before the member")?;
        if types.member(ty, name).is_none() {
            let message = format!("`{}` has no member `{name}`", self.spell(ty.unqualified()));
            return Err(Code::UnknownMember
                .at(self.span(id), message)
                .suggesting(name, record.names()));
        }
        Ok(self.field(id, base, name))
    }

    fn compound_literal(&mut self, decl: DeclId) -> Result<Ty> {
        let ty = self.declared_type(decl)?;
        self.require_fixed(ty, self.ast.decls[decl].name.span, "a compound literal")?;
        let role = if self.body.function.is_some() { Role::Local } else { Role::Static };
        self.facts.declared[decl] =
            Declared { ty, role, first: decl, is_defined: true, ..Declared::default() };
        self.initializer(decl, self.ast.decls[decl].init.expect("a literal has its list"))?;
        if role == Role::Static {
            self.require_constant_initializer(decl, "a literal outside a function")?;
        }
        Ok(self.facts.declared[decl].ty)
    }
}
