//! What stops the interpreter.

use super::cell::Cell;
use crate::exec::fault::Cause;

/// The usual limit on Linux and macOS.
pub(super) const NATIVE_STACK_BYTES: u32 = 8 << 20;

/// Why the machine stops. It has no text yet, which keeps the loop small.
pub(super) enum Trap {
    Unset(Cell, Use),
    BadAccess {
        pointer: Cell,
        size: u32,
        is_store: bool,
    },
    BadFree(Cell),
    DivisionByZero,
    OutOfStack,
    OutOfArrayStack,
    AllocaInLoop,
    Unreachable,
    /// No fault: whoever watches the run may let it go on.
    Pause,
    Other(Box<Cause>),
}

impl From<Cause> for Trap {
    fn from(cause: Cause) -> Trap {
        Trap::Other(Box::new(cause))
    }
}

/// What a value must be initialised for.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Branch,
    Address,
    Mask,
    /// Of a vector division, which must be defined in every lane.
    Divisor,
    Output,
    ExitStatus,
}

impl Use {
    #[inline(always)]
    pub fn check(self, value: Cell, checks: bool) -> Result<u64, Trap> {
        if value.is_unset() && checks { Err(Trap::Unset(value, self)) } else { Ok(value.bits) }
    }
}
