//! Format strings, as read at compile time. In SysY a call of `putf` or `printf` becomes calls of
//! `putch`, `putint` and `putfloat`. In C the format says what types the arguments should have.

use super::ast::Ty;
use crate::ir::Type;
use crate::runtime::Builtin;
use crate::runtime::format::{Amount, Conversion, Part, parts};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Byte(u8),
    /// The next argument, printed by this function.
    Argument(Builtin),
}

/// `None` if it takes C's `printf`: for a width, a precision or another conversion.
pub(super) fn parse(units: &[u32]) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    for part in parts(&bytes_of(units), false) {
        match part {
            Part::Text(bytes) => pieces.extend(bytes.iter().copied().map(Piece::Byte)),
            Part::Conversion(it) if it != Conversion::plain(it.letter) => return None,
            Part::Conversion(it) => pieces.push(match it.letter {
                b'd' => Piece::Argument(Builtin::PutInt),
                b'c' => Piece::Argument(Builtin::PutChar),
                b'f' => Piece::Argument(Builtin::PutFloat),
                b'%' => Piece::Byte(b'%'),
                _ => return None,
            }),
        }
    }
    Some(pieces)
}

fn bytes_of(units: &[u32]) -> Vec<u8> {
    units.iter().map(|&unit| unit as u8).take_while(|&byte| byte != 0).collect()
}

/// What a conversion of C's library takes.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Number(Ty),
    PointerTo(Ty),
}

/// One for each argument, up to the first conversion that means nothing.
pub(super) fn arguments(units: &[u32], is_scanned: bool) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for part in parts(&bytes_of(units), is_scanned) {
        let Part::Conversion(it) = part else { continue };
        let integer = match it.size {
            Some(8) => Ty::LONG,
            Some(1) if is_scanned || it.letter == b'n' => Ty::CHAR,
            Some(2) if is_scanned || it.letter == b'n' => Ty::SHORT,
            _ => Ty::INT,
        };
        let item = match (it.letter.to_ascii_lowercase(), is_scanned) {
            (b'%', _) => continue,
            (b'c', false) => Wanted::Number(Ty::INT),
            (b's' | b'c' | b'[', _) if it.is_wide() => Wanted::PointerTo(Ty::INT),
            (b'd' | b'i' | b'o' | b'u' | b'x', false) => Wanted::Number(integer),
            (b'd' | b'i' | b'o' | b'u' | b'x', true) | (b'n', _) => Wanted::PointerTo(integer),
            (b'a' | b'e' | b'f' | b'g', false) => Wanted::Number(Ty::DOUBLE),
            (b'a' | b'e' | b'f' | b'g', true) if integer == Ty::INT => Wanted::PointerTo(Ty::FLOAT),
            (b'a' | b'e' | b'f' | b'g', true) => Wanted::PointerTo(Ty::DOUBLE),
            (b's', _) | (b'c' | b'[', true) => Wanted::PointerTo(Ty::CHAR),
            (b'p', _) => Wanted::PointerTo(Ty::VOID),
            _ => break,
        };
        let stars = [it.width, it.precision].into_iter().filter(|&it| it == Some(Amount::Argument));
        if !it.has(b'*') {
            wanted.extend(stars.map(|_| Wanted::Number(Ty::INT)).chain([item]));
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
