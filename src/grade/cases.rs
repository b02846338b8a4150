//! Finds the cases. A case is a program, with `NAME.in` and `NAME.out` beside it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::support::text::printable;

const SOURCE_EXTENSIONS: [&str; 2] = ["sy", "c"];

pub(crate) struct Case {
    pub path: PathBuf,
    /// The path as text.
    pub name: String,
}

impl Case {
    pub fn input_path(&self) -> PathBuf {
        self.path.with_extension("in")
    }

    pub fn expected_path(&self) -> PathBuf {
        self.path.with_extension("out")
    }
}

/// Each of `paths` that is a file, and the programs in each folder, at any depth and in order.
///
/// What cannot be read is a case too, so that it fails instead of going unnoticed.
pub(crate) fn find_cases(paths: &[PathBuf], includes_ir: bool) -> Vec<Case> {
    let mut found = Vec::new();
    for root in paths {
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let is_hidden =
            |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.depth() == 0 || is_program(entry.path(), includes_ir) => {
                    found.push(entry.into_path())
                }
                Err(error) if error.loop_ancestor().is_none() => {
                    let is_wanted = |path: &&Path| {
                        error.depth() == 0 || path.is_dir() || is_program(path, includes_ir)
                    };
                    found.extend(error.path().filter(is_wanted).map(Path::to_owned));
                }
                _ => {}
            }
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|path| {
        seen.insert(path.components().filter(|part| part.as_os_str() != ".").collect::<PathBuf>())
    });
    found
        .into_iter()
        .map(|path| Case { name: printable(path.as_os_str().as_encoded_bytes()), path })
        .collect()
}

/// A `.ll` file beside source of the same name is some compiler's output.
fn is_program(path: &Path, includes_ir: bool) -> bool {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("ll") => {
            includes_ir
                && !SOURCE_EXTENSIONS.iter().any(|source| path.with_extension(source).exists())
        }
        extension => extension.is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension)),
    }
}
