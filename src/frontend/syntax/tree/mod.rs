//! The grammar's actions that are too long to stand in it. They add nodes to the tree, and note
//! each extension of SysY for `--strict`. This file has those of statements and expressions.

mod declarations;
mod literals;
mod words;

use std::cell::RefCell;

pub(super) use self::words::Words;
use super::Context;
pub(super) use super::typedefs::Scope;
use super::typedefs::Typedefs;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::{Dialect, Feature};
use crate::frontend::ast::*;
use crate::frontend::reporter::Reporter;
use crate::frontend::tokens::Lexeme;
use crate::support::source::Source;

pub(super) struct Tree<'s, 'p> {
    pub ast: Ast<'s>,
    source: &'s Source,
    dialect: Dialect,
    reporter: &'p Reporter,
    typedefs: &'p RefCell<Typedefs<'s>>,

    /// The first half of the declaration that is being read.
    declaring: Words,
    /// What `__func__` stands for.
    function_name: &'s str,
    /// Left operands and their operators, which wait for their right operands. Within one
    /// expression, each binds more tightly than the one before it.
    waiting: Vec<(ExprId, BinaryOp)>,
}

/// How many of [`Tree::waiting`] belong to the innermost expression.
pub(super) struct Waiting(usize);

impl Waiting {
    pub const NONE: Waiting = Waiting(0);
}

/// The one way in which an action can stop the parser.
pub(super) struct NotAFunction;

impl<'s, 'p> Tree<'s, 'p> {
    pub fn new(context: Context<'s, 'p>, typedefs: &'p RefCell<Typedefs<'s>>) -> Self {
        let Context { source, dialect, reporter } = context;
        let (ast, declaring, function_name, waiting) = Default::default();
        Tree { ast, source, dialect, reporter, typedefs, declaring, function_name, waiting }
    }

    /// Notes that `node` is written with `word`, which SysY lacks.
    pub fn keyword<T>(&self, word: Lexeme<'s>, node: T) -> T {
        self.reporter.keyword(word.span, word.text);
        node
    }

    pub fn item(&mut self, stmt: StmtId) {
        let is_library = self.source.file_at(self.ast.stmts[stmt].span).is_built_in();
        self.ast.items.push(Item { stmt, is_library });
    }

    pub fn stray_semicolon(&self, semicolon: Lexeme<'s>) -> StmtKind<'s> {
        self.reporter.extension(semicolon.span, Feature::StraySemicolon);
        StmtKind::Empty
    }

    pub fn open_scope(&self) -> Scope {
        self.typedefs.borrow().open()
    }

    pub fn close_scope<T>(&self, scope: Scope, node: T) -> T {
        self.typedefs.borrow_mut().close(scope);
        node
    }

    pub fn block(&self, scope: Scope, items: Ids<StmtId>) -> StmtKind<'s> {
        self.reporter.pedantic(|| self.label_without_statement(&self.ast[items]));
        self.close_scope(scope, StmtKind::Block(items))
    }

    fn label_without_statement(&self, items: &[StmtId]) -> Option<Diagnostic> {
        let kind = |at: usize| items.get(at).map(|&item| self.ast.stmts[item].kind);
        let at = (0..items.len()).find(|&at| {
            matches!(kind(at), Some(StmtKind::Label(_) | StmtKind::Case(_)))
                && matches!(kind(at + 1), None | Some(StmtKind::Declare(_)))
        })?;
        let error = Code::Unexpected
            .at(self.ast.stmts[items[at]].span, "expected a statement after this label");
        Some(error.with_help("a lone `;` will do"))
    }

    pub fn label(&self, name: Lexeme<'s>) -> StmtKind<'s> {
        self.reporter.extension(name.span, Feature::Label);
        StmtKind::Label(name.text)
    }

    /// In `a + b * c - d`, first `a +` and `b *` wait. At `c -`, both bind at least as tightly as
    /// the new operator, so they get their right operands, and `(a + (b * c)) -` waits alone.
    /// (Dijkstra's shunting yard, from "Making a Translator for ALGOL 60", 1961.)
    pub fn operand(&mut self, mut count: Waiting, operand: ExprId, op: BinaryOp) -> Waiting {
        let lhs = self.combine(&mut count, operand, op.precedence());
        self.waiting.push((lhs, op));
        Waiting(count.0 + 1)
    }

    pub fn last_operand(&mut self, mut count: Waiting, operand: ExprId) -> ExprId {
        self.combine(&mut count, operand, 0)
    }

    fn combine(&mut self, count: &mut Waiting, mut rhs: ExprId, precedence: u8) -> ExprId {
        while count.0 > 0
            && let Some((lhs, op)) = self.waiting.pop_if(|(_, op)| op.precedence() >= precedence)
        {
            let span = self.ast.exprs[lhs].span.to(self.ast.exprs[rhs].span);
            rhs = self.ast.expr(ExprKind::Binary { op, lhs, rhs }, span);
            count.0 -= 1;
        }
        rhs
    }

    pub fn name(&mut self, name: Lexeme<'s>) -> ExprId {
        let kind = match name.text {
            "__func__" => self.function_name(name),
            text => ExprKind::Name(text),
        };
        self.ast.expr(kind, name.span)
    }

    /// The `*p` in `p->name`.
    pub fn pointee(&mut self, pointer: ExprId) -> ExprId {
        self.ast.expr(ExprKind::Deref(pointer), self.ast.exprs[pointer].span)
    }

    pub fn compound_literal(&mut self, open: Lexeme<'s>, ty: DeclId, list: InitId) -> ExprKind<'s> {
        self.reporter.extension(open.span, Feature::CompoundLiteral);
        ExprKind::Compound(self.initialize(ty, list))
    }

    /// A choice of `_Generic`. The default has no type.
    pub fn association(&mut self, ty: Option<DeclId>, value: ExprId) -> DeclId {
        let specifiers = Specifiers { base: Base::Basic(Ty::VOID), ..Specifiers::default() };
        let ty = ty.unwrap_or_else(|| self.ast.decls.push(Decl { specifiers, ..Decl::default() }));
        let init = self.ast.inits.push(Init::Value(value));
        self.initialize(ty, init)
    }
}
