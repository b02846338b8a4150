//! Checks immediate dominators and dominance frontiers.

use rustc_hash::FxHashMap;

use super::{Graph, Mistake, bare};
use crate::analysis::cfg::BlockId;
use crate::analysis::dominators::Dominators;
use crate::analysis::frontiers::dominance_frontiers;
use crate::support::text::printable;

/// Finds the block that an answer names.
fn finder<'a>(graph: &'a Graph<'_>) -> impl Fn(BlockId, &str) -> Result<BlockId, Mistake> + 'a {
    let blocks = FxHashMap::from_iter(graph.labels.iter().map(|(id, label)| (bare(label), id)));
    move |block, name| {
        let complaint = || {
            format!(
                "the answer for `{}` names `{}`, which is no block",
                graph.labels[block],
                printable(name)
            )
        };
        blocks.get(bare(name)).copied().ok_or_else(|| (block, complaint()))
    }
}

pub(super) fn check_dominators(graph: &Graph<'_>) -> Result<(), Mistake> {
    let (dominators, find) = (Dominators::compute(&graph.cfg), finder(graph));
    let label = |block| &graph.labels[block];
    for &(block, answer) in &graph.answers {
        let given = graph.field(block, "idom", &answer.idom)?;
        let given = given.as_ref().map(|name| find(block, name)).transpose()?;
        let (own, right) = (label(block), dominators.immediate(block));
        // Some algorithms make the entry block its own dominator.
        let why = match (given.filter(|&it| it != block || block != BlockId::ENTRY), right) {
            (given, right) if given == right => continue,
            (_, None) => format!("`{own}` is the entry block, so its `idom` must be null"),
            (None, Some(right)) => {
                format!(
                    "`{own}` has no immediate dominator in the answer; it is `{}`",
                    label(right)
                )
            }
            (Some(given), Some(right)) => {
                let bypass = graph.path(BlockId::ENTRY, |it| it != given, |it| it == block);
                let reason = match bypass.filter(|_| given != BlockId::ENTRY) {
                    _ if given == block => "No block strictly dominates itself.".into(),
                    Some(path) => format!("This path does not pass it: {}", graph.spelled(&path)),
                    None => format!("Both dominate it, and `{}` is the nearer.", label(right)),
                };
                let (right, given) = (label(right), label(given));
                format!("the immediate dominator of `{own}` is `{right}`, not `{given}`.\n{reason}")
            }
        };
        return Err((block, why));
    }
    Ok(())
}

pub(super) fn check_frontiers(graph: &Graph<'_>) -> Result<(), Mistake> {
    let (dominators, find) = (Dominators::compute(&graph.cfg), finder(graph));
    let frontiers = dominance_frontiers(&graph.cfg, &dominators);
    for &(block, answer) in &graph.answers {
        let given = graph.field(block, "frontier", &answer.frontier)?;
        let given = given.iter().map(|name| find(block, name));
        let given = given.collect::<Result<std::collections::BTreeSet<_>, _>>()?;
        let right = std::collections::BTreeSet::from_iter(frontiers[block].iter().copied());
        let Some(&join) = given.symmetric_difference(&right).next() else { continue };

        let (own, other) = (&graph.labels[block], &graph.labels[join]);
        let mut predecessors = graph.cfg.predecessors[join].iter().copied();
        let way_in =
            predecessors.find(|&it| dominators.is_reachable(it) && dominators.dominates(block, it));
        let why = match (right.contains(&join), way_in) {
            (true, Some(from)) => format!(
                "the frontier of `{own}` lacks `{other}`.\n`{own}` dominates `{}`, a predecessor of \
                 `{other}`, but does not strictly dominate `{other}`.",
                graph.labels[from]
            ),
            (_, way_in) => format!(
                "`{other}` is not in the frontier of `{own}`.\n`{own}` {} `{other}`.",
                if way_in.is_some() { "strictly dominates" } else { "dominates no predecessor of" }
            ),
        };
        return Err((block, why));
    }
    Ok(())
}
