//! The standard streams. A read or write that fails is toyc's error, whoever makes it.

use std::io::{self, BufWriter, Read, Stderr, Write};

use super::Failure;

/// Passes reads or writes on, and remembers the first that fails.
pub struct Watched<S> {
    stream: S,
    /// What to say of a failure, such as "write standard output".
    action: &'static str,
    failure: Option<String>,
}

impl<S> Watched<S> {
    pub fn input(stream: S) -> Self {
        Watched { stream, action: "read standard input", failure: None }
    }

    pub fn output(stream: S) -> Self {
        Watched { stream, action: "write standard output", failure: None }
    }

    pub fn check(&self) -> Result<(), Failure> {
        let failure = |error| Failure::new(format!("cannot {}: {error}", self.action));
        self.failure.as_ref().map_or(Ok(()), |error| Err(failure(error)))
    }

    /// A reader that has gone away is no failure.
    fn note(&mut self, error: &io::Error) {
        if !matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::Interrupted) {
            self.failure.get_or_insert_with(|| error.to_string());
        }
    }
}

impl<W: Write> Watched<W> {
    /// Fails if anything that was written has not arrived.
    pub fn finish(&mut self) -> Result<(), Failure> {
        _ = self.flush();
        self.check()
    }

    fn print(mut self, text: impl AsRef<[u8]>) -> Result<(), Failure> {
        _ = self.write_all(text.as_ref());
        self.finish()
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.read(bytes).inspect_err(|error| self.note(error))
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes).inspect_err(|error| self.note(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush().inspect_err(|error| self.note(error))
    }
}

pub fn stderr() -> Watched<BufWriter<Stderr>> {
    Watched { stream: BufWriter::new(io::stderr()), action: "write standard error", failure: None }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    Watched::output(io::stdout()).print(text)
}

/// For what a library has written to standard output itself.
pub fn check_output(written: io::Result<()>) -> Result<(), Failure> {
    let mut stdout = Watched::output(io::stdout());
    written.unwrap_or_else(|error| stdout.note(&error));
    stdout.finish()
}

pub fn print_to_stderr(text: &str) -> Result<(), Failure> {
    stderr().print(text)
}
