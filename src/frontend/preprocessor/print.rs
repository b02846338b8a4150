//! `-E`: the program as the parser would see it, in a form that can be compiled again.

use std::fmt::Write;

use bumpalo::Bump;

use super::Preprocessor;
use crate::diagnostic::Result;
use crate::dialect::Dialect;
use crate::frontend::reporter::Reporter;
use crate::frontend::tokens::Token;
use crate::frontend::tokens::lexer::Piece;
use crate::support::source::{File, Source};

/// After more empty lines than this, a marker such as `# 20 "a.c"` says where the text goes on.
const MAX_GAP: u32 = 8;

pub(crate) fn preprocessed(source: &Source, unit: &File, dialect: Dialect) -> Result<String> {
    let (arena, reporter) = (Bump::new(), Reporter::new(dialect, false));
    let mut pieces = Preprocessor::new(source, unit, &arena, dialect, &reporter);
    // Attributes stay as they are written.
    ["__attribute__", "__attribute"].into_iter().for_each(|name| pieces.macros.set(name, None));

    let (mut text, mut place, mut previous) = (String::new(), None, "");
    while let Some(Piece { token, text: word, span, follows_space, .. }) = pieces.next_expanded() {
        let (file, line) = (source.file_at(span), source.line_number(span));
        match place.replace((file.index(), line)) {
            Some(old) if old == (file.index(), line) => {
                // A macro may put side by side two tokens that would read as one.
                let would_join = || {
                    Piece::all_of(&[previous, word].concat(), span)
                        .first()
                        .is_none_or(|first| first.text != previous)
                };
                text.extend((follows_space || would_join()).then_some(' '));
            }
            old => {
                match old.filter(|old| {
                    old.0 == file.index() && (old.1..=old.1 + MAX_GAP).contains(&line)
                }) {
                    Some(old) => text.extend((old.1..line).map(|_| '\n')),
                    None => {
                        _ = writeln!(
                            text,
                            "{}# {line} {:?}",
                            if old.is_some() { "\n" } else { "" },
                            file.name()
                        )
                    }
                }
                text.extend(
                    file.line(line)
                        .unwrap_or_default()
                        .chars()
                        .take_while(|&c| c == ' ' || c == '\t'),
                );
            }
        }
        if let Token::Pack(bytes) = token {
            _ = write!(text, "\n#pragma pack({bytes})");
            place = Some((usize::MAX, 0));
        }
        text += word;
        previous = word;
    }
    drop(pieces);
    match reporter.must_restart() {
        true => preprocessed(source, unit, Dialect::PlainC),
        false => reporter.finish().map(|_| text + "\n"),
    }
}
