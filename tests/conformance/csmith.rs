//! Csmith's random programs, which have bit-fields, packed structures and unions, and print one
//! checksum. (Yang et al., "Finding and Understanding Bugs in C Compilers", 2011.)

use libtest_mimic::Completion;

use crate::native::C_FLAGS;
use crate::support::tools::Workspace;

const HEADERS: &str = "-I/usr/include/csmith";
/// What `timeout` exits with if it has ended its command.
const TIMED_OUT: i32 = 124;

/// A program that gcc's build does not finish within a second is passed over.
pub fn check(seed: u64) -> Result<Completion, String> {
    let workspace = Workspace::new();
    workspace.run(&format!("csmith --seed {seed} --bitfields --packed-struct -o prog.c"))?;
    workspace.run(&format!("gcc {C_FLAGS} {HEADERS} prog.c -o prog"))?;
    let native = workspace.command("timeout 1 ./prog").output().map_err(|it| it.to_string())?;
    if native.status.code() == Some(TIMED_OUT) {
        return Ok(Completion::ignored_with("it does not end"));
    } else if !native.stdout.starts_with(b"checksum") {
        return Err(format!("gcc's build gives {native:?}"));
    }
    for level in ["-O0", "-O3"] {
        let mut toyc = workspace.toyc();
        toyc.args(["run", "-w", level, HEADERS, "prog.c"]);
        let found = toyc.output().map_err(|error| error.to_string())?;
        if (found.status, &found.stdout) != (native.status, &native.stdout) {
            return Err(format!("gcc's build gives {native:?}, but {level} gives {found:?}"));
        }
    }
    Ok(Completion::Completed)
}
