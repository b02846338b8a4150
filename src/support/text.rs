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

/// Whether IR, MIR and assembly can all write `name` as it is.
pub(crate) fn is_plain_symbol(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}

/// For the text and the attributes of XML and HTML.
pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Any bytes as one line of text that is safe for a terminal and for XML. The rest is escaped.
pub(crate) fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\u{80}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => text.extend(c.escape_unicode()),
                _ if c.is_ascii_control() => text.extend((c as u8).escape_ascii().map(char::from)),
                _ => text.push(c),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}
