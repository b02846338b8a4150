//! Carries out a line that starts with `#`.

use std::rc::Rc;

use super::expand::spell;
use super::macros::Macro;
use super::{Conditional, Preprocessor};
use crate::diagnostic::{Code, Result};
use crate::dialect::{Feature, Rule};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::syntax;
use crate::frontend::tokens::Lexeme;
use crate::frontend::tokens::Token;
use crate::frontend::tokens::lexer::Piece;
use crate::support::source::Span;

const DIRECTIVES: &str =
    "define undef include if ifdef ifndef elif else endif line pragma error warning";

impl<'s> Preprocessor<'s, '_> {
    #[cold]
    pub(super) fn directive(&mut self, hash: Span) {
        let Some(name) = self.next_on_line() else { return self.note_extension(hash, "") };
        let span = Span { end: name.span.end, ..hash };
        self.note_extension(span, name.text);
        let header = (name.text == "include").then(|| self.reading.lexer.header_name()).flatten();
        // SysY lets the program go on after the name of a header.
        let goes_on = header.is_some() && self.dialect.follows(Rule::TakesAllOfSysY);
        let line = if goes_on { Vec::new() } else { self.rest_of_line() };
        let outcome = match name.text {
            "define" => self.define(span, &line),
            "undef" => macro_name(span, &line).map(|name| self.macros.set(name.text, None)),
            "include" => self.include(span, header, line),
            "if" | "ifdef" | "ifndef" | "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                if !self.enters_group(name.text, span, line) {
                    self.skip_groups();
                }
                Ok(())
            }
            "line" => self.set_line(span, line),
            // As in the output of `cc -E`.
            _ if name.token == Token::Number => self.set_line(span, [vec![name], line].concat()),
            "pragma" => self.pragma(&line, span),
            "warning" => Ok(()),
            "error" => {
                let message = spell(&line, |piece, text| *text += piece.text);
                Err(Code::ErrorDirective.at(span, format!("#error {message}").trim_end()))
            }
            unknown => Err(Code::Directive
                .at(span, "there is no such directive")
                .suggesting(unknown, DIRECTIVES.split(' '))),
        };
        outcome.unwrap_or_else(|error| self.error(error));
    }

    fn note_extension(&self, span: Span, name: &str) {
        if !self.reading.file.is_built_in() {
            self.reporter.spelled_extension(span, Feature::Directive, name);
        }
    }

    fn define(&mut self, span: Span, line: &[Piece<'s>]) -> Result<()> {
        let name = macro_name(span, line)?;
        let body = match &line[1..] {
            [Piece { token: Token::Assign, span, .. }, value @ ..]
                if !value.is_empty() && self.dialect.follows(Rule::TakesAllOfSysY) =>
            {
                let error = Code::MalformedMacro.at(*span, "`#define` takes no `=`");
                self.error(error.with_help(format!("write `#define {} value`", name.text)));
                value
            }
            body => body,
        };
        let new = Macro::read(name, body).inspect_err(|_| _ = self.reporter.excuse(name.text))?;
        let new = Macro { is_built_in: self.reading.file.is_built_in(), ..new };
        match self.macros.get(name.text).filter(|old| !old.is_built_in) {
            // The program's own definition holds, whether it comes before the library's or after.
            Some(old) if new.is_built_in || old.is_same_as(&new) => Ok(()),
            Some(old) => Err(Code::MalformedMacro
                .at(
                    name.span,
                    format!("the macro `{}` is defined twice, in different ways", name.text),
                )
                .with_label(old.span, "first defined here")),
            None => {
                self.macros.set(name.text, Some(Rc::new(new)));
                Ok(())
            }
        }
    }

    /// Carries out a part of a conditional, and returns whether the lines after it are to be read.
    fn enters_group(&mut self, name: &str, span: Span, line: Vec<Piece<'s>>) -> bool {
        if name.starts_with("if") {
            self.reading.conditionals.push(Conditional {
                span,
                has_chosen: false,
                has_else: false,
            });
        }
        let Some(mut open) = self.reading.conditionals.pop() else {
            self.error(Code::Directive.at(span, format!("this `#{name}` has no `#if`")));
            return true;
        };
        if name == "endif" {
            return true;
        }
        if open.has_else {
            let error = Code::Directive.at(span, format!("this `#{name}` comes after `#else`"));
            self.error(error.with_label(open.span, "the conditional starts here"));
        }
        let holds = match name.trim_start_matches("el") {
            _ if open.has_chosen => Ok(false),
            "if" => {
                let line = self.expand_alone(line, Self::next_of_condition);
                let line = Vec::from_iter(line.into_iter().map(Lexeme::from));
                let Preprocessor { source, dialect, reporter, .. } = *self;
                syntax::holds(&line, span, syntax::Context { source, dialect, reporter })
            }
            test @ ("ifdef" | "ifndef") => macro_name(span, &line)
                .map(|name| self.macros.get(name.text).is_some() == (test == "ifdef")),
            _ => Ok(true),
        };
        let holds = holds.map_err(|error| self.error(error)).unwrap_or(false);
        open.has_chosen |= holds;
        open.has_else |= name == "else";
        self.reading.conditionals.push(open);
        holds
    }

    /// Passes over lines until a group of this conditional is chosen, or it ends.
    fn skip_groups(&mut self) {
        let mut depth = 0;
        while !self.is_stopped
            && let Some(first) = self.reading.lexer.next()
        {
            self.reading.is_at_line_start = first.token == Token::Newline;
            let name = match first.token {
                Token::UnclosedComment => return self.stop_in_comment(first.span),
                Token::Hash => self.next_on_line(),
                _ => None,
            };
            let line = self.rest_of_line();
            let Some(Piece { text, span, .. }) = name else { continue };
            match text {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" if depth > 0 => depth -= 1,
                "elif" | "elifdef" | "elifndef" | "else" | "endif" if depth == 0 => {
                    let directive = Span { end: span.end, ..first.span };
                    if self.enters_group(text, directive, line) {
                        return;
                    }
                }
                _ => {}
            }
        }
    }

    /// Like `next_expanded`, but `defined NAME` and `defined(NAME)` become 1 or 0.
    fn next_of_condition(&mut self) -> Option<Piece<'s>> {
        let piece = self.next_expanded()?;
        if piece.text != "defined" {
            return Some(piece);
        }
        let mut name = self.next_unexpanded();
        if name.is_some_and(|open| open.token == Token::OpenParen) {
            name = self.next_unexpanded();
            let close = self.next_unexpanded();
            name = name.filter(|_| close.is_some_and(|close| close.token == Token::CloseParen));
        }
        let name = name.filter(Piece::is_word);
        if name.is_none() {
            self.error(Code::Directive.at(piece.span, "`defined` needs the name of a macro"));
        }
        let is_defined = name.is_some_and(|name| self.macros.get(name.text).is_some());
        Piece::of(if is_defined { "1" } else { "0" }, piece.span)
    }

    /// This changes `__LINE__` and `__FILE__`. Messages keep to the lines that an editor shows.
    fn set_line(&mut self, span: Span, line: Vec<Piece<'s>>) -> Result<()> {
        let line = self.expand_alone(line, Self::next_expanded);
        let number = line.first().and_then(|number| number.text.parse::<u32>().ok());
        let number =
            number.ok_or_else(|| Code::Directive.at(span, "`#line` needs a line number"))?;
        self.reading.line_shift = i64::from(number) - i64::from(self.source.line_number(span)) - 1;
        if let Some(&Piece { token: Token::String, text: name, .. }) = line.get(1) {
            self.reading.quoted_name = Some(name);
        }
        Ok(())
    }

    /// The others are hints, or ask for warnings. gcc too ignores those that it does not know.
    pub(super) fn pragma(&mut self, line: &[Piece<'s>], span: Span) -> Result<()> {
        match *line {
            [Piece { text: "pack", .. }, ..] => return self.pack(&line[1..], span),
            [
                Piece {
                    text: name @ ("scalar_storage_order" | "weak" | "redefine_extname"), ..
                },
                ..,
            ] => {
                return Err(not_in_language(
                    span,
                    format_args!("`#pragma {name}`"),
                    "leave it out",
                ));
            }
            [Piece { text: "once", .. }] => _ = self.read_once.insert(self.reading.file.index()),
            [
                Piece { text: "push_macro", .. },
                _,
                Piece { token: Token::String, text: name, .. },
                _,
            ] => {
                let name = name.trim_matches('"');
                self.saved_macros.entry(name).or_default().push(self.macros.get(name).cloned());
            }
            [
                Piece { text: "pop_macro", .. },
                _,
                Piece { token: Token::String, text: name, .. },
                _,
            ] => {
                let name = name.trim_matches('"');
                if let Some(saved) = self.saved_macros.get_mut(name).and_then(Vec::pop) {
                    self.macros.set(name, saved);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn macro_name<'s>(directive: Span, line: &[Piece<'s>]) -> Result<Piece<'s>> {
    line.first().copied().filter(|name| name.is_word() && name.text != "defined").ok_or_else(|| {
        let span = line.first().map_or(directive, |first| first.span);
        Code::MalformedMacro.at(span, "this directive needs the name of a macro")
    })
}
