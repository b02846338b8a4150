//! Random programs that are well defined. SysY comes from `toyc generate`; [`c`] writes C, and
//! [`loops`] and [`c_loops`] write loops for -O3.

pub mod c;
pub mod c_loops;
mod idioms;
mod initializers;
pub mod loops;

use std::ops::Range;
use std::process::Command;

use super::tools::succeed;

/// `SEEDS` may give another count, or a range such as `500..900`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(seeds) = std::env::var("SEEDS") else { return 0..count };
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

/// What `toyc generate` prints.
pub fn course_program(seed: u64, dialect: &str) -> String {
    let mut toyc = Command::new(env!("CARGO_BIN_EXE_toyc"));
    succeed(toyc.args(["generate", "--dialect", dialect, "--seed", &seed.to_string()])).unwrap()
}

/// A program in the `sysy` dialect, which means the same as C++ with wrapping integers.
pub fn program(seed: u64) -> String {
    idioms::added_to(&course_program(seed, "sysy"), seed)
}
