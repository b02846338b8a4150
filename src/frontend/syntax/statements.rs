//! Statements and blocks.

use smallvec::SmallVec;

use super::Parser;
use crate::diagnostic::Result;
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::tokens::{Keyword, Token};
use crate::support::source::Span;

impl<'s> Parser<'s, '_> {
    pub(super) fn stmt(&mut self, kind: StmtKind<'s>, start: Span) -> StmtId {
        self.ast.stmts.push(Stmt { kind, span: self.since(start) })
    }

    /// A mistake in one statement does not keep the next from being read.
    pub(super) fn block(&mut self) -> Result<StmtId> {
        let (opening, scope, mut stmts) = (self.advance(), self.typedefs.enter(), Ids::new());
        self.open_braces.push(opening);
        while self.token != Token::CloseBrace {
            if self.token == Token::End {
                return Err(self.unclosed_block());
            }
            let known_decls = self.ast.decls.len();
            match self.block_item() {
                Ok(stmt) => stmts = self.ast.append(stmts, stmt),
                Err(error) => self.skip_statement(error, known_decls)?,
            }
        }
        let closing = self.advance();
        self.brace_pairs.push([opening, closing]);
        self.open_braces.pop();
        self.typedefs.leave(scope);
        Ok(self.stmt(StmtKind::Block(stmts), opening))
    }

    fn block_item(&mut self) -> Result<StmtId> {
        let start = self.span;
        self.statement_start = start;
        if self.starts_declaration() {
            self.declaration().map(|kind| self.stmt(kind, start))
        } else if self.token == Token::OpenBrace {
            self.body()
        } else {
            self.label()?.map_or_else(|| self.statement(), Ok)
        }
    }

    /// A statement that is part of another.
    fn body(&mut self) -> Result<StmtId> {
        self.statement_depth.enter(self.span)?;
        let result = self.labelled_statement();
        self.statement_depth.leave();
        result
    }

    fn labelled_statement(&mut self) -> Result<StmtId> {
        let (start, mut labels) = (self.span, Ids::new());
        while let Some(label) = self.label()? {
            labels = self.ast.append(labels, label);
        }
        let stmt = if self.token == Token::OpenBrace { self.block()? } else { self.statement()? };
        if labels.is_empty() {
            return Ok(stmt);
        }
        let all = self.ast.append(labels, stmt);
        Ok(self.stmt(StmtKind::Block(all), start))
    }

    fn label(&mut self) -> Result<Option<StmtId>> {
        let start = self.span;
        let kind = match self.current() {
            Token::Name if self.peek().token == Token::Colon => {
                self.reporter.extension(start, Feature::Label);
                StmtKind::Label(self.name()?.text)
            }
            _ if self.eat(Token::Keyword(Keyword::Case)) => StmtKind::Case(Some(self.choice()?)),
            _ if self.eat(Token::Keyword(Keyword::Default)) => StmtKind::Case(None),
            _ => return Ok(None),
        };
        self.expect(Token::Colon, ":")?;
        if self.is_c() && (self.token == Token::CloseBrace || self.starts_declaration()) {
            self.reporter.error(
                self.expected("a statement after the label").with_help("a lone `;` will do"),
            );
        }
        Ok(Some(self.stmt(kind, start)))
    }

    fn statement(&mut self) -> Result<StmtId> {
        let start = self.span;
        self.statement_start = start;
        let kind = match self.token {
            Token::If => return self.if_statement(),
            Token::While => StmtKind::While { condition: self.header()?, body: self.body()? },
            Token::Keyword(Keyword::For) => self.for_statement()?,
            Token::Keyword(Keyword::Switch) => {
                StmtKind::Switch { value: self.header()?, body: self.body()? }
            }
            _ => self.up_to_semicolon()?,
        };
        Ok(self.stmt(kind, start))
    }

    /// The statements that end in `;`.
    fn up_to_semicolon(&mut self) -> Result<StmtKind<'s>> {
        let kind = match self.current() {
            Token::Semicolon => StmtKind::Empty,
            _ if self.starts_expression() => StmtKind::Expr(self.expression()?),
            _ if self.eat(Token::Break) => StmtKind::Break,
            _ if self.eat(Token::Continue) => StmtKind::Continue,
            _ if self.eat(Token::Return) => StmtKind::Return(self.optional_expression()?),
            _ if self.eat(Token::Keyword(Keyword::Goto)) => StmtKind::Goto(self.name()?.text),
            _ if self.eat(Token::Keyword(Keyword::Do)) => {
                let body = self.body()?;
                if self.token != Token::While {
                    return Err(self.expected("`while`"));
                }
                StmtKind::DoWhile { body, condition: self.header()? }
            }
            _ => return Err(self.expected("a statement")),
        };
        self.close(Token::Semicolon, Span::default()).map(|()| kind)
    }

    fn optional_expression(&mut self) -> Result<Option<ExprId>> {
        self.starts_expression().then(|| self.expression()).transpose()
    }

    /// A keyword, and the expression in parentheses after it.
    fn header(&mut self) -> Result<ExprId> {
        let keyword = self.advance();
        let opening = self.span;
        let value = self.expect(Token::OpenParen, "(").and_then(|()| self.expression());
        value.and_then(|value| self.close(Token::CloseParen, opening).map(|()| value)).or_else(
            |error| {
                self.skip_header(error, false)?;
                Ok(self.character(1, keyword))
            },
        )
    }

    /// An `else` belongs to the nearest `if`. A chain of `else if` is read in a loop, since it may
    /// be very long.
    fn if_statement(&mut self) -> Result<StmtId> {
        let mut arms = SmallVec::<[_; 2]>::new();
        let mut otherwise = loop {
            arms.push((self.span, self.header()?, self.body()?));
            if !self.eat(Token::Else) {
                break None;
            } else if self.token != Token::If {
                break Some(self.body()?);
            }
        };
        for (start, condition, then) in arms.into_iter().rev() {
            otherwise = Some(self.stmt(StmtKind::If { condition, then, otherwise }, start));
        }
        Ok(otherwise.expect("there is at least one arm"))
    }

    fn for_statement(&mut self) -> Result<StmtKind<'s>> {
        let (keyword, scope) = (self.advance(), self.typedefs.enter());
        let (init, condition, step) = self.for_header().or_else(|error| {
            self.skip_header(error, true)
                .map(|()| (self.stmt(StmtKind::Empty, keyword), None, None))
        })?;
        let body = self.body()?;
        self.typedefs.leave(scope);
        Ok(StmtKind::For { init, condition, step, body })
    }

    fn for_header(&mut self) -> Result<(StmtId, Option<ExprId>, Option<ExprId>)> {
        self.expect(Token::OpenParen, "(")?;
        let (opening, start) = (self.previous, self.span);
        let init = match self.token {
            _ if self.starts_declaration() => self.declaration()?,
            token if token == Token::Semicolon || self.starts_expression() => {
                self.up_to_semicolon()?
            }
            _ => return Err(self.expected("an expression, a declaration or `;`")),
        };
        let (init, condition) = (self.stmt(init, start), self.optional_expression()?);
        self.close(Token::Semicolon, Span::default())?;
        let step = self.optional_expression()?;
        self.close(Token::CloseParen, opening).map(|()| (init, condition, step))
    }
}
