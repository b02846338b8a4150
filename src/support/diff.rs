//! Finds how two texts differ.

use std::fmt::{Display, from_fn};
use std::hash::Hash;

use similar::{Algorithm, ChangeTag};

/// The runs of equal, deleted and inserted items that turn `old` into `new`. As in git, the search
/// settles for a longer list where the shortest would take too long to find.
pub(crate) fn changes<'a, T: Eq + Hash + Ord>(
    old: &'a [T],
    new: &'a [T],
) -> Vec<(ChangeTag, &'a [T])> {
    similar::utils::diff_slices(Algorithm::Myers, old, new)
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
