//! Has `toyc test` run whole suites.

use std::path::Path;
use std::process::Command;

use crate::support::tools::succeed;

/// The ways in which every case is run.
pub const WAYS: [&str; 4] = [
    "--engine gfx -O0 -O1 -O2 -O3",
    "--engine gfx -O1 -O2 -O3 --max-vgprs 8",
    "--engine ir -O0 -O1 -O2 -O3",
    WITH_CLANG,
];
pub const WITH_CLANG: &str = "--engine clang -O0 -O1 -O2 -O3";

pub fn check_folder(folder: &Path, dialect: &str, way: &str) -> Result<(), String> {
    let mut toyc = Command::new(env!("CARGO_BIN_EXE_toyc"));
    toyc.args(["test", "--verify-each", "--timeout", "300", "--jobs", "1", "--dialect", dialect]);
    succeed(toyc.args(way.split(' ')).arg(folder)).map(drop)
}
