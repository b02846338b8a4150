//! What a user can choose about a compilation.

use std::ops::RangeInclusive;

use crate::backend::mark_last_scratch_load::LastUse;
use crate::runtime::Dialect;

/// How much to optimise the IR. The back end is the same at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OptLevel {
    /// Leave `alloca`, `load` and `store` as the front end wrote them.
    #[default]
    O0,
    /// Run Mem2Reg, and nothing else.
    O1,
    /// Run every IR pass that toyc has.
    O2,
}

/// What [`compile`](crate::compile) produces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// No text: the source is only checked.
    Nothing,
    /// The syntax tree.
    Ast,
    /// LLVM IR.
    Ir,
    /// The final machine IR.
    Mir,
    /// Assembly for gfx1200.
    #[default]
    Assembly,
}

/// The settings of a compilation. Start from `Options::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The default is -O0.
    pub level: OptLevel,
    /// The default is assembly.
    pub emit: Emit,
    /// The default is SysYF.
    pub dialect: Dialect,
    /// Whether to refuse what the dialect's own definition lacks. The default is not to.
    pub strict: bool,
    /// How many vector registers the code may use, within [`Options::VGPR_LIMITS`]. The default
    /// is all 256.
    pub max_vgprs: usize,
    /// The default is to mark all that can be.
    pub last_use: LastUse,
    /// Whether to verify the program after every pass. The default is to in debug builds.
    pub verify_each: bool,
    /// Stop just before the pass of this name, and produce the IR or MIR as it is then.
    pub stop_before: Option<String>,
    /// Stop just after the pass of this name, and produce the IR or MIR as it is then.
    pub stop_after: Option<String>,
}

impl Options {
    /// The values that [`Options::max_vgprs`] may have.
    pub const VGPR_LIMITS: RangeInclusive<usize> = 8..=256;
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: OptLevel::default(),
            emit: Emit::default(),
            dialect: Dialect::default(),
            strict: false,
            max_vgprs: *Options::VGPR_LIMITS.end(),
            last_use: LastUse::default(),
            verify_each: cfg!(debug_assertions),
            stop_before: None,
            stop_after: None,
        }
    }
}
