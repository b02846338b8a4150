//! The types of expressions.

use std::fmt;

use crate::frontend::ast::Scalar;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Type {
    Void,
    Scalar(Scalar),
    /// An array, or part of one. Its first dimension is not part of its type: `rows` are the rest.
    Array {
        scalar: Scalar,
        rows: Vec<u32>,
    },
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Scalar(scalar) => f.write_str(scalar.keyword()),
            Type::Array { scalar, rows } => {
                write!(f, "{}[]", scalar.keyword())?;
                rows.iter().try_for_each(|len| write!(f, "[{len}]"))
            }
        }
    }
}
