//! Finds how two texts differ.

use std::fmt::{Display, from_fn};
use std::hash::Hash;

use similar::{Algorithm, ChangeTag};

/// Finding the least change is quadratic, so long texts are compared in pieces of this many lines.
const WINDOW: usize = 2000;

/// The runs of equal, deleted and inserted items that turn `old` into `new`.
pub(crate) fn changes<'a, T: Eq + Hash + Ord>(
    mut old: &'a [T],
    mut new: &'a [T],
) -> Vec<(ChangeTag, &'a [T])> {
    let mut all = Vec::new();
    while !old.is_empty() || !new.is_empty() {
        let [old_piece, new_piece] = [old, new].map(|items| &items[..items.len().min(WINDOW)]);
        let mut runs = similar::utils::diff_slices(Algorithm::Myers, old_piece, new_piece);
        // What follows the last match may yet match in the next piece.
        let last_match = runs.iter().rposition(|(tag, _)| *tag == ChangeTag::Equal);
        if let Some(last) = last_match.filter(|_| old.len().max(new.len()) > WINDOW) {
            let kept: usize = runs[..=last].iter().map(|(_, items)| items.len()).sum();
            runs.truncate(if kept >= WINDOW / 4 { last + 1 } else { runs.len() });
        }
        for (tag, items) in runs {
            old = &old[if tag == ChangeTag::Insert { 0 } else { items.len() }..];
            new = &new[if tag == ChangeTag::Delete { 0 } else { items.len() }..];
            all.push((tag, items));
        }
    }
    all
}

/// All lines of both, each after ` `, `-` or `+`.
pub(crate) fn marked_lines<'a>(old: &'a str, new: &'a str) -> impl Display {
    from_fn(move |f| {
        let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
        let mut runs = changes(&old, &new).into_iter();
        runs.try_for_each(|(tag, lines)| {
            lines.iter().try_for_each(|line| writeln!(f, "{tag}{line}"))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_stays_aligned_past_an_insertion() {
        let old: String = (0..3 * WINDOW).map(|number| format!("{number}\n")).collect();
        let marked = marked_lines(&old, &format!("new\n{old}")).to_string();
        assert_eq!(Vec::from_iter(marked.lines().filter(|line| !line.starts_with(' '))), ["+new"]);
        assert_eq!(marked.lines().count(), 3 * WINDOW + 1);
    }
}
