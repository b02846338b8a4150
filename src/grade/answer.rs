//! Holds a run against the file with the expected answer.

use std::fmt::Display;

use super::counts::Opcodes;
use super::verdict::{Finding, Verdict};
use crate::support::text::printable;
use crate::support::transcript::{decoded, first_difference, transcript};

const NEEDS_STATUS: &str = "the last line of a .out file must be the exit status";

/// A run that has come to its end.
pub(super) struct Ending {
    pub output: Vec<u8>,
    pub status: u8,
    /// If the interpreter ran it.
    pub opcodes: Option<Opcodes>,
}

impl Ending {
    /// As an answer file would have it.
    pub fn answer(&self, has_status: bool) -> Vec<u8> {
        if has_status { transcript(self.output.clone(), self.status) } else { self.output.clone() }
    }

    pub fn compare_with_run(
        &self,
        right: &Ending,
        has_status: bool,
        is_exact: bool,
    ) -> Result<(), Finding> {
        match first_difference(&right.output, &self.output, is_exact) {
            Some(difference) => Err(Finding::new(Verdict::WrongOutput, difference)),
            None if has_status && self.status != right.status => {
                Err(wrong_status(right.status, self.status))
            }
            None => Ok(()),
        }
    }

    pub fn compare(
        &self,
        expected: &[u8],
        has_status: bool,
        is_exact: bool,
    ) -> Result<(), Finding> {
        let file = if is_exact { expected.into() } else { decoded(expected) };
        let expected = if is_exact { &file } else { file.trim_ascii_end() };
        if has_status {
            return compare_with_status(expected, &self.answer(true), is_exact);
        }
        let found = if is_exact { &self.output } else { self.output.trim_ascii_end() };
        let Some(difference) = first_difference(expected, found, is_exact) else { return Ok(()) };
        let finding = Finding::new(Verdict::WrongOutput, difference);
        Err(match first_difference(expected, &self.answer(true), false) {
            None => finding
                .with("help: if the answer ends with the exit status, add `--status-line yes`"),
            Some(_) => finding,
        })
    }
}

fn wrong_status(expected: impl Display, found: impl Display) -> Finding {
    Finding::new(Verdict::WrongExitStatus, format!("expected {expected}, found {found}"))
}

fn compare_with_status(expected: &[u8], found: &[u8], is_exact: bool) -> Result<(), Finding> {
    let Some(difference) = first_difference(expected, found, is_exact) else { return Ok(()) };

    let [(expected_output, expected_status), (output, status)] =
        [expected, found].map(split_status);
    let [expected_status, status] =
        [expected_status, status].map(|line| printable(line.trim_ascii()));
    let output_difference = first_difference(expected_output, output, is_exact);
    let wrong_output = |message: String| Err(Finding::new(Verdict::WrongOutput, message));
    if first_difference(expected.trim_ascii_end(), output.trim_ascii_end(), false).is_none() {
        wrong_output(format!(
            "the .out file is just what the program prints, so it seems to lack its status line\n\
             {NEEDS_STATUS}, here {status}\n\
             help: for answers without it, add `--status-line no`"
        ))
    } else if output_difference.is_none()
        && expected_status != status
        && expected_status.parse::<i64>().is_ok()
    {
        Err(wrong_status(expected_status, status))
    } else if expected_status.parse::<u8>().is_err() {
        wrong_output(format!("{difference}\n{NEEDS_STATUS}"))
    } else {
        wrong_output(output_difference.unwrap_or(difference))
    }
}

/// Cuts off the last line that is not blank, and all after it.
fn split_status(transcript: &[u8]) -> (&[u8], &[u8]) {
    let end_of_output = transcript.trim_ascii_end().iter().rposition(|&byte| byte == b'\n');
    transcript.split_at(end_of_output.map_or(0, |newline| newline + 1))
}
