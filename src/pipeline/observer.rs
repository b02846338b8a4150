//! How the rest of toyc watches a compilation. The pipeline itself shows nothing.

use super::options::Analysis;
use super::pass::Pass;
use super::program::Program;
use super::replacement::Exchange;
use crate::diagnostic::Diagnostic;

/// Each method is called at its point of a compilation, and by default does nothing.
#[expect(unused_variables, reason = "the names document the methods")]
pub(crate) trait Observer {
    /// Does `work`, which is a pass or a step of the front end.
    fn step<T>(&mut self, name: &'static str, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn warn(&mut self, warnings: &Diagnostic) {}

    /// The input has become IR or MIR, and no pass has run.
    fn start(&mut self, program: &mut Program<'_>) {}

    fn before_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {}

    /// Someone else's pass has run in place of toyc's. `after_pass` follows.
    fn replaced(&mut self, exchange: Exchange) {}

    fn after_pass(&mut self, pass: &Pass, program: &mut Program<'_>) {}

    /// This is the place for an analysis that the options ask for.
    fn analyse(&mut self, analysis: Analysis, program: &mut Program<'_>) {}
}

pub(crate) struct Unobserved;

impl Observer for Unobserved {}
