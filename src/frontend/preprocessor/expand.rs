//! Replaces the use of a macro by its body (C17, 6.10.3).
//!
//! ```text
//! #define N 3
//! #define SHOW(x) print(#x, x, v ## x)
//! SHOW(N)                                  print("N", 3, vN)
//! ```
//!
//! An argument is expanded before it takes its parameter's place, except beside `#` and `##`. The
//! result is read again, together with what follows it. While that lasts, the macro's own name is
//! hidden: it stays as it is for good, so every expansion ends.

use super::macros::Macro;
use super::{Expansion, Origin, Preprocessor};
use crate::diagnostic::Code;
use crate::dialect::Rule;
use crate::frontend::tokens::Token;
use crate::frontend::tokens::lexer::Piece;
use crate::support::source::Span;
use crate::support::text::counted;

/// Forty lines can define a macro of a million million tokens.
const MAX_TOKENS: usize = 4_000_000;
/// Few tokens can be long ones.
const MAX_BYTES: usize = 64 << 20;
const MAX_ARGUMENT_DEPTH: usize = 200;

impl<'s> Preprocessor<'s, '_> {
    /// `None` if they have all ended, or one that stands alone has.
    pub(super) fn next_of_expansions(&mut self) -> Option<Piece<'s>> {
        loop {
            let innermost = self.expansions.last_mut()?;
            if let Some(mut piece) = innermost.rest.next() {
                let named = self.macros.get(piece.text);
                piece.is_hidden |= named.is_some_and(|named| named.is_expanding.get());
                return Some(piece);
            }
            match &innermost.origin {
                Origin::Macro(ended) => ended.is_expanding.set(false),
                Origin::Alone => return None,
                Origin::PutBack => {}
            }
            self.expansions.pop();
        }
    }

    /// Returns whether `name` is the use of a macro. If so, its expansion is read next.
    pub(super) fn expand(&mut self, name: Piece<'s>) -> bool {
        let Some(used) = self.macros.get(name.text).filter(|_| !name.is_hidden).cloned() else {
            return false;
        };
        if !self.applies(&used, name) {
            return false;
        }
        let (mut span, mut arguments) = (name.span, Vec::new());
        if used.parameter_count.is_some() {
            match self.next_unexpanded() {
                Some(Piece { token: Token::OpenParen, .. }) => {}
                other => {
                    other.into_iter().for_each(|piece| self.put_back(piece));
                    return false;
                }
            }
            match self.arguments(&used, name, &mut span) {
                Some(read) => arguments = read,
                None => return true,
            }
        }
        let mut pieces = match used.is_computed {
            true => self.computed(name, arguments.concat(), span),
            false => self.substitute(&used, &arguments, span),
        };
        pieces.iter_mut().for_each(|piece| piece.span = span);
        if let Some(first) = pieces.first_mut() {
            first.follows_space = name.follows_space;
        }
        if !self.is_stopped {
            used.is_expanding.set(true);
            self.expansions
                .push(Expansion { rest: pieces.into_iter(), origin: Origin::Macro(used) });
        }
        true
    }

    /// The library and the program keep out of each other's way: a header is not changed by the
    /// program's macros, and a SysY program may declare a variable called `EOF`.
    fn applies(&mut self, used: &Macro<'s>, name: Piece<'s>) -> bool {
        if !used.is_built_in {
            return !self.source.file_at(name.span).is_built_in();
        }
        if !self.dialect.follows(Rule::TakesAllOfSysY) || !self.expansions.is_empty() {
            return true;
        }
        let file = self.reading.file;
        let before = file.text().get(..file.range(name.span).start).unwrap_or_default().trim_end();
        let word =
            &before[before.trim_end_matches(|c: char| c == '_' || c.is_alphanumeric()).len()..];
        // No program of C can assign to a number, or end a list of names with one.
        let after = file.text().get(file.range(name.span).end..).unwrap_or_default().trim_start();
        let is_number = used.body.iter().all(|part| !part.piece.is_word());
        let stands_as_name = after.starts_with('=') && !after.starts_with("==")
            || before.ends_with(',') && after.starts_with([';', '[']);
        // In `extern int errno;` the program means the library's.
        let follows_type = matches!(word, "int" | "float" | "void") && name.text != "errno";
        let is_declared = (follows_type || is_number && stands_as_name) && !file.is_built_in();
        if is_declared {
            self.macros.set(name.text, None);
        }
        !is_declared
    }

    /// Reads up to the closing parenthesis, and makes `span` reach it.
    fn arguments(
        &mut self,
        used: &Macro<'s>,
        name: Piece<'s>,
        span: &mut Span,
    ) -> Option<Vec<Vec<Piece<'s>>>> {
        let wanted = used.parameter_count?;
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(piece) = self.next_unexpanded() else {
                let message = format!("the arguments of the macro `{}` have no `)`", name.text);
                self.error(Code::MalformedMacro.at(name.span, message));
                return None;
            };
            self.spend(1, name.span)?;
            let takes_the_rest = used.is_variadic && arguments.len() + 1 == wanted;
            match piece.token {
                Token::CloseParen if depth == 0 => {
                    span.end = span.end.max(piece.span.end);
                    break;
                }
                Token::Comma if depth == 0 && !takes_the_rest => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                _ => {}
            }
            current.push(piece);
        }
        if wanted > 0 || !arguments.is_empty() || !current.is_empty() {
            arguments.push(current);
        }
        let least = wanted - usize::from(used.is_variadic);
        if !(least..=wanted).contains(&arguments.len()) {
            let at_least = if used.is_variadic { "at least " } else { "" };
            let (name, least, given) = (name.text, counted(least, "argument"), arguments.len());
            let message = format!("the macro `{name}` takes {at_least}{least}, but gets {given}");
            self.error(
                Code::MalformedMacro.at(*span, message).with_label(used.span, "defined here"),
            );
        }
        arguments.resize(wanted, Vec::new());
        Some(arguments)
    }

    fn substitute(
        &mut self,
        used: &Macro<'s>,
        arguments: &[Vec<Piece<'s>>],
        span: Span,
    ) -> Vec<Piece<'s>> {
        let mut expanded = vec![None; arguments.len()];
        let mut result: Vec<Piece<'s>> = Vec::with_capacity(used.body.len());
        // Where the left operand of a `##` would start. An empty argument leaves it empty.
        let mut left = 0;
        for (at, part) in used.body.iter().enumerate() {
            let is_beside_paste =
                part.is_pasted || used.body.get(at + 1).is_some_and(|next| next.is_pasted);
            let start = result.len();
            match part.parameter {
                None => result.push(part.piece),
                Some(index) if part.is_quoted => result.extend(self.quote(&arguments[index], span)),
                Some(index) if is_beside_paste => result.extend(&arguments[index]),
                Some(index) => result.extend(
                    expanded[index]
                        .get_or_insert_with(|| self.expand_argument(&arguments[index], span))
                        .iter(),
                ),
            }
            self.spent.bytes += result[start..].iter().map(|piece| piece.text.len()).sum::<usize>();
            if self.spend((result.len() - start).max(1), span).is_none() {
                break;
            }
            if let Some(first) = result.get_mut(start) {
                first.follows_space = part.piece.follows_space;
            }

            let is_the_rest = used.is_variadic && part.parameter == Some(arguments.len() - 1);
            if !part.is_pasted {
                left = start;
            } else if left < start && is_the_rest && result[start - 1].token == Token::Comma {
                // As in gcc, `, ## __VA_ARGS__` loses its comma if there are no further arguments.
                result.pop_if(|_| arguments[arguments.len() - 1].is_empty());
            } else if left < start
                && start < result.len()
                && let Some(joined) = self.paste(result[start - 1], result[start], span)
            {
                result.splice(start - 1..=start, [joined]);
            }
        }
        result
    }

    fn expand_argument(&mut self, argument: &[Piece<'s>], span: Span) -> Vec<Piece<'s>> {
        if self.spent.argument_depth == MAX_ARGUMENT_DEPTH {
            let message =
                format!("macros' arguments are nested more than {MAX_ARGUMENT_DEPTH} deep");
            self.stop(Code::MacroTooLarge.at(span, message));
            return Vec::new();
        }
        self.spent.argument_depth += 1;
        let expanded = self.expand_alone(argument.to_vec(), Self::next_expanded);
        self.spent.argument_depth -= 1;
        expanded
    }

    /// What `next` reads from `pieces`, as if the program had no others.
    pub(super) fn expand_alone(
        &mut self,
        pieces: Vec<Piece<'s>>,
        next: fn(&mut Self) -> Option<Piece<'s>>,
    ) -> Vec<Piece<'s>> {
        self.expansions.push(Expansion { rest: pieces.into_iter(), origin: Origin::Alone });
        let expanded = std::iter::from_fn(|| next(self)).collect();
        if !self.is_stopped {
            self.expansions.pop();
        }
        expanded
    }

    /// The `#` operator.
    fn quote(&mut self, argument: &[Piece<'s>], span: Span) -> Option<Piece<'s>> {
        self.spend(argument.iter().map(|piece| piece.text.len()).sum(), span)?;
        let inside = spell(argument, |piece, text| match piece.token {
            Token::String | Token::Number => *text += &escaped(piece.text),
            _ => *text += piece.text,
        });
        let quoted = Piece::of(self.arena.alloc_str(&format!("\"{inside}\"")), span);
        if quoted.is_none() {
            self.error(Code::MalformedMacro.at(span, "`#` cannot make a string of this argument"));
        }
        quoted
    }

    /// The `##` operator.
    fn paste(&mut self, left: Piece<'s>, right: Piece<'s>, span: Span) -> Option<Piece<'s>> {
        self.spend(left.text.len() + right.text.len(), span)?;
        let joined = Piece::of(self.arena.alloc_str(&[left.text, right.text].concat()), span);
        if joined.is_none() {
            let message =
                format!("`##` cannot make one token of `{}` and `{}`", left.text, right.text);
            self.error(Code::MalformedMacro.at(span, message));
        }
        Some(Piece { follows_space: left.follows_space, ..joined? })
    }

    fn computed(
        &mut self,
        name: Piece<'s>,
        argument: Vec<Piece<'s>>,
        span: Span,
    ) -> Vec<Piece<'s>> {
        let (argument, reading) = (self.expand_argument(&argument, span), &self.reading);
        let text = match (name.text, reading.quoted_name) {
            ("__attribute__" | "__attribute", _) => return self.attributes(&argument, span),
            ("_Pragma", _) => {
                let quoted = argument.first().map_or("", |string| string.text);
                let line = Piece::all_of(quoted.trim_matches('"'), span);
                self.pragma(&line, span).unwrap_or_else(|error| self.error(error));
                return Vec::new();
            }
            ("__FILE__", Some(quoted)) => quoted.into(),
            ("__FILE__", None) => format!("\"{}\"", escaped(reading.file.name())),
            ("__LINE__", _) => {
                (i64::from(self.source.line_number(name.span)) + reading.line_shift).to_string()
            }
            _ => {
                self.counter += 1;
                (self.counter - 1).to_string()
            }
        };
        Piece::all_of(self.arena.alloc_str(&text), name.span)
    }

    /// Counts tokens, or the characters of a new token. `None` if the preprocessor has stopped.
    fn spend(&mut self, tokens: usize, span: Span) -> Option<()> {
        self.spent.tokens += tokens;
        if self.spent.tokens > MAX_TOKENS {
            let message = format!("the macros expand to more than {MAX_TOKENS} tokens");
            self.stop(Code::MacroTooLarge.at(span, message));
        } else if self.spent.bytes > MAX_BYTES {
            let message = format!("the macros expand to more than {} MiB", MAX_BYTES >> 20);
            self.stop(Code::MacroTooLarge.at(span, message));
        }
        (!self.is_stopped).then_some(())
    }
}

/// The text of `pieces`, each as `write` gives it, with one space wherever there was any.
pub(super) fn spell(pieces: &[Piece<'_>], write: impl Fn(&Piece<'_>, &mut String)) -> String {
    let mut text = String::new();
    for piece in pieces {
        text.extend((piece.follows_space && !text.is_empty()).then_some(' '));
        write(piece, &mut text);
    }
    text
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
