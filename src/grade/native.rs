//! Builds IR with clang, for the host.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::command::is_on_path;
use super::process::Workspace;
use super::verdict::Finding;
use crate::dialect::Dialect;
use crate::exec::Limits;
use crate::runtime::{Builtin, library_for, runtime_library};

const COURSE_LIBRARY: &str = "course.o";

pub(super) struct Clang {
    program: PathBuf,
    /// Holds each dialect's runtime library, and the course's, compiled once.
    libraries: Workspace,
}

impl Clang {
    pub fn new(
        program: Option<&Path>,
        course: Option<&Path>,
        libraries: Workspace,
    ) -> io::Result<Clang> {
        let program = match program {
            Some(path) if path.components().count() > 1 => std::path::absolute(path)?,
            Some(name) => name.to_owned(),
            None => newest_clang().ok_or_else(|| {
                io::Error::other("there is no clang on the PATH; `--clang` names one")
            })?,
        };
        let mut commands = vec![Command::new(&program)];
        for dialect in [Dialect::SysY, Dialect::SysYF, Dialect::Buaa, Dialect::CMinus] {
            // Weak, so that the course's functions take their place.
            let weak = Builtin::ALL.map(|it| format!("#pragma weak {}\n", it.link_name(dialect)));
            fs::write(
                libraries.path(format!("{dialect:?}.c")),
                weak.concat() + &runtime_library(dialect),
            )?;
            commands[0].arg(format!("{dialect:?}.c"));
        }
        if let Some(course) = course {
            commands.push(Command::new(&program));
            commands[1].arg(course).args(["-o", COURSE_LIBRARY]);
        }
        for mut command in commands {
            command.args(["-w", "-O1", "-c"]);
            let built = libraries.run("clang", command, b"", &Limits::default());
            built
                .and_then(|built| built.or_compile_error("clang"))
                .map_err(|finding| io::Error::other(finding.message))?;
        }
        Ok(Clang { program, libraries })
    }

    /// Returns the command that runs the program. `level` is clang's.
    pub fn build(
        &self,
        (ir, given): (&str, Dialect),
        level: &str,
        workspace: &Workspace,
        limits: &Limits,
    ) -> Result<Command, Finding> {
        fs::write(workspace.path("program.ll"), ir)?;
        let mut command = Command::new(&self.program);
        // A release build of clang does not verify its input unless it is asked to.
        command.args(["-w", "-fverify-intermediate-code", "-fno-crash-diagnostics", level]);
        command.args(["program.ll", "-o", "program"]);
        command.args(Some(self.libraries.path(COURSE_LIBRARY)).filter(|course| course.exists()));
        command.arg(self.libraries.path(format!("{:?}.o", dialect_of(ir, given)))).arg("-lm");
        workspace.run("clang", command, b"", limits)?.or_compile_error("clang")?;
        Ok(Command::new(workspace.path("program")))
    }
}

/// Natively, such a `main` leaves whatever status happens to be in the register.
pub(super) fn has_void_main(ir: &str) -> bool {
    ir.lines().any(|line| line.trim_start().starts_with("define") && line.contains("void @main("))
}

/// Versions before 15 cannot read `ptr`, and a plain `clang` is often the oldest.
fn newest_clang() -> Option<PathBuf> {
    let names = (15..100).rev().map(|version| format!("clang-{version}")).chain(["clang".into()]);
    let mut files = names.map(|name| name + std::env::consts::EXE_SUFFIX);
    files.find(|file| is_on_path(file)).map(PathBuf::from)
}

/// The dialect whose library the IR declares.
fn dialect_of(ir: &str, given: Dialect) -> Dialect {
    let declarations = ir.lines().filter(|line| line.trim_start().starts_with("declare"));
    let names =
        declarations.filter_map(|line| Some(line.split_once('@')?.1.split('(').next()?.trim()));
    library_for(given, names)
}
