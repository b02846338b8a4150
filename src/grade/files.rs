//! Reads and writes the files of a case.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use tempfile::NamedTempFile;

use super::verdict::{Finding, Verdict};
use crate::dialect::Dialect;
use crate::frontend::read_headers;
use crate::json::{self, Text};
use crate::pipeline::{Language, max_bytes};
use crate::support::source::{Source, Surroundings};

const MAX_BYTES: u64 = 1 << 30;

/// `path`, or `path.gz` if there is only that.
pub(crate) fn stored(path: &Path) -> PathBuf {
    let packed = path.with_added_extension("gz");
    if !path.exists() && packed.exists() { packed } else { path.to_owned() }
}

/// `None` if there is no such file. Anything but a regular file might never end.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, Finding> {
    let path = stored(path);
    let contents = match fs::metadata(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        _ => File::open(&path).and_then(|file| match path.extension() {
            Some(extension) if extension == "gz" => read_to_limit(MultiGzDecoder::new(file)),
            _ => read_to_limit(file),
        }),
    };
    contents.map(Some).map_err(|error| {
        Finding::new(Verdict::Error, format!("cannot read {}: {error}", path.display()))
    })
}

fn read_to_limit(file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(io::Error::other("it holds more than 1 GiB")),
    }
}

/// The file appears whole or not at all, and replaces none.
pub(crate) fn write_new(path: &Path, contents: &[u8]) -> Result<(), String> {
    let write = || {
        fs::create_dir_all(folder_of(path))?;
        written_beside(path, contents)?.persist_noclobber(path).map(drop).map_err(|it| it.error)
    };
    write().map_err(|error| format!("cannot write {}: {}", path.display(), error.kind()))
}

/// A temporary file that can take the place of `path` in one step.
pub(crate) fn written_beside(path: &Path, contents: &[u8]) -> io::Result<NamedTempFile> {
    // Opened in the ordinary way, the file gets the ordinary permissions.
    let file = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path));
    let mut file = file.map_err(|error| error.kind())?;
    file.write_all(contents).map(|()| file)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// What a file's name says or, for JSON, its contents. [`as_text`] reports what is wrong with those.
pub(crate) fn language_of(path: &Path) -> Language {
    if !is_json(path) {
        return Language::of(path);
    }
    let contents = Source::new("", read(path).ok().flatten().unwrap_or_default());
    if json::is_mir(contents.text()) { Language::Mir } else { Language::Ir }
}

/// A unit for [`load`]. JSON becomes the text that it stands for, which is what messages then quote.
/// `language` is that of the first file.
pub(crate) fn as_text(
    (name, path, bytes): (String, PathBuf, Vec<u8>),
    language: Language,
) -> Result<(String, PathBuf, Vec<u8>), String> {
    let may_be_json = language != Language::Source && bytes.trim_ascii_start().starts_with(b"{");
    if !is_json(&path) && !may_be_json {
        return Ok((name, path, bytes));
    }
    let (text, extension) = match json::to_text(Source::new("", bytes).text()) {
        Ok(Text::Ir(text)) => (text, "ll"),
        Ok(Text::Mir(text)) => (text, "mir"),
        Err(why) => return Err(format!("{name} is no program in JSON: {why}")),
    };
    Ok((format!("{name} as text"), path.with_extension(extension), text.into_bytes()))
}

/// A program of the `units`, each with its name, path and contents, and of the headers that they
/// include.
pub(crate) fn load(
    units: Vec<(String, PathBuf, Vec<u8>)>,
    surroundings: Surroundings,
    dialect: Dialect,
) -> Source {
    let mut source = Source::of_units(units, surroundings);
    read_headers(&mut source, dialect, read_included);
    source
}

/// For `#include`. A device or a pipe might never end.
fn read_included(path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
    match fs::metadata(path)? {
        found if !found.is_file() => Err(io::ErrorKind::NotFound.into()),
        found if found.len() > max_bytes(Language::Source) as u64 => {
            Err(io::ErrorKind::FileTooLarge.into())
        }
        _ => Ok((path.canonicalize()?, fs::read(path)?)),
    }
}
