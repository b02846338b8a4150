//! Runs a program that cannot be trusted to behave: it may hang, fork, or write without end.
//!
//! This guards against mistakes. It is no sandbox against malice.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(unix, path = "unix.rs")]
mod system;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use signal_hook::consts::TERM_SIGNALS;
use tempfile::TempDir;

use super::answer::Ending;
use super::verdict::{Finding, Verdict};
use crate::exec::{Limit, Limits};

const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// Adding up a group's memory takes a look at every process, so it is done less often.
const MEMORY_INTERVAL: Duration = Duration::from_millis(50);
const MAX_MESSAGE_BYTES: u64 = 16 << 10;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Set between two brief supervisors. A signal then ends toyc as if there had been none.
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether Ctrl-C or the like has come while there was a [`Supervisor`].
pub(crate) fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The terminal's signals do not reach other process groups, so toyc must pass them on.
fn catch_signals() -> io::Result<()> {
    for signal in TERM_SIGNALS.iter().copied().chain(system::hang_up()) {
        signal_hook::flag::register_conditional_default(signal, IS_IDLE.clone())?;
        // A closing terminal may send its signal twice, so a second one does not cut the clean-up short.
        if TERM_SIGNALS.contains(&signal) {
            signal_hook::flag::register_conditional_default(signal, INTERRUPTED.clone())?;
        }
        signal_hook::flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(())
}

/// When this is dropped, no process that it started is left, and no file of theirs.
pub(super) struct Supervisor {
    // Fields are dropped in order, and a process must end before its folder can go.
    _orphans: system::Orphans,
    root: TempDir,
}

impl Supervisor {
    pub fn new() -> io::Result<Supervisor> {
        if !IS_IDLE.swap(false, Ordering::Relaxed) {
            catch_signals()?;
        }
        let root = tempfile::Builder::new().prefix("toyc-").tempdir()?;
        Ok(Supervisor { _orphans: system::Orphans::adopt(), root })
    }

    /// For one program, outside the grader. Each supervisor ends all orphans, so they take turns.
    pub fn briefly<T>(work: impl FnOnce(&Workspace) -> T) -> io::Result<T> {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let result = Supervisor::new().and_then(|supervisor| Ok(work(&supervisor.workspace()?)));
        IS_IDLE.store(true, Ordering::Relaxed);
        result
    }

    pub fn workspace(&self) -> io::Result<Workspace> {
        let folder = tempfile::tempdir_in(std::path::absolute(self.root.path())?)?;
        fs::create_dir(folder.path().join("work"))?;
        Ok(Workspace(folder))
    }
}

/// An empty folder to run in. The standard streams are files beside it: unlike a pipe, a file
/// cannot be held open by a child that outlives its parent.
pub(super) struct Workspace(TempDir);

pub(super) struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    /// Only the start of it.
    pub stderr: Vec<u8>,
}

impl Workspace {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    /// `who` names the program in messages. The limit on output covers the files that it writes.
    pub fn run(
        &self,
        who: &str,
        mut command: Command,
        input: &[u8],
        limits: &Limits,
    ) -> Result<Finished, Finding> {
        let [stdin, stdout, stderr] =
            ["stdin", "stdout", "stderr"].map(|name| self.0.path().join(name));
        fs::write(&stdin, input)?;
        if command.get_current_dir().is_none() {
            command.current_dir(self.path(""));
        }
        command.env("TMPDIR", self.path("")).stdin(Stdio::from(File::open(stdin)?));
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let max_size = limits.max_output.unwrap_or(u64::MAX).saturating_add(self.size());
        let program = command.get_program().to_owned();
        let mut group = system::Group::start(command).map_err(|error| {
            Finding::new(Verdict::Error, format!("cannot start {}: {error}", program.display()))
        })?;

        let watched = self.watch(&mut group, limits, max_size);
        let status = group.end()?;
        match watched?.or_else(|| (self.size() > max_size).then_some(Limit::Output)) {
            Some(limit) => Err(Finding::new(
                limit.into(),
                format!("{who} passed the limit of {}", limits.describe(limit)),
            )),
            None => {
                Ok(Finished { status, stdout: fs::read(stdout)?, stderr: read_start(&stderr)? })
            }
        }
    }

    /// The last mebibyte of what the last program has written there, even if it has passed a limit.
    pub fn end_of_stderr(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(self.0.path().join("stderr"))?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(1 << 20)))?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Waits until the program exits, or passes a limit.
    fn watch(
        &self,
        group: &mut system::Group,
        limits: &Limits,
        max_size: u64,
    ) -> io::Result<Option<Limit>> {
        let (start, mut next_memory_check) = (Instant::now(), MEMORY_INTERVAL);
        while !group.leader_has_exited()? {
            let elapsed = start.elapsed();
            if was_interrupted() {
                return Err(io::ErrorKind::Interrupted.into());
            } else if limits.max_time.is_some_and(|max| elapsed > max) {
                return Ok(Some(Limit::Time));
            } else if self.size() > max_size {
                return Ok(Some(Limit::Output));
            } else if elapsed > next_memory_check {
                next_memory_check = elapsed + MEMORY_INTERVAL;
                if limits.max_memory.is_some_and(|max| group.memory() > max) {
                    return Ok(Some(Limit::Memory));
                }
            }
            std::thread::sleep((elapsed / 10).min(LONGEST_PAUSE));
        }
        Ok(None)
    }

    fn size(&self) -> u64 {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .filter_map(|file| file.metadata().ok())
            .fold(0, |total, file| total.saturating_add(file.len()))
    }
}

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_MESSAGE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Finished {
    /// For a compiler or a linker, which must exit with 0.
    pub fn or_compile_error(self, who: &str) -> Result<Finished, Finding> {
        if self.status.success() {
            return Ok(self);
        }
        Err(self.blamed(who, Verdict::CompileError))
    }

    /// How it has ended, and what it has said.
    pub fn blamed(&self, who: &str, verdict: Verdict) -> Finding {
        let said = if self.stderr.is_empty() { &self.stdout } else { &self.stderr };
        Finding::new(
            verdict,
            [format!("{who} ended with {}\n", self.status).as_bytes(), said].concat(),
        )
    }

    /// For the program under test.
    pub fn into_ending(self) -> Result<Ending, Finding> {
        match self.status.code() {
            Some(status) => Ok(Ending { output: self.stdout, status: status as u8, opcodes: None }),
            None => Err(Finished { stdout: Vec::new(), ..self }
                .blamed("the program", Verdict::RunTimeFault)),
        }
    }
}
