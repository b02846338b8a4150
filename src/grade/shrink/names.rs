//! The edits that change a definition together with its uses.

use std::ops::Range;

use super::Edit;
use super::tokens::{Group, Kind, Node, groups, span, statements, tokens};

struct Function<'g, 't> {
    name: &'t str,
    params: &'g Group<'t>,
    body: &'g Group<'t>,
    whole: Range<usize>,
}

fn functions<'g, 't>(groups: &'g [Group<'t>]) -> impl Iterator<Item = Function<'g, 't>> {
    statements(&groups[0]).filter_map(|nodes| match nodes {
        [.., name, params, body] if body.text == "{" => Some(Function {
            name: name.text,
            params: &groups[params.inside?],
            body: &groups[body.inside?],
            whole: span(nodes),
        }),
        _ => None,
    })
}

/// Each `name(...)`, with the group in its parentheses. The definition is one too.
fn calls<'g, 't>(
    groups: &'g [Group<'t>],
    name: &str,
) -> impl Iterator<Item = (Range<usize>, &'g Group<'t>)> {
    let pairs = groups.iter().flat_map(|group| group.nodes.windows(2));
    pairs
        .filter(move |pair| pair[0].text == name)
        .filter_map(|pair| Some((span(pair), &groups[pair[1].inside?])))
}

fn items<'g, 't>(list: &'g Group<'t>) -> impl Iterator<Item = &'g [Node<'t>]> {
    list.nodes.split(|node| node.text == ",").filter(|item| !item.is_empty())
}

/// Puts `value` for each `name` in `range`.
fn substitution(text: &str, range: Range<usize>, name: &str, value: &[Node<'_>]) -> Edit {
    let written = &text[span(value)];
    let written = if value.len() == 1 { written.into() } else { format!("({written})") };
    let uses = tokens(&text[range.clone()]).filter(|token| token.text == name);
    uses.map(|token| {
        (range.start + token.range.start..range.start + token.range.end, written.clone())
    })
    .collect()
}

/// A parameter, with its argument in each call.
pub(super) fn delete_parameters(text: &str) -> Vec<Edit> {
    let (groups, mut edits) = (groups(text), Vec::new());
    // With the comma after it, or else with the one before.
    let item = |list: &Group<'_>, position: usize| {
        let items = Vec::from_iter(items(list).map(span));
        let own = items.get(position)?;
        Some(match (items[..position].last(), items.get(position + 1)) {
            (_, Some(next)) => own.start..next.start,
            (Some(previous), None) => previous.end..own.end,
            (None, None) => own.clone(),
        })
    };
    for function in functions(&groups) {
        for position in (0..items(function.params).count()).rev() {
            let places = calls(&groups, function.name).filter_map(|(_, list)| item(list, position));
            edits.push(places.map(|place| (place, String::new())).collect());
        }
    }
    edits
}

/// `x = value;` goes, and `value` takes the place of `x` in the rest of its block.
pub(super) fn inline_variables(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for group in groups(text).iter().filter(|group| group.bracket == "{") {
        for nodes in statements(group) {
            if let Some(at @ 1..) = nodes.iter().position(|node| node.text == "=")
                && let [value @ .., _] = &nodes[at + 1..]
                && nodes[at - 1].kind == Kind::Word
                && !value.is_empty()
            {
                let rest = span(nodes).end..span(&group.nodes).end;
                let mut edit = substitution(text, rest, nodes[at - 1].text, value);
                edit.push((span(nodes), " ".into()));
                edits.push(edit);
            }
        }
    }
    edits.reverse();
    edits
}

/// A function's statements move in front of its only call, and its result takes the call's place.
pub(super) fn inline_functions(text: &str) -> Vec<Edit> {
    let (groups, mut edits) = (groups(text), Vec::new());
    for Function { name, params, body, whole } in functions(&groups) {
        let outside = calls(&groups, name).filter(|(call, _)| !whole.contains(&call.start));
        let [(call, arguments)] = &Vec::from_iter(outside)[..] else { continue };
        let in_blocks = groups.iter().filter(|group| group.bracket == "{").flat_map(statements);
        let around = in_blocks.map(span).filter(|statement| statement.contains(&call.start));
        let start = around.map(|statement| statement.start).max().unwrap_or(call.start);
        let (steps, result) = match statements(body).last() {
            Some(last @ [first, result @ .., _]) if first.text == "return" => {
                (&body.nodes[..body.nodes.len() - last.len()], result)
            }
            _ => (&body.nodes[..], &[][..]),
        };
        // The parameters become variables, or else the arguments take their places.
        for are_declared in [false, true] {
            let (mut declarations, mut renaming) = (String::new(), Edit::new());
            for (param, argument) in items(params).zip(items(arguments)) {
                match param.iter().rfind(|node| node.kind == Kind::Word) {
                    Some(name) if !are_declared || param[param.len() - 1].text == "[" => {
                        renaming.extend(substitution(text, whole.clone(), name.text, argument))
                    }
                    _ => {
                        declarations +=
                            &format!("{} = {}; ", &text[span(param)], &text[span(argument)])
                    }
                }
            }
            let renamed = |nodes: &[Node<'_>]| match nodes {
                [] => String::new(),
                _ => super::applied(text, span(nodes), &renaming),
            };
            let result =
                if result.len() > 1 { format!("({})", renamed(result)) } else { renamed(result) };
            let moved = (start..start, declarations + &renamed(steps) + " ");
            edits.push(vec![(whole.clone(), String::new()), moved, (call.clone(), result)]);
        }
    }
    edits
}
