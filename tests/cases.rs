//! Runs each program in `testcases/` on both engines, and stops and resumes its compilation after
//! every pass.

mod support;

use libtest_mimic::{Arguments, Trial};
use support::case::{Case, WAYS_TO_RESUME, own_cases};

fn main() {
    let trial = |case: Case| {
        Trial::test(case.name.clone(), move || {
            case.check_on_both_engines()?;
            // Resuming compiles a case a hundred times. `make conformance` tries the other ways.
            Ok(case.check_resuming(&[WAYS_TO_RESUME[case.name.len() % WAYS_TO_RESUME.len()]])?)
        })
    };
    libtest_mimic::run(&Arguments::from_args(), own_cases().into_iter().map(trial).collect())
        .exit();
}
