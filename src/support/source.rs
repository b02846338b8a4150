//! Input text, and positions in it.
//!
//! The files of a program lie one after another in a single range of offsets, so a [`Span`] tells
//! its file without a field for it. A file takes its place when it is first included.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::encoding::{decode, visible};
use super::text::printable;

/// A range of bytes in a [`Source`]. Every syntax node, IR instruction and machine instruction
/// carries one. The default, empty span means "made by the compiler".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// A construct may start in one file and end in another, whose offsets are lower.
    pub fn between(start: u32, end: u32) -> Span {
        Span { start, end: end.max(start) }
    }

    /// From the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::between(self.start, last.end)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// What the preprocessor knows of the world outside. By default there is none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    pub read: Option<ReadFile>,
    /// Where `#include` looks.
    pub folders: Vec<PathBuf>,
    /// Directives and declarations that come before each file of the program.
    pub prelude: String,
}

/// Gives a file's canonical path and its contents.
pub(crate) type ReadFile = fn(&Path) -> io::Result<(PathBuf, Vec<u8>)>;

/// A named piece of input text.
#[derive(Clone, Debug)]
pub struct Source(Arc<Files>);

#[derive(Debug)]
struct Files {
    /// The first `unit_count` were given, and the others are included.
    all: boxcar::Vec<File>,
    unit_count: usize,
    surroundings: Surroundings,
    /// Text that no file has, such as a name that `##` has made.
    kept: boxcar::Vec<String>,
    places: Mutex<Places>,
}

/// So that a source does not grow when it is compiled again.
#[derive(Debug, Default)]
struct Places {
    of_file: FxHashMap<PathBuf, usize>,
    of_built_in: FxHashMap<String, usize>,
    of_kept: FxHashMap<String, usize>,
}

#[derive(Debug)]
pub(crate) struct File {
    name: String,
    /// `None` if the file is part of toyc.
    path: Option<PathBuf>,
    text: String,
    index: usize,
    start: u32,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Reads a file's contents as UTF-8, or as UTF-16 if a byte order mark says so. Other bytes may
    /// stand in comments and strings, and a string keeps them. CRLF and lone CR become LF.
    pub fn new(name: impl Into<String>, contents: impl AsRef<[u8]>) -> Source {
        let name = name.into();
        let unit = (name.clone(), name.into(), contents.as_ref().to_vec());
        Source::of_units(vec![unit], Surroundings::default())
    }

    /// A program of one or more files, each with its name, path and contents.
    pub(crate) fn of_units(
        units: Vec<(String, PathBuf, Vec<u8>)>,
        surroundings: Surroundings,
    ) -> Source {
        let (all, kept, places) = Default::default();
        let source =
            Source(Arc::new(Files { all, unit_count: units.len(), surroundings, kept, places }));
        for (name, path, contents) in units {
            source.add(name, Some(path), contents);
        }
        source
    }

    fn add(&self, name: String, path: Option<PathBuf>, contents: Vec<u8>) -> usize {
        let mut text = decode(&contents);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let (index, start) = (self.0.all.count(), self.end() as u32);
        self.0.all.push(File { name, path, text, index, start, line_starts: OnceLock::new() })
    }

    /// The offset of the next file. One is left free between two, for a span at the very end.
    fn end(&self) -> usize {
        let last = self.0.all.count().checked_sub(1).map(|index| &self.0.all[index]);
        last.map_or(0, |last| last.start as usize + last.text.len() + 1)
    }

    fn places(&self) -> MutexGuard<'_, Places> {
        self.0.places.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file at `path`, which is read at most once.
    pub(crate) fn include(&self, path: &Path) -> io::Result<&File> {
        const MAX_BYTES_IN_ALL: usize = 2 << 30;
        let known = &mut self.places().of_file;
        if !known.contains_key(path) {
            let read = self.0.surroundings.read.ok_or(io::ErrorKind::NotFound)?;
            let (canonical, contents) = read(path)?;
            if self.end() + contents.len() > MAX_BYTES_IN_ALL {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            let name = printable(path.as_os_str().as_encoded_bytes());
            let add = || self.add(name, Some(path.into()), contents);
            let index = *known.entry(canonical).or_insert_with(add);
            known.insert(path.into(), index);
        }
        Ok(&self.0.all[known[path]])
    }

    /// A file that is part of toyc.
    pub(crate) fn built_in(&self, name: &str, text: &str) -> &File {
        let add = || self.add(name.into(), None, text.into());
        &self.0.all[*self.places().of_built_in.entry(name.into()).or_insert_with(add)]
    }

    /// Makes `text` live as long as the text of the files.
    pub(crate) fn keep(&self, text: String) -> &str {
        let add = |text: &String| self.0.kept.push(text.clone());
        &self.0.kept[*self.places().of_kept.entry(text).or_insert_with_key(add)]
    }

    pub(crate) fn surroundings(&self) -> &Surroundings {
        &self.0.surroundings
    }

    pub(crate) fn first(&self) -> &File {
        &self.0.all[0]
    }

    /// The files that were given, as opposed to included.
    pub(crate) fn units(&self) -> impl ExactSizeIterator<Item = &File> {
        (0..self.0.unit_count).map(|index| &self.0.all[index])
    }

    /// The file in which `span` starts.
    pub(crate) fn file_at(&self, span: Span) -> &File {
        let (mut low, mut high) = (0, if self.is_in_first(span) { 1 } else { self.0.all.count() });
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if self.0.all[middle].start <= span.start { &mut low } else { &mut high }) = middle;
        }
        &self.0.all[low]
    }

    pub(crate) fn is_in_first(&self, span: Span) -> bool {
        span.start as usize <= self.text().len()
    }

    /// The name shown in messages.
    pub fn name(&self) -> &str {
        self.first().name()
    }

    /// The text. A byte that is not UTF-8 is there as one of U+F780 to U+F7FF.
    pub fn text(&self) -> &str {
        self.first().text()
    }

    /// The text of line `number`, counted from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        self.first().line(number)
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        let file = self.file_at(span);
        file.text.get(file.range(span)).unwrap_or_default()
    }

    /// The line of its file on which `span` starts, counted from 1.
    pub(crate) fn line_number(&self, span: Span) -> u32 {
        let file = self.file_at(span);
        file.line_at(file.range(span).start)
    }
}

impl File {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_built_in(&self) -> bool {
        self.path.is_none()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// The offset of its first byte.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// The part of the text that `span` covers. What it covers of other files is left out.
    pub fn range(&self, span: Span) -> Range<usize> {
        let within = |offset: u32| self.text.len().min(offset.saturating_sub(self.start) as usize);
        within(span.start)..within(span.end.max(span.start))
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            // `memchr_iter` would first ask the CPU what it can do, which is slow in a virtual machine.
            let newline = memchr::arch::all::memchr::One::new(b'\n');
            let mut starts = vec![0];
            starts.extend(newline.iter(self.text.as_bytes()).map(|end| end + 1));
            starts
        })
    }

    /// The text of line `number`, counted from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start = *self.line_starts().get((number as usize).checked_sub(1)?)?;
        self.text[start..].lines().next()
    }

    /// The same, fit for one line of a message.
    pub fn excerpt(&self, number: u32) -> String {
        let line = self.line(number).unwrap_or_default().trim();
        line.chars().take(200).map(|c| if c.is_control() { ' ' } else { visible(c) }).collect()
    }

    /// Where line `number` starts in the text.
    pub fn line_start(&self, number: u32) -> usize {
        self.line_starts()[number as usize - 1]
    }

    /// The line that has byte `at` of the text.
    pub fn line_at(&self, at: usize) -> u32 {
        self.line_starts().partition_point(|&start| start <= at) as u32
    }

    /// The same with the column, counted in characters from 1.
    pub fn position(&self, at: usize) -> (u32, usize) {
        let line = self.line_at(at);
        let before = self.text.get(self.line_start(line)..at);
        (line, before.map_or(0, |before| before.chars().count()) + 1)
    }
}
