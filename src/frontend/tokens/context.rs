//! Keeps the meaning of the SysY programs that C's extra tokens would break.
//!
//! SysY has no `--`, so `a--b` is `a - -b`. In C that is an error, so nothing is lost by splitting
//! the token there. And a program that declares the name `for` or `do` has no such keyword.

use super::{Lexeme, Token, share_line};
use crate::frontend::ast::BinaryOp;
use crate::support::source::Span;

pub(super) struct Settled<'s, I> {
    text: &'s str,
    input: I,
    /// The tokens that come before the rest of `input`, the last first.
    pending: Vec<Lexeme<'s>>,
    previous: Token<'s>,
    has_ended_operand: bool,
    /// For each open parenthesis, whether it is part of an operand, and not of an `if` or a loop.
    parentheses: Vec<bool>,
    keywords_as_names: Vec<Token<'s>>,
}

impl<'s, I: Iterator<Item = Lexeme<'s>>> Settled<'s, I> {
    pub fn new(text: &'s str, input: I) -> Self {
        Settled {
            text,
            input,
            pending: Vec::new(),
            previous: Token::Semicolon,
            has_ended_operand: false,
            parentheses: Vec::new(),
            keywords_as_names: Vec::new(),
        }
    }

    /// Whether a `++` or `--` at `span` stands between two operands.
    fn is_two_signs(&mut self, span: Span) -> bool {
        if self.pending.is_empty() {
            self.pending.extend(self.input.next());
        }
        let starts_operand = self.pending.last().is_some_and(|next| {
            matches!(next.token, Token::Name(_) | Token::Number(_) | Token::OpenParen | Token::Not)
                && share_line(self.text, span, next.span)
        });
        self.has_ended_operand && (starts_operand || matches!(self.previous, Token::Number(_)))
    }

    fn is_name(&mut self, keyword: Token<'s>) -> bool {
        let is_declared =
            matches!(self.previous, Token::Int | Token::Float | Token::Void | Token::Comma);
        if is_declared && !self.keywords_as_names.contains(&keyword) {
            self.keywords_as_names.push(keyword);
        }
        self.keywords_as_names.contains(&keyword)
    }
}

impl<'s, I: Iterator<Item = Lexeme<'s>>> Iterator for Settled<'s, I> {
    type Item = Lexeme<'s>;

    #[inline(always)]
    fn next(&mut self) -> Option<Lexeme<'s>> {
        let Lexeme { mut token, span } = match self.pending.pop() {
            Some(lexeme) => lexeme,
            None => self.input.next()?,
        };
        match token {
            Token::Step(op) if self.is_two_signs(span) => {
                token = if op == BinaryOp::Add { Token::Plus } else { Token::Minus };
                self.pending.push(Lexeme { token, span });
            }
            Token::For if self.is_name(token) => token = Token::Name("for"),
            Token::Do if self.is_name(token) => token = Token::Name("do"),
            Token::OpenParen => self
                .parentheses
                .push(!matches!(self.previous, Token::If | Token::While | Token::For)),
            _ => {}
        }
        self.has_ended_operand = match token {
            Token::Name(_) | Token::Number(_) | Token::CloseBracket => true,
            Token::CloseParen => {
                self.parentheses.pop() == Some(true)
                    && !matches!(self.previous, Token::Int | Token::Float)
            }
            _ => false,
        };
        self.previous = token;
        Some(Lexeme { token, span })
    }
}
