//! The operators of the language.

macro_rules! operators {
    ($name:ident { $($variant:ident = $symbol:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $name { $($variant,)* }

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
