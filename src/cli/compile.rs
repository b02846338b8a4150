//! `toyc FILE`

use std::path::Path;

use toyc::{Emit, Options, Source};

use super::args::CompileArgs;
use super::{Failure, files};

pub fn compile(args: &CompileArgs) -> Result<(), Failure> {
    let path = args.file.as_deref().expect("clap requires a file");
    if args.output.as_deref().is_some_and(|output| files::is_same_file(path, output)) {
        return Err(Failure::new(format!(
            "the output would overwrite the input, {}",
            path.display()
        )));
    }
    let options = args.options();
    let text = translate(path, &files::read_source(path)?, &options)?;
    if options.emit == Emit::Nothing {
        Ok(())
    } else {
        files::write_output(args.output.as_deref(), &text)
    }
}

/// Compiles `source`, which was read from `path`.
pub fn translate(path: &Path, source: &Source, options: &Options) -> Result<String, Failure> {
    if path.extension().is_some_and(|extension| extension == "ll" || extension == "mir") {
        return Err(Failure::new(format!(
            "{} is IR or MIR, which toyc writes but cannot read",
            path.display()
        )));
    }
    toyc::compile(source, options).map_err(|diagnostic| Failure::diagnostic(&diagnostic, source))
}
