//! Without process groups, only the program itself is ended, and its memory is not watched.

use std::io;
use std::process::{Child, Command, ExitStatus};

pub(super) struct Group(Child);

impl Group {
    pub fn start(command: &mut Command) -> io::Result<Group> {
        command.spawn().map(Group)
    }

    pub fn leader_has_exited(&mut self) -> io::Result<bool> {
        Ok(self.0.try_wait()?.is_some())
    }

    pub fn memory(&self) -> u64 {
        0
    }

    pub fn end(mut self) -> io::Result<ExitStatus> {
        _ = self.0.kill();
        self.0.wait()
    }
}

pub(super) struct Orphans;

impl Orphans {
    pub fn adopt() -> Orphans {
        Orphans
    }
}
