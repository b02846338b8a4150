//! Object-like macros. As in C, a macro's name is replaced by its tokens, which are then searched
//! for further macros, though not for those that are being expanded already.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Lexeme, Token};
use crate::diagnostic::Code;
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::reporter::Reporter;
use crate::support::source::Span;

/// Forty lines can define a macro of a million million tokens.
const MAX_EXPANDED_TOKENS: usize = 4_000_000;

struct Macro {
    /// In [`Expanded::bodies`].
    body: Range<usize>,
    span: Span,
    is_expanding: bool,
}

pub(super) struct Expanded<'s, 'r, I> {
    input: I,
    reporter: &'r Reporter,
    macros: FxHashMap<&'s str, Macro>,
    bodies: Vec<Token<'s>>,
    /// The macros being expanded, each with the tokens still to come.
    stack: Vec<(&'s str, Range<usize>)>,
    /// The use of the outermost.
    span: Span,
    expanded: usize,
}

impl<'s, 'r, I: Iterator<Item = Lexeme<'s>>> Expanded<'s, 'r, I> {
    pub fn new(input: I, reporter: &'r Reporter) -> Self {
        let macros = FxHashMap::default();
        Expanded {
            input,
            reporter,
            macros,
            bodies: Vec::new(),
            stack: Vec::new(),
            span: Span::default(),
            expanded: 0,
        }
    }

    #[cold]
    fn define(&mut self, directive: Span) {
        let line: Vec<Lexeme<'s>> =
            self.input.by_ref().take_while(|next| next.token != Token::Newline).collect();
        let [Lexeme { token: Token::Name(name), span }, ref body @ ..] = line[..] else {
            let error = Code::MalformedMacro.at(
                line.first().map_or(directive, |first| first.span),
                "`#define` needs a name that is no keyword",
            );
            return self.reporter.error(error.with_help("write `#define NAME value`"));
        };
        if body
            .first()
            .is_some_and(|first| first.token == Token::OpenParen && first.span.start == span.end)
        {
            self.reporter.excuse(name);
            return self.reporter.error(not_in_language(
                span,
                "a macro with parameters",
                "write a function",
            ));
        }
        let body = match body {
            [Lexeme { token: Token::Assign, span }, value @ ..] if !value.is_empty() => {
                let error = Code::MalformedMacro.at(*span, "`#define` takes no `=`");
                self.reporter.error(error.with_help(format!("write `#define {name} value`")));
                value
            }
            _ => body,
        };
        let start = self.bodies.len();
        self.bodies.extend(body.iter().map(|lexeme| lexeme.token));
        let new = Macro { body: start..self.bodies.len(), span, is_expanding: false };
        if let Some(old) = self.macros.insert(name, new)
            && self.bodies[old.body] != self.bodies[start..]
        {
            let error = Code::MalformedMacro
                .at(span, format!("the macro `{name}` is defined twice, in different ways"));
            self.reporter.error(error.with_label(old.span, "first defined here"));
        }
    }

    /// The next token of the macros being expanded, or else of the input.
    #[inline(always)]
    fn pull(&mut self) -> Option<Lexeme<'s>> {
        while let Some((name, rest)) = self.stack.last_mut() {
            if let Some(index) = rest.next() {
                self.expanded += 1;
                return Some(Lexeme { token: self.bodies[index], span: self.span });
            }
            self.macros.entry(*name).and_modify(|finished| finished.is_expanding = false);
            self.stack.pop();
        }
        self.input.next()
    }
}

impl<'s, I: Iterator<Item = Lexeme<'s>>> Iterator for Expanded<'s, '_, I> {
    type Item = Lexeme<'s>;

    #[inline(always)]
    fn next(&mut self) -> Option<Lexeme<'s>> {
        while self.expanded <= MAX_EXPANDED_TOKENS {
            let lexeme = self.pull()?;
            match lexeme.token {
                Token::Newline => {}
                Token::Directive => self.define(lexeme.span),
                Token::Name(name)
                    if let Some(found) =
                        self.macros.get_mut(name).filter(|found| !found.is_expanding) =>
                {
                    found.is_expanding = true;
                    self.span = lexeme.span;
                    self.stack.push((name, found.body.clone()));
                }
                _ => return Some(lexeme),
            }
        }
        if !std::mem::take(&mut self.stack).is_empty() {
            let message = format!("the macros expand to more than {MAX_EXPANDED_TOKENS} tokens");
            self.reporter.error(Code::MacroTooLarge.at(self.span, message));
        }
        None
    }
}
