//! `toyc FILE`

use std::io::{self, BufWriter};

use toyc::{Emit, Options, Source};

use super::args::CompileArgs;
use super::{BAD_COMMAND_LINE, Failure, files};

pub fn compile(args: &CompileArgs) -> Result<(), Failure> {
    let Some(path) = args.file.as_deref().filter(|_| !args.passes.list_passes) else {
        return files::write_output(args.output.as_deref(), &pass_list());
    };
    if args.output.as_deref().is_some_and(|output| files::is_same_file(path, output)) {
        return Err(Failure::new(format!(
            "the output would overwrite the input, {}",
            path.display()
        )));
    }
    let options = checked(args.options(path))?;
    let text = translate(&files::read_source(path)?, &options)?;
    if options.emit == Emit::Nothing {
        Ok(())
    } else {
        files::write_output(args.output.as_deref(), &text)
    }
}

fn pass_list() -> String {
    let width = toyc::pass_names().map(str::len).max().unwrap_or(0);
    let line = |name| format!("{name:width$}  {}\n", toyc::pass_summary(name).unwrap_or_default());
    toyc::pass_names().map(line).collect()
}

/// Options that do not go together are a wrong command line, not wrong input.
pub fn checked(options: Options) -> Result<Options, Failure> {
    match options.check() {
        Ok(()) => Ok(options),
        Err(mistake) => Err(Failure {
            status: BAD_COMMAND_LINE,
            ..Failure::diagnostic(&mistake, &Source::new("", ""))
        }),
    }
}

pub fn translate(source: &Source, options: &Options) -> Result<String, Failure> {
    let result = toyc::compile_with_log(source, options, &mut BufWriter::new(io::stderr()));
    result.map_err(|diagnostic| Failure::diagnostic(&diagnostic, source))
}
