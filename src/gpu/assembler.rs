//! Has AMD's comgr assemble and link the text or, where that is missing, llvm-mc and lld.

use std::process::Command;
use std::{fs, io};

use toyc_hsa::Comgr;

use crate::support::text::printable;

/// Older versions lack gfx1200, or its current syntax.
const LLVM_VERSIONS: std::ops::Range<u32> = 19..40;

pub(super) fn assemble(text: &str, cpu: &str) -> Result<Vec<u8>, String> {
    match Comgr::open() {
        Some(comgr) => comgr.assemble(text, cpu),
        None => with_llvm(text, cpu).map_err(|error| error.to_string()),
    }
}

fn with_llvm(text: &str, cpu: &str) -> io::Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("a.s"), text)?;
    let run = |tool: &str, arguments: &str| {
        let versioned = LLVM_VERSIONS.rev().map(|version| format!("{tool}-{version}"));
        let start =
            |name| Command::new(name).args(arguments.split(' ')).current_dir(&folder).output();
        let ended = versioned.chain([tool.into()]).find_map(|name| start(name).ok());
        let ended = ended.ok_or_else(|| {
            io::Error::other(format!(
                "a code object needs ROCm's comgr, or else llvm-mc and ld.lld, but there is no {tool}\n\
                help: install ROCm 6.3 or later, or LLVM 19 or later"
            ))
        })?;
        let said = ended.stderr.split(|&byte| byte == b'\n').take(3).map(printable);
        let failure = format!("{tool} has failed:\n{}", Vec::from_iter(said).join("\n"));
        if ended.status.success() { Ok(()) } else { Err(io::Error::other(failure)) }
    };
    run("llvm-mc", &format!("-triple=amdgcn-amd-amdhsa -mcpu={cpu} -filetype=obj a.s -o a.o"))?;
    run("ld.lld", "-shared -Bsymbolic --no-undefined a.o -o a.hsaco")?;
    fs::read(folder.path().join("a.hsaco"))
}
