//! Numbers the lines of all the program's own files in one series, so that a number names a line.
//! The first file keeps its own numbers, and each other one follows the one before.

use crate::support::source::{File, Source, Span};

pub(crate) struct Lines<'a> {
    source: &'a Source,
    /// Each with the number of its first line.
    pub files: Vec<(&'a File, u32)>,
}

impl<'a> Lines<'a> {
    pub fn new(source: &'a Source) -> Self {
        let mut next = 1;
        let numbered = |file: &'a File| {
            let first = next;
            next += file.line_at(file.text().len());
            (file, first)
        };
        Lines { source, files: source.own_files().map(numbered).collect() }
    }

    /// 0 for code that the compiler has made, or that one of its own headers has.
    pub fn number(&self, span: Span) -> u32 {
        let file =
            Some(span).filter(|it| !it.is_empty()).and_then(|it| self.source.own_file_at(it));
        file.map_or(0, |file| self.files[file].1 - 1 + self.source.line_number(span))
    }

    /// Such as `line 7`, or in a later file `own.h:7`.
    pub fn label(&self, number: u32) -> String {
        match self.files[1..].iter().rfind(|&&(_, first)| first <= number) {
            Some((file, first)) => format!("{}:{}", file.name(), number + 1 - first),
            None => format!("line {number}"),
        }
    }
}
