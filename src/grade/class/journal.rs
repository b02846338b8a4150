//! Keeps each result as it comes, a line of JSON each, so that an interrupted run can go on.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Submission;
use crate::grade::cases::{Case, files};
use crate::grade::files::stored;
use crate::grade::judge::Outcome;

#[derive(Serialize, Deserialize)]
enum Entry {
    /// The first line: what the command and the cases were.
    Exam(u64),
    Built {
        student: String,
        at: SystemTime,
        files: u64,
    },
    Result {
        student: String,
        case: String,
        outcome: Box<Outcome>,
    },
}

struct Earlier {
    built_at: SystemTime,
    files: u64,
    results: FxHashMap<String, Outcome>,
}

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    earlier: FxHashMap<String, Earlier>,
    failure: OnceLock<io::Error>,
}

impl Journal {
    /// What it holds counts only if `command` and the cases are as they were.
    pub fn open(path: PathBuf, command: impl Hash, cases: &[Case]) -> io::Result<Journal> {
        let paths = cases.iter().flat_map(|case| [&case.path, &case.input, &case.answer]);
        let exam = fingerprint((command, Vec::from_iter(paths.map(|path| stamp(&stored(path))))));
        let text = fs::read(&path).unwrap_or_default();
        // A line that was cut short is not JSON.
        let lines = text.split(|&byte| byte == b'\n');
        let mut entries = lines.filter_map(|line| serde_json::from_slice(line).ok());
        let goes_on = matches!(entries.next(), Some(Entry::Exam(earlier)) if earlier == exam);
        let mut earlier = FxHashMap::default();
        for entry in entries.filter(|_| goes_on) {
            match entry {
                Entry::Built { student, at, files } => {
                    earlier.insert(
                        student,
                        Earlier { built_at: at, files, results: FxHashMap::default() },
                    );
                }
                Entry::Result { student, case, outcome }
                    if let Some(own) = earlier.get_mut(&student) =>
                {
                    own.results.insert(case, *outcome);
                }
                _ => {}
            }
        }
        let file = File::options().create(true).append(true).open(&path)?;
        let journal = Journal { path, file, earlier, failure: OnceLock::new() };
        if !goes_on {
            File::create(&journal.path)?;
            journal.append(&Entry::Exam(exam));
        }
        Ok(journal)
    }

    pub fn earlier_results(&self) -> usize {
        self.earlier.values().map(|earlier| earlier.results.len()).sum()
    }

    /// `None` if the submission has not been built, or has changed since.
    pub(super) fn results_of(
        &self,
        submission: &Submission,
    ) -> Option<&FxHashMap<String, Outcome>> {
        let earlier = self.earlier.get(&submission.name)?;
        (files_as_of(&submission.folder, earlier.built_at) == earlier.files)
            .then_some(&earlier.results)
    }

    pub(super) fn note_build(&self, submission: &Submission) {
        let (student, at) = (submission.name.clone(), SystemTime::now());
        self.append(&Entry::Built { student, at, files: files_as_of(&submission.folder, at) });
    }

    pub(super) fn note_result(&self, submission: &Submission, case: String, outcome: &Outcome) {
        let (student, outcome) = (submission.name.clone(), Box::new(outcome.clone()));
        self.append(&Entry::Result { student, case, outcome });
    }

    /// In one write, so that the workers' lines do not mix.
    fn append(&self, entry: &Entry) {
        let line = serde_json::to_string(entry).map_err(io::Error::from);
        if let Err(error) =
            line.and_then(|line| (&self.file).write_all(format!("\n{line}").as_bytes()))
        {
            _ = self.failure.set(error);
        }
    }

    /// After a whole run it is removed, so that the next starts afresh.
    pub fn close(self, is_complete: bool) -> io::Result<()> {
        drop(self.file);
        if is_complete {
            fs::remove_file(self.path)
        } else {
            self.failure.into_inner().map_or(Ok(()), Err)
        }
    }
}

/// Later files are left out, since a compiler may keep a cache in its folder.
fn files_as_of(folder: &Path, time: SystemTime) -> u64 {
    let roots = [folder.to_owned()];
    let stamps = files(&roots).map(|(path, _)| (stamp(&path), path));
    fingerprint(Vec::from_iter(
        stamps.filter(|(stamp, _)| stamp.is_some_and(|(_, changed)| changed <= time)),
    ))
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
