//! Job objects. No process can leave its job, so there are no orphans. Memory is not watched.

use std::io;
use std::process::{Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

/// A program, and all that it starts.
pub(super) struct Group(Box<dyn ChildWrapper>);

impl Group {
    pub fn start(command: Command) -> io::Result<Group> {
        CommandWrap::from(command).wrap(JobObject).spawn().map(Group)
    }

    pub fn leader_has_exited(&mut self) -> io::Result<bool> {
        Ok(self.0.inner_mut().try_wait()?.is_some())
    }

    pub fn memory(&self) -> u64 {
        0
    }

    /// Kills whatever still runs, and returns the leader's status.
    pub fn end(mut self) -> io::Result<ExitStatus> {
        self.0.start_kill()?;
        self.0.wait()
    }
}

pub(super) struct Orphans;

impl Orphans {
    pub fn adopt() -> Orphans {
        Orphans
    }
}

pub(super) fn hang_up() -> Option<i32> {
    None
}
