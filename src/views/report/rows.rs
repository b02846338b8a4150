//! The lines of text on the page. Most are in many listings, so each is kept once.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use similar::ChangeTag;
use smallvec::SmallVec;

use super::values::ValueId;
use crate::support::diff;

/// In bytes. Only the initial values of a large array take more.
const MAX_ROW: usize = 2000;

pub(super) type RowId = usize;

/// The source line that it comes from, or 0, and its text. The other half of a pair of instructions
/// may come from another line.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub(super) struct Row(
    pub u32,
    pub Vec<Piece>,
    #[serde(skip_serializing_if = "Option::is_none")] pub Option<u32>,
);

/// All that the row of an instruction is made from.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Draft {
    pub lines: (u32, Option<u32>),
    pub text: String,
    /// For each operand.
    pub values: SmallVec<[Option<ValueId>; 6]>,
}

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
    /// A listing mostly repeats the one before, so this spares cutting most rows into pieces.
    #[serde(skip)]
    drafted: FxHashMap<Draft, RowId>,
    /// For each row that has been aligned, the number of what it is aligned by.
    #[serde(skip)]
    keys: Vec<Option<usize>>,
    #[serde(skip)]
    key_numbers: IndexSet<(u32, String), FxBuildHasher>,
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
        self.all.insert_full(row).0
    }

    pub fn plain(&mut self, line: u32, text: &str) -> RowId {
        self.add(Row(line, pieces(&[(text, false)], Mentions::default()), None))
    }

    /// `cut` is called only for a draft that is new.
    pub fn drafted(&mut self, draft: Draft, cut: impl FnOnce(&Draft) -> Vec<Piece>) -> RowId {
        *self.drafted.entry(draft).or_insert_with_key(|draft| {
            self.all.insert_full(Row(draft.lines.0, cut(draft), draft.lines.1)).0
        })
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

    /// Pairs the rows that look like the same instruction, even if its operands have changed. This
    /// only lays a diff out, which may also be of two levels.
    pub fn align(&mut self, listings: [&[RowId]; 2]) -> Alignment {
        self.keys.resize(self.all.len(), None);
        let mut key = |&id: &RowId| {
            let number = self.keys[id].unwrap_or_else(|| {
                let key = self.key(id);
                self.key_numbers.insert_full(key).0
            });
            *self.keys[id].insert(number)
        };
        Alignment::of(listings.map(|rows| rows.iter().map(&mut key).collect()))
    }

    fn key(&self, id: RowId) -> (u32, String) {
        let text = self.text(id);
        let word = |text: &str| text.split_whitespace().next().unwrap_or_default().to_owned();
        match text.split_once(" = ") {
            // An IR value keeps its name. A register does not.
            Some((name, _)) if name.starts_with("  %op") => (0, name.to_owned()),
            Some((_, rest)) if text.starts_with(' ') => (self.line(id), word(rest)),
            _ if text.starts_with([' ', '\t']) => (self.line(id), word(&text)),
            _ => (0, word(&text)),
        }
    }

    /// For two languages, which have only the source in common.
    pub fn align_by_line(&self, listings: [&[RowId]; 2]) -> Alignment {
        Alignment::of(listings.map(|rows| rows.iter().map(|&id| self.line(id) as usize).collect()))
    }
}

impl Alignment {
    fn of([old, new]: [Vec<usize>; 2]) -> Alignment {
        let run = |(tag, keys): (ChangeTag, &[usize])| match tag {
            ChangeTag::Equal => ('=', keys.len()),
            ChangeTag::Delete => ('<', keys.len()),
            ChangeTag::Insert => ('>', keys.len()),
        };
        Alignment(diff::changes(&old, &new).into_iter().map(run).collect())
    }
}

/// `parts` are the text, each with whether it is a detail.
pub(super) fn pieces(parts: &[(&str, bool)], mut mentions: Mentions) -> Vec<Piece> {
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
            let value =
                mentions.written.remove(word).unwrap_or_else(|| mentions.read.get(word).copied());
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
    pieces
}
