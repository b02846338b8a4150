//! Input text, and positions in it.

use std::ops::Range;

/// A range of bytes in a [`Source`]. Every syntax node, IR instruction and machine instruction
/// carries one. The default, empty span means "made by the compiler".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A named piece of input text.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Decodes a file's contents as UTF-8, or as UTF-16 if a byte order mark says so.
    ///
    /// Bytes in other encodings become U+FFFD, which is harmless in comments. CRLF and lone CR
    /// become LF.
    pub fn new(name: impl Into<String>, contents: impl AsRef<[u8]>) -> Source {
        let (text, _, _) = encoding_rs::UTF_8.decode(contents.as_ref());
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into_owned()
        };
        let line_starts = codespan_reporting::files::line_starts(&text).collect();
        Source { name: name.into(), text, line_starts }
    }

    /// The name shown in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of line `number`, counted from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start = *self.line_starts.get((number as usize).checked_sub(1)?)?;
        self.text[start..].lines().next()
    }

    /// The same, fit for one line of a message.
    pub(crate) fn excerpt(&self, number: u32) -> String {
        let line = self.line(number).unwrap_or_default().trim();
        line.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect()
    }

    /// The line on which `span` starts, counted from 1.
    pub(crate) fn line_number(&self, span: Span) -> u32 {
        self.line_starts.partition_point(|&start| start <= span.start as usize) as u32
    }
}
