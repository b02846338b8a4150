//! The edits that change one place.

use std::cmp::Reverse;
use std::ops::Range;

use super::Edit;
use super::tokens::{Group, groups, span, statements};

/// The most nodes that one edit takes out of a statement.
const MAX_RUN: usize = 6;

/// From the end of the text, so that a use goes before its declaration, and the larger first.
fn backwards<'t>(edits: impl Iterator<Item = (Range<usize>, &'t str)>) -> Vec<Edit> {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|(range, _)| (Reverse(range.end), range.start));
    edits.into_iter().map(|(range, text)| vec![(range, text.into())]).collect()
}

/// Runs of 1, 2, 4, ... statements: the delta debugging of each block.
pub(super) fn delete_statements(text: &str) -> Vec<Edit> {
    let mut runs = Vec::new();
    for group in groups(text).iter().filter(|group| group.bracket == "{") {
        let spans = Vec::from_iter(statements(group).map(span));
        for length in (0..).map(|power| 1 << power).take_while(|&length| length <= spans.len()) {
            runs.extend(spans.rchunks_exact(length).map(|run| run[0].start..run[length - 1].end));
        }
    }
    backwards(runs.into_iter().map(|run| (run, " ")))
}

/// `if (c) { x; }` becomes `x;`, and `f(x)` or `(x)` becomes `x`.
pub(super) fn unwrap_brackets(text: &str) -> Vec<Edit> {
    let (groups, mut edits) = (groups(text), Vec::new());
    for Group { nodes, .. } in &groups {
        for (index, node) in nodes.iter().enumerate() {
            let Some(inner @ [_, ..]) = node.inside.map(|group| &groups[group].nodes[..]) else {
                continue;
            };
            let has_else = nodes.get(index + 1).is_some_and(|next| next.text == "else");
            let end = nodes.len().min(index + if has_else { 3 } else { 1 });
            let starts = index.saturating_sub(4)..=index;
            edits.extend(starts.map(|start| (span(&nodes[start..end]), &text[span(inner)])));
        }
    }
    backwards(edits.into_iter())
}

/// Each short run of nodes within one statement.
fn runs(text: &str) -> Vec<Range<usize>> {
    let groups = groups(text);
    let statements = groups.iter().flat_map(statements);
    statements
        .flat_map(|nodes| (1..=MAX_RUN).flat_map(|length| nodes.windows(length).map(span)))
        .collect()
}

pub(super) fn delete_tokens(text: &str) -> Vec<Edit> {
    backwards(runs(text).into_iter().map(|run| (run, " ")))
}

/// Zero and one for a condition or an index, and a negative number for arithmetic.
pub(super) fn use_constants(text: &str) -> Vec<Edit> {
    backwards(
        runs(text)
            .into_iter()
            .flat_map(|run| ["0", "1", "-1"].map(|constant| (run.clone(), constant))),
    )
}
