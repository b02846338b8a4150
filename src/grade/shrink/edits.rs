//! The ways to make a program smaller, from the coarsest. Most of their edits leave no program.

use std::cmp::Reverse;
use std::ops::Range;

use super::tokens::{Group, Kind, Node, groups, tokens};

/// The most nodes that one edit takes out of a statement.
const MAX_RUN: usize = 6;

/// Pieces of the text, in order, each with what takes its place.
pub(super) type Edit<'t> = Vec<(Range<usize>, &'t str)>;

pub(super) const PASSES: [fn(&str) -> Vec<Edit<'_>>; 6] = [
    delete_statements,
    unwrap_brackets,
    delete_parameters,
    make_main,
    delete_tokens,
    use_constants,
];

pub(super) fn applied(text: &str, edit: &Edit<'_>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in edit {
        // One within the last has gone with it.
        if range.start >= done {
            result.extend([&text[done..range.start], replacement]);
            done = range.end;
        }
    }
    result + &text[done..]
}

/// Each edit that is kept makes this less, so shrinking ends.
pub(super) fn size(text: &str) -> [usize; 3] {
    tokens(text).fold([0; 3], |[count, words, bytes], token| {
        [count + 1, words + usize::from(token.kind == Kind::Word), bytes + token.text.len()]
    })
}

fn span(nodes: &[Node<'_>]) -> Range<usize> {
    nodes[0].range.start..nodes[nodes.len() - 1].range.end
}

/// From the end of the text, so that a use goes before its declaration, and the larger first.
fn backwards<'t>(edits: impl Iterator<Item = (Range<usize>, &'t str)>) -> Vec<Edit<'t>> {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|(range, _)| (Reverse(range.end), range.start));
    edits.into_iter().map(|piece| vec![piece]).collect()
}

fn statements<'g, 't>(group: &'g Group<'t>) -> impl Iterator<Item = &'g [Node<'t>]> {
    group.nodes.chunk_by(|node, next| match node.text {
        ";" => next.text == "else",
        "{" => ["else", ";", ","].contains(&next.text),
        _ => node.kind != Kind::Line,
    })
}

/// Runs of 1, 2, 4, ... statements: the delta debugging of each block.
fn delete_statements(text: &str) -> Vec<Edit<'_>> {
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
fn unwrap_brackets(text: &str) -> Vec<Edit<'_>> {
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

/// The name, the parameters' group and the whole of each definition.
fn functions<'g, 't>(
    groups: &'g [Group<'t>],
) -> impl Iterator<Item = (&'g Node<'t>, &'g Group<'t>, Range<usize>)> {
    statements(&groups[0]).filter_map(|nodes| match nodes {
        [.., name, params, body] if body.text == "{" => {
            Some((name, &groups[params.inside?], span(nodes)))
        }
        _ => None,
    })
}

/// A parameter, with its argument in each call.
fn delete_parameters(text: &str) -> Vec<Edit<'_>> {
    let (groups, mut edits) = (groups(text), Vec::new());
    // With the comma after it, or else with the one before.
    let item = |list: &Group<'_>, position: usize| {
        let items = Vec::from_iter(list.nodes.split_inclusive(|node| node.text == ",").map(span));
        let own = items.get(position)?;
        let is_last = position > 0 && position + 1 == items.len();
        Some((if is_last { items[position - 1].end - 1 } else { own.start }..own.end, ""))
    };
    for (name, params, _) in functions(&groups) {
        let pairs = groups.iter().flat_map(|group| group.nodes.windows(2));
        let lists = Vec::from_iter(
            pairs.filter(|pair| pair[0].text == name.text).filter_map(|pair| pair[1].inside),
        );
        for position in (0..params.nodes.split(|node| node.text == ",").count()).rev() {
            let mut edit =
                Vec::from_iter(lists.iter().filter_map(|&list| item(&groups[list], position)));
            edit.sort_by_key(|(range, _)| range.start);
            edits.push(edit);
        }
    }
    edits
}

/// Puts another function in the place of a `main` that may do no more than call it.
fn make_main(text: &str) -> Vec<Edit<'_>> {
    let groups = groups(text);
    let Some((main, _, whole)) = functions(&groups).find(|(name, ..)| name.text == "main") else {
        return Vec::new();
    };
    let others = functions(&groups).filter(|(name, ..)| name.range.start < whole.start);
    let head = &text[whole.start..main.range.end];
    others
        .map(|(name, _, own)| vec![(own.start..name.range.end, head), (whole.clone(), "")])
        .collect()
}

/// Each short run of nodes within one statement.
fn runs(text: &str) -> Vec<Range<usize>> {
    let groups = groups(text);
    let statements = groups.iter().flat_map(statements);
    statements
        .flat_map(|nodes| (1..=MAX_RUN).flat_map(|length| nodes.windows(length).map(span)))
        .collect()
}

fn delete_tokens(text: &str) -> Vec<Edit<'_>> {
    backwards(runs(text).into_iter().map(|run| (run, " ")))
}

/// Zero and one for a condition or an index, and a negative number for arithmetic.
fn use_constants(text: &str) -> Vec<Edit<'_>> {
    backwards(
        runs(text)
            .into_iter()
            .flat_map(|run| ["0", "1", "-1"].map(|constant| (run.clone(), constant))),
    )
}
