//! Types as a file writes them. There are more of these than the IR has.

use std::rc::Rc;

use crate::ir::Type;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Written {
    Ir(Type),
    /// `i8`, as the value of a `memset` or the step of an address.
    Byte,
    /// `i64`, as an index or a size. It is computed in 32 bits, which is all that an address has.
    Long,
    /// A structure, or an array of them: clang's way to write an array that ends in zeros.
    Pieces(Rc<Pieces>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Pieces {
    pub fields: Vec<Written>,
    /// For an array, its length. Its element is then the only field.
    pub len: Option<u32>,
    /// One array of all the scalars.
    pub flat: Type,
}

impl Written {
    /// The type that stands for it in the IR.
    pub fn ir(&self) -> Type {
        match self {
            Written::Ir(ty) => *ty,
            Written::Byte | Written::Long => Type::I32,
            Written::Pieces(pieces) => pieces.flat,
        }
    }
}
