//! Tests of the compiler through its library and its command line, by subject.

mod command_line;
mod diagnostics;
mod division;
mod documentation;
mod folder;
mod generated;
mod ir_operations;
mod last_use;
mod limits;
mod mem2reg;
mod mutations;
mod passes;
mod regalloc;
mod rejected_ir;
mod rejected_mir;
mod simulator;
#[path = "../support/mod.rs"]
mod support;
