//! Mistakes in the input.

mod code;
pub(crate) mod look_alike;
mod render;

use std::fmt::{self, Display};

pub(crate) use self::code::Code;
pub(crate) use self::render::Style;
use crate::support::rule::Violation;
use crate::support::source::{Source, Span};
use crate::support::text::printable;

/// The result of a stage that can find a mistake in its input.
pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// One or more mistakes in the input. `Display` gives the first one's headline, and
/// [`Diagnostic::render`] all of them with their excerpts.
#[derive(Clone, Debug)]
pub struct Diagnostic(Vec<Message>);

#[derive(Clone, Debug, Default)]
struct Message {
    is_warning: bool,
    code: Option<Code>,
    text: String,
    span: Option<Span>,
    /// Further places that explain the first.
    labels: Vec<(Span, String)>,
    /// More lines of `text`.
    details: Vec<String>,
    notes: Vec<String>,
}

impl Code {
    /// A diagnostic of this kind that points at `span`.
    pub fn at(self, span: Span, message: impl Display) -> Diagnostic {
        Diagnostic::at(span, message).or_code(self)
    }
}

impl Diagnostic {
    /// An error about the input as a whole.
    pub(crate) fn error(message: impl Display) -> Diagnostic {
        Diagnostic(vec![Message { text: message.to_string(), ..Message::default() }])
    }

    /// An error that points at `span`.
    pub(crate) fn at(span: Span, message: impl Display) -> Diagnostic {
        Diagnostic::error(message).edit(|message| message.span = Some(span))
    }

    /// A syntax error. `found` is empty at the end of the input.
    pub(crate) fn expected(span: Span, what: &str, found: &str) -> Diagnostic {
        match printable(found.chars().take_while(|&c| c != '\n').take(40).collect::<String>())
            .as_str()
        {
            "" => Diagnostic::at(span, format!("expected {what} after this")),
            found => Diagnostic::at(span, format!("expected {what}, found `{found}`")),
        }
    }

    /// For a program that is to be run, and defines only `functions`.
    pub(crate) fn no_main<'a>(functions: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let error = Diagnostic::error("the program has no `main` function").or_code(Code::Main);
        match similar_name("main", functions) {
            Some(similar) => error.with_help(format!("should `{similar}` be called `main`?")),
            None => error.with_help("a program starts at `int main() { ... }`"),
        }
    }

    /// Has no message: it stands for a failure that only follows from a mistake already reported.
    pub(crate) fn follow_on() -> Diagnostic {
        Diagnostic(Vec::new())
    }

    /// All of them, in the order of the source.
    pub(crate) fn join(all: impl IntoIterator<Item = Diagnostic>) -> Option<Diagnostic> {
        let mut messages: Vec<Message> =
            all.into_iter().flat_map(|diagnostic| diagnostic.0).collect();
        messages.sort_by_key(|message| message.span.map_or(u32::MAX, |span| span.start));
        (!messages.is_empty()).then_some(Diagnostic(messages))
    }

    fn edit(mut self, change: impl FnOnce(&mut Message)) -> Diagnostic {
        self.0.last_mut().map(change);
        self
    }

    /// The readers of IR, MIR and assembly give all their errors one code on the way out.
    pub(crate) fn or_code(self, code: Code) -> Diagnostic {
        self.edit(|message| message.code = message.code.or(Some(code)))
    }

    pub(crate) fn with_code(self, code: Code) -> Diagnostic {
        self.edit(|message| message.code = Some(code))
    }

    pub(crate) fn map_spans(self, change: impl Fn(Span) -> Span) -> Diagnostic {
        self.edit(|message| {
            let labels = message.labels.iter_mut().map(|label| &mut label.0);
            message.span.iter_mut().chain(labels).for_each(|span| *span = change(*span));
        })
    }

    pub(crate) fn into_warning(self) -> Diagnostic {
        self.edit(|message| message.is_warning = true)
    }

    /// Points at a second place that explains the first.
    pub(crate) fn with_label(self, span: Span, text: impl Display) -> Diagnostic {
        self.edit(|message| {
            message.labels.extend((!span.is_empty()).then(|| (span, text.to_string())))
        })
    }

    pub(crate) fn with_note(self, note: impl Display) -> Diagnostic {
        self.edit(|message| message.notes.push(format!("note: {note}")))
    }

    /// Adds lines that speak for themselves.
    pub(crate) fn with_details(self, text: &str) -> Diagnostic {
        self.edit(|message| message.details.extend(text.lines().map(String::from)))
    }

    /// The first message without its excerpts, for a reader who has no use for an error's frame.
    pub(crate) fn plain(&self) -> String {
        let lines =
            self.0.first().map(|it| [&it.text].into_iter().chain(&it.details).chain(&it.notes));
        Vec::from_iter(lines.into_iter().flatten().map(String::as_str)).join("\n")
    }

    pub(crate) fn with_help(self, help: impl Display) -> Diagnostic {
        self.edit(|message| message.notes.push(format!("help: {help}")))
    }

    /// Adds "did you mean", if one of `candidates` is spelled much like `name`.
    pub(crate) fn suggesting<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        match similar_name(name, candidates) {
            Some(similar) => self.with_help(format!("did you mean `{similar}`?")),
            None => self,
        }
    }

    pub(crate) fn code(&self) -> Option<Code> {
        self.0.first()?.code
    }

    /// Of all its messages.
    pub(crate) fn codes(&self) -> impl Iterator<Item = Code> {
        self.0.iter().filter_map(|message| message.code)
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.0.first()?.span
    }

    /// The full messages with excerpts of `source`, in ANSI colours if `color` is set.
    pub fn render(&self, source: &Source, color: bool) -> String {
        self.render_as(source, if color { Style::Color } else { Style::Plain })
    }
}

/// The closest that differs only in case, or in at most a third of its letters.
pub(crate) fn similar_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MAX_LENGTH: usize = 64;
    let (lowered, allowed) = (name.to_lowercase(), name.len() / 3);
    let candidates = candidates
        .into_iter()
        .filter(|&other| other != name && other.len().abs_diff(name.len()) <= allowed);
    let distances = candidates
        .take_while(|_| name.len() <= MAX_LENGTH)
        .map(|other| (strsim::osa_distance(&lowered, &other.to_lowercase()), other));
    distances.min().filter(|&(distance, _)| distance <= allowed).map(|(_, other)| other)
}

/// For a program that was read from a file, where the excerpt shows the place.
impl From<Violation> for Diagnostic {
    fn from(violation: Violation) -> Diagnostic {
        if violation.span.is_empty() {
            Diagnostic::error(violation)
        } else {
            Diagnostic::at(violation.span, violation.complaint)
        }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.first().map_or("", |message| &message.text))
    }
}

impl std::error::Error for Diagnostic {}
