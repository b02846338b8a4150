//! Builds IR with clang, and runs it on the host.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::process::{Supervisor, Workspace};
use super::verdict::{Finding, Verdict};
use crate::exec::Limits;
use crate::runtime::{BUAA_SYMBOL, Builtin, Dialect, runtime_library};
use crate::support::transcript::transcript;

pub(super) struct Clang {
    program: PathBuf,
    /// Holds each dialect's runtime library, compiled once.
    libraries: Workspace,
}

impl Clang {
    pub fn new(program: Option<&Path>, supervisor: &Supervisor) -> io::Result<Clang> {
        let program = match program {
            Some(path) if path.components().count() > 1 => std::path::absolute(path)?,
            Some(name) => name.to_owned(),
            None => newest_clang().ok_or_else(|| {
                io::Error::other("there is no clang on the PATH; `--clang` names one")
            })?,
        };
        let libraries = supervisor.workspace()?;
        let mut command = Command::new(&program);
        for dialect in [Dialect::SysY, Dialect::SysYF, Dialect::Buaa] {
            fs::write(libraries.path(format!("{dialect:?}.c")), runtime_library(dialect))?;
            command.arg(format!("{dialect:?}.c"));
        }
        command.args(["-O1", "-c"]);
        let built = libraries.run("clang", command, b"", &Limits::default());
        built
            .and_then(|built| built.or_compile_error("clang"))
            .map_err(|finding| io::Error::other(finding.message))?;
        Ok(Clang { program, libraries })
    }

    /// Returns the transcript. `tool_limits` are for clang, and `limits` for the program.
    pub fn run(
        &self,
        (ir, given): (&str, Dialect),
        workspace: &Workspace,
        input: &[u8],
        tool_limits: &Limits,
        limits: &Limits,
    ) -> Result<Vec<u8>, Finding> {
        fs::write(workspace.path("program.ll"), ir)?;
        let mut command = Command::new(&self.program);
        // A release build of clang does not verify its input unless it is asked to.
        command.args([
            "-w",
            "-fverify-intermediate-code",
            "-fno-crash-diagnostics",
            "program.ll",
            "-o",
            "program",
        ]);
        command.arg(self.libraries.path(format!("{:?}.o", dialect_of(ir, given))));
        command.arg("-lm");
        workspace.run("clang", command, b"", tool_limits)?.or_compile_error("clang")?;

        let finished =
            workspace.run("the program", Command::new(workspace.path("program")), input, limits)?;
        match finished.status.code() {
            Some(status) => Ok(transcript(finished.stdout, status as u8)),
            None => Err(Finding::new(
                Verdict::RunTimeFault,
                format!("the program ended with {}", finished.status),
            )),
        }
    }
}

/// Versions before 15 cannot read `ptr`, and a plain `clang` is often the oldest.
fn newest_clang() -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let names = (15..100).rev().map(|version| format!("clang-{version}")).chain(["clang".into()]);
    let file = |name: String| name + std::env::consts::EXE_SUFFIX;
    names
        .map(file)
        .find(|name| folders.iter().any(|folder| folder.join(name).is_file()))
        .map(PathBuf::from)
}

/// The dialect whose library the IR declares.
fn dialect_of(ir: &str, given: Dialect) -> Dialect {
    let declarations = ir.lines().filter(|line| line.trim_start().starts_with("declare"));
    let names = declarations.filter_map(|line| line.split_once('@')?.1.split('(').next());
    if given == Dialect::Buaa || names.clone().any(|name| name == BUAA_SYMBOL) {
        return Dialect::Buaa;
    }
    let mut builtins = names.filter_map(|name| Builtin::from_link_name(name.trim()));
    builtins
        .find(|(builtin, _)| !builtin.is_timer())
        .map_or(Dialect::default(), |(_, dialect)| dialect)
}
