//! Tests of the compiler through its library and its command line, by subject.

mod command_line;
mod diagnostics;
mod division;
mod documentation;
mod generated;
mod last_use;
mod limits;
mod mem2reg;
mod regalloc;
mod simulator;
#[path = "../support/mod.rs"]
mod support;
