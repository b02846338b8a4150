//! What a `.out` file holds: the output, a newline if that is not empty and lacks one, then the
//! exit status and a newline.

use std::borrow::Cow;

use super::verdict::{Finding, Verdict};
use crate::support::text::printable;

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

pub(super) fn compare(expected: &[u8], found: &[u8], is_exact: bool) -> Result<(), Finding> {
    if expected == found {
        return Ok(());
    }
    let expected = if is_exact { expected.into() } else { decoded(expected) };
    let [(expected_output, expected_status), (output, status)] =
        [&expected, found].map(split_status);
    let is_status = |line: &[u8]| {
        str::from_utf8(line.trim_ascii()).is_ok_and(|text| text.parse::<i64>().is_ok())
    };
    if !is_status(expected_status) {
        let difference = first_difference(&expected, found, is_exact).unwrap_or_default();
        let message = format!("{difference}\nthe last line of a .out file must be the exit status");
        return Err(Finding::new(Verdict::WrongOutput, message));
    }
    let difference = first_difference(expected_output, output, is_exact);
    if difference.is_none() && expected_status.trim_ascii() != status.trim_ascii() {
        let [expected, found] = [expected_status, status].map(|line| printable(line.trim_ascii()));
        return Err(Finding::new(
            Verdict::WrongExitStatus,
            format!("expected {expected}, found {found}"),
        ));
    }
    match difference.or_else(|| first_difference(&expected, found, is_exact)) {
        Some(difference) => Err(Finding::new(Verdict::WrongOutput, difference)),
        None => Ok(()),
    }
}

/// Undoes what an editor may have done to a whole file: a byte order mark, or lines that end in CR.
pub(crate) fn decoded(file: &[u8]) -> Cow<'_, [u8]> {
    let text: Cow<'_, [u8]> = match encoding_rs::Encoding::for_bom(file) {
        Some((encoding, length)) if encoding == encoding_rs::UTF_8 => file[length..].into(),
        Some((encoding, _)) => encoding.decode(file).0.into_owned().into_bytes().into(),
        None => file.into(),
    };
    match text.contains(&b'\r') && !text.contains(&b'\n') {
        true => text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect(),
        false => text,
    }
}

/// Cuts off the last line that is not blank, and all after it.
fn split_status(transcript: &[u8]) -> (&[u8], &[u8]) {
    let end_of_output = transcript.trim_ascii_end().iter().rposition(|&byte| byte == b'\n');
    transcript.split_at(end_of_output.map_or(0, |newline| newline + 1))
}

/// Unless `is_exact`, forgives CRLF, blanks at the ends of lines, and a missing final newline.
pub(crate) fn first_difference(expected: &[u8], found: &[u8], is_exact: bool) -> Option<String> {
    let mut sides = [expected, found].map(|text| lines(text, is_exact));
    for number in 1.. {
        let [expected, found] = sides.each_mut().map(Iterator::next);
        if expected != found {
            let common = expected.iter().copied().flatten().zip(found.iter().copied().flatten());
            let column = common.take_while(|(a, b)| a == b).count();
            let [expected, found] = [expected, found]
                .map(|line| line.map_or("nothing more".into(), |line| around(line, column)));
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
