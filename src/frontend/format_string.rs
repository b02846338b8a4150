//! Format strings, as read at compile time. In SysY a call of `putf` or `printf` becomes calls of
//! `putch`, `putint` and `putfloat`. In C the format says what types the arguments should have.

use super::ast::Ty;
use crate::ir::Type;
use crate::runtime::Builtin;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Byte(u8),
    /// The next argument, printed by this function.
    Argument(Builtin),
}

/// `None` if it takes C's `printf`: for a width, a precision or another conversion.
pub(super) fn parse(units: &[u32]) -> Option<Vec<Piece>> {
    let mut bytes = units.iter().map(|&unit| unit as u8).take_while(|&byte| byte != 0);
    let mut pieces = Vec::new();
    while let Some(byte) = bytes.next() {
        pieces.push(match byte {
            b'%' => match bytes.next()? {
                b'd' => Piece::Argument(Builtin::PutInt),
                b'c' => Piece::Argument(Builtin::PutChar),
                b'f' => Piece::Argument(Builtin::PutFloat),
                b'%' => Piece::Byte(b'%'),
                _ => return None,
            },
            _ => Piece::Byte(byte),
        });
    }
    Some(pieces)
}

/// What a conversion of C's library takes.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Number(Ty),
    PointerTo(Ty),
}

/// One for each argument, up to the first conversion that means nothing.
pub(super) fn arguments(units: &[u32], is_scanned: bool) -> Vec<Wanted> {
    let bytes: Vec<u8> = units.iter().map(|&unit| unit as u8).take_while(|&it| it != 0).collect();
    let (mut rest, mut wanted) = (&bytes[..], Vec::new());
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        rest = &rest[percent + 1..];
        let count = rest.iter().take_while(|it| b"-+ #'.*0123456789hljztqL".contains(it)).count();
        let Some((details, [letter, after @ ..])) = rest.split_at_checked(count) else { break };
        rest = after;
        let integer = match details {
            [.., b'l' | b'j' | b'z' | b't' | b'q' | b'L'] => Ty::LONG,
            [.., b'h', b'h'] if is_scanned || *letter == b'n' => Ty::CHAR,
            [.., b'h'] if is_scanned || *letter == b'n' => Ty::SHORT,
            _ => Ty::INT,
        };
        let item = match (letter.to_ascii_lowercase(), is_scanned) {
            (b'%', _) => continue,
            (b'd' | b'i' | b'o' | b'u' | b'x' | b'c', false) => Wanted::Number(integer),
            (b'd' | b'i' | b'o' | b'u' | b'x', true) | (b'n', _) => Wanted::PointerTo(integer),
            (b'a' | b'e' | b'f' | b'g', false) => Wanted::Number(Ty::DOUBLE),
            (b'a' | b'e' | b'f' | b'g', true) if integer == Ty::INT => Wanted::PointerTo(Ty::FLOAT),
            (b'a' | b'e' | b'f' | b'g', true) => Wanted::PointerTo(Ty::DOUBLE),
            (b's', _) | (b'c' | b'[', true) => Wanted::PointerTo(Ty::CHAR),
            (b'p', _) => Wanted::PointerTo(Ty::VOID),
            _ => break,
        };
        if *letter == b'[' {
            // The set's first member may be a `]`.
            let first = 1 + usize::from(rest.starts_with(b"^"));
            let end = rest.iter().skip(first).position(|&byte| byte == b']');
            rest = end.map_or(&[], |end| &rest[first + end..]);
        }
        // A `*` takes a width in `printf`, and drops the item in `scanf`.
        let stars = details.iter().filter(|&&byte| byte == b'*').count();
        if !is_scanned || stars == 0 {
            wanted.extend(std::iter::repeat_n(Wanted::Number(Ty::INT), stars).chain([item]));
        }
    }
    wanted
}

/// The type in which `printf` reads each argument, where that is an integer.
pub(crate) fn printed_integers(format: &[u32]) -> Vec<Option<Type>> {
    let integer = |wanted| match wanted {
        Wanted::Number(ty) if ty.is_integer() => Some(ty.as_number()),
        Wanted::PointerTo(Ty::VOID) => Some(Type::I64),
        _ => None,
    };
    arguments(format, false).into_iter().map(integer).collect()
}
