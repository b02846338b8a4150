//! The operators of the language.

macro_rules! operators {
    ($name:ident { $($variant:ident = $symbol:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::frontend) enum $name { $($variant,)* }

        impl $name {
            pub fn symbol(self) -> &'static str {
                match self { $($name::$variant => $symbol,)* }
            }
        }
    };
}

operators! {
    UnaryOp { Plus = "+", Minus = "-", Not = "!", BitNot = "~", }
}

operators! {
    BinaryOp {
        Add = "+", Sub = "-", Mul = "*", Div = "/", Rem = "%",
        BitAnd = "&", BitOr = "|", BitXor = "^", Shl = "<<", Shr = ">>",
        Eq = "==", Ne = "!=", Lt = "<", Le = "<=", Gt = ">", Ge = ">=",
        And = "&&", Or = "||", Comma = ",",
    }
}

use BinaryOp::*;

impl BinaryOp {
    /// An operator with a higher number binds more tightly. All group to the left.
    pub fn precedence(self) -> u8 {
        match self {
            Mul | Div | Rem => 10,
            Add | Sub => 9,
            Shl | Shr => 8,
            Lt | Le | Gt | Ge => 7,
            Eq | Ne => 6,
            BitAnd => 5,
            BitXor => 4,
            BitOr => 3,
            And => 2,
            Or => 1,
            Comma => 0,
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }

    pub fn needs_integers(self) -> bool {
        matches!(self, Rem | BitAnd | BitOr | BitXor | Shl | Shr)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, And | Or)
    }
}
