//! A class's marks as one page, without a script.

use std::fmt::{self, Formatter, from_fn};

use super::tables::legend;
use super::{Marks, Row};
use crate::grade::reports::points;
use crate::grade::{Graded, Verdict};
use crate::support::text::{counted, escaped};

pub(crate) fn page(marks: &Marks<'_>) -> String {
    from_fn(|f| {
        f.write_str(include_str!("head.html"))?;
        let (students, cases) =
            (counted(marks.rows.len(), "student"), counted(marks.columns.len(), "case"));
        writeln!(f, "<h1>Marks</h1>\n<p>{students}, {cases}, {} points.", marks.max_points)?;
        legend(marks)
            .iter()
            .try_for_each(|(sign, words)| writeln!(f, "<span><b>{sign}</b> {words}</span>"))?;
        write_table(f, marks)?;
        marks.rows.iter().enumerate().try_for_each(|(number, row)| write_messages(f, number, row))
    })
    .to_string()
}

fn write_table(f: &mut Formatter<'_>, marks: &Marks<'_>) -> fmt::Result {
    write!(f, "<table>\n<thead><tr><th>Student<th>Points")?;
    let shared = shared_folder(&marks.columns);
    for name in &marks.columns {
        write!(f, "<th class=case>{}", escaped(&name[shared..]))?;
    }
    let mut passes = vec![0; marks.columns.len()];
    write!(f, "\n<tbody>")?;
    for (number, row) in marks.rows.iter().enumerate() {
        write!(f, "\n<tr><th scope=row>{}<td>{}", escaped(row.student), points(&row.results)[0])?;
        let mut anchors = anchors(row);
        for (cell, passes) in marks.cells(row).zip(&mut passes) {
            let Some(result) = cell else {
                write!(f, "<td>")?;
                continue;
            };
            *passes += usize::from(result.verdict() == Verdict::Pass);
            let (_, words, sign) = result.verdict().names();
            let class = match result.verdict() {
                Verdict::Pass => "pass",
                verdict if verdict.is_inconclusive() => "open",
                _ => "fail",
            };
            write!(f, r#"<td class={class} title="{}: {words}">"#, escaped(&result.name))?;
            match anchors.next().flatten() {
                Some(index) => write!(f, r##"<a href="#r{number}-{index}">{sign}</a>"##)?,
                None => write!(f, "{sign}")?,
            }
        }
    }
    write!(f, "\n<tfoot><tr><th scope=row>Passed<td>")?;
    passes.iter().try_for_each(|count| write!(f, "<td>{count}"))?;
    writeln!(f, "\n</table>")
}

/// For each result, the index of the one that shows its message. A failed build has one for all.
fn anchors(row: &Row<'_>) -> impl Iterator<Item = Option<usize>> {
    let anchor = |(index, result): (usize, &Graded<'_>)| match result.verdict() {
        Verdict::BuildFailed => Some(0),
        _ => (!result.outcome.finding.message.is_empty()).then_some(index),
    };
    row.results.iter().enumerate().map(anchor)
}

fn write_messages(f: &mut Formatter<'_>, number: usize, row: &Row<'_>) -> fmt::Result {
    let shown = anchors(row).enumerate().filter(|&(index, anchor)| anchor == Some(index));
    for (count, (index, _)) in shown.enumerate() {
        if count == 0 {
            writeln!(f, "<h2>{}</h2>", escaped(row.student))?;
        }
        let result = &row.results[index];
        let name =
            if result.verdict() == Verdict::BuildFailed { "All cases" } else { &result.name };
        let (name, words, message) =
            (escaped(name), result.verdict().names().1, escaped(&result.outcome.finding.message));
        writeln!(
            f,
            "<section id=r{number}-{index}><h3>{name}: {words}</h3><pre>{message}</pre></section>"
        )?;
    }
    Ok(())
}

/// The length of the folders with which all `names` start.
fn shared_folder(names: &[String]) -> usize {
    let Some(first) = names.first() else { return 0 };
    let mut ends = first.rmatch_indices(std::path::is_separator).map(|(at, _)| at + 1);
    ends.find(|&end| names.iter().all(|name| name.starts_with(&first[..end]))).unwrap_or(0)
}
