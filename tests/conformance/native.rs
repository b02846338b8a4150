//! Builds and runs programs on the host.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;

use toyc::{Dialect, Emit, OptLevel, Source};

use crate::support::case::Case;
use crate::support::tools::{Workspace, succeed};
use crate::support::{emitting, options, transcript, try_compile, unverified};

/// What toyc defines, and C does not.
pub const C_FLAGS: &str = "-std=gnu17 -w -fwrapv -fno-strict-aliasing -ffp-contract=off";

/// The runtime library of each dialect for the host, and stubs of both for the GPU.
pub struct Runtimes(Workspace);

impl Runtimes {
    pub fn build() -> Runtimes {
        let workspace = Workspace::new();
        for dialect in [Dialect::SysY, Dialect::SysYF, Dialect::Auto, Dialect::C, Dialect::CMinus] {
            workspace.write(&format!("{dialect:?}.c"), toyc::runtime_library(dialect));
            workspace.run(&format!("clang-22 -Wall -Wextra -Werror -O1 -c {dialect:?}.c")).unwrap();
        }
        crate::assembler::build_stubs(&workspace).unwrap();
        Runtimes(workspace)
    }

    fn host(&self, dialect: Dialect) -> PathBuf {
        self.0.path(&format!("{dialect:?}.o"))
    }

    pub fn gpu(&self) -> PathBuf {
        self.0.path("stubs.o")
    }
}

/// The oldest LLVM that courses use must accept the IR.
pub fn check_with_llvm_14(case: &Case) -> Result<(), String> {
    let workspace = Workspace::new();
    let listings = [OptLevel::O0, OptLevel::O1, OptLevel::O2, OptLevel::O3].map(|level| {
        let options = unverified(&options(level, 256, case.dialect));
        try_compile(&case.source, &emitting(Emit::Ir, &options))
    });
    for ir in listings.into_iter().collect::<Result<BTreeSet<_>, _>>()? {
        workspace.write("prog.ll", ir);
        workspace.run("llvm-as-14 prog.ll -o /dev/null")?;
    }
    Ok(())
}

pub fn check_built_by_clang(
    case: &Case,
    level: OptLevel,
    runtimes: &Runtimes,
) -> Result<(), String> {
    let options = emitting(Emit::Ir, &options(level, 256, case.dialect));
    check_ir_built_by_clang(case, &try_compile(&case.source, &options)?, runtimes)
}

pub fn check_ir_built_by_clang(case: &Case, ir: &str, runtimes: &Runtimes) -> Result<(), String> {
    let workspace = Workspace::new();
    workspace.write("prog.ll", ir);
    succeed(
        workspace.command("clang-22 -w -O1 prog.ll -lm -o prog").arg(runtimes.host(case.dialect)),
    )?;
    case.check("built by clang", &run_program(&workspace, &case.input)?)
}

/// Makes a case of a SysY program by asking g++ what it prints.
pub fn case_from_cpp(text: &str, runtimes: &Runtimes) -> Result<Case, String> {
    let workspace = Workspace::new();
    let library = r#"extern "C" { void putint(int), putch(int), putfloat(float); int printf(const char *, ...); }"#;
    workspace.write("prog.cpp", format!("{library}\n{text}"));
    let mut compiler = workspace.command(
        "g++ -std=c++20 -w -fpermissive -fwrapv -fsingle-precision-constant -ffp-contract=off prog.cpp -o prog",
    );
    succeed(compiler.arg(runtimes.host(Dialect::SysY)))?;
    let (name, expected) = ("generated.c".to_owned(), run_program(&workspace, b"")?);
    Ok(Case {
        source: Source::new(&name, text),
        name,
        dialect: Dialect::SysY,
        input: Vec::new(),
        expected,
    })
}

/// The same for C, and gcc.
pub fn case_from_gcc(text: &str, input: &[u8]) -> Result<Case, String> {
    let (workspace, name) = (Workspace::new(), "generated.c".to_owned());
    workspace.write(&name, text);
    workspace.run(&format!("gcc {C_FLAGS} {name} -lm -o prog"))?;
    let expected = run_program(&workspace, input)?;
    Ok(Case {
        source: Source::new(&name, text),
        name,
        dialect: Dialect::C,
        input: input.into(),
        expected,
    })
}

fn run_program(workspace: &Workspace, input: &[u8]) -> Result<String, String> {
    workspace.write("input", input);
    let output = workspace
        .command("timeout 60 ./prog")
        .stdin(File::open(workspace.path("input")).unwrap())
        .output()
        .unwrap();
    let status = output
        .status
        .code()
        .ok_or_else(|| format!("the native program ended with {}", output.status))?;
    Ok(transcript(&output.stdout, status as u8))
}
