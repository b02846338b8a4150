//! Shows how two texts differ.

use std::fmt::{Display, from_fn};

use similar::{Algorithm, ChangeTag};

/// Finding the least change is quadratic, so long texts are compared in pieces of this many lines.
const WINDOW: usize = 2000;

/// All lines of both, each after ` `, `-` or `+`.
pub(super) fn marked_lines<'a>(old: &'a str, new: &'a str) -> impl Display {
    from_fn(move |f| {
        let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
        let (mut old, mut new) = (&old[..], &new[..]);
        while !old.is_empty() || !new.is_empty() {
            let [old_piece, new_piece] = [old, new].map(|lines| &lines[..lines.len().min(WINDOW)]);
            let mut changes = similar::utils::diff_slices(Algorithm::Myers, old_piece, new_piece);
            // What follows the last match may yet match in the next piece.
            let last_match = changes.iter().rposition(|(tag, _)| *tag == ChangeTag::Equal);
            if let Some(last) = last_match.filter(|_| old.len().max(new.len()) > WINDOW) {
                let kept: usize = changes[..=last].iter().map(|(_, lines)| lines.len()).sum();
                changes.truncate(if kept >= WINDOW / 4 { last + 1 } else { changes.len() });
            }
            for (tag, lines) in changes {
                lines.iter().try_for_each(|line| writeln!(f, "{tag}{line}"))?;
                old = &old[if tag == ChangeTag::Insert { 0 } else { lines.len() }..];
                new = &new[if tag == ChangeTag::Delete { 0 } else { lines.len() }..];
            }
        }
        Ok(())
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
