//! Runs each program in `testcases/`, and the stress programs, on both engines, and stops and
//! resumes its compilation after every pass.

mod support;

use libtest_mimic::{Arguments, Trial};
use support::case::{Case, own_cases};

fn main() {
    let trial = |case: Case| {
        Trial::test(case.name.clone(), move || {
            Ok(case.check_on_both_engines().and_then(|()| case.check_resuming())?)
        })
    };
    let trials = own_cases().into_iter().chain(support::stress::cases()).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
