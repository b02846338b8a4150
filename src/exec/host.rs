//! What a running program can reach besides its standard input and output.

use std::fmt::Debug;
use std::io::{self, Read, Seek, Write};
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

pub(crate) type ShowError = fn(&[u8]) -> io::Result<()>;

/// By default that is only the time, and files of its own that end with the run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Host {
    /// What `time` gives at the start. It is fixed where runs are compared with each other, or with
    /// an expected output, and otherwise comes from the clock.
    pub start_time: Option<Duration>,
    /// Shows standard error as it is written. Without this it is kept for the [`Run`](super::Run).
    pub show_error: Option<ShowError>,
    /// Whether a read beyond the end of the input stops the run, to be repeated once there is more.
    pub input_may_go_on: bool,
    /// `main`'s arguments, from the program's name on.
    pub arguments: Vec<Vec<u8>>,
    /// Each is `NAME=VALUE`.
    pub environment: Vec<Vec<u8>>,
    pub files: Option<Arc<dyn FileSystem + Send + Sync + RefUnwindSafe>>,
}

impl Host {
    pub fn starting_at(time: Duration) -> Host {
        Host { start_time: Some(time), ..Host::default() }
    }
}

pub(crate) trait FileSystem: Debug {
    fn open(&self, name: &[u8], mode: Mode) -> io::Result<Box<dyn File>>;
    /// A file without a name.
    fn temporary(&self) -> io::Result<Box<dyn File>>;
    fn remove(&self, name: &[u8]) -> io::Result<()>;
    fn rename(&self, from: &[u8], to: &[u8]) -> io::Result<()>;
}

pub(crate) trait File: Read + Write + Seek {}

impl<T: Read + Write + Seek> File for T {}

/// What the second argument of `fopen` asks for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
    pub truncates: bool,
    pub must_be_new: bool,
}

impl Mode {
    pub fn parse(text: &[u8]) -> Option<Mode> {
        let (&first, rest) = text.split_first().filter(|(first, _)| b"rwa".contains(first))?;
        Some(Mode {
            reads: first == b'r' || rest.contains(&b'+'),
            writes: first != b'r' || rest.contains(&b'+'),
            appends: first == b'a',
            truncates: first == b'w',
            must_be_new: first != b'r' && rest.contains(&b'x'),
        })
    }

    pub fn creates(self) -> bool {
        self.appends || self.truncates
    }
}
