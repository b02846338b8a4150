//! Generates the parser from the grammar, and sets up the linking of the command.

use std::env::var;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Relocating the binary at each start takes a tenth of a typical compilation's time, and loading
    // the unwinder as a shared library nearly as much.
    let is_static = var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default().contains("crt-static");
    if var("TARGET")?.ends_with("-linux-gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
    lalrpop::Configuration::new().emit_rerun_directives(true).process_dir("grammar")
}
