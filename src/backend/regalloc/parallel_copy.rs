//! Orders a set of copies that must seem to happen at once.
//!
//! The phis of a block read all their operands before any of them writes. One after another,
//! `a = b; b = a` would lose `a`. So a copy waits until nothing else needs its destination, and
//! the copies that wait forever form cycles (Boissinot et al., "Revisiting Out-of-SSA Translation
//! for Correctness, Code Quality, and Efficiency", 2009).

use std::hash::Hash;

use rustc_hash::FxHashMap;

#[derive(Debug)]
pub(super) enum Step<T> {
    Copy {
        to: T,
        from: T,
    },
    /// Each location takes the value of the next, and the last that of the first.
    Rotate(Vec<T>),
}

/// `copies` are (destination, source) pairs, with no destination twice.
pub(super) fn sequentialize<T: Copy + Eq + Hash>(copies: &[(T, T)]) -> Vec<Step<T>> {
    let mut sources: FxHashMap<T, T> =
        copies.iter().copied().filter(|(to, from)| to != from).collect();
    let mut readers: FxHashMap<T, usize> = FxHashMap::default();
    sources.values().for_each(|&from| *readers.entry(from).or_default() += 1);

    let mut steps = Vec::new();
    for &(mut to, _) in copies {
        // Doing a copy may free its source to be overwritten in turn.
        while readers.get(&to).is_none_or(|&count| count == 0)
            && let Some(from) = sources.remove(&to)
        {
            steps.push(Step::Copy { to, from });
            readers.entry(from).and_modify(|count| *count -= 1);
            to = from;
        }
    }
    for &(mut to, _) in copies {
        let mut cycle = Vec::new();
        while let Some(from) = sources.remove(&to) {
            cycle.push(to);
            to = from;
        }
        if !cycle.is_empty() {
            steps.push(Step::Rotate(cycle));
        }
    }
    steps
}

/// The copies, in order, that rotate `cycle` with the help of one free location.
pub(super) fn rotate_through<T: Copy>(cycle: &[T], spare: T) -> impl Iterator<Item = (T, T)> {
    let destinations = [spare].into_iter().chain(cycle.iter().copied());
    destinations.zip(cycle.iter().copied().chain([spare]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_destination_gets_its_sources_old_value() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let copies: Vec<(usize, usize)> = (0..6).map(|to| (to, rng.usize(0..7))).collect();
            let mut values: Vec<usize> = (0..8).collect();
            for step in sequentialize(&copies) {
                match step {
                    Step::Copy { to, from } => values[to] = values[from],
                    Step::Rotate(cycle) => {
                        rotate_through(&cycle, 7).for_each(|(to, from)| values[to] = values[from])
                    }
                }
            }
            assert!(copies.iter().all(|&(to, from)| values[to] == from), "{copies:?}");
        }
    }
}
