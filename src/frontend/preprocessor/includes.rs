//! `#include`: finds the file, and goes on reading there.

use std::io::ErrorKind;
use std::path::Path;

use super::expand::spell;
use super::{Preprocessor, Reading};
use crate::diagnostic::{Code, Result};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::tokens::lexer::Piece;
use crate::runtime;
use crate::support::source::{File, Span};

const MAX_DEPTH: usize = 200;
/// These two count a file each time that it is included.
const MAX_INCLUSIONS: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;

impl<'s> Preprocessor<'s, '_> {
    /// Without a `header` as it is written, the macros of `line` must give one.
    pub(super) fn include(
        &mut self,
        directive: Span,
        header: Option<(&str, Span)>,
        line: Vec<Piece<'s>>,
    ) -> Result<()> {
        let (written, span) = match header {
            Some((written, span)) => (written.into(), Span { end: span.end, ..directive }),
            None => {
                let line = self.expand_alone(line, Self::next_expanded);
                (spell(&line, |piece, text| *text += piece.text), directive)
            }
        };
        let inside = |open, close| written.strip_prefix(open)?.strip_suffix(close);
        let Some(name) = inside('"', '"').or(inside('<', '>')) else {
            return Err(Code::Directive.at(span, "`#include` needs a \"file\" or a <header>"));
        };
        let is_quoted = written.starts_with('"');

        match self.locate(name, is_quoted) {
            Ok(file) => {
                if file.is_built_in() && !name.ends_with("sylib.h") {
                    self.reporter.found_plain_c();
                }
                self.enter(file, span)
            }
            Err(ErrorKind::NotFound) if !is_quoted => {
                let instead = "a file of the program's own is named in double quotes";
                return Err(not_in_language(span, format_args!("the header `{name}`"), instead));
            }
            Err(ErrorKind::NotFound) => self.stop(
                Code::Include
                    .at(span, format!("cannot find the file `{name}`"))
                    .with_help("toyc looks beside this file, and in each folder given with `-I`"),
            ),
            Err(kind) => self.stop(Code::Include.at(span, format!("cannot read `{name}`: {kind}"))),
        }
        Ok(())
    }

    fn locate(&self, name: &str, is_quoted: bool) -> std::result::Result<&'s File, ErrorKind> {
        let source = self.source;
        let built_in = |name: &str, text| source.built_in(&format!("<{name}>"), text);
        // The courses' own copies of these describe a library that is not toyc's.
        if let Some(name @ ("sylib.h" | "stdio.h")) = name.rsplit(['/', '\\']).next() {
            return Ok(built_in(name, runtime::header(name).unwrap_or_default()));
        }
        if let Some(including) = self.reading.file.path() {
            let beside = including.parent().filter(|_| is_quoted);
            let given = source.surroundings().folders.iter().map(Path::new);
            for folder in beside.into_iter().chain(given) {
                match source.include(&folder.join(name)).map_err(|error| error.kind()) {
                    Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                    outcome => return outcome,
                }
            }
        }
        runtime::header(name).map(|text| built_in(name, text)).ok_or(ErrorKind::NotFound)
    }

    fn enter(&mut self, file: &'s File, span: Span) {
        // `--strict` has refused the directive, and would go on to refuse all that the header has.
        let is_refused = self.reporter.is_strict() && file.is_built_in();
        if self.is_stopped || is_refused || self.read_once.contains(&file.index()) {
            return;
        }
        self.spent.inclusions += 1;
        self.spent.included_bytes += file.text().len();
        let excess = if self.waiting.len() == MAX_DEPTH {
            format!("`#include` is nested more than {MAX_DEPTH} deep")
        } else if self.spent.inclusions > MAX_INCLUSIONS {
            format!("files are included more than {MAX_INCLUSIONS} times")
        } else if self.spent.included_bytes > MAX_BYTES {
            format!("the included text is larger than {} MiB", MAX_BYTES >> 20)
        } else {
            let new = Reading::new(self.source, file, self.dialect);
            self.waiting.push(std::mem::replace(&mut self.reading, new));
            return;
        };
        let help = "if a file includes itself, begin it with `#pragma once`";
        self.stop(Code::MacroTooLarge.at(span, excess).with_help(help));
    }
}
