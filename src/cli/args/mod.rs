//! The options that several subcommands share, and how they may be spelled.

pub(super) mod code;
mod gcc;
pub(super) mod grading;
pub(super) mod limits;
pub(super) mod passes;
pub(super) mod replacing;
pub(super) mod spelling;
