//! Diagnostics as text for people, and as JSON for programs.

use std::fmt::{self, Write};

use anstyle::Ansi256Color;
use codespan_reporting::diagnostic::{self as report, Label, LabelStyle, Severity};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, DisplayStyle, WriteStyle};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{Diagnostic, Message};
use crate::support::encoding::visible;
use crate::support::paint::{self, BOLD, CYAN, PLAIN, RED, YELLOW};
use crate::support::source::{Source, Span};
use crate::support::text::printable;

/// A longer line is of no use in a terminal, so only its number is given.
const MAX_EXCERPT_BYTES: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Plain,
    Color,
    /// An object on each line.
    Json,
}

impl Diagnostic {
    pub(crate) fn render_as(&self, source: &Source, style: Style) -> String {
        if style == Style::Json {
            return self.0.iter().map(|message| format!("{}\n", message.json(source))).collect();
        }
        let (mut files, mut ids) = (SimpleFiles::new(), FxHashMap::default());
        for file in self.0.iter().flat_map(Message::spans).map(|span| source.file_at(span)) {
            // Escape sequences in the input must not reach the terminal, and no byte may move.
            let is_unsafe = |c: char| c.is_ascii_control() && c != '\n' && c != '\t';
            let shown = |c| if is_unsafe(c) { '?' } else { visible(c) };
            let add = || {
                files.add(printable(file.name()), String::from_iter(file.text().chars().map(shown)))
            };
            ids.entry(file.index()).or_insert_with(add);
        }
        let label = |style, span| {
            let file = source.file_at(span);
            Label::new(style, ids[&file.index()], file.range(span))
        };
        let mut buffer = Buffer { text: String::new(), has_color: style == Style::Color };
        for message in &self.0 {
            let display_style = if message.has_long_line(source) {
                DisplayStyle::Medium
            } else {
                DisplayStyle::Rich
            };
            let config = term::Config { display_style, ..term::Config::default() };
            let report = message.report(label);
            if term::emit_to_write_style(&mut buffer, &config, &files, &report).is_err() {
                // Only a source other than the one compiled can lack the excerpt.
                return format!("error: {self}\n");
            }
        }
        buffer.text
    }
}

struct Buffer {
    text: String,
    has_color: bool,
}

impl Buffer {
    fn set(&mut self, style: paint::Style) -> fmt::Result {
        if self.has_color { write!(self, "{}{style}", anstyle::Reset) } else { Ok(()) }
    }
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.write_str(text)
    }
}

impl WriteStyle for Buffer {
    fn set_header(&mut self, severity: Severity) -> fmt::Result {
        let [bright_red, bright_yellow] = [9, 11].map(Ansi256Color);
        let color = if severity == Severity::Warning { bright_yellow } else { bright_red };
        self.set(color.on_default().bold())
    }

    fn set_header_message(&mut self) -> fmt::Result {
        self.set(BOLD)
    }

    fn set_line_number(&mut self) -> fmt::Result {
        self.set(CYAN)
    }

    fn set_note_bullet(&mut self) -> fmt::Result {
        self.set(CYAN)
    }

    fn set_source_border(&mut self) -> fmt::Result {
        self.set(CYAN)
    }

    fn set_label(&mut self, severity: Severity, label: LabelStyle) -> fmt::Result {
        self.set(match (label, severity) {
            (LabelStyle::Secondary, _) => CYAN,
            (LabelStyle::Primary, Severity::Warning) => YELLOW,
            (LabelStyle::Primary, _) => RED,
        })
    }

    fn reset(&mut self) -> fmt::Result {
        self.set(PLAIN)
    }
}

impl Message {
    fn spans(&self) -> impl Iterator<Item = Span> {
        self.span.into_iter().chain(self.labels.iter().map(|&(span, _)| span))
    }

    fn report(
        &self,
        label: impl Fn(LabelStyle, Span) -> Label<usize>,
    ) -> report::Diagnostic<usize> {
        let secondary = self
            .labels
            .iter()
            .map(|(span, text)| label(LabelStyle::Secondary, *span).with_message(text));
        report::Diagnostic {
            severity: if self.is_warning { Severity::Warning } else { Severity::Error },
            code: self.code.map(|code| code.text().into()),
            message: Vec::from_iter([&self.text].into_iter().chain(&self.details).map(printable))
                .join("\n"),
            labels: self
                .span
                .map(|span| label(LabelStyle::Primary, span))
                .into_iter()
                .chain(secondary)
                .collect(),
            notes: self.notes.iter().map(printable).collect(),
        }
    }

    fn has_long_line(&self, source: &Source) -> bool {
        self.spans().any(|span| {
            let file = source.file_at(span);
            let range = file.range(span);
            (file.line_at(range.start)..=file.line_at(range.end))
                .any(|number| file.line(number).is_some_and(|line| line.len() > MAX_EXCERPT_BYTES))
        })
    }

    fn json(&self, source: &Source) -> Value {
        let place = |span: Option<Span>, text: &str| {
            let file = source.file_at(span.unwrap_or_default());
            let range = span.map(|span| file.range(span));
            let (start, end) =
                range.map(|range| (file.position(range.start), file.position(range.end))).unzip();
            let ((line, column), (end_line, end_column)) = (start.unzip(), end.unzip());
            json!({ "message": text, "file": file.name(), "line": line, "column": column, "end_line": end_line, "end_column": end_column })
        };
        let mut object = place(self.span, &self.text);
        object["severity"] = if self.is_warning { "warning" } else { "error" }.into();
        object["code"] = self.code.map(|code| code.text()).into();
        object["labels"] =
            self.labels.iter().map(|(span, text)| place(Some(*span), text)).collect();
        object["notes"] = [&self.details[..], &self.notes].concat().into();
        object
    }
}
