//! Two listings, aligned: side by side, or one change after another.

use std::fmt::{self, Formatter};

use similar::ChangeTag;
use unicode_width::UnicodeWidthStr;

use crate::support::diff;
use crate::support::paint::{BOLD, CYAN, GREEN, PLAIN, RED, Style, YELLOW, painted};

/// How many equal lines to show around a change.
const CONTEXT: usize = 3;
const MIN_WIDTH: usize = 24;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub is_unified: bool,
    /// Longer lines are wrapped.
    pub width: usize,
    pub has_color: bool,
    /// Whether to show the lines that are far from any change too.
    pub is_full: bool,
}

/// A line of each listing, or of only one.
type Row<'a> = [Option<&'a str>; 2];

pub(super) fn write(
    f: &mut Formatter<'_>,
    names: [String; 2],
    listings: [&str; 2],
    is_ir: bool,
    layout: Layout,
) -> fmt::Result {
    let lines = listings.map(|listing| listing.lines().map(tidied).collect::<Vec<_>>());
    let rows = align(&lines, is_ir);
    let is_same = |[a, b]: &Row<'_>| a == b;
    let mut writer = Writer { f, layout: Layout { width: layout.width.max(MIN_WIDTH), ..layout } };
    if rows.iter().all(is_same) && !layout.is_full {
        return writeln!(writer.f, "The code is the same at {} and {}.", names[0], names[1]);
    }

    writer.heading(&names)?;
    let mut position = 0;
    for run in rows.chunk_by(|a, b| is_same(a) == is_same(b)) {
        let after_change = if position == 0 { 0 } else { CONTEXT };
        position += run.len();
        let before_change = if position == rows.len() { 0 } else { CONTEXT };
        let hidden = run.len().saturating_sub(after_change + before_change);
        if is_same(&run[0]) && hidden > 1 && !layout.is_full {
            writer.rows(&run[..after_change])?;
            writeln!(writer.f, "{}", writer.paint(CYAN, &format!("... {hidden} equal lines")))?;
            writer.rows(&run[after_change + hidden..])?;
        } else {
            writer.rows(run)?;
        }
    }
    Ok(())
}

/// Without tabs, and without the padding before a comment, so that it fits a column.
fn tidied(line: &str) -> String {
    let line = line.replace('\t', "  ");
    match line.split_once("  ;") {
        Some((code, comment)) => format!("{}  ;{comment}", code.trim_end()),
        None => line,
    }
}

/// Pairs the lines that are the same instruction, even if its operands have changed.
fn align<'a>([old, new]: &'a [Vec<String>; 2], is_ir: bool) -> Vec<Row<'a>> {
    let key = |line: &String| match line.split_once(" = ") {
        // A name stays the same from pass to pass.
        Some((name, _)) if is_ir => name.to_owned(),
        _ if is_ir && (line.starts_with("  br") || !line.starts_with(' ')) => line.clone(),
        _ if is_ir && line.starts_with("  store") => {
            line.rsplit(' ').next().unwrap_or_default().to_owned()
        }
        _ if is_ir => line.split_whitespace().next().unwrap_or_default().to_owned(),
        // Register numbers and offsets do not.
        _ if line.contains(".loc") => line.clone(),
        _ => line.replace(|c: char| c.is_ascii_digit(), "").replace("killed ", ""),
    };
    let [old_keys, new_keys] = [old, new].map(|lines| lines.iter().map(key).collect::<Vec<_>>());
    let [mut old, mut new] = [old, new].map(|lines| lines.iter().map(String::as_str));
    let mut rows = Vec::new();
    for (tag, keys) in diff::changes(&old_keys, &new_keys) {
        rows.extend(keys.iter().map(|_| match tag {
            ChangeTag::Equal => [old.next(), new.next()],
            ChangeTag::Delete => [old.next(), None],
            ChangeTag::Insert => [None, new.next()],
        }));
    }
    rows
}

struct Writer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    layout: Layout,
}

impl Writer<'_, '_> {
    fn paint(&self, style: Style, text: &str) -> String {
        painted(text, style, self.layout.has_color && !text.is_empty())
    }

    fn heading(&mut self, [first, second]: &[String; 2]) -> fmt::Result {
        let text = match self.layout.is_unified {
            true => format!("--- {first}\n+++ {second}"),
            false => format!("{first:0$}   {second}", self.column_width()),
        };
        writeln!(self.f, "{}", self.paint(BOLD, &text))
    }

    fn column_width(&self) -> usize {
        (self.layout.width - 3) / 2
    }

    /// The rows are all equal, or all changed.
    fn rows(&mut self, rows: &[Row<'_>]) -> fmt::Result {
        if !self.layout.is_unified {
            return rows.iter().try_for_each(|&row| self.side_by_side(row));
        }
        let parts = match rows.first() {
            Some([a, b]) if a == b => vec![(0, ' ', PLAIN)],
            _ => vec![(0, '-', RED), (1, '+', GREEN)],
        };
        for (side, mark, style) in parts {
            for piece in rows
                .iter()
                .filter_map(|row| row[side])
                .flat_map(|line| wrapped(line, self.layout.width - 1))
            {
                writeln!(self.f, "{}", self.paint(style, &format!("{mark}{piece}")))?;
            }
        }
        Ok(())
    }

    fn side_by_side(&mut self, row: Row<'_>) -> fmt::Result {
        let (mark, style) = match row {
            [a, b] if a == b => (' ', PLAIN),
            [_, None] => ('<', RED),
            [None, _] => ('>', GREEN),
            _ => ('|', YELLOW),
        };
        let width = self.column_width();
        let [left, right] = row.map(|line| wrapped(line.unwrap_or_default(), width));
        for index in 0..left.len().max(right.len()) {
            let [left, right] =
                [&left, &right].map(|pieces| pieces.get(index).map_or("", String::as_str));
            let line =
                format!("{left}{:1$} {mark} {right}", "", width.saturating_sub(left.width()));
            writeln!(self.f, "{}", self.paint(style, line.trim_end()))?;
        }
        Ok(())
    }
}

/// Breaks after a blank where it can, and indents what follows.
fn wrapped(mut line: &str, width: usize) -> Vec<String> {
    let (mut pieces, mut indent) = (Vec::new(), "");
    loop {
        let room = width - indent.len();
        let Some((end, _)) = line.char_indices().nth(room) else {
            pieces.push(format!("{indent}{line}"));
            return pieces;
        };
        let end = line[..end].rfind(' ').filter(|&blank| blank > room / 2).unwrap_or(end);
        pieces.push(format!("{indent}{}", &line[..end]));
        (line, indent) = (line[end..].trim_start(), "      ");
    }
}
