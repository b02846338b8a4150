//! `#include`: finds the file, and goes on reading there.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use bumpalo::Bump;

use super::expand::spell;
use super::{Preprocessor, Reading};
use crate::diagnostic::{Code, Result};
use crate::dialect::{Dialect, Rule};
use crate::frontend::not_in_language::not_in_language;
use crate::frontend::reporter::Reporter;
use crate::frontend::tokens::lexer::Piece;
use crate::support::source::{File, Source, Span};

const MAX_DEPTH: usize = 200;
/// These two count a file each time that it is included.
const MAX_INCLUSIONS: usize = 10_000;
const MAX_BYTES: usize = 64 << 20;

/// Adds to `source` the program's own headers. `read` gives a file's canonical path and its contents.
///
/// Macros decide what is included, so this runs the preprocessor and reads all that it has missed,
/// until it misses nothing. That is one run more than the headers are nested deep.
pub(crate) fn read_headers(
    source: &mut Source,
    dialect: Dialect,
    read: impl Fn(&Path) -> io::Result<(PathBuf, Vec<u8>)>,
) {
    let dialect = if dialect.follows(Rule::MayBePlainC) { Dialect::PlainC } else { dialect };
    // Most programs include only standard headers, and need not be read twice.
    let may_have_own = |unit: &&File| {
        let mut after = unit.text().split("include").skip(1);
        after.any(|rest| !rest.trim_start().starts_with('<') || !source.folders().is_empty())
    };
    let units = Vec::from_iter(source.units().filter(may_have_own).map(File::index));
    for index in units {
        while let unread @ [_, ..] = &unread_headers(source, index, dialect)[..] {
            for path in unread {
                if source.header(path).is_none() {
                    source.add_header(path.clone(), read(path));
                }
            }
        }
    }
}

fn unread_headers(source: &Source, unit: usize, dialect: Dialect) -> Vec<PathBuf> {
    let (arena, quiet) = (Bump::new(), Reporter::new(dialect, false));
    let unit = source.units().nth(unit).expect("it is one of them");
    let mut preprocessor = Preprocessor::new(source, unit, &arena, dialect, &quiet);
    preprocessor.unread = Some(Vec::new());
    preprocessor.by_ref().for_each(drop);
    preprocessor.unread.unwrap_or_default()
}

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
            Err(_) if self.unread.as_ref().is_some_and(|unread| !unread.is_empty()) => {}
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

    fn locate(&mut self, name: &str, is_quoted: bool) -> std::result::Result<&'s File, ErrorKind> {
        let source = self.source;
        let built_in =
            |name: &str| source.built_in(&format!("<{name}>")).ok_or(ErrorKind::NotFound);
        // The courses' own copies of these describe a library that is not toyc's.
        if let Some(name @ ("sylib.h" | "stdio.h")) = name.rsplit(['/', '\\']).next() {
            return built_in(name);
        }
        if let Some(including) = self.reading.file.path() {
            let beside = including.parent().filter(|_| is_quoted);
            for folder in beside.into_iter().chain(source.folders().iter().map(Path::new)) {
                match source.header(&folder.join(name)) {
                    None => {
                        self.unread.iter_mut().for_each(|unread| unread.push(folder.join(name)))
                    }
                    Some(Err(ErrorKind::NotFound | ErrorKind::NotADirectory)) => {}
                    Some(outcome) => return outcome,
                }
            }
        }
        built_in(name)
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
            let new = Reading::new(self.arena, file, self.dialect);
            self.waiting.push(std::mem::replace(&mut self.reading, new));
            return;
        };
        let help = "if a file includes itself, begin it with `#pragma once`";
        self.stop(Code::MacroTooLarge.at(span, excess).with_help(help));
    }
}
