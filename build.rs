//! Generates the parser from the grammar.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The command has this folder in it, and cargo would not notice a new file there.
    println!("cargo::rerun-if-changed=labs");
    lalrpop::Configuration::new().emit_rerun_directives(true).process_dir("grammar")
}
