//! The format string of `putf` and `printf`. In SysY it is read at compile time, so that a call can
//! become calls to `putch`, `putint` and `putfloat`.

use super::ast::Ty;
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

/// The type in which C's `printf` reads each argument, where that is an integer.
pub(super) fn integer_types(units: &[u32]) -> Vec<Option<Ty>> {
    let (mut bytes, mut types) = (units.iter().map(|&unit| unit as u8), Vec::new());
    while bytes.any(|byte| byte == b'%') {
        let mut ty = Ty::INT;
        let letter = bytes.find(|byte| {
            types.extend((*byte == b'*').then_some(Some(Ty::INT)));
            ty = if b"ljztq".contains(byte) { Ty::LONG } else { ty };
            !b"-+ #'.*0123456789hljztqL".contains(byte)
        });
        types.extend(
            letter.filter(|&it| it != b'%').map(|it| b"diouxXc".contains(&it).then_some(ty)),
        );
    }
    types
}
