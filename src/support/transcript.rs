//! What a `.out` file holds: the output, a newline if that is not empty and lacks one, then the
//! exit status and a newline.

use std::borrow::Cow;

use super::encoding::without_mark;
use super::text::printable;

/// How much of a long line to show on each side of a difference.
const CONTEXT_BYTES: usize = 40;

/// What follows output whose last byte is `last`.
pub(crate) fn ending(last: Option<u8>, status: u8) -> String {
    format!("{}{status}\n", if last.is_none_or(|last| last == b'\n') { "" } else { "\n" })
}

pub(crate) fn transcript(mut output: Vec<u8>, status: u8) -> Vec<u8> {
    output.extend(ending(output.last().copied(), status).bytes());
    output
}

/// Undoes what an editor may have done to a whole file: a byte order mark, or lines that end in CR.
pub(crate) fn decoded(file: &[u8]) -> Cow<'_, [u8]> {
    let text = without_mark(file);
    match text.contains(&b'\r') && !text.contains(&b'\n') {
        true => text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect(),
        false => text,
    }
}

/// Unless `is_exact`, forgives CRLF, blanks at the ends of lines, and a missing final newline.
pub(crate) fn first_difference(expected: &[u8], found: &[u8], is_exact: bool) -> Option<String> {
    let mut sides = [expected, found].map(|text| lines(text, is_exact));
    for number in 1.. {
        let [expected, found] = sides.each_mut().map(Iterator::next);
        if expected != found {
            let common = expected.iter().copied().flatten().zip(found.iter().copied().flatten());
            let column = common.take_while(|(a, b)| a == b).count();
            let [expected, found] = [expected, found].map(|line| match line {
                None => "nothing more".into(),
                Some([] | [b'\n']) => "an empty line".into(),
                Some(line) => around(line, column),
            });
            return Some(format!(
                "line {number}, column {}: expected {expected}, found {found}",
                column + 1
            ));
        }
        expected?;
    }
    None
}

fn lines(text: &[u8], is_exact: bool) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').filter_map(move |line| {
        let end = line.iter().rposition(|byte| is_exact || !b" \t\r\n".contains(byte));
        (end.is_some() || line.ends_with(b"\n")).then(|| &line[..end.map_or(0, |last| last + 1)])
    })
}

fn around(line: &[u8], column: usize) -> String {
    let (start, end) =
        (column.saturating_sub(CONTEXT_BYTES), line.len().min(column + CONTEXT_BYTES));
    let [before, after] =
        [start > 0, end < line.len()].map(|is_cut| if is_cut { "..." } else { "" });
    format!("{before}`{}`{after}", printable(&line[start..end]))
}
