//! Process groups. What needs `/proc` does nothing on a system without it.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::{fs, io};

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

/// A program, and all that it starts.
pub(super) struct Group(Child);

impl Group {
    pub fn start(mut command: Command) -> io::Result<Group> {
        command.process_group(0).spawn().map(Group)
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    /// Leaves the leader a zombie, so that no other process can be given the group's id.
    pub fn leader_has_exited(&mut self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.id()), options)?.is_some())
    }

    /// In bytes of resident memory.
    pub fn memory(&self) -> u64 {
        let members = processes().filter(|member| member.group == self.id().as_raw_pid());
        members.map(|member| member.resident_pages * rustix::param::page_size() as u64).sum()
    }

    /// Kills whatever still runs, and returns the leader's status.
    pub fn end(mut self) -> io::Result<ExitStatus> {
        _ = process::kill_process_group(self.id(), Signal::KILL);
        _ = self.0.kill();
        self.0.wait()
    }
}

/// A process can leave its group. Once its parent has ended it becomes a child of toyc, and when
/// this is dropped it is killed.
pub(super) struct Orphans {
    /// The children that toyc had from the start, such as a shell's `>(tee log)`.
    spared: Vec<Pid>,
}

impl Orphans {
    pub fn adopt() -> Orphans {
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        Orphans { spared: children().collect() }
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        // Killing one makes orphans of its own children.
        while let orphans @ [_, ..] =
            &Vec::from_iter(children().filter(|child| !self.spared.contains(child)))[..]
        {
            for &orphan in orphans {
                if process::kill_process(orphan, Signal::KILL)
                    .and_then(|()| process::waitpid(Some(orphan), WaitOptions::empty()))
                    .is_err()
                {
                    self.spared.push(orphan);
                }
            }
        }
    }
}

/// The signal of a terminal that has closed, unless `nohup` has had toyc ignore it. A child
/// inherits that, so one that survives the signal shows it.
pub(super) fn hang_up() -> Option<i32> {
    let probe = Command::new("sh").args(["-c", "kill -HUP $$"]).output();
    (!probe.is_ok_and(|probe| probe.status.success())).then_some(signal_hook::consts::SIGHUP)
}

fn children() -> impl Iterator<Item = Pid> {
    let own = process::getpid().as_raw_pid();
    processes().filter(move |other| other.parent == own).filter_map(|child| Pid::from_raw(child.id))
}

struct Process {
    id: i32,
    parent: i32,
    group: i32,
    resident_pages: u64,
}

fn processes() -> impl Iterator<Item = Process> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The fields of proc_pid_stat(5), from the third. The name before them may hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let (parent, group) = (fields.get(1)?.parse().ok()?, fields.get(2)?.parse().ok()?);
        Some(Process { id, parent, group, resident_pages: fields.get(21)?.parse().ok()? })
    })
}
