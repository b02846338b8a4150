//! The YAML around the bodies: documents, their keys, and the values of those.

use saphyr_parser::{Event, Marker, Parser};

use super::piece::Piece;
use crate::diagnostic::Result;

pub(super) enum Document<'a> {
    /// `--- |`: an IR module.
    Ir(Piece<'a>),
    /// Its first line, and the rest.
    Function(Piece<'a>, Piece<'a>),
}

pub(super) fn documents(file: Piece<'_>) -> Vec<Document<'_>> {
    let is_marker = |line: Piece<'_>| matches!(line.first_word().0.text, "---" | "...");
    let document = |section: Piece<'_>| -> Option<(usize, bool)> {
        let first = section.lines().next().filter(|&line| is_marker(line));
        let is_ir = first.is_some_and(|line| line.first_word().1.text.starts_with('|'));
        let skipped = first.map_or(0, |line| line.text.len());
        (!section.split_at(skipped).1.lines().all(is_blank)).then_some((skipped, is_ir))
    };
    let sections = sections(file, is_marker).into_iter();
    let documents = sections.filter_map(|section| {
        let (skipped, is_ir) = document(section)?;
        let (marker, rest) = section.split_at(skipped);
        Some(if is_ir { Document::Ir(rest) } else { Document::Function(marker.trim(), rest) })
    });
    documents.collect()
}

/// Each top-level key, with all of its lines.
pub(super) fn keys(document: Piece<'_>) -> Result<Vec<(Piece<'_>, Piece<'_>)>> {
    fn key(line: Piece<'_>) -> Option<Piece<'_>> {
        let (key, rest) = line.split_while(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        (!key.is_empty() && rest.text.trim_start_matches(' ').starts_with(':')).then_some(key)
    }
    let mut keys = Vec::new();
    for section in sections(document, |line| key(line).is_some()) {
        match (key(section), section.lines().find(|&line| !is_blank(line))) {
            (Some(key), _) => keys.push((key, section)),
            (None, Some(line)) => return Err(line.trim().expected("a key such as `name:`")),
            (None, None) => {}
        }
    }
    Ok(keys)
}

/// Cuts `text` before each line that `starts_section`.
fn sections<'a>(text: Piece<'a>, starts_section: impl Fn(Piece<'a>) -> bool) -> Vec<Piece<'a>> {
    let (mut sections, mut rest) = (Vec::new(), text);
    for line in text.lines().filter(|&line| starts_section(line)) {
        let section;
        (section, rest) = rest.split_at(line.start - rest.start);
        sections.push(section);
    }
    sections.push(rest);
    sections
}

/// Whether the line is empty or a comment.
pub(super) fn is_blank(line: Piece<'_>) -> bool {
    matches!(line.text.trim_start().chars().next(), None | Some('#'))
}

/// A value, and its text.
pub(super) struct Node<'a> {
    pub piece: Piece<'a>,
    /// The column in which it starts.
    pub column: usize,
    pub scalar: String,
    /// A list's items, or a map's keys and values in turn.
    pub children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.children.chunks_exact(2).find(|pair| pair[0].scalar == key).map(|pair| &pair[1])
    }

    /// The empty string if there is no such key.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).map_or("", |node| &node.scalar)
    }

    pub fn number<T: std::str::FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse =
            |node: &Node<'_>| node.scalar.parse().map_err(|_| node.piece.expected("a number"));
        self.get(key).map(parse).transpose()
    }
}

/// Reads the value of one of the [`keys`].
pub(super) fn value(section: Piece<'_>) -> Result<Node<'_>> {
    // The YAML parser counts characters.
    let offsets: Vec<usize> = section.text.char_indices().map(|(offset, _)| offset).collect();
    let offset = |marker: Marker| offsets.get(marker.index()).map_or(section.text.len(), |&at| at);
    let between = |start: usize, end: usize| section.split_at(end.max(start)).0.split_at(start).1;

    let mut open: Vec<Node<'_>> = Vec::new();
    for event in Parser::new_from_str(section.text) {
        let (event, span) = event.map_err(|error| {
            let at = offset(*error.marker()).min(section.text.trim_end().len());
            between(at, at).error(format!("this is not valid YAML: {}", error.info()))
        })?;
        let piece = between(offset(span.start), offset(span.end));
        let mut node =
            Node { piece, column: span.start.col(), scalar: String::new(), children: vec![] };
        match event {
            Event::Scalar(text, ..) => node.scalar = text.into_owned(),
            Event::Alias(_) => {}
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(node);
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd if let Some(whole) = open.pop() => {
                // Only a closing bracket is text of its own.
                let is_bracketed = whole.piece.text.starts_with(['{', '[']);
                let last = whole.children.last().filter(|_| !is_bracketed).unwrap_or(&node).piece;
                let end = last.start
                    + if is_bracketed { last.text.len().min(1) } else { last.text.len() };
                node = Node {
                    piece: between(whole.piece.start - section.start, end - section.start),
                    ..whole
                };
            }
            _ => continue,
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.children.len() == 2 => return Ok(node.children.remove(1)),
            None => break,
        }
    }
    Err(section.trim().expected("one key and its value"))
}
