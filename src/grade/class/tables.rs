//! A class's marks as text and as CSV.

use std::collections::BTreeSet;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::Marks;
use crate::grade::reports::{count_passed, points};
use crate::grade::{Graded, Verdict};

/// The cases are in groups of this many, to count them by.
const GROUP: usize = 10;

/// The signs in the table, with their words.
pub(super) fn legend(marks: &Marks<'_>) -> Vec<(char, &'static str)> {
    let results = marks.rows.iter().flat_map(|row| &row.results);
    let verdicts = BTreeSet::from_iter(results.map(Graded::verdict)).into_iter();
    verdicts.map(Verdict::names).map(|(_, words, sign)| (sign, words)).collect()
}

/// A line for each student, with a sign for each case.
pub(crate) fn text(marks: &Marks<'_>) -> String {
    let width = marks.rows.iter().map(|row| row.student.width()).fold("student".len(), usize::max);
    let numbers =
        (1..=marks.columns.len()).step_by(GROUP).map(|number| format!(" {number:<GROUP$}"));
    let mut text =
        format!("{:width$} {:>8} {}", "student", "points", String::from_iter(numbers).trim_end());
    for row in &marks.rows {
        let padding = " ".repeat(width - row.student.width());
        _ = write!(text, "\n{}{padding} {:>8} ", row.student, points(&row.results)[0]);
        for (index, cell) in marks.cells(row).enumerate() {
            text.extend(index.is_multiple_of(GROUP).then_some(' '));
            text.push(cell.map_or('_', |result| result.verdict().names().2));
        }
    }
    let legend =
        Vec::from_iter(legend(marks).iter().map(|(sign, words)| format!("{sign} {words}")));
    format!("{text}\n\nOf {} points.  {}\n", marks.max_points, legend.join("   "))
}

/// A cell is empty if its case has not been run.
pub(crate) fn csv(marks: &Marks<'_>) -> String {
    let totals = ["student", "points", "max_points", "passed", "failed"].map(String::from);
    let header = totals.into_iter().chain(marks.columns.iter().map(|name| inert(name))).collect();
    let rows = marks.rows.iter().map(|row| {
        let (earned, passed) = (points(&row.results)[0], count_passed(&row.results));
        let numbers =
            [earned, marks.max_points, passed as f64, (row.results.len() - passed) as f64];
        let verdicts = marks
            .cells(row)
            .map(|cell| cell.map_or("", |result| result.verdict().names().0).into());
        Vec::from_iter(
            [inert(row.student)]
                .into_iter()
                .chain(numbers.map(|it| it.to_string()))
                .chain(verdicts),
        )
    });
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in [header].into_iter().chain(rows) {
        writer.write_record(record).expect("the rows have one length");
    }
    String::from_utf8(writer.into_inner().expect("a vector takes all")).expect("the cells are text")
}

/// A spreadsheet would take a name that starts with one of these for a formula.
fn inert(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{name}") } else { name.into() }
}
