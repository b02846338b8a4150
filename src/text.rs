//! Helpers for printing.

use std::fmt::{self, Display};

/// Shows `items` with `separator` between them.
pub(crate) fn separated<I>(items: I, separator: &'static str) -> impl Display
where
    I: Iterator<Item: Display> + Clone,
{
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().enumerate() {
            if index > 0 {
                f.write_str(separator)?;
            }
            item.fmt(f)?;
        }
        Ok(())
    })
}

/// "1 argument", "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
