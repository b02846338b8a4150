//! Finds how two texts differ.

use std::fmt::{Display, from_fn};
use std::hash::Hash;

use rustc_hash::FxHashMap;
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{ChangeTag, DiffOp};

/// The runs of equal, deleted and inserted items that turn `old` into `new`.
pub(crate) fn changes<'a, T: Eq + Hash>(old: &'a [T], new: &'a [T]) -> Vec<(ChangeTag, &'a [T])> {
    let mut numbers = FxHashMap::default();
    let mut number = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    let [old_numbers, new_numbers] =
        [old, new].map(|items| Vec::from_iter(items.iter().map(&mut number)));
    operations(&old_numbers, &new_numbers).iter().flat_map(|op| op.iter_slices(old, new)).collect()
}

/// Myers's algorithm. As in git, it settles for a longer list where the shortest is hard to find.
/// It is large, so it is compiled once, for numbers.
fn operations(old: &[usize], new: &[usize]) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    hook.into_inner().into_inner().into_ops()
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
