//! Enums whose variants are spelt as words of LLVM's, such as `add` and `icmp slt`.

macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $keyword,)* }
            }
        }
    };
}

pub(super) use keywords;
