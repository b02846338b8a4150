//! Expressions, from the loosest operator to the tightest.

use super::Parser;
use crate::diagnostic::Result;
use crate::dialect::Feature;
use crate::frontend::ast::*;
use crate::frontend::tokens::{Keyword, Lexeme, Literal, Token, share_line};
use crate::support::source::Span;

/// With its precedence.
fn binary_operator(token: Token) -> Option<(BinaryOp, u8)> {
    Some(match token {
        Token::Or => (BinaryOp::Or, 1),
        Token::And => (BinaryOp::And, 2),
        Token::Bar => (BinaryOp::BitOr, 3),
        Token::Caret => (BinaryOp::BitXor, 4),
        Token::Ampersand => (BinaryOp::BitAnd, 5),
        Token::Eq => (BinaryOp::Eq, 6),
        Token::Ne => (BinaryOp::Ne, 6),
        Token::Lt => (BinaryOp::Lt, 7),
        Token::Le => (BinaryOp::Le, 7),
        Token::Gt => (BinaryOp::Gt, 7),
        Token::Ge => (BinaryOp::Ge, 7),
        Token::Shl => (BinaryOp::Shl, 8),
        Token::Shr => (BinaryOp::Shr, 8),
        Token::Plus => (BinaryOp::Add, 9),
        Token::Minus => (BinaryOp::Sub, 9),
        Token::Star => (BinaryOp::Mul, 10),
        Token::Slash => (BinaryOp::Div, 10),
        Token::Percent => (BinaryOp::Rem, 10),
        _ => return None,
    })
}

impl<'s> Parser<'s, '_> {
    pub(super) fn starts_expression(&self) -> bool {
        use Token::*;
        match self.token {
            Name | Digits | Quoted | String | OpenParen => true,
            Plus | Minus | Not | Tilde | Star | Ampersand | Step(_) => true,
            Keyword(word) => word.starts_expression(),
            _ => false,
        }
    }

    /// A node that has just been read, and began with `first`.
    fn after(&mut self, first: ExprId, kind: ExprKind<'s>) -> ExprId {
        self.ast.expr(kind, self.since(self.ast.exprs[first].span))
    }

    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let mut lhs = self.value()?;
        while self.eat(Token::Comma) {
            let rhs = self.value()?;
            lhs = self.after(lhs, ExprKind::Binary { op: BinaryOp::Comma, lhs, rhs });
        }
        Ok(lhs)
    }

    /// What can be an argument. The checker sees to it that a target can be changed.
    pub(super) fn value(&mut self) -> Result<ExprId> {
        let target = self.choice()?;
        let op = match self.token {
            Token::Assign => None,
            Token::CompoundAssign(op) => Some(op),
            _ => return Ok(target),
        };
        self.advance();
        let value = self.nested(Self::value)?;
        Ok(self.after(target, ExprKind::Assign { op, target, value }))
    }

    pub(super) fn choice(&mut self) -> Result<ExprId> {
        let condition = self.operation(0)?;
        if !self.eat(Token::Question) {
            return Ok(condition);
        }
        let if_true = self.nested(Self::expression)?;
        self.expect(Token::Colon, ":")?;
        let if_false = self.nested(Self::choice)?;
        Ok(self.after(condition, ExprKind::Conditional { condition, if_true, if_false }))
    }

    /// Operands, joined by the operators that are tighter than `level`. (Precedence climbing:
    /// Richards and Whitby-Strevens, "BCPL: The Language and its Compiler", 1979.)
    fn operation(&mut self, level: u8) -> Result<ExprId> {
        let mut lhs = self.operand()?;
        while let Some((op, own)) = binary_operator(self.token).filter(|&(_, own)| own > level) {
            self.advance();
            let rhs = self.operation(own)?;
            lhs = self.after(lhs, ExprKind::Binary { op, lhs, rhs });
        }
        Ok(lhs)
    }

    fn operand(&mut self) -> Result<ExprId> {
        let start = self.span;
        let unary =
            |parser: &mut Self, op| Ok(ExprKind::Unary { op, operand: parser.after_prefix()? });
        let kind = match self.token {
            Token::Plus => unary(self, UnaryOp::Plus),
            Token::Minus => unary(self, UnaryOp::Minus),
            Token::Not => unary(self, UnaryOp::Not),
            Token::Tilde => unary(self, UnaryOp::BitNot),
            Token::Star => self.after_prefix().map(ExprKind::Deref),
            Token::Ampersand => self.after_prefix().map(ExprKind::AddressOf),
            Token::Step(op) => {
                self.after_prefix().map(|target| ExprKind::Step { op, is_prefix: true, target })
            }
            Token::Keyword(word @ (Keyword::Sizeof | Keyword::Alignof)) => self.measure(word),
            _ => match self.type_in_parentheses()? {
                Some(to) if self.token == Token::OpenBrace => return self.compound(to, start),
                Some(to) => {
                    self.nested(Self::operand).map(|operand| ExprKind::Cast { to, operand })
                }
                None => return self.primary().and_then(|primary| self.postfixes(primary)),
            },
        }?;
        Ok(self.ast.expr(kind, self.since(start)))
    }

    fn after_prefix(&mut self) -> Result<ExprId> {
        self.advance();
        self.nested(Self::operand)
    }

    #[inline(always)]
    fn type_in_parentheses(&mut self) -> Result<Option<DeclId>> {
        if self.token != Token::OpenParen || !self.type_follows() {
            return Ok(None);
        }
        let (opening, ty) = (self.advance(), self.nested(Self::type_name)?);
        self.close(Token::CloseParen, opening).map(|()| Some(ty))
    }

    /// `sizeof` or `_Alignof`.
    fn measure(&mut self, word: Keyword) -> Result<ExprKind<'s>> {
        self.reporter.keyword(self.span, word.text());
        self.advance();
        let start = self.span;
        match (word, self.type_in_parentheses()?) {
            (Keyword::Alignof, ty) => {
                ty.map(ExprKind::AlignOf).ok_or_else(|| self.expected("a type in parentheses"))
            }
            (_, Some(ty)) if self.token == Token::OpenBrace => {
                self.compound(ty, start).map(ExprKind::SizeOf)
            }
            (_, Some(ty)) => Ok(ExprKind::SizeOfType(ty)),
            (_, None) => self.nested(Self::operand).map(ExprKind::SizeOf),
        }
    }

    fn compound(&mut self, ty: DeclId, start: Span) -> Result<ExprId> {
        self.reporter.extension(start, Feature::CompoundLiteral);
        self.ast.decls[ty].init = Some(self.initializer()?);
        let literal = self.ast.expr(ExprKind::Compound(ty), self.since(start));
        self.postfixes(literal)
    }

    #[inline(always)]
    fn primary(&mut self) -> Result<ExprId> {
        let start = self.span;
        let kind = match self.token {
            Token::Name if self.text == "__func__" => self.function_name(),
            Token::Name => ExprKind::Name(self.text),
            Token::Digits | Token::Quoted => match self.literal {
                Literal::Integer(literal) => self.integer(literal),
                Literal::Floating(literal) => self.floating(literal)?,
                Literal::Character(value) => {
                    self.advance();
                    return Ok(self.character(value, start));
                }
            },
            Token::String => return self.string(),
            Token::OpenParen => {
                return self.in_parentheses(|parser| parser.expression().map(ExprKind::Paren));
            }
            Token::Keyword(Keyword::Generic) => {
                self.reporter.keyword(start, "_Generic");
                self.advance();
                return self.in_parentheses(Self::generic);
            }
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        Ok(self.ast.expr(kind, start))
    }

    fn in_parentheses(
        &mut self,
        inside: impl FnOnce(&mut Self) -> Result<ExprKind<'s>>,
    ) -> Result<ExprId> {
        self.expect(Token::OpenParen, "(")?;
        let (opening, kind) = (self.previous, self.nested(inside)?);
        self.close(Token::CloseParen, opening)?;
        Ok(self.ast.expr(kind, self.since(opening)))
    }

    fn generic(&mut self) -> Result<ExprKind<'s>> {
        let (operand, mut choices) = (self.value()?, Ids::new());
        while self.eat(Token::Comma) {
            let choice = if self.eat(Token::Keyword(Keyword::Default)) {
                let specifiers =
                    Specifiers { base: Base::Basic(Ty::VOID), ..Specifiers::default() };
                self.ast.decls.push(Decl { specifiers, ..Decl::default() })
            } else {
                self.type_name()?
            };
            self.expect(Token::Colon, ":")?;
            let value = self.value()?;
            self.ast.decls[choice].init = Some(self.ast.inits.push(Init::Value(value)));
            choices = self.ast.append(choices, choice);
        }
        Ok(ExprKind::Generic { operand, choices })
    }

    fn postfixes(&mut self, mut base: ExprId) -> Result<ExprId> {
        loop {
            let kind = match self.current() {
                Token::OpenBracket => {
                    let (opening, index) = (self.advance(), self.nested(Self::expression)?);
                    self.close(Token::CloseBracket, opening)?;
                    ExprKind::Index { base, index }
                }
                Token::OpenParen => {
                    ExprKind::Call { callee: base, args: self.nested(Self::arguments)? }
                }
                Token::Dot | Token::Arrow => {
                    if self.token == Token::Arrow {
                        base = self.after(base, ExprKind::Deref(base));
                    }
                    self.advance();
                    ExprKind::Member { base, name: self.name()?.text }
                }
                Token::Step(op) if self.is_two_signs(base) => {
                    self.token = if op == BinaryOp::Add { Token::Plus } else { Token::Minus };
                    self.ahead.push(Lexeme { token: self.token, text: self.text, span: self.span });
                    return Ok(base);
                }
                Token::Step(op) => {
                    self.advance();
                    ExprKind::Step { op, is_prefix: false, target: base }
                }
                _ => return Ok(base),
            };
            base = self.after(base, kind);
        }
    }

    fn arguments(&mut self) -> Result<Ids<ExprId>> {
        let (opening, mut args) = (self.advance(), Ids::new());
        while if args.is_empty() { self.starts_expression() } else { self.eat(Token::Comma) } {
            let arg = self.value()?;
            args = self.ast.append(args, arg);
        }
        self.close(Token::CloseParen, opening).map(|()| args)
    }

    /// SysY has no `--`, so `a--b` is `a - -b`. In C that is an error, so nothing is lost.
    fn is_two_signs(&mut self, before: ExprId) -> bool {
        use Token::*;
        let next = self.peek();
        let starts_operand = matches!(next.token, Name | Digits | Quoted | OpenParen | Not);
        !self.is_c()
            && (starts_operand && share_line(self.source, self.span, next.span)
                || matches!(self.ast.exprs[before].kind, ExprKind::Number { .. }))
    }
}
