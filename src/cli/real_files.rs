//! The host's files, as `toyc run` shows them to a program: those in and below a few folders.
//!
//! `cap-std` opens a path relative to one of these, and fails if `..` or a symbolic link leads out.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};

use super::files::name_of;
use super::{Failure, print_to_stderr};
use crate::exec::host::{File, FileSystem, Mode};

#[derive(Debug)]
pub struct RealFiles {
    /// Besides the current one, by their absolute paths.
    folders: Vec<PathBuf>,
    pub was_used: AtomicBool,
    has_explained: AtomicBool,
}

impl RealFiles {
    pub fn new(folders: &[PathBuf]) -> Result<RealFiles, Failure> {
        let open = |folder: &PathBuf| {
            let found =
                Dir::open_ambient_dir(folder, ambient_authority()).and_then(|_| absolute(folder));
            found.map_err(|error| Failure::new(format!("cannot open {}: {error}", name_of(folder))))
        };
        let folders = folders.iter().map(open).collect::<Result<_, _>>()?;
        Ok(RealFiles { folders, was_used: false.into(), has_explained: false.into() })
    }

    /// The outermost of the folders that `name` starts in, and the path from there.
    fn locate(&self, name: &[u8]) -> io::Result<(Dir, PathBuf)> {
        self.was_used.store(true, Ordering::Relaxed);
        if name.is_empty() {
            return Err(ErrorKind::NotFound.into());
        }
        #[cfg(unix)]
        let name = Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name));
        #[cfg(not(unix))]
        let name = Path::new(str::from_utf8(name).map_err(|_| ErrorKind::InvalidInput)?);

        let (path, current) = (absolute(name)?, std::env::current_dir()?);
        let around =
            self.folders.iter().chain([&current]).filter(|folder| path.starts_with(folder));
        let Some(folder) = around.min_by_key(|folder| folder.components().count()) else {
            if !self.has_explained.swap(true, Ordering::Relaxed) {
                _ = print_to_stderr(&format!(
                    "note: {} is outside the current folder; `--allow-folder` lets the program use another\n",
                    name_of(name)
                ));
            }
            return Err(ErrorKind::PermissionDenied.into());
        };
        let rest = Path::new(".").join(path.strip_prefix(folder).expect("the path starts with it"));
        Ok((Dir::open_ambient_dir(folder, ambient_authority())?, rest))
    }
}

/// Only a `..` at the start is resolved here, since after a name it may follow a symbolic link.
fn absolute(path: &Path) -> io::Result<PathBuf> {
    let (mut start, mut rest) = (std::env::current_dir()?, path.components().peekable());
    while let Some(step) = rest.next_if(|it| matches!(it, Component::CurDir | Component::ParentDir))
    {
        if step == Component::ParentDir {
            start.pop();
        }
    }
    start.extend(rest);
    Ok(start)
}

impl FileSystem for RealFiles {
    fn open(&self, name: &[u8], mode: Mode) -> io::Result<Box<dyn File>> {
        let (folder, path) = self.locate(name)?;
        let mut options = OpenOptions::new();
        options.read(mode.reads).write(mode.writes).append(mode.appends).truncate(mode.truncates);
        options.create(mode.creates()).create_new(mode.must_be_new);
        Ok(Box::new(folder.open_with(path, &options)?))
    }

    fn temporary(&self) -> io::Result<Box<dyn File>> {
        Ok(Box::new(tempfile::tempfile()?))
    }

    fn remove(&self, name: &[u8]) -> io::Result<()> {
        let (folder, path) = self.locate(name)?;
        match folder.symlink_metadata(&path)?.is_dir() {
            true => folder.remove_dir(path),
            false => folder.remove_file(path),
        }
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let ((old_folder, from), (new_folder, to)) = (self.locate(from)?, self.locate(to)?);
        old_folder.rename(from, &new_folder, to)
    }
}
