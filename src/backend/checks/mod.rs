//! The checks of MIR that follow values along paths. `mir::verify` has those of its form.

pub(crate) mod allocation;
pub(crate) mod lanes;
pub(crate) mod registers;
pub(crate) mod slots;

use crate::mir::{FunctionPrinter, Module, known};
use crate::support::rule::Violation;

/// All but the allocation checker, which needs a second version of the code. With `has_flags`, the
/// registers' flags and the live-in lists claim to be current.
pub(crate) fn check_functions(module: &Module, has_flags: bool) -> Result<(), Violation> {
    module.definitions().try_for_each(|function| {
        let at = FunctionPrinter { module, function };
        if known::is_known(function) {
            registers::check(at, has_flags)?;
            lanes::check(at)?;
        }
        slots::check(at)
    })
}
