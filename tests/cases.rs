//! Runs each program in `testcases/`, and the stress programs, on both engines, and stops and
//! resumes its compilation after every pass.

mod support;

use libtest_mimic::{Arguments, Trial};
use support::case::{Case, own_cases};
use toyc::OptLevel::{O0, O1, O2, O3};

fn main() {
    let trial = |case: Case| {
        Trial::test(case.name.clone(), move || {
            case.check_on_both_engines()?;
            Ok(case.check_resuming(&[(O0, 256), (O1, 12), (O2, 256), (O3, 12)])?)
        })
    };
    let trials = own_cases().into_iter().chain(support::stress::cases()).map(trial).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
