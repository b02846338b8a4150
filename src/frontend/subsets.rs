//! For `--strict`: how the languages of two courses differ from SysY, in both directions.

use super::Checked;
use super::ast::*;
use super::facts::SpecialCall;
use super::reporter::Reporter;
use crate::runtime::{Builtin, Dialect};
use crate::support::source::Span;

/// The extensions of SysY that are part of `dialect`, by the words that end their names.
pub(super) fn own_extensions(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Dialect::Buaa => &[
            "`for`",
            "`char`",
            "`static`",
            "the comma operator",
            "a character literal",
            "a string as a value",
        ],
        Dialect::CMinus => {
            &["`void` for no parameters", "an assignment as an expression", "outside a condition"]
        }
        _ => &[],
    }
}

/// Refuses the parts of SysY that `dialect` lacks.
pub(super) fn refuse_the_rest(program: &Checked<'_>, dialect: Dialect, reporter: &Reporter) {
    let refuse = |span, what: &str| reporter.extension(span, what);
    match dialect {
        Dialect::Buaa => beyond_buaa(&program.ast, refuse),
        Dialect::CMinus => beyond_cminus(&program.ast, refuse),
        _ => return,
    }
    for (id, expr) in &program.ast.exprs {
        if let Some(&SpecialCall::Builtin(builtin)) = program.facts.special_calls.get(&id)
            && (dialect, builtin) != (Dialect::Buaa, Builtin::GetInt)
        {
            refuse(expr.span, &format!("`{}`", builtin.source_name(dialect)));
        }
    }
}

fn beyond_buaa(ast: &Ast<'_>, refuse: impl Fn(Span, &str)) {
    for decl in ast.decls.values() {
        if matches!(decl.specifiers.base, Base::Basic(Ty::FLOAT)) {
            refuse(decl.name.span, "`float`");
        }
    }
    for expr in ast.exprs.values() {
        if matches!(expr.kind, ExprKind::Number { ty: Ty::FLOAT, .. }) {
            refuse(expr.span, "`float`");
        }
    }
}

fn beyond_cminus(ast: &Ast<'_>, refuse: impl Fn(Span, &str)) {
    for decl in ast.decls.values() {
        match (decl.specifiers.is_const, decl.init, &ast[decl.derivations]) {
            (true, ..) => refuse(decl.name.span, "`const`"),
            (_, Some(_), _) => refuse(decl.name.span, "an initialiser"),
            (.., [_, _, ..]) => refuse(decl.name.span, "an array of arrays"),
            (.., &[only])
                if matches!(ast.derivations[only], Derivation::Function { is_empty: true, .. }) =>
            {
                refuse(decl.name.span, "`()` in place of `(void)`")
            }
            _ => {}
        }
    }
    let is_declaration = |&id: &StmtId| matches!(ast.stmts[id].kind, StmtKind::Declare(_));
    for &Stmt { kind, span } in ast.stmts.values() {
        match kind {
            StmtKind::Break => refuse(span, "`break`"),
            StmtKind::Continue => refuse(span, "`continue`"),
            StmtKind::Declare(names) if ast[names].len() > 1 => {
                refuse(span, "a declaration of several names")
            }
            StmtKind::Block(items) => {
                let late =
                    ast[items].iter().copied().skip_while(is_declaration).find(is_declaration);
                late.into_iter().for_each(|late| {
                    refuse(ast.stmts[late].span, "a declaration after a statement")
                })
            }
            _ => {}
        }
    }
    for &Expr { kind, span } in ast.exprs.values() {
        match kind {
            ExprKind::Unary { op, .. } => refuse(span, &format!("the unary `{}`", op.symbol())),
            ExprKind::Binary { op, .. } if op.is_logical() || op == BinaryOp::Rem => {
                refuse(span, &format!("`{}`", op.symbol()))
            }
            _ => {}
        }
    }
}
