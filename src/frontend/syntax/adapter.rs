//! Fits the tokens to the grammar, in the three cases where a token's neighbours decide what it is.
//!
//! - SysY does not reserve the other keywords of C, so `int long = 1;` declares a variable.
//! - SysY has no `--`, so `a--b` is `a - -b`. In C that is an error, so nothing is lost.
//! - `#pragma pack` may stand anywhere. It becomes an attribute of each structure after it.

use std::iter::Peekable;

use super::Context;
use crate::dialect::Rule;
use crate::frontend::ast::{BinaryOp, UnaryOp};
use crate::frontend::tokens::Token::{self, *};
use crate::frontend::tokens::{Lexeme, share_line};
use crate::support::source::Source;

pub(super) struct Adapter<'s, I: Iterator> {
    tokens: Peekable<I>,
    source: &'s Source,
    takes_sysy: bool,

    /// The last three tokens, the latest last.
    recent: [Token; 3],
    open_parentheses: usize,
    /// The keywords that the program has declared. From there on, they are names.
    declared: Vec<&'s str>,
    packing: Option<u8>,
    /// The second of two tokens that stand for one.
    second: Option<Lexeme<'s>>,
}

impl<'s, I: Iterator<Item = Lexeme<'s>>> Adapter<'s, I> {
    pub fn new(tokens: I, Context { source, dialect, .. }: Context<'s, '_>) -> Self {
        Adapter {
            tokens: tokens.peekable(),
            source,
            takes_sysy: dialect.follows(Rule::TakesAllOfSysY),
            recent: [Semicolon; 3],
            open_parentheses: 0,
            declared: Vec::new(),
            packing: None,
            second: None,
        }
    }

    fn is_name(&mut self, keyword: &'s str) -> bool {
        if self.declared.contains(&keyword) {
            return true;
        }
        let Some(next) = self.tokens.peek().map(|next| next.token) else { return false };
        let is_declared = match (self.recent, next) {
            ([_, TypeWord, _], _) => false,
            // The last parameter, as opposed to the cast `(int long)`.
            ([Name, OpenParen, Int | Float] | [_, Comma, Int | Float], CloseParen) => true,
            ([.., Int | Float | Void], Semicolon | Comma | Assign | OpenBracket | OpenParen) => {
                true
            }
            ([.., Comma], Semicolon | Assign) => true,
            // As opposed to the parameters in `f(int, char, long[2])`.
            ([.., Comma], Comma | OpenBracket) => self.open_parentheses == 0,
            _ => false,
        };
        self.declared.extend(is_declared.then_some(keyword));
        is_declared
    }

    fn may_be_two_signs(&mut self, step: Lexeme<'s>) -> bool {
        let is_operand = |next: &Lexeme<'_>| {
            matches!(next.token, Name | Number | OpenParen | Not)
                && share_line(self.source, step.span, next.span)
        };
        self.recent[2] == Number || self.tokens.peek().is_some_and(is_operand)
    }
}

impl<'s, I: Iterator<Item = Lexeme<'s>>> Iterator for Adapter<'s, I> {
    type Item = Lexeme<'s>;

    fn next(&mut self) -> Option<Lexeme<'s>> {
        if self.second.is_some() {
            return self.second.take();
        }
        let mut lexeme = self.tokens.next()?;
        while let Pack(bytes) = lexeme.token {
            self.packing = (bytes > 0).then_some(bytes);
            lexeme = self.tokens.next()?;
        }
        match lexeme.token {
            OpenParen => self.open_parentheses += 1,
            CloseParen => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            word if word.is_keyword_of_c() && self.takes_sysy && self.is_name(lexeme.text) => {
                lexeme.token = Name
            }
            Record => self.second = self.packing.map(|it| Lexeme { token: Pack(it), ..lexeme }),
            Step(op) if self.takes_sysy && self.may_be_two_signs(lexeme) => {
                let sign = if op == BinaryOp::Add { UnaryOp::Plus } else { UnaryOp::Minus };
                self.second = Some(Lexeme { token: SecondHalf(sign), ..lexeme });
                lexeme.token = FirstHalf(op);
            }
            _ => {}
        }
        self.recent = [self.recent[1], self.recent[2], lexeme.token];
        Some(lexeme)
    }
}
