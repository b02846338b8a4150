//! What `#define` says, and the table of macros.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Result};
use crate::frontend::tokens::Token;
use crate::frontend::tokens::lexer::Piece;
use crate::support::source::Span;

#[derive(Default)]
pub(super) struct Macro<'s> {
    pub span: Span,
    /// `None` if the macro is written without parentheses.
    pub parameter_count: Option<usize>,
    /// The last parameter takes all further arguments.
    pub is_variadic: bool,
    pub body: Vec<Part<'s>>,
    /// Its value depends on where it is used, as that of `__LINE__` does.
    pub is_computed: bool,
    pub is_built_in: bool,
    pub is_expanding: Cell<bool>,
}

pub(super) struct Part<'s> {
    pub piece: Piece<'s>,
    /// The parameter that it names.
    pub parameter: Option<usize>,
    /// It comes after `#`.
    pub is_quoted: bool,
    /// It comes after `##`.
    pub is_pasted: bool,
}

impl<'s> Macro<'s> {
    /// `rest` is what follows the name on the line.
    pub fn read(name: Piece<'s>, mut rest: &[Piece<'s>]) -> Result<Self> {
        let mut new = Macro { span: name.span, ..Macro::default() };
        let mut parameters = FxHashMap::default();
        if let [open @ Piece { token: Token::OpenParen, follows_space: false, .. }, after @ ..] =
            rest
        {
            let end = after.iter().position(|piece| piece.token == Token::CloseParen);
            let end = end.ok_or_else(|| malformed(open, "the parameters have no `)`"))?;
            new.is_variadic = read_parameters(&after[..end], &after[end], &mut parameters)?;
            new.parameter_count = Some(parameters.len());
            rest = &after[end + 1..];
        }

        let mut pieces = rest.iter();
        while let Some(mut piece) = pieces.next() {
            let is_pasted = piece.token == Token::HashHash;
            if is_pasted {
                let right = pieces.next().filter(|_| !new.body.is_empty());
                piece = right.ok_or_else(|| malformed(piece, "`##` needs a token on each side"))?;
            }
            let follows_space = piece.follows_space;
            let is_quoted = piece.token == Token::Hash && new.parameter_count.is_some();
            if is_quoted {
                let operand = pieces.next().filter(|next| parameters.contains_key(next.text));
                piece = operand.ok_or_else(|| malformed(piece, "a parameter must follow `#`"))?;
            }
            let parameter = parameters.get(piece.text).copied();
            let piece = Piece { follows_space, ..*piece };
            new.body.push(Part { piece, parameter, is_quoted, is_pasted });
        }
        Ok(new)
    }

    pub fn is_same_as(&self, other: &Macro<'s>) -> bool {
        let key =
            |part: &Part<'s>| (part.piece.text, part.parameter, part.is_quoted, part.is_pasted);
        (self.parameter_count, self.is_variadic) == (other.parameter_count, other.is_variadic)
            && self.body.iter().map(key).eq(other.body.iter().map(key))
    }
}

/// Numbers the names in `list`, and returns whether it ends in `...`.
fn read_parameters<'s>(
    list: &[Piece<'s>],
    close: &Piece<'s>,
    numbers: &mut FxHashMap<&'s str, usize>,
) -> Result<bool> {
    let mut is_variadic = false;
    for parameter in list.split(|piece| piece.token == Token::Comma).filter(|_| !list.is_empty()) {
        let first = parameter.first().unwrap_or(close);
        let name;
        (name, is_variadic) = match parameter {
            _ if is_variadic => return Err(malformed(first, "no parameter may follow `...`")),
            [Piece { token: Token::Ellipsis, .. }] => ("__VA_ARGS__", true),
            [name, Piece { token: Token::Ellipsis, .. }] if name.is_word() => (name.text, true),
            [name] if name.is_word() => (name.text, false),
            _ => return Err(malformed(first, "a macro's parameter is one name, without a type")),
        };
        if numbers.insert(name, numbers.len()).is_some() {
            return Err(malformed(first, "another parameter has this name"));
        }
    }
    Ok(is_variadic)
}

fn malformed(piece: &Piece<'_>, message: &str) -> crate::diagnostic::Diagnostic {
    Code::MalformedMacro.at(piece.span, message)
}

pub(super) struct Macros<'s> {
    by_name: FxHashMap<&'s str, Rc<Macro<'s>>>,
    /// The bytes with which a macro's name has started. Most tokens need no other look.
    initials: [bool; 256],
}

impl<'s> Macros<'s> {
    pub fn new() -> Self {
        let mut macros = Macros { by_name: FxHashMap::default(), initials: [false; 256] };
        let without_argument = ["__LINE__", "__FILE__", "__COUNTER__"].map(|name| (name, None));
        let with_argument = ["_Pragma", "__attribute__", "__attribute"].map(|name| (name, Some(1)));
        for (name, parameter_count) in without_argument.into_iter().chain(with_argument) {
            let computed =
                Macro { parameter_count, is_computed: true, is_built_in: true, ..Macro::default() };
            macros.set(name, Some(Rc::new(computed)));
        }
        macros
    }

    #[inline(always)]
    pub fn may_have(&self, text: &str) -> bool {
        text.bytes().next().is_some_and(|initial| self.initials[usize::from(initial)])
    }

    pub fn get(&self, text: &str) -> Option<&Rc<Macro<'s>>> {
        self.may_have(text).then(|| self.by_name.get(text))?
    }

    /// Defines `name`, or with `None` forgets it.
    pub fn set(&mut self, name: &'s str, definition: Option<Rc<Macro<'s>>>) {
        match definition {
            Some(definition) => {
                self.initials[usize::from(name.as_bytes()[0])] = true;
                self.by_name.insert(name, definition)
            }
            None => self.by_name.remove(name),
        };
    }
}
