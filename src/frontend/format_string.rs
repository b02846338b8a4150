//! The format string of `putf` and `printf`. It is read at compile time, so that they can become
//! calls to `putch`, `putint` and `putfloat`.

use super::escapes::unescape;
use super::not_in_language::not_in_language;
use crate::diagnostic::Result;
use crate::runtime::Builtin;
use crate::support::source::Span;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Byte(u8),
    /// The next argument, printed by this function.
    Argument(Builtin),
}

/// Splits `literal`, which has its quotes and stands at `span`.
pub(super) fn parse(literal: &str, span: Span) -> Result<Vec<Piece>> {
    let bytes = unescape(literal, span)?;
    let mut rest = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let mut pieces = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        let conversion = rest;
        pieces.push(match byte {
            b'%' => match rest.split_off_first() {
                Some(b'd') => Piece::Argument(Builtin::PutInt),
                Some(b'c') => Piece::Argument(Builtin::PutChar),
                Some(b'f') => Piece::Argument(Builtin::PutFloat),
                Some(b'%') => Piece::Byte(b'%'),
                _ => {
                    let modifiers = conversion.iter().take_while(|byte| b"0123456789.+-lh".contains(byte)).count();
                    let written = conversion[..conversion.len().min(modifiers + 1)].escape_ascii();
                    let instead = "a format may use `%d`, `%c`, `%f` and `%%`, without a width or a precision";
                    return Err(not_in_language(span, format_args!("the conversion `%{written}`"), instead));
                }
            },
            _ => Piece::Byte(byte),
        });
    }
    Ok(pieces)
}
