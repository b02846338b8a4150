//! What a user can choose about a compilation.

use std::ops::RangeInclusive;

use super::replacement::Replacement;
use crate::backend::stack::amdgpu_mark_last_scratch_load::LastUse;
use crate::diagnostic::Code;
use crate::dialect::Dialect;
use crate::mir::{Cpu, Target};
use crate::support::clock::Clock;

/// What the input is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// SysY.
    #[default]
    Source,
    /// LLVM IR.
    Ir,
    /// LLVM's machine IR.
    Mir,
}

impl Language {
    /// What the name of a file says.
    pub(crate) fn of(path: &std::path::Path) -> Language {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("ll") => Language::Ir,
            Some("mir") => Language::Mir,
            _ => Language::Source,
        }
    }
}

/// How much to optimise. From -O2 on, the back end also uses the scalar unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OptLevel {
    /// Leave `alloca`, `load` and `store` as the front end wrote them.
    #[default]
    O0,
    /// Run Mem2Reg, and nothing else.
    O1,
    /// Run every optimisation, for one lane.
    O2,
    /// The same, and shares loops among the lanes of the wave.
    O3,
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
    /// The source after the preprocessor.
    Preprocessed,
}

/// What becomes of the warnings about SysY source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warnings {
    /// They are not looked for.
    #[default]
    Off,
    /// They go to the log of [`compile_with_log`](crate::compile_with_log).
    Log,
    /// They are errors.
    Deny,
}

/// Facts about a program that can be printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Analysis {
    /// The dominator tree.
    Dominators,
    /// Each block's dominance frontier.
    Frontiers,
    /// The values or registers that are live into and out of each block.
    Liveness,
    /// Where each virtual register is live.
    LiveIntervals,
    /// Where each stack slot is live.
    LiveStacks,
}

/// The settings of a compilation. Start from `Options::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The default is SysY source.
    pub language: Language,
    /// The default is -O0.
    pub level: OptLevel,
    /// The default is assembly.
    pub emit: Emit,
    /// The default is [`Dialect::Auto`]: SysYF, or C for a file that is plainly C.
    pub dialect: Dialect,
    /// Whether to refuse what the dialect's own definition lacks. The default is not to.
    pub strict: bool,
    /// The default is not to look for any.
    pub warnings: Warnings,
    /// The kinds of warning that are left out.
    pub(crate) silenced: Vec<Code>,
    /// How many vector registers the code may use, within [`Options::VGPR_LIMITS`]. The default
    /// is all 256. A MIR file that toyc wrote under a lower limit keeps that.
    pub max_vgprs: usize,
    /// The default is what a MIR file names, or else gfx1200.
    pub cpu: Option<Cpu>,
    /// The default is to mark all that can be.
    pub last_use: LastUse,
    /// Whether to check the input and the result of every pass with all verifiers. The default is
    /// not to, but a debug build always does for SysY source.
    pub verify_each: bool,
    /// Stop just before the pass of this name, and produce the IR or MIR as it is then.
    ///
    /// Here and in the next three, `gvn,2` names a later run of a pass. As in llc, the first is 0.
    pub stop_before: Option<String>,
    /// Stop just after the pass of this name, and produce the IR or MIR as it is then.
    pub stop_after: Option<String>,
    /// Leave out the passes before the one of this name.
    pub start_before: Option<String>,
    /// Leave out the passes up to and including the one of this name.
    pub start_after: Option<String>,
    /// Run just these passes, whatever the level, and produce the IR or MIR that results.
    pub run_passes: Option<Vec<String>>,
    /// Other people's passes, each in place of every run of one of toyc's.
    pub(crate) replacements: Vec<Replacement>,
    /// Whether the IR or MIR that is produced is written as JSON.
    pub(crate) writes_json: bool,
    /// Log the program before each pass of these names.
    pub print_before: Vec<String>,
    /// Log the program after each pass of these names.
    pub print_after: Vec<String>,
    /// Log what each pass changes, as a diff.
    pub print_changed: bool,
    /// Log these analyses.
    pub print_analyses: Vec<Analysis>,
    /// Log how long each stage takes.
    pub time_passes: bool,
    /// What measures that.
    pub clock: Clock,
}

impl Options {
    /// The values that [`Options::max_vgprs`] may have.
    pub const VGPR_LIMITS: RangeInclusive<usize> = Target::MIN_VGPRS..=Target::ALL_VGPRS;

    /// These options, but with all passes running and `emit` as the output.
    pub(crate) fn for_whole_pipeline(&self, emit: Emit) -> Options {
        Options {
            emit,
            language: self.language,
            level: self.level,
            dialect: self.dialect,
            strict: self.strict,
            warnings: self.warnings,
            silenced: self.silenced.clone(),
            max_vgprs: self.max_vgprs,
            cpu: self.cpu,
            last_use: self.last_use,
            verify_each: self.verify_each,
            replacements: self.replacements.clone(),
            ..Options::default()
        }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            language: Language::default(),
            level: OptLevel::default(),
            emit: Emit::default(),
            dialect: Dialect::default(),
            strict: false,
            warnings: Warnings::default(),
            silenced: Vec::new(),
            max_vgprs: *Options::VGPR_LIMITS.end(),
            cpu: None,
            last_use: LastUse::default(),
            verify_each: false,
            stop_before: None,
            stop_after: None,
            start_before: None,
            start_after: None,
            run_passes: None,
            replacements: Vec::new(),
            writes_json: false,
            print_before: Vec::new(),
            print_after: Vec::new(),
            print_changed: false,
            print_analyses: Vec::new(),
            time_passes: false,
            clock: Clock::default(),
        }
    }
}
