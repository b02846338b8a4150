//! The results for other programs to read. Names and messages are plain text by now, whatever bytes
//! they came from.

use std::fmt::{Display, from_fn};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Graded, Verdict};

pub(crate) fn count_passed(results: &[Graded<'_>]) -> usize {
    results.iter().filter(|result| result.verdict == Verdict::Pass).count()
}

pub(crate) fn json(results: &[Graded<'_>], time: Duration) -> String {
    let case = |result: &Graded<'_>| {
        json!({
            "name": result.name,
            "path": result.case.name,
            "level": format!("-{:?}", result.level),
            "verdict": result.verdict.names().0,
            "message": result.message,
            "seconds": seconds(result.time),
        })
    };
    let passed = count_passed(results);
    let cases: Vec<Value> = results.iter().map(case).collect();
    format!(
        "{:#}\n",
        json!({ "passed": passed, "failed": results.len() - passed, "seconds": seconds(time), "cases": cases })
    )
}

/// Gradescope's `results.json`, with a point for each result.
pub(crate) fn gradescope(results: &[Graded<'_>], time: Duration) -> String {
    let test = |result: &Graded<'_>| {
        let has_passed = result.verdict == Verdict::Pass;
        json!({
            "name": result.name,
            "name_format": "text",
            "score": u8::from(has_passed),
            "max_score": 1,
            "status": if has_passed { "passed" } else { "failed" },
            "output": format!("{}\n{}", result.verdict.names().1, result.message).trim_end(),
            "output_format": "text",
            "visibility": "visible",
        })
    };
    let tests: Vec<Value> = results.iter().map(test).collect();
    format!(
        "{:#}\n",
        json!({ "score": count_passed(results), "execution_time": seconds(time), "tests": tests })
    )
}

pub(crate) fn junit(results: &[Graded<'_>], time: Duration) -> String {
    // An error is a case that could not be graded, and a failure one that was.
    let is_error =
        |result: &Graded<'_>| matches!(result.verdict, Verdict::Error | Verdict::MissingOut);
    let errors = results.iter().filter(|result| is_error(result)).count();
    let failures = results.len() - count_passed(results) - errors;
    let totals = format!(
        r#"name="toyc" tests="{}" failures="{failures}" errors="{errors}" time="{}""#,
        results.len(),
        seconds(time)
    );
    let cases = from_fn(|f| {
        results.iter().try_for_each(|result| {
            let (name, time) = (escaped(&result.name), seconds(result.time));
            write!(f, r#"    <testcase classname="toyc" name="{name}" time="{time}""#)?;
            if result.verdict == Verdict::Pass {
                return writeln!(f, "/>");
            }
            let ((kind, words), message) = (result.verdict.names(), escaped(&result.message));
            let tag = if is_error(result) { "error" } else { "failure" };
            writeln!(f, ">\n      <{tag} type=\"{kind}\" message=\"{words}\">{message}</{tag}>\n    </testcase>")
        })
    });
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    format!(
        "{declaration}\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn escaped(text: &str) -> impl Display {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}
