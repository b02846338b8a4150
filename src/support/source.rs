//! Input text, and positions in it.
//!
//! The files of a program lie one after another in a single range of offsets, so a [`Span`] tells
//! its file without a field for it. All are read before the program is compiled, so compiling does
//! no input or output.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::encoding::{decode, visible};
use super::text::printable;
use crate::runtime::HEADERS;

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

/// A number by which the views follow an instruction through the passes, which only copy it. It is
/// 0 where no view has given one. See `views/explain/origins.rs`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Origin(pub u32);

impl Origin {
    pub const NONE: Origin = Origin(0);
    /// The front end gives this to a variable's alloca, as opposed to a slot of its own.
    pub const VARIABLE: Origin = Origin(1);
}

/// What the command line tells the preprocessor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    /// Where `#include` looks.
    pub folders: Vec<PathBuf>,
    /// Directives and declarations that come before each file of the program.
    pub prelude: String,
}

/// A named piece of input text.
#[derive(Clone, Debug)]
pub struct Source(Arc<Files>);

#[derive(Clone, Debug, Default)]
struct Files {
    /// The `unit_count` that were given, the prelude, toyc's own headers, and the program's headers.
    all: Vec<File>,
    unit_count: usize,
    folders: Vec<PathBuf>,
    /// For each path at which a header has been looked for, the index of its file.
    headers: FxHashMap<PathBuf, Result<usize, ErrorKind>>,
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    name: Cow<'static, str>,
    /// `None` if the file is part of toyc.
    path: Option<PathBuf>,
    text: Cow<'static, str>,
    index: usize,
    start: u32,
    line_starts: OnceLock<Vec<usize>>,
}

impl Files {
    fn add(&mut self, name: Cow<'static, str>, path: Option<PathBuf>, text: Cow<'static, str>) {
        let (index, start) = (self.all.len(), self.end() as u32);
        self.all.push(File { name, path, text, index, start, line_starts: OnceLock::new() });
    }

    fn add_bytes(&mut self, name: String, path: PathBuf, contents: &[u8]) {
        let mut text = decode(contents);
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        self.add(name.into(), Some(path), text.into());
    }

    /// The offset of the next file. One is left free between two, for a span at the very end.
    fn end(&self) -> usize {
        self.all.last().map_or(0, |last| last.start as usize + last.text.len() + 1)
    }
}

impl Source {
    /// Reads a file's contents as UTF-8, or as UTF-16 if a byte order mark says so. Other bytes may
    /// stand in comments and strings, and a string keeps them. CRLF and lone CR become LF.
    pub fn new(name: impl Into<String>, contents: impl AsRef<[u8]>) -> Source {
        let name = name.into();
        Source::of_units([(name.clone(), name.into(), contents)], Surroundings::default())
    }

    /// A program of one or more files, each with its name, path and contents.
    pub(crate) fn of_units(
        units: impl IntoIterator<Item = (String, PathBuf, impl AsRef<[u8]>)>,
        Surroundings { folders, prelude }: Surroundings,
    ) -> Source {
        let mut files = Files { folders, ..Files::default() };
        for (name, path, contents) in units {
            files.add_bytes(name, path, contents.as_ref());
        }
        files.unit_count = files.all.len();
        files.add("<command line>".into(), None, prelude.into());
        for &(name, text) in HEADERS {
            files.add(name.into(), None, text.into());
        }
        Source(Arc::new(files))
    }

    /// Notes what is at `path`: a file with its canonical path and its contents, or an error.
    pub(crate) fn add_header(&mut self, path: PathBuf, found: io::Result<(PathBuf, Vec<u8>)>) {
        const MAX_BYTES_IN_ALL: usize = 2 << 30;
        let files = Arc::make_mut(&mut self.0);
        let index = match found {
            Err(error) => Err(error.kind()),
            Ok((canonical, _)) if let Some(&known) = files.headers.get(&canonical) => known,
            Ok((_, bytes)) if files.end() + 3 * bytes.len() > MAX_BYTES_IN_ALL => {
                Err(ErrorKind::FileTooLarge)
            }
            Ok((canonical, bytes)) => {
                files.add_bytes(
                    printable(path.as_os_str().as_encoded_bytes()),
                    path.clone(),
                    &bytes,
                );
                *files.headers.entry(canonical).or_insert(Ok(files.all.len() - 1))
            }
        };
        files.headers.insert(path, index);
    }

    /// What [`Source::add_header`] has noted for `path`.
    pub(crate) fn header(&self, path: &Path) -> Option<Result<&File, ErrorKind>> {
        Some(self.0.headers.get(path)?.map(|index| &self.0.all[index]))
    }

    /// A file that is part of toyc, such as `<stdio.h>`.
    pub(crate) fn built_in(&self, name: &str) -> Option<&File> {
        self.0.all[self.0.unit_count..][..=HEADERS.len()].iter().find(|file| file.name == name)
    }

    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.0.folders
    }

    pub(crate) fn first(&self) -> &File {
        &self.0.all[0]
    }

    /// The files that were given, as opposed to included.
    pub(crate) fn units(&self) -> impl ExactSizeIterator<Item = &File> {
        self.0.all[..self.0.unit_count].iter()
    }

    /// The units and then their headers: all files that are no part of toyc.
    pub(crate) fn own_files(&self) -> impl Iterator<Item = &File> {
        self.0.all.iter().filter(|file| !file.is_built_in())
    }

    /// Which of those `span` starts in.
    pub(crate) fn own_file_at(&self, span: Span) -> Option<usize> {
        let index = Some(self.file_at(span)).filter(|file| !file.is_built_in())?.index;
        Some(if index < self.0.unit_count { index } else { index - 1 - HEADERS.len() })
    }

    /// The file in which `span` starts.
    pub(crate) fn file_at(&self, span: Span) -> &File {
        match self.is_in_first(span) {
            true => self.first(),
            false => &self.0.all[self.0.all.partition_point(|file| file.start <= span.start) - 1],
        }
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
