//! Finds the cases. A case is a program with its expected answer, and perhaps an input.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::files::stored;
use super::layout::{Layout, SOURCE_EXTENSIONS};
use crate::dialect::Dialect;
use crate::pipeline::Language;
use crate::support::text::{counted, printable};

pub(crate) struct Case {
    pub path: PathBuf,
    /// The path as text.
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Whether the answer's last line is the exit status.
    pub has_status: bool,
    /// If its name or its place tells.
    pub dialect: Option<Dialect>,
    pub points: f64,
}

pub(crate) struct Search {
    /// In place of the known ones.
    pub layout: Option<Layout>,
    /// By default, only a `.out` file beside its source has the status.
    pub has_status: Option<bool>,
    pub includes_ir: bool,
}

impl Search {
    /// Each of `paths` that is a file, and the programs in each folder, at any depth and in order.
    pub fn cases(&self, paths: &[PathBuf]) -> Vec<Case> {
        let layouts = self.layout.clone().map_or_else(Layout::known, |layout| vec![layout]);
        let mut seen = FxHashSet::default();
        let mut cases: Vec<Case> = files(paths)
            .filter_map(|(path, is_wanted)| self.case(&layouts, path, is_wanted))
            .filter(|case| {
                seen.insert(PathBuf::from_iter(case.path.iter().filter(|&part| part != ".")))
            })
            .collect();
        // A pattern such as `call*` names the input and the answer too.
        let data = cases.iter().flat_map(|case| [stored(&case.input), stored(&case.answer)]);
        let data = FxHashSet::from_iter(data);
        // USTC keeps a reference compiler's IR for each source in a folder `baseline`.
        let is_ir = |case: &Case| Language::of(&case.path) == Language::Ir;
        let stem = |case: &Case| case.path.file_stem().map(ToOwned::to_owned);
        let sources = FxHashSet::from_iter(cases.iter().filter(|it| !is_ir(it)).map(stem));
        cases.retain(|case| {
            let is_baseline = is_ir(case) && sources.contains(&stem(case)) && !has_answer(case);
            !data.contains(&case.path) && (!is_baseline || paths.contains(&case.path))
        });
        // Among other cases, a lone `testfile.txt` is what some compiler has left behind.
        let is_stray = |case: &Case| {
            case.dialect == Some(Dialect::Buaa) && !has_answer(case) && !paths.contains(&case.path)
        };
        if cases.iter().any(|case| case.dialect != Some(Dialect::Buaa)) {
            cases.retain(|case| !is_stray(case));
        }
        cases
    }

    /// In the first layout that has its answer, or else in the first that fits.
    fn case(&self, layouts: &[Layout], path: PathBuf, is_wanted: bool) -> Option<Case> {
        let in_layout = |layout: &Layout| {
            let [input, answer] = layout.files(&path)?;
            Some(Case {
                name: printable(path.as_os_str().as_encoded_bytes()),
                has_status: self.has_status.unwrap_or(answer == path.with_extension("out")),
                dialect: layout.dialect.or(Dialect::of(&path)),
                path: path.clone(),
                input,
                answer,
                points: 1.0,
            })
        };
        let may_fit =
            |layout: &&Layout| layout.source.is_some() || is_wanted || self.is_program(&path);
        let fitting = layouts.iter().filter(may_fit).filter_map(in_layout);
        let best = fitting.min_by_key(|case| !has_answer(case));
        best.or_else(|| in_layout(&Layout::default()).filter(|_| is_wanted))
    }

    /// A `.ll` file beside source of the same name is some compiler's output.
    fn is_program(&self, path: &Path) -> bool {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("ll") => {
                self.includes_ir
                    && !SOURCE_EXTENSIONS.iter().any(|source| path.with_extension(source).exists())
            }
            extension => extension.is_some_and(|extension| SOURCE_EXTENSIONS.contains(&extension)),
        }
    }
}

fn has_answer(case: &Case) -> bool {
    stored(&case.answer).exists()
}

/// Each file that is not hidden, and whether it is a case whatever its name: one that was named,
/// or a folder that cannot be read, which then fails instead of going unnoticed.
pub(super) fn files(paths: &[PathBuf]) -> impl Iterator<Item = (PathBuf, bool)> {
    let is_hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = paths.iter().flat_map(move |root| {
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        entries.filter_entry(move |entry| !is_hidden(entry))
    });
    entries.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some((entry.path().to_owned(), entry.depth() == 0)),
        Err(error) => {
            let path = error.path().filter(|_| error.loop_ancestor().is_none())?;
            Some((path.to_owned(), error.depth() == 0 || path.is_dir()))
        }
    })
}

/// For when there are no cases: the commonest kinds of file, a line each.
pub(crate) fn describe_files(paths: &[PathBuf]) -> Vec<String> {
    const MAX_KINDS: usize = 6;
    let mut kinds = BTreeMap::new();
    for (path, _) in files(paths) {
        // `in1.txt` and `in2.txt` are of one kind, and `add.x` and `sub.x` too.
        let name = printable(path.file_name().unwrap_or_default().as_encoded_bytes());
        let kind = match path.extension().filter(|&extension| extension != "txt") {
            Some(extension) => format!("*.{}", printable(extension.as_encoded_bytes())),
            None => Vec::from_iter(name.split(char::is_numeric).filter(|part| !part.is_empty()))
                .join("*"),
        };
        kinds.entry(kind).or_insert((0, path)).0 += 1;
    }
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|&(_, (count, _))| std::cmp::Reverse(count));
    let line = |(kind, (count, first)): (String, (usize, PathBuf))| {
        let first = printable(first.as_os_str().as_encoded_bytes());
        format!("{} named {kind}, such as {first}", counted(count, "file"))
    };
    kinds.into_iter().take(MAX_KINDS).map(line).collect()
}

impl Case {
    /// Whether `part` is a run of the names in its path. The extension may be left out.
    pub fn is_in(&self, part: &Path) -> bool {
        let wanted = Vec::from_iter(part.iter().filter(|&name| name != "."));
        [self.path.clone(), self.path.with_extension("")].iter().any(|path| {
            wanted.is_empty() || Vec::from_iter(path).windows(wanted.len()).any(|run| run == wanted)
        })
    }
}
