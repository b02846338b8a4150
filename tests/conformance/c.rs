//! C: an outside suite, and random programs whose results gcc gives.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use toyc::{Dialect, OptLevel};

use crate::native::{self, Runtimes};
use crate::support::case::Case;
use crate::support::tools::{Workspace, succeed};
use crate::support::{configurations, generator, options};
use crate::{assembler, foreign_ir, machine_ir};

/// The seeds below this get every check, and the others one configuration each.
const THOROUGH_SEEDS: u64 = 4;

#[derive(Deserialize)]
pub struct Suite {
    pub valid: Vec<Program>,
    pub invalid: Vec<String>,
}

#[derive(Deserialize)]
pub struct Program {
    pub files: Vec<String>,
    status: u8,
    output: String,
}

pub fn read_suite(folder: &Path) -> Suite {
    serde_json::from_slice(&fs::read(folder.join("cases.json")).unwrap()).unwrap()
}

/// Linked as source, the files must give their result in every way. So must their IR, linked by clang.
pub fn check_valid(folder: &Path, program: &Program) -> Result<(), String> {
    let workspace = Workspace::new();
    let files = Vec::from_iter(program.files.iter().map(|file| folder.join(file)));
    let toyc = |flags: &str| {
        let mut command = workspace.toyc();
        command.args(flags.split(' ')).args(["--dialect", "c", "-w", "--verify-each"]);
        command
    };
    let check = |command: &mut std::process::Command| {
        let found = command.output().map_err(|error| error.to_string())?;
        let is_right = found.status.code() == Some(program.status.into())
            && found.stdout == program.output.as_bytes();
        is_right.then_some(()).ok_or_else(|| format!("{command:?} gives {found:?}"))
    };
    for level in ["-O0", "-O1", "-O2", "-O3"] {
        for engine in ["--engine ir", "--engine gfx", "--max-vgprs 8"] {
            check(toyc(&format!("run {level} {engine}")).args(&files))?;
        }
    }
    for level in ["-O0", "-O3"] {
        let mut clang = workspace.command("clang-22 -w -fverify-intermediate-code -lm -o prog");
        for (index, file) in files.iter().enumerate() {
            succeed(toyc(&format!("{level} -emit-llvm -o {index}.ll")).arg(file))?;
            clang.arg(format!("{index}.ll"));
        }
        succeed(&mut clang)?;
        check(&mut workspace.command("./prog"))?;
    }
    Ok(())
}

/// C as students write it must pass with no option that names its language.
pub fn check_plain(case: &Path) -> Result<(), String> {
    let workspace = Workspace::new();
    for way in ["--engine gfx", "--engine gfx --max-vgprs 8", "--engine ir"] {
        let mut toyc = workspace.toyc();
        toyc.args([
            "test",
            "-O0",
            "-O1",
            "-O2",
            "-O3",
            "--exact",
            "--timeout",
            "300",
            "--jobs",
            "1",
        ]);
        succeed(toyc.args(way.split(' ')).arg(case))?;
    }
    Ok(())
}

pub fn check_invalid(folder: &Path, files: &[String]) -> Result<(), String> {
    const NOT_IN_THE_LANGUAGE: &str = "[E0204]";
    files.iter().try_for_each(|file| {
        let found = Workspace::new()
            .toyc()
            .args(["-check", "--dialect", "c", "--strict"])
            .arg(folder.join(file))
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&found.stderr);
        let is_refused = found.status.code() == Some(1) && !message.contains(NOT_IN_THE_LANGUAGE);
        is_refused.then_some(()).ok_or_else(|| format!("{file}: {}\n{message}", found.status))
    })
}

pub fn check_generated(seed: u64, runtimes: &Runtimes) -> Result<(), String> {
    let case = native::case_from_gcc(&generator::c::program(seed), b"")?;
    if seed >= THOROUGH_SEEDS {
        let all = configurations(Dialect::C);
        let mut options = all[seed as usize % all.len()].clone();
        // The verifiers take several times as long as all the rest.
        options.verify_each = seed % 16 == 7;
        return case.check_on_engines(&options);
    }
    check_thoroughly(&case, runtimes)?;
    foreign_ir::check_after_opt(&case, runtimes)?;
    foreign_ir::check_clang(&case)
}

pub fn check_generated_loops(seed: u64, runtimes: &Runtimes) -> Result<(), String> {
    let case = native::case_from_gcc(&generator::c_loops::program(seed), b"")?;
    if seed < THOROUGH_SEEDS {
        return check_thoroughly(&case, runtimes);
    }
    let mut options = options(OptLevel::O3, [256, 256, 8][seed as usize % 3], Dialect::C);
    options.verify_each = seed % 16 == 7;
    case.check_on_engines(&options)
}

pub fn check_thoroughly(case: &Case, runtimes: &Runtimes) -> Result<(), String> {
    case.check_on_both_engines()?;
    native::check_built_by_clang(case, OptLevel::O3, runtimes)?;
    native::check_with_llvm_14(case)?;
    machine_ir::check_stages(case)?;
    machine_ir::check_waits(case)?;
    assembler::check_assembly(case, runtimes)
}

/// The project's own C programs must mean to gcc and glibc what their `.out` files say.
pub fn check_with_gcc(case: &Case) -> Result<(), String> {
    case.check("built by gcc", &native::case_from_gcc(case.source.text(), &case.input)?.expected)
}
