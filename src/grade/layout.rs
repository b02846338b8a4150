//! Where a course keeps the input and the answer of a program.

use std::path::{Path, PathBuf};

use crate::dialect::Dialect;

pub(super) const SOURCE_EXTENSIONS: [&str; 3] = ["sy", "c", "cminus"];

/// Three patterns for the ends of paths, in which `*` stands for the same text. If the source's
/// pattern has a `/`, that text may span folders.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// Without one, `*` is the name of a program up to its extension.
    pub source: Option<String>,
    /// Without these, they are the `.in` and the `.out` beside the source.
    pub input: Option<String>,
    pub answer: Option<String>,
    pub dialect: Option<Dialect>,
}

impl Layout {
    /// toyc's own first, then BUAA's two and that of cminus-f.
    pub(super) fn known() -> Vec<Layout> {
        let courses = [
            ("testfile*.txt", "input*.txt", "output*.txt", Dialect::Buaa),
            ("testfile*.txt", "in*.txt", "ans*.txt", Dialect::Buaa),
            ("testcases/*.cminus", "answers/*.in", "answers/*.out", Dialect::CMinus),
        ];
        let courses = courses.map(|(source, input, answer, dialect)| Layout {
            source: Some(source.into()),
            input: Some(input.into()),
            answer: Some(answer.into()),
            dialect: Some(dialect),
        });
        [Layout::default()].into_iter().chain(courses).collect()
    }

    /// The input and the answer, if `source` fits.
    pub(super) fn files(&self, source: &Path) -> Option<[PathBuf; 2]> {
        let (base, stem) = match &self.source {
            None => (source.parent()?.into(), source.file_stem()?.to_string_lossy().into()),
            // The path as it was given may start inside the folder that the pattern names.
            Some(pattern) => split(pattern, source)
                .or_else(|| split(pattern, &std::path::absolute(source).ok()?))?,
        };
        Some([(&self.input, "in"), (&self.answer, "out")].map(|(pattern, beside)| match pattern {
            Some(pattern) => base.join(pattern.replace('*', &stem)),
            None => source.with_extension(beside),
        }))
    }
}

/// The folder before the shortest end of `path` that fits `pattern`, and what `*` stands for.
fn split(pattern: &str, path: &Path) -> Option<(PathBuf, String)> {
    let depth = if pattern.contains('/') { usize::MAX } else { 1 };
    path.ancestors().skip(1).take(depth).find_map(|base| {
        let end = path.strip_prefix(base).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        let stem = match pattern.split_once('*') {
            Some((before, after)) => end.strip_prefix(before)?.strip_suffix(after)?,
            None => (end == pattern).then_some("")?,
        };
        Some((base.to_owned(), stem.to_owned()))
    })
}
