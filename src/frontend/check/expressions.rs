//! Gives each expression its type, and notes the value of each constant one.
//!
//! Each function checks the operands first, and then works out the type of the whole from theirs.
//! It fails with the first mistake, which the statement around it reports.

use super::conversions::Purpose;
use super::mistakes::wrong_count;
use super::{Checker, Operand};
use crate::diagnostic::{Code, Result};
use crate::dialect::Feature;
use crate::frontend::arithmetic::{convert, fold_binary, fold_unary, operand_type};
use crate::frontend::ast::*;
use crate::frontend::facts::{Declared, Linkage, Role};
use crate::frontend::types::Signature;
use crate::ir::Value;

impl<'s> Checker<'_, 's> {
    /// Returns the type of `id`. An array or a function keeps its own type here.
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
            // The other kinds recurse, so they count against the limit on nesting.
            _ => self.nested(span, |checker| match kind {
                ExprKind::Paren(inner) => checker.parenthesized(id, inner),
                ExprKind::Unary { op, operand } => checker.unary(id, op, operand),
                ExprKind::Assign { op, target, value } => checker.assignment(id, op, target, value),
                ExprKind::Call { callee, args } => checker.call(id, callee, &checker.ast[args]),
                _ => checker.expression_of_c(id),
            })?,
        };
        self.facts.type_of[id] = ty;
        Ok(ty)
    }

    /// Checks an expression whose value is needed. That of an array is a pointer to its start.
    #[inline]
    pub(super) fn value(&mut self, id: ExprId) -> Result<Ty> {
        let ty = self.expression(id)?;
        if ty.is_number() { Ok(ty.unqualified()) } else { self.as_value(id, ty) }
    }

    /// Checks an expression that is there only for what it does.
    pub(super) fn effect(&mut self, id: ExprId) -> Result<Ty> {
        self.unused = Some(id);
        self.value(id)
    }

    /// Checks an expression that will be converted to `to`.
    pub(super) fn value_for(&mut self, id: ExprId, to: Ty, purpose: Purpose) -> Result<()> {
        let from = self.value(id)?;
        self.require_convertible(id, from, to, purpose)
    }

    /// A number or a pointer, either of which is true or false.
    pub(super) fn scalar(&mut self, id: ExprId) -> Result<Ty> {
        let ty = self.value(id)?;
        self.require_scalar(id, ty).map(|()| ty)
    }

    fn parenthesized(&mut self, id: ExprId, inner: ExprId) -> Result<Ty> {
        let ty = if self.unused == Some(id) { self.effect(inner) } else { self.expression(inner) }?;
        self.facts.constants[id] = self.facts.constants[inner];
        Ok(ty)
    }

    pub(super) fn name(&mut self, id: ExprId, name: &'s str) -> Result<Ty> {
        match self.lookup(name) {
            Some(decl) => self.bind(id, name, decl),
            None => self
                .undeclared_library_function(name)
                .ok_or_else(|| self.unknown_variable(id, name)),
        }
    }

    /// The first declaration of what `name` stands for here.
    pub(super) fn lookup(&mut self, name: &str) -> Option<DeclId> {
        let decl = self.scopes.lookup(name).or_else(|| self.library.get(name).copied())?;
        Some(self.facts.declared[decl].first)
    }

    /// Notes that the name `id` stands for `decl`, and its value if that is a constant.
    fn bind(&mut self, id: ExprId, name: &'s str, decl: DeclId) -> Result<Ty> {
        let Declared { ty, role, linkage, is_defined, .. } = self.sound(decl)?;
        self.facts.bindings[id] = Some(decl);
        match role {
            Role::Enumerator => {
                self.facts.constants[id] = Some(Value::Int(self.facts.enumerators[&decl]))
            }
            Role::Typedef => {
                return Err(Code::Unexpected
                    .at(self.span(id), format!("expected a value, found the type `{name}`")));
            }
            _ if self.has_known_value(ty) => {
                self.facts.constants[id] = self.constant_at(decl, 0, ty)
            }
            _ => {}
        }
        if linkage != Linkage::None && !is_defined {
            self.require_definition(id, name, decl)?;
        }
        Ok(ty)
    }

    fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> Result<Ty> {
        let own = if op == UnaryOp::Not { self.scalar(operand) } else { self.number(operand) }?;
        match op {
            UnaryOp::Not if !self.in_condition => {
                self.reporter.spelled_extension(self.span(id), Feature::TruthValue, "!")
            }
            UnaryOp::BitNot => {
                self.reporter.spelled_extension(self.span(id), Feature::BitOperator, "~");
                self.require_integers(id, op.symbol(), &[own])?
            }
            _ => {}
        }
        self.note_precision(id, &[operand]);
        let ty = own.promoted();
        self.facts.constants[id] =
            self.facts.constants[operand].map(|value| fold_unary(op, ty, convert(value, own, ty)));
        Ok(if op == UnaryOp::Not { Ty::INT } else { ty })
    }

    /// `a + b - c` is walked as a chain, in a loop, so that a very long sum needs no deep recursion.
    fn binary(&mut self, id: ExprId) -> Result<Ty> {
        let (mut lhs, links) = self.ast.chain(id, |link| link.op != BinaryOp::Comma);
        let mut result = self.scalar(lhs);
        for Link { id, op, rhs } in links {
            self.note_operator(id, op);
            result = self.both(result, |checker| checker.scalar(rhs)).and_then(|(a, b)| {
                self.facts.type_of[id] = self.operation(id, op, [(lhs, a), (rhs, b)])?;
                let constants = &mut self.facts.constants;
                if a.is_number() && b.is_number() || op.is_logical() {
                    constants[id] =
                        constants[lhs].and_then(|lhs| fold_binary(op, [a, b], lhs, constants[rhs]));
                }
                Ok(self.facts.type_of[id])
            });
            lhs = id;
        }
        result
    }

    /// The type of the result. `id` is the operation, or the compound assignment.
    fn operation(&mut self, id: ExprId, op: BinaryOp, operands: [Operand; 2]) -> Result<Ty> {
        let [(_, a), (_, b)] = operands;
        if op.is_logical() {
            return Ok(Ty::INT);
        } else if !a.is_number() || !b.is_number() {
            return self.pointer_operation(id, op, operands);
        } else if op.needs_integers() {
            self.require_integers(id, op.symbol(), &[a, b])?;
        }
        // Both operands are converted to one type: an `int` that meets a `float` becomes one.
        let ty = operand_type(op, a, b);
        self.note_operands(id, op, operands, ty);
        Ok(if op.is_comparison() { Ty::INT } else { ty })
    }

    /// `op` is the `+` of C's `+=`.
    fn assignment(
        &mut self,
        id: ExprId,
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    ) -> Result<Ty> {
        self.note_assignment(id, op, target);
        let target_type = self.expression(target).and_then(|ty| self.changeable(target, ty));
        let (ty, found) = self.both(target_type, |checker| checker.value(value))?;
        match op {
            None => self.require_convertible(value, found, ty, Purpose::Other)?,
            Some(_) if !found.is_number() => return Err(self.not_a_number(value)),
            Some(op) => _ = self.operation(id, op, [(target, ty), (value, found)])?,
        }
        Ok(ty)
    }

    /// A function of the runtime library, such as `putint`, needs no declaration.
    fn call(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) -> Result<Ty> {
        if let ExprKind::Name(text) = self.ast.exprs[callee].kind {
            let (name, declared) =
                (Ident { text, span: self.span(callee) }, self.function_named(text));
            if !self.hides_library(text, declared)
                && let Some(result) = self.library_call(id, callee, name, args)
            {
                return result;
            }
            self.facts.type_of[callee] = match declared {
                Some(decl) => self.bind(callee, text, decl)?,
                None => self.undeclared_function(id, name)?,
            };
        } else {
            self.reporter.extension(self.span(callee), Feature::IndirectCall);
            self.expression(callee)?;
        }
        self.arguments(callee, args)
    }

    /// Compares the arguments with the parameters, and returns the type of the result.
    fn arguments(&mut self, callee: ExprId, args: &[ExprId]) -> Result<Ty> {
        let Signature { result, params, is_variadic, has_prototype } = self.signature_of(callee)?;
        let (span, decl) = (self.span(callee), self.facts.bindings[callee]);
        if args.len() < params.len() || args.len() > params.len() && has_prototype && !is_variadic {
            let name = decl.map(|decl| self.ast.decls[decl].name).unwrap_or_default();
            return Err(wrong_count(Ident { span, ..name }, params.len(), args)
                .with_label(name.span, "defined here"));
        }
        let written = decl.and_then(|decl| self.ast.params(decl)).unwrap_or_default();
        for (index, (&arg, &param)) in args.iter().zip(&params).enumerate() {
            let place = written.get(index).map(|&param| self.ast.decls[param].name.span);
            self.reporter.note(self.value_for(
                arg,
                param,
                Purpose::Argument(place.unwrap_or_default()),
            ));
        }
        self.extra_arguments(callee, args, params.len(), is_variadic)?;
        if !result.is_void() {
            self.size_of(result, span, "the result of a call")?;
        }
        Ok(result)
    }
}
