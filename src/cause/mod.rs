//! Names the cause when a student's pass has broken a program: finds the first place where the
//! program before the pass and the program after it part, and says it in the source's terms.
//!
//! ```text
//! line 5: `s` should be 1 here, and is 0.
//! Two definitions of `s` meet in `label7`, which has no phi for it.
//! ```
//!
//! [`values`] does that for IR, [`allocation`] for register allocation, and [`marks`] for last-use
//! marks. Each gives `None` if it finds nothing wrong. `before` has spans into `source`. The spans
//! of `after` are never read, and its names may be anything.

mod allocation;
mod marks;
#[cfg(test)]
mod tests;
mod values;
mod words;

pub(crate) use self::allocation::of_allocation;
pub(crate) use self::marks::of_marks;
pub(crate) use self::values::{of_invalid_ir, of_wrong_run, with_spans_of};
