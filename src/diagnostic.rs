//! Mistakes in the input, and how they are shown.

use std::fmt;

use codespan_reporting::diagnostic::{self as report, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term::{self, termcolor::Buffer};

use crate::source::{Source, Span};
use crate::text::printable;

/// The result of a stage that can find a mistake in its input.
pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// A mistake in the input. `Display` gives its headline; [`Diagnostic::render`] adds the excerpt.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<report::Diagnostic<()>>);

impl Diagnostic {
    /// An error about the input as a whole.
    pub(crate) fn error(message: impl fmt::Display) -> Diagnostic {
        Diagnostic(Box::new(report::Diagnostic::error().with_message(message)))
    }

    /// An error that points at `span`.
    pub(crate) fn at(span: Span, message: impl fmt::Display) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(message);
        diagnostic.0.labels.push(Label::primary((), span.range()));
        diagnostic
    }

    /// A syntax error. `found` is empty at the end of the input.
    pub(crate) fn expected(span: Span, what: &str, found: &str) -> Diagnostic {
        let found: String =
            without_controls(found).chars().take_while(|&c| c != '\n').take(40).collect();
        match found.as_str() {
            "" => Diagnostic::at(span, format!("expected {what} after this")),
            _ => Diagnostic::at(span, format!("expected {what}, found `{found}`")),
        }
    }

    /// Points at a second place that explains the first.
    pub(crate) fn with_label(mut self, span: Span, message: impl fmt::Display) -> Diagnostic {
        if !span.is_empty() {
            self.0.labels.push(Label::secondary((), span.range()).with_message(message));
        }
        self
    }

    pub(crate) fn with_note(mut self, note: impl fmt::Display) -> Diagnostic {
        self.0.notes.push(format!("note: {note}"));
        self
    }

    pub(crate) fn with_help(mut self, help: impl fmt::Display) -> Diagnostic {
        self.0.notes.push(format!("help: {help}"));
        self
    }

    /// The full message with an excerpt of `source`, in ANSI colours if `color` is set.
    pub fn render(&self, source: &Source, color: bool) -> String {
        let file = SimpleFile::new(printable(source.name()), without_controls(source.text()));
        let mut buffer = if color { Buffer::ansi() } else { Buffer::no_color() };
        match term::emit_to_write_style(&mut buffer, &term::Config::default(), &file, &self.0) {
            Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
            // Only a source other than the one compiled can lack the excerpt.
            Err(_) => format!("error: {self}\n"),
        }
    }
}

/// Keeps escape sequences in the input away from the terminal, without moving any byte.
fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_control() && c != '\n' && c != '\t', "?")
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Diagnostic {}
