//! Source as tokens and brackets. That is all that shrinking knows of the language: toyc's front
//! end then tells which edits leave a program.

use std::ops::Range;

use logos::Logos;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"\s+")]
pub(super) enum Kind {
    /// A comment or a directive, which is like a statement on a line of its own.
    #[regex(r"//[^\n]*|#([^\n\\]|\\(.|\n))*|/\*([^*]|\*+[^*/])*\*+/", allow_greedy = true)]
    Line,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r#"\.?[0-9]([0-9A-Za-z.]|[eEpP][+-])*|"([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*'"#)]
    Literal,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[regex(r"[-+*/%&|^<>=!]=|<<=?|>>=?|&&|\|\||\+\+|--|->")]
    Other,
}

pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub range: Range<usize>,
}

/// A token, or a pair of brackets with what is between them.
#[derive(Clone)]
pub(super) struct Node<'t> {
    /// Of its first token.
    pub kind: Kind,
    pub text: &'t str,
    pub range: Range<usize>,
    /// For brackets, an index into the groups.
    pub inside: Option<usize>,
}

/// The nodes of the whole text, or those between two brackets.
pub(super) struct Group<'t> {
    /// `{` for the whole text too.
    pub bracket: &'t str,
    pub nodes: Vec<Node<'t>>,
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    Kind::lexer(text).spanned().map(|(kind, range)| Token {
        kind: kind.unwrap_or(Kind::Other),
        text: &text[range.clone()],
        range,
    })
}

/// The first is the whole text.
pub(super) fn groups(text: &str) -> Vec<Group<'_>> {
    let mut groups = vec![Group { bracket: "{", nodes: Vec::new() }];
    let mut open = vec![0];
    for Token { kind, text, range } in tokens(text) {
        if let (Kind::Close, &[.., outer, _]) = (kind, &open[..]) {
            groups[outer].nodes.last_mut().expect("it has the opening bracket").range.end =
                range.end;
            open.pop();
            continue;
        }
        let inside = (kind == Kind::Open).then_some(groups.len());
        groups[open[open.len() - 1]].nodes.push(Node { kind, text, range, inside });
        groups.extend(inside.map(|_| Group { bracket: text, nodes: Vec::new() }));
        open.extend(inside);
    }
    groups
}

pub(super) fn span(nodes: &[Node<'_>]) -> Range<usize> {
    nodes[0].range.start..nodes[nodes.len() - 1].range.end
}

pub(super) fn statements<'g, 't>(group: &'g Group<'t>) -> impl Iterator<Item = &'g [Node<'t>]> {
    group.nodes.chunk_by(|node, next| match node.text {
        ";" => next.text == "else",
        "{" => ["else", ";", ","].contains(&next.text),
        _ => node.kind != Kind::Line,
    })
}

/// With a line for each statement, and at most one space between two tokens.
pub(super) fn tidied(text: &str) -> String {
    let tokens = Vec::from_iter(tokens(text));
    let mut tidy = String::new();
    // For each open bracket, whether it holds statements.
    let mut open: Vec<bool> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|it| &tokens[it]), tokens.get(index + 1));
        let closes_block = token.kind == Kind::Close && open.pop().unwrap_or(false);
        let is_in_block = open.last().copied().unwrap_or(true);
        if (closes_block || token.kind == Kind::Line) && !tidy.is_empty() && !tidy.ends_with('\n') {
            tidy.push('\n');
        }
        match before {
            _ if tidy.ends_with('\n') => tidy += &"  ".repeat(open.len()),
            Some(before) if before.range.end < token.range.start || token.text == "else" => {
                let is_tight = ["(", "[", "{"].contains(&before.text)
                    || [")", "]", "}", ";", ",", "["].contains(&token.text);
                tidy.extend((!is_tight).then_some(' '));
            }
            _ => {}
        }
        tidy += token.text;
        let opens_block = token.text == "{"
            && is_in_block
            && before.is_none_or(|it| it.text != "=")
            && after.is_some_and(|it| it.text != "}");
        open.extend((token.kind == Kind::Open).then_some(opens_block));
        let goes_on = after.is_some_and(|after| ["else", ";", ","].contains(&after.text));
        if opens_block
            || token.kind == Kind::Line
            || token.text == "}" && is_in_block && !goes_on
            || token.text == ";" && is_in_block
        {
            tidy.push('\n');
        }
    }
    tidy
}
