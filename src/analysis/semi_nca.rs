//! Finds the dominators of a large function in nearly linear time. A first reading can skip this.
//!
//! The iterative algorithm in [`dominators`](super::dominators) is quadratic on a long chain of
//! early returns. This one is Semi-NCA (Georgiadis, "Linear-Time Algorithms for Dominators and
//! Related Problems", 2005).

/// Blocks are known by their numbers in a depth-first preorder, and `parents` is that walk's tree.
pub(super) fn immediate_dominators<I: Iterator<Item = usize>>(
    parents: Vec<usize>,
    predecessors: impl Fn(usize) -> I,
) -> Vec<usize> {
    let semidominators = semidominators(&parents, predecessors);
    common_ancestors(parents, &semidominators)
}

/// The *semidominator* of block `w` is the lowest-numbered block with a path to `w` on which all
/// blocks in between have numbers above `w`.
fn semidominators<I>(parents: &[usize], predecessors: impl Fn(usize) -> I) -> Vec<usize>
where
    I: Iterator<Item = usize>,
{
    let mut result: Vec<usize> = (0..parents.len()).collect();
    // For a finished block: a shortcut up the walk's tree, and the best candidate it skips.
    let mut ancestor = parents.to_vec();
    let mut best = result.clone();
    let mut path = Vec::new();
    for block in (1..parents.len()).rev() {
        for predecessor in predecessors(block) {
            let mut current = predecessor;
            while current > block && ancestor[current] > block {
                path.push(current);
                current = ancestor[current];
            }
            while let Some(below) = path.pop() {
                best[below] = best[below].min(best[ancestor[below]]);
                ancestor[below] = ancestor[ancestor[below]];
            }
            result[block] = result[block].min(best[predecessor]);
        }
        best[block] = result[block];
    }
    result
}

/// The immediate dominator is the nearest common ancestor of parent and semidominator.
///
/// One step at a time, the way up is quadratic on a `switch` whose cases fall through. So each block
/// also has a leap of 1, 3, 7, ... levels (Myers, "An Applicative Random-Access Stack", 1983).
fn common_ancestors(parents: Vec<usize>, semidominators: &[usize]) -> Vec<usize> {
    let mut leaps = vec![(0, 0); parents.len()];
    let mut immediate = parents;
    for (block, &semidominator) in semidominators.iter().enumerate().skip(1) {
        let mut above = immediate[block];
        while above > semidominator {
            let (far, _) = leaps[above];
            above = if far > semidominator { far } else { immediate[above] };
        }
        immediate[block] = above;
        let (middle, levels) = leaps[above];
        let (far, further) = leaps[middle];
        leaps[block] = if levels == further { (far, 2 * levels + 1) } else { (above, 1) };
    }
    immediate
}
