//! The results for other programs to read. Names and messages are plain text by now, whatever bytes
//! they came from.

use std::fmt::from_fn;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Graded, Verdict};
use crate::support::text::escaped;

pub(crate) fn count_passed(results: &[Graded<'_>]) -> usize {
    results.iter().filter(|result| result.verdict() == Verdict::Pass).count()
}

pub(crate) const SUSPECT_COMMAND: &str = "The command may be at fault: the compiler starts in an \
empty folder, and finds only what the command names by a path, such as `./out`.";

/// Whether there are several results, and no compiler has got as far as a program in any.
pub(crate) fn fail_alike<'a>(mut results: impl Iterator<Item = &'a Graded<'a>> + Clone) -> bool {
    let is_early =
        |verdict| matches!(verdict, Verdict::BuildFailed | Verdict::CompileError | Verdict::Error);
    results.clone().count() > 1 && results.all(|result| is_early(result.verdict()))
}

/// What the results have earned, and what they could have.
pub(crate) fn points(results: &[Graded<'_>]) -> [f64; 2] {
    let earned = results.iter().map(Graded::points).sum();
    [earned, results.iter().map(|result| result.case.points).sum()].map(rounded)
}

/// So that 0.1 and 0.2 make 0.3, and nothing makes 0 and not -0.
pub(crate) fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

/// Whole points stay integers.
fn number(points: f64) -> Value {
    if points.fract() == 0.0 { json!(points as u64) } else { json!(points) }
}

/// Each count with its name, such as `executed loads`, and toyc's beside it.
pub(crate) fn counts(result: &Graded<'_>) -> Vec<(String, u64, Option<u64>)> {
    let [found, own] = result.outcome.counts.map(|counts| {
        [counts.map(|counts| counts.in_code), counts.and_then(|counts| counts.executed)]
    });
    let groups = ["static", "executed"].into_iter().zip(found).zip(own);
    let rows = groups.flat_map(|((group, found), own)| {
        let rows = found.into_iter().flat_map(|tally| tally.rows()).enumerate();
        rows.map(move |(row, (name, count))| {
            (format!("{group} {name}"), count, own.map(|own| own.rows()[row].1))
        })
    });
    rows.collect()
}

pub(crate) fn json(results: &[Graded<'_>], time: Duration) -> String {
    let case = |result: &Graded<'_>| {
        json!({
            "name": result.name,
            "path": result.case.name,
            "level": format!("-{:?}", result.level),
            "verdict": result.verdict().names().0,
            "message": result.outcome.finding.message,
            "seconds": seconds(result.outcome.time),
            "points": number(result.points()),
            "max_points": number(result.case.points),
            "counts": result.outcome.counts[0],
            "toyc_counts": result.outcome.counts[1],
            "score": result.outcome.score,
        })
    };
    let (passed, [earned, possible]) = (count_passed(results), points(results).map(number));
    let cases: Vec<Value> = results.iter().map(case).collect();
    format!(
        "{:#}\n",
        json!({
            "passed": passed,
            "failed": results.len() - passed,
            "points": earned,
            "max_points": possible,
            "seconds": seconds(time),
            "cases": cases,
        })
    )
}

/// Gradescope's `results.json`.
pub(crate) fn gradescope(results: &[Graded<'_>], time: Duration) -> String {
    let test = |result: &Graded<'_>| {
        let has_passed = result.verdict() == Verdict::Pass;
        json!({
            "name": result.name,
            "name_format": "text",
            "score": number(result.points()),
            "max_score": number(result.case.points),
            "status": if has_passed { "passed" } else { "failed" },
            "output": format!("{}\n{}", result.verdict().names().1, result.outcome.finding.message).trim_end(),
            "output_format": "text",
            "visibility": "visible",
            "extra_data": { "counts": result.outcome.counts[0], "toyc_counts": result.outcome.counts[1] },
        })
    };
    let tests: Vec<Value> = results.iter().map(test).collect();
    format!(
        "{:#}\n",
        json!({ "score": number(points(results)[0]), "execution_time": seconds(time), "tests": tests })
    )
}

pub(crate) fn junit(results: &[Graded<'_>], time: Duration) -> String {
    // An error is a case that could not be graded, and a failure one that was.
    let is_error = |result: &Graded<'_>| result.verdict().is_inconclusive();
    let errors = results.iter().filter(|result| is_error(result)).count();
    let failures = results.len() - count_passed(results) - errors;
    let totals = format!(
        r#"name="toyc" tests="{}" failures="{failures}" errors="{errors}" time="{}""#,
        results.len(),
        seconds(time)
    );
    let cases = from_fn(|f| {
        results.iter().try_for_each(|result| {
            let (name, time) = (escaped(&result.name), seconds(result.outcome.time));
            writeln!(f, r#"    <testcase classname="toyc" name="{name}" time="{time}">"#)?;
            if let rows @ [_, ..] = &counts(result)[..] {
                writeln!(f, "      <properties>")?;
                for (name, count, own) in rows {
                    writeln!(f, r#"        <property name="{name}" value="{count}"/>"#)?;
                    own.iter().try_for_each(|own| {
                        writeln!(f, r#"        <property name="toyc's {name}" value="{own}"/>"#)
                    })?;
                }
                writeln!(f, "      </properties>")?;
            }
            if result.verdict() != Verdict::Pass {
                let ((kind, words, _), message) =
                    (result.verdict().names(), escaped(&result.outcome.finding.message));
                let tag = if is_error(result) { "error" } else { "failure" };
                writeln!(f, r#"      <{tag} type="{kind}" message="{words}">{message}</{tag}>"#)?;
            }
            writeln!(f, "    </testcase>")
        })
    });
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    format!(
        "{declaration}\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}
