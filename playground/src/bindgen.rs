//! `bindgen MODULE FOLDER`: what `wasm-bindgen --target web` does, with far less to compile.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = &arguments[..] else {
        return Err("usage: bindgen MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("toyc").web(true)?.omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).generate(folder)?)
}
