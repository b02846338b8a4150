//! Lays explanations out for a terminal.

use std::fmt::{self, Display, Formatter};

use crate::support::paint::{BOLD, CYAN, DIM, GREEN, Style, YELLOW, painted};
use crate::support::text::{counted, printable};

const WIDTH: usize = 100;
/// Where the notes start, and the entries of a table.
const NOTE_COLUMN: usize = 38;
const ENTRY_COLUMN: usize = 18;

pub(super) struct Writer<'a, 'f> {
    pub f: &'a mut Formatter<'f>,
    pub has_color: bool,
}

impl Writer<'_, '_> {
    pub fn title(&mut self, text: impl Display) -> fmt::Result {
        let text = self.paint(CYAN.bold(), format_args!("=== {text} ==="));
        writeln!(self.f, "{text}")
    }

    pub fn section(&mut self, text: impl Display) -> fmt::Result {
        let text = self.paint(BOLD, text);
        writeln!(self.f, "\n{text}")
    }

    pub fn introduction(&mut self, text: Option<&str>) -> fmt::Result {
        for line in text.iter().flat_map(|text| wrapped(text, WIDTH - 2)) {
            let line = self.paint(DIM, line);
            writeln!(self.f, "  {line}")?;
        }
        Ok(())
    }

    pub fn heading(&mut self, subject: &str, note: &str) -> fmt::Result {
        let painted = self.paint(YELLOW, format_args!("{subject}:"));
        let column = subject.chars().count() + 4;
        write!(self.f, "  {painted} ")?;
        self.hanging(column, note)
    }

    pub fn line(&mut self, depth: usize, text: impl Display) -> fmt::Result {
        write!(self.f, "{:1$}", "", 2 * depth)?;
        self.hanging(2 * depth + 2, &text.to_string())
    }

    /// `note` goes beside `subject` if there is room, and else below.
    pub fn pair(&mut self, depth: usize, subject: &str, note: &str) -> fmt::Result {
        let left = format!("{:1$}{2}", "", 2 * depth, printable(subject));
        match left.chars().count() + 2 <= NOTE_COLUMN {
            true => write!(self.f, "{left:NOTE_COLUMN$}")?,
            false => write!(self.f, "{left}\n{:NOTE_COLUMN$}", "")?,
        }
        self.hanging(NOTE_COLUMN, note)
    }

    /// Fills lines with whole entries.
    pub fn table(&mut self, name: &str, entries: impl Iterator<Item = String>) -> fmt::Result {
        let mut lines: Vec<String> = Vec::new();
        for entry in entries.map(printable) {
            match lines.last_mut() {
                Some(line) if ENTRY_COLUMN + line.len() + 3 + entry.len() <= WIDTH => {
                    *line += &format!(" | {entry}")
                }
                _ => lines.push(entry),
            }
        }
        let name = self.paint(GREEN, format_args!("{name:0$}", ENTRY_COLUMN - 4));
        let text = lines.join(&format!("\n{:ENTRY_COLUMN$}", ""));
        writeln!(self.f, "    {name}{}", if lines.is_empty() { "empty" } else { &text })
    }

    /// Writes `text` from where the line stands. Further lines start at `column`.
    fn hanging(&mut self, column: usize, text: &str) -> fmt::Result {
        let column = column.min(NOTE_COLUMN);
        let lines = wrapped(&printable(text), WIDTH - column);
        writeln!(self.f, "{}", lines.join(&format!("\n{:column$}", "")))
    }

    fn paint(&self, style: Style, text: impl Display) -> String {
        painted(printable(text.to_string()), style, self.has_color)
    }
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The first few of `reasons`, and how many more there are. A value may be evicted, or get a
/// register, again and again.
pub(super) fn first_few(mut reasons: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    const MAX_REASONS: usize = 3;
    let mut few = Vec::from_iter(reasons.by_ref().take(MAX_REASONS));
    let more = reasons.len();
    few.extend((more > 0).then(|| format!("And in {}.", counted(more, "more place"))));
    few
}

/// `a, b, c`, or `none`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
