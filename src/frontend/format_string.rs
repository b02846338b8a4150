//! The format string of `putf`. It is read at compile time, so that `putf` can become calls to
//! `putch`, `putint` and `putfloat`.

use crate::diagnostic::{Diagnostic, Result};
use crate::runtime::Builtin;
use crate::source::Span;

#[derive(Clone, Copy)]
pub(super) enum Piece {
    Byte(u8),
    /// The next argument, printed by this function.
    Argument(Builtin),
}

/// Splits `literal`, which has its quotes and stands at `span`.
pub(super) fn parse(literal: &str, span: Span) -> Result<Vec<Piece>> {
    let mut bytes = literal.as_bytes()[1..literal.len() - 1].iter().copied();
    let mut pieces = Vec::new();
    while let Some(byte) = bytes.next() {
        pieces.push(match byte {
            b'%' => match bytes.next() {
                Some(b'd') => Piece::Argument(Builtin::PutInt),
                Some(b'c') => Piece::Argument(Builtin::PutChar),
                Some(b'f') => Piece::Argument(Builtin::PutFloat),
                Some(b'%') => Piece::Byte(b'%'),
                _ => return Err(Diagnostic::at(span, "a format may only use `%d`, `%c`, `%f` and `%%`")),
            },
            b'\\' => match bytes.next() {
                Some(b'n') => Piece::Byte(b'\n'),
                Some(b'r') => Piece::Byte(b'\r'),
                Some(b't') => Piece::Byte(b'\t'),
                Some(quoted @ (b'\\' | b'"' | b'\'')) => Piece::Byte(quoted),
                _ => {
                    let message = r#"a string may only use the escapes `\n`, `\r`, `\t`, `\\`, `\"` and `\'`"#;
                    return Err(Diagnostic::at(span, message));
                }
            },
            _ => Piece::Byte(byte),
        });
    }
    Ok(pieces)
}
