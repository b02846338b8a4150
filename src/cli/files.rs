//! Reads the input and writes the output.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use super::Failure;
use crate::Source;
use crate::text::printable;

/// More than any input that toyc accepts, and yet an end to `/dev/zero`.
const MAX_INPUT_BYTES: u64 = 1 << 30;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn read_source(path: &Path) -> Result<Source, Failure> {
    Ok(Source::new(name_of(path), read(path)?))
}

fn name_of(path: &Path) -> String {
    if is_standard_stream(path) {
        "<stdin>".into()
    } else {
        printable(path.as_os_str().as_encoded_bytes())
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let name = name_of(path);
    let mut bytes = Vec::new();
    let mut read = |input: &mut dyn Read| input.take(MAX_INPUT_BYTES).read_to_end(&mut bytes);
    let result = if is_standard_stream(path) {
        read(&mut io::stdin())
    } else {
        fs::File::open(path).and_then(|mut file| read(&mut file))
    };
    match result {
        Ok(length) if (length as u64) < MAX_INPUT_BYTES => Ok(bytes),
        Ok(_) => Err(Failure::new(format!("cannot read {name}: it is larger than 1 GiB"))),
        Err(error) => Err(Failure::new(format!("cannot read {name}: {error}"))),
    }
}

pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<(), Failure> {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(a), Ok(b)) if a == b && a.is_file() => {
            Err(Failure::new(format!("the output would overwrite the input, {}", name_of(input))))
        }
        _ => Ok(()),
    }
}

/// Writes to `path`, or to standard output. A reader that has gone away is no error.
pub fn write_output(path: Option<&Path>, text: &str) -> Result<(), Failure> {
    let (name, result) = match path.filter(|path| !is_standard_stream(path)) {
        Some(path) => (path.to_string_lossy(), write_file(path, text)),
        None => (
            "standard output".into(),
            io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
        ),
    };
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}

/// Replaces a regular file in one step, so that nobody sees half of it.
fn write_file(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) || path.starts_with("/dev") {
        return fs::write(path, text);
    }
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Write through a symbolic link, not over it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened in the ordinary way, the file gets the ordinary permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new()
        .make_in(folder, create)
        .map_err(|error| io::Error::from(error.kind()))?;
    temporary.write_all(text.as_bytes())?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.persist(&path).map(drop).map_err(|error| error.error)
}
