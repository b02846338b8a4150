//! For `--strict`: finds the parts of SysY that a smaller language, such as cminus-f, lacks.

use super::ast::*;
use super::facts::{Facts, SpecialCall};
use super::reporter::Reporter;
use crate::dialect::{Dialect, Feature};
use crate::runtime::Builtin;

pub(super) fn report_features(
    ast: &Ast<'_>,
    facts: &Facts<'_>,
    dialect: Dialect,
    reporter: &Reporter,
) {
    for decl in ast.decls.values() {
        let uses = |feature| reporter.extension(decl.name.span, feature);
        if matches!(decl.specifiers.base, Base::Basic(Ty::FLOAT)) {
            uses(Feature::Float);
        }
        if decl.specifiers.is_const {
            uses(Feature::Const);
        }
        if decl.init.is_some() {
            uses(Feature::Initializer);
        }
        match ast[decl.derivations] {
            [_, _, ..] => uses(Feature::ArrayOfArrays),
            [only] if let Derivation::Function { is_empty: true, .. } = ast.derivations[only] => {
                uses(Feature::EmptyParameters)
            }
            _ => {}
        }
    }
    let is_declaration = |&id: &StmtId| matches!(ast.stmts[id].kind, StmtKind::Declare(_));
    for &Stmt { kind, span } in ast.stmts.values() {
        match kind {
            StmtKind::Break => reporter.extension(span, Feature::Break),
            StmtKind::Continue => reporter.extension(span, Feature::Continue),
            StmtKind::Declare(names) if ast[names].len() > 1 => {
                reporter.extension(span, Feature::SeveralNames)
            }
            StmtKind::Block(items) => {
                let mut rest = ast[items].iter().copied().skip_while(is_declaration);
                if let Some(late) = rest.find(is_declaration) {
                    reporter.extension(ast.stmts[late].span, Feature::LateDeclaration);
                }
            }
            _ => {}
        }
    }
    for (id, &Expr { kind, span }) in &ast.exprs {
        let uses = |feature, spelling| reporter.spelled_extension(span, feature, spelling);
        match (kind, facts.special_calls.get(&id)) {
            (ExprKind::Number { ty: Ty::FLOAT, .. }, _) => reporter.extension(span, Feature::Float),
            (ExprKind::Unary { op, .. }, _) => uses(Feature::UnaryOperator, op.symbol()),
            (ExprKind::Binary { op, .. }, _) if op.is_logical() || op == BinaryOp::Rem => {
                uses(Feature::LogicOrRemainder, op.symbol())
            }
            (_, Some(SpecialCall::Builtin(Builtin::GetInt))) => {
                reporter.extension(span, Feature::Getint)
            }
            (_, Some(SpecialCall::Builtin(builtin))) => {
                uses(Feature::LibraryFunction, builtin.source_name(dialect))
            }
            _ => {}
        }
    }
}
