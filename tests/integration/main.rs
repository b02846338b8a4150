//! Tests of the compiler through its library and its command line, by subject.

mod c;
#[cfg(unix)]
mod class;
mod clock;
mod command_line;
mod compare;
mod courses;
mod crashes;
mod diagnostics;
mod division;
#[cfg(unix)]
mod documentation;
mod explain;
#[cfg(target_os = "linux")]
mod failed_writes;
#[cfg(unix)]
mod fair_marks;
mod fast_paths;
mod folder;
#[cfg(unix)]
mod fresh_cases;
mod generated;
mod grading;
#[cfg(unix)]
mod handouts;
mod interpreter;
mod ir_operations;
#[cfg(unix)]
mod labs;
mod lanes;
mod last_use;
#[cfg(unix)]
mod library;
mod limits;
mod mem2reg;
mod optimiser;
mod origins;
#[cfg(unix)]
mod own_passes;
mod passes;
mod playground;
mod preprocessed;
mod regalloc;
mod rejected_ir;
mod rejected_mir;
mod released_api;
mod released_files;
mod report;
mod saved_files;
mod scratch_cache;
mod simulator;
mod structure;
// The compilers in these are shell scripts.
#[cfg(unix)]
mod student_compilers;
#[path = "../support/mod.rs"]
mod support;
mod vector_ir;
mod vector_selection;
mod without_main;
