//! Input text, and positions in it.

use std::ops::Range;
use std::string::FromUtf8Error;
use std::sync::OnceLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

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

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A named piece of input text.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Decodes a file's contents as UTF-8, or else as UTF-16, GBK or whatever else they look like.
    /// CRLF and lone CR become LF.
    pub fn new(name: impl Into<String>, contents: impl AsRef<[u8]>) -> Source {
        Source::from_vec(name.into(), contents.as_ref().to_vec())
    }

    /// The same, without a copy of plain UTF-8.
    pub(crate) fn from_vec(name: String, contents: Vec<u8>) -> Source {
        let mut text = decode(contents);
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Source { name, text, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
            [0].into_iter().chain(ends.map(|end| end + 1)).collect()
        })
    }

    /// The name shown in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of line `number`, counted from 1.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start = *self.line_starts().get((number as usize).checked_sub(1)?)?;
        self.text[start..].lines().next()
    }

    /// The same, fit for one line of a message.
    pub(crate) fn excerpt(&self, number: u32) -> String {
        let line = self.line(number).unwrap_or_default().trim();
        line.chars().take(200).map(|c| if c.is_control() { ' ' } else { c }).collect()
    }

    /// The line and the column of a byte, counted from 1. A column is a character.
    pub(crate) fn position(&self, offset: u32) -> (u32, usize) {
        let line = self.line_number(Span { start: offset, end: offset });
        let before = self.text.get(self.line_starts()[line as usize - 1]..offset as usize);
        (line, before.map_or(0, |before| before.chars().count()) + 1)
    }

    /// The offset of line `number`, counted from 1.
    pub(crate) fn line_start(&self, number: u32) -> u32 {
        self.line_starts()[number as usize - 1] as u32
    }

    /// The line on which `span` starts, counted from 1.
    pub(crate) fn line_number(&self, span: Span) -> u32 {
        self.line_starts().partition_point(|&start| start <= span.start as usize) as u32
    }
}

fn decode(bytes: Vec<u8>) -> String {
    let (encoding, bytes) = match bytes[..] {
        // The detector leaves UTF-16 to a byte order mark, which not every editor writes.
        [1..=255, 0, ..] => (UTF_16LE, bytes),
        [0, 1..=255, ..] => (UTF_16BE, bytes),
        _ => match String::from_utf8(bytes) {
            Ok(text) if !text.starts_with('\u{feff}') => return text,
            Ok(text) => (UTF_8, text.into_bytes()),
            Err(error) => (guess_encoding(&error), error.into_bytes()),
        },
    };
    encoding.decode(&bytes).0.into_owned()
}

/// A few letters fit many encodings, and then China's is the likeliest.
fn guess_encoding(error: &FromUtf8Error) -> &'static Encoding {
    const SAMPLE_BYTES: usize = 64 << 10;
    let bytes = error.as_bytes();
    let end = bytes.len().min(error.utf8_error().valid_up_to() + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(Some(b"cn"), Utf8Detection::Deny)
}
