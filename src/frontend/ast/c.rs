//! The parts of the tree that only C needs.

use super::{ExprId, Ty};

/// What changes where an object lies.
#[derive(Clone, Copy)]
pub(in crate::frontend) enum Attribute {
    Packed,
    /// From `#pragma pack`: no member is aligned to more bytes than this.
    Pack(u8),
    Aligned(ExprId),
    AlignAs(ExprId),
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::frontend) enum TagKind {
    Struct,
    Union,
    Enum,
}

impl TagKind {
    pub fn keyword(self) -> &'static str {
        ["struct", "union", "enum"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::frontend) enum Storage {
    Typedef,
    Static,
    Extern,
    /// Also `register`.
    Auto,
}

/// How a literal of SysY would differ with `--dialect c`.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::frontend) enum InC {
    Same,
    /// It has the same value, but C computes with it in more bits.
    Wider,
    Different,
}

/// A string literal.
pub(in crate::frontend) struct Text {
    pub element: Ty,
    /// Without the zero at the end.
    pub units: Vec<u32>,
    /// With its quotes.
    pub written: String,
}
