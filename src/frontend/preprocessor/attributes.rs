//! GNU's `__attribute__((...))`, and `#pragma pack`.
//!
//! An attribute may stand almost anywhere, which no LR grammar can allow. But nearly all are hints
//! to an optimiser or requests for warnings, and are dropped here. The two that change a layout
//! become tokens of their own. Any other could change a result, so it is refused.

use super::Preprocessor;
use crate::diagnostic::{Code, Result};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::Token;
use crate::frontend::tokens::lexer::Piece;
use crate::support::source::Span;

const WITHOUT_EFFECT: &str = "access alloc_align alloc_size always_inline artificial \
    assume_aligned cold const deprecated externally_visible fallthrough flatten format format_arg \
    hot leaf malloc may_alias maybe_unused no_instrument_function no_sanitize no_sanitize_address \
    noclone noinline noipa nonnull nonstring noreturn nothrow optimize pure returns_nonnull \
    sentinel unavailable unused used visibility warn_unused_result warning";

/// What `aligned` means without a number, on x86-64.
const GREATEST_ALIGNMENT: &str = "16";

impl<'s> Preprocessor<'s, '_> {
    /// What stands for `__attribute__(argument)`.
    pub(super) fn attributes(&mut self, argument: &[Piece<'s>], span: Span) -> Vec<Piece<'s>> {
        let [
            Piece { token: Token::OpenParen, .. },
            list @ ..,
            Piece { token: Token::CloseParen, .. },
        ] = argument
        else {
            self.error(Code::Unexpected.at(span, "attributes stand in two pairs of parentheses"));
            return Vec::new();
        };
        let (mut kept, mut depth) = (Vec::new(), 0);
        let separates = |piece: &Piece<'_>| {
            depth += i32::from(piece.token == Token::OpenParen)
                - i32::from(piece.token == Token::CloseParen);
            depth == 0 && piece.token == Token::Comma
        };
        for (&name, rest) in list.split(separates).filter_map(<[_]>::split_first) {
            match name.text.trim_matches('_') {
                "packed" => kept.push(Piece { token: Token::Packed, is_hidden: true, ..name }),
                "aligned" => {
                    kept.push(Piece { token: Token::Aligned, is_hidden: true, ..name });
                    let default = ["(", GREATEST_ALIGNMENT, ")"].map(|text| Piece::of(text, span));
                    kept.extend(default.into_iter().flatten().filter(|_| rest.is_empty()));
                    kept.extend(rest);
                }
                known if WITHOUT_EFFECT.split(' ').any(|harmless| harmless == known) => {}
                other => self.error(not_in_language(
                    span,
                    format_args!("the attribute `{other}`"),
                    "it could change what the program does, so write that out in plain C",
                )),
            }
        }
        kept
    }

    /// `arguments` is what follows `#pragma pack`: `(4)`, `()`, `(push)`, `(push, 4)` or `(pop)`.
    pub(super) fn pack(&mut self, arguments: &[Piece<'s>], span: Span) -> Result<()> {
        let malformed = || {
            Code::Directive
                .at(span, "this `#pragma pack` is not one that toyc knows")
                .with_help("write `(N)`, `()`, `(push, N)` or `(pop)`, where N is 1, 2, 4, 8 or 16")
        };
        let bytes = |text: &str| {
            text.parse().ok().filter(|n| matches!(n, 0 | 1 | 2 | 4 | 8 | 16)).ok_or_else(malformed)
        };
        let last = self.packings.len() - 1;
        match Vec::from_iter(arguments.iter().map(|piece| piece.text))[..] {
            ["(", ")"] => self.packings[last] = 0,
            ["(", "push", ")"] => self.packings.push(self.packings[last]),
            ["(", "push", ",", number, ")"] => self.packings.push(bytes(number)?),
            ["(", "pop", ")"] => self.packings.truncate(last.max(1)),
            ["(", number, ")"] => self.packings[last] = bytes(number)?,
            _ => return Err(malformed()),
        }
        self.put_back(Piece::new(Token::Pack(self.packings[self.packings.len() - 1]), "", span));
        Ok(())
    }
}
