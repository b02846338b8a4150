//! Reads the input and writes the output.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::args::code::CodeArgs;
use super::{Failure, streams};
use crate::grade::files::{as_text, folder_of, language_of, load, written_beside};
use crate::pipeline::{check_size, max_bytes};
use crate::run::{is_assembly, reads_input};
use crate::support::text::printable;
use crate::{Language, Options, Source};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads no further than the limit for `language`, so `/dev/zero` has an end too.
pub fn read_source(
    paths: &[PathBuf],
    language: Language,
    code: &CodeArgs,
) -> Result<Source, Failure> {
    let is_finished = |path: &PathBuf| language_of(path) == Language::Mir || is_assembly(path);
    if paths.len() > 1 && (language == Language::Mir || paths.iter().any(is_finished)) {
        return Err(Failure::usage("only source and IR files can be linked"));
    }
    let units = paths.iter().map(|path| {
        let bytes = read_at_most(path, max_bytes(language) + 1)?;
        let refused =
            |error| Failure::refused(error, &Source::new(name_of(path), ""), code.style());
        check_size(bytes.len(), language).map_err(refused)?;
        as_text((name_of(path), path.clone(), bytes), language).map_err(Failure::new)
    });
    let dialect = code.options(&paths[0]).dialect;
    Ok(load(units.collect::<Result<_, Failure>>()?, code.surroundings(), dialect))
}

/// The file that was given, or else the `.in` file beside the program.
pub fn input_path(program: &Path, given: Option<&Path>) -> Option<PathBuf> {
    let beside = Some(program.with_extension("in")).filter(|path| path.is_file());
    given.map(Path::to_owned).or(beside)
}

/// Standard input, if it is a pipe or a file and the program may read it. For a program that does
/// not, toyc must not wait for a pipe to close.
pub fn piped_input(source: &Source, options: &Options) -> Option<PathBuf> {
    (!io::stdin().is_terminal() && reads_input(source, options)).then(|| "-".into())
}

/// The input of a program that is run more than once.
pub fn read_input(path: &Path) -> Result<Vec<u8>, Failure> {
    const MAX_BYTES: usize = 1 << 30;
    let bytes = Some(read_at_most(path, MAX_BYTES + 1)?).filter(|bytes| bytes.len() <= MAX_BYTES);
    bytes.ok_or_else(|| {
        Failure::new(format!("cannot read {}: it is larger than 1 GiB", name_of(path)))
    })
}

pub fn name_of(path: &Path) -> String {
    if is_standard_stream(path) {
        "<stdin>".into()
    } else {
        printable(path.as_os_str().as_encoded_bytes())
    }
}

fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>, Failure> {
    // Most files are read in one step.
    let mut bytes = Vec::with_capacity(64 << 10);
    let mut read = |input: &mut dyn Read| input.take(limit as u64).read_to_end(&mut bytes);
    let result = if is_standard_stream(path) {
        read(&mut io::stdin())
    } else {
        fs::File::open(path).and_then(|mut file| read(&mut file))
    };
    result
        .map(|_| bytes)
        .map_err(|error| Failure::new(format!("cannot read {}: {error}", name_of(path))))
}

pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<(), Failure> {
    let is_input = |output: PathBuf| input.canonicalize().is_ok_and(|input| input == output);
    if output.is_file() && output.canonicalize().is_ok_and(is_input) {
        return Err(Failure::new(format!(
            "the output would overwrite the input, {}",
            name_of(input)
        )));
    }
    Ok(())
}

/// A command that takes long asks this before it starts.
pub fn require_folder_of(output: &Path) -> Result<(), Failure> {
    let folder = folder_of(output);
    match folder.try_exists() {
        Ok(false) => Err(Failure::new(format!(
            "cannot write {}: there is no folder {}",
            name_of(output),
            printable(folder.as_os_str().as_encoded_bytes())
        ))),
        _ => Ok(()),
    }
}

/// Writes to `path`, or to standard output. A reader that has gone away is no error.
pub fn write_output(path: Option<&Path>, text: &str) -> Result<(), Failure> {
    write_bytes(path, text.as_bytes())
}

pub fn write_bytes(path: Option<&Path>, text: &[u8]) -> Result<(), Failure> {
    let Some(path) = path.filter(|path| !is_standard_stream(path)) else {
        return streams::print(text);
    };
    match write_file(path, text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            require_folder_of(path)?;
            Err(Failure::new(format!("cannot write {}: {error}", name_of(path))))
        }
        _ => Ok(()),
    }
}

/// Replaces a regular file in one step, so that nobody sees half of it.
fn write_file(path: &Path, text: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) || path.starts_with("/dev") {
        return fs::write(path, text);
    }
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Write through a symbolic link, not over it.
    let path: PathBuf =
        if path.is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() };
    let temporary = written_beside(&path, text)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.persist(&path).map(drop).map_err(|error| error.error)
}
