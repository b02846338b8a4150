//! The lines of text on the page. Most are in many listings, so each is kept once.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use similar::ChangeTag;

use super::values::ValueId;
use crate::support::diff;

/// In bytes. Only the initial values of a large array take more.
const MAX_ROW: usize = 2000;

pub(super) type RowId = usize;

/// The source line that it comes from, or 0, and its text.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub(super) struct Row(pub u32, pub Vec<Piece>);

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(super) enum Piece {
    Text(String),
    /// Hidden until it is asked for.
    Detail([String; 1]),
    Value(String, ValueId),
}

#[derive(Default, Serialize)]
#[serde(transparent)]
pub(super) struct Rows {
    all: IndexSet<Row, FxBuildHasher>,
    /// For each row, the one that was last added after it. A listing mostly repeats the one before,
    /// so this spares most searches of a table that has outgrown the CPU's caches.
    #[serde(skip)]
    followers: Vec<RowId>,
    #[serde(skip)]
    latest: RowId,
}

/// The words of one instruction that stand for values. A register may be read and then written.
#[derive(Default)]
pub(super) struct Mentions {
    pub written: FxHashMap<String, Option<ValueId>>,
    pub read: FxHashMap<String, ValueId>,
}

/// How two listings line up: runs of rows that are in both, only in the left, or only in the right.
#[derive(Serialize)]
pub(super) struct Alignment(Vec<(char, usize)>);

impl Rows {
    pub fn add(&mut self, row: Row) -> RowId {
        let guess = self.followers.get(self.latest).copied().filter(|&id| self.all[id] == row);
        let id = guess.unwrap_or_else(|| self.all.insert_full(row).0);
        self.followers.resize(self.all.len(), id);
        self.followers[std::mem::replace(&mut self.latest, id)] = id;
        id
    }

    pub fn plain(&mut self, line: u32, text: &str) -> RowId {
        self.linked(line, &[(text, false)], Mentions::default())
    }

    /// `parts` are the text, each with whether it is a detail.
    pub fn linked(&mut self, line: u32, parts: &[(&str, bool)], mut mentions: Mentions) -> RowId {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "%$@_.-".contains(c);
        let mut pieces = Vec::new();
        for &(whole, is_detail) in parts {
            let text = &whole[..whole.floor_char_boundary(MAX_ROW)];
            if is_detail {
                pieces.push(Piece::Detail([text.to_owned()]));
                continue;
            }
            let (mut done, mut start) = (0, 0);
            for part in text.split_inclusive(|c| !is_in_word(c)) {
                let word = part.trim_end_matches(|c| !is_in_word(c));
                let value = mentions
                    .written
                    .remove(word)
                    .unwrap_or_else(|| mentions.read.get(word).copied());
                if let Some(value) = value {
                    pieces.extend([
                        Piece::Text(text[done..start].into()),
                        Piece::Value(word.into(), value),
                    ]);
                    done = start + word.len();
                }
                start += part.len();
            }
            let dots = if text.len() < whole.len() { " ..." } else { "" };
            pieces.push(Piece::Text(format!("{}{dots}", &text[done..])));
        }
        pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
        self.add(Row(line, pieces))
    }

    pub fn line(&self, id: RowId) -> u32 {
        self.all[id].0
    }

    /// Without the details.
    pub fn text(&self, id: RowId) -> String {
        let visible = self.all[id].1.iter().map(|piece| match piece {
            Piece::Text(text) | Piece::Value(text, _) => text,
            Piece::Detail(_) => "",
        });
        visible.collect()
    }

    /// Whether two listings have the same text, details included.
    pub fn read_alike(&self, old: &[RowId], new: &[RowId]) -> bool {
        let bytes = |id: RowId| {
            self.all[id].1.iter().flat_map(|piece| match piece {
                Piece::Text(text) | Piece::Detail([text]) | Piece::Value(text, _) => text.bytes(),
            })
        };
        old.len() == new.len()
            && old.iter().zip(new).all(|(&a, &b)| a == b || bytes(a).eq(bytes(b)))
    }

    /// Pairs the rows that are the same instruction, even if its operands have changed.
    pub fn align(&self, listings: [&[RowId]; 2]) -> Alignment {
        self.align_by(listings, |id| {
            let text = self.text(id);
            let word = |text: &str| text.split_whitespace().next().unwrap_or_default().to_owned();
            match text.split_once(" = ") {
                // An IR value keeps its name. A register does not.
                Some((name, _)) if name.starts_with("  %op") => (0, name.to_owned()),
                Some((_, rest)) if text.starts_with(' ') => (self.line(id), word(rest)),
                _ if text.starts_with([' ', '\t']) => (self.line(id), word(&text)),
                _ => (0, word(&text)),
            }
        })
    }

    /// For two languages, which have only the source in common.
    pub fn align_by_line(&self, listings: [&[RowId]; 2]) -> Alignment {
        self.align_by(listings, |id| (self.line(id), String::new()))
    }

    fn align_by(&self, listings: [&[RowId]; 2], key: impl Fn(RowId) -> (u32, String)) -> Alignment {
        let mut numbers = IndexSet::<_, FxBuildHasher>::default();
        let [old, new] = listings
            .map(|rows| Vec::from_iter(rows.iter().map(|&id| numbers.insert_full(key(id)).0)));
        let run = |(tag, keys): (ChangeTag, &[usize])| match tag {
            ChangeTag::Equal => ('=', keys.len()),
            ChangeTag::Delete => ('<', keys.len()),
            ChangeTag::Insert => ('>', keys.len()),
        };
        Alignment(diff::changes(&old, &new).into_iter().map(run).collect())
    }
}
