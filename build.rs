//! Generates the parser from the grammar, and sets up the linking of the command.

use std::env::var;
use std::error::Error;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    if can_link_statically()? {
        link_statically()?;
    }
    lalrpop::Configuration::new().emit_rerun_directives(true).process_dir("grammar")
}

/// Some distributions keep glibc's archives in a package of their own.
fn can_link_statically() -> Result<bool, Box<dyn Error>> {
    let target = var("TARGET")?;
    let is_static = var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default().contains("crt-static");
    if is_static || target != var("HOST")? || !target.ends_with("-linux-gnu") {
        return Ok(false);
    }
    let linker = var("RUSTC_LINKER").unwrap_or("cc".into());
    let found = Command::new(linker).arg("-print-file-name=libc.a").output();
    Ok(found.is_ok_and(|found| found.stdout.starts_with(b"/")))
}

/// Loading and relocating shared libraries would take a third of a typical compilation's time.
///
/// A package cannot turn on `crt-static` for itself. So the libraries that rustc asks for are
/// shadowed by linker scripts, which name the archives.
fn link_statically() -> Result<(), Box<dyn Error>> {
    let folder = var("OUT_DIR")?;
    for library in ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"] {
        let archive = if library == "gcc_s" { "gcc_eh" } else { library };
        let script = format!("GROUP(-l:lib{archive}.a -lgcc_eh -lgcc)\n");
        std::fs::write(Path::new(&folder).join(format!("lib{library}.so")), script)?;
    }
    for argument in ["-static", "-no-pie", &format!("-L{folder}")] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
