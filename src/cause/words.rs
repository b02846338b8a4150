//! Pieces of sentences about the source.

use std::fmt::Display;
use std::path::Path;

use crate::support::source::{Source, Span};
use crate::support::text::printable;

const MAX_QUOTED_BYTES: usize = 40;
const MAX_CODE_CHARS: usize = 120;
const MAX_LISTED: usize = 6;

/// "line 5"
pub(super) fn line(source: &Source, span: Span) -> Option<String> {
    let number = (!span.is_empty()).then(|| source.line_number(span))?;
    Some(match source.is_in_first(span) {
        true => format!("line {number}"),
        false => format!("line {number} of {}", printable(source.file_at(span).name())),
    })
}

/// The text of `span` in quotes, if it is a short piece of C or SysY.
pub(super) fn quoted(source: &Source, span: Span) -> Option<String> {
    let extension = Path::new(source.file_at(span).name()).extension();
    let is_listing = extension.is_some_and(|it| it == "ll" || it == "mir" || it == "json");
    let text = source.slice(span);
    let is_short = (1..=MAX_QUOTED_BYTES).contains(&text.len()) && !text.contains('\n');
    (is_short && !is_listing).then(|| code(text))
}

/// A name or an instruction in quotes. The student has chosen the text, so it may be anything.
pub(super) fn code(text: impl Display) -> String {
    let text = printable(text.to_string());
    match text.char_indices().nth(MAX_CODE_CHARS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// "a, b and c"
pub(super) fn listed(items: &[String]) -> String {
    match items {
        [] | [_] => items.concat(),
        _ if items.len() > MAX_LISTED => format!("{} and others", items[..MAX_LISTED].join(", ")),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// "a -> b -> c". Of a long path, only the end.
pub(super) fn path(blocks: &[String]) -> String {
    let skipped = blocks.len().saturating_sub(2 * MAX_LISTED);
    let dots = if skipped > 0 { "... -> " } else { "" };
    format!("{dots}{}", blocks[skipped..].join(" -> "))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
