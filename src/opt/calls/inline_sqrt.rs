//! Replaces the calls of `sqrt` by an instruction of the IR, so that lanes can run them side by side.
//!
//! ```text
//! %r = call double @sqrt(double %x)    =>    %r = call double @llvm.sqrt.f64(double %x)
//! ```
//!
//! The machine needs some 25 instructions for that, so it is left to -O3. The call stays in a program
//! that looks at `errno`, which it may set. This follows LLVM's `PartiallyInlineLibCalls`.

use super::libcalls::{Simple, replace};
use crate::ir::{MathOp, Module};

pub(crate) fn run(module: &mut Module) {
    replace(module, |simple| *simple == Simple::Math(MathOp::Sqrt));
}
