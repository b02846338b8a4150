//! Files that exist only in memory, for one run. They are like an empty folder on a small disk.

use std::cell::{Cell, RefCell};
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::exec::host::{File, FileSystem, Mode};

/// In all files together.
const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 4096;
const MAX_NAME_BYTES: usize = 255;

#[derive(Debug, Default)]
pub(super) struct PrivateFiles {
    named: RefCell<FxHashMap<Vec<u8>, Rc<Contents>>>,
    bytes_used: Rc<Cell<u64>>,
}

/// It lasts as long as the file has a name or is open.
#[derive(Debug)]
struct Contents {
    bytes: RefCell<Vec<u8>>,
    bytes_used: Rc<Cell<u64>>,
}

impl Contents {
    fn resize(&self, len: u64) -> io::Result<()> {
        let others = self.bytes_used.get() - self.bytes.borrow().len() as u64;
        if len > MAX_BYTES - others {
            return Err(ErrorKind::StorageFull.into());
        }
        self.bytes_used.set(others + len);
        let mut bytes = self.bytes.borrow_mut();
        bytes.resize(len as usize, 0);
        bytes.shrink_to(2 * len as usize);
        Ok(())
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        self.bytes_used.update(|used| used - self.bytes.get_mut().len() as u64);
    }
}

impl PrivateFiles {
    fn empty_file(&self) -> Rc<Contents> {
        Rc::new(Contents { bytes: RefCell::default(), bytes_used: self.bytes_used.clone() })
    }
}

/// There are no folders but the current one.
fn plain(mut name: &[u8]) -> io::Result<&[u8]> {
    while let Some(rest) = name.strip_prefix(b"./") {
        name = rest;
    }
    match name {
        b"." | b".." => Err(ErrorKind::IsADirectory.into()),
        _ if name.is_empty() || name.contains(&b'/') => Err(ErrorKind::NotFound.into()),
        _ if name.len() > MAX_NAME_BYTES => Err(ErrorKind::InvalidFilename.into()),
        _ => Ok(name),
    }
}

impl FileSystem for PrivateFiles {
    fn open(&self, name: &[u8], mode: Mode) -> io::Result<Box<dyn File>> {
        let (name, mut named) = (plain(name)?, self.named.borrow_mut());
        let contents = match named.get(name) {
            Some(_) if mode.must_be_new => return Err(ErrorKind::AlreadyExists.into()),
            Some(contents) => contents.clone(),
            None if !mode.creates() => return Err(ErrorKind::NotFound.into()),
            None if named.len() == MAX_FILES => return Err(ErrorKind::StorageFull.into()),
            None => named.entry(name.into()).or_insert(self.empty_file()).clone(),
        };
        if mode.truncates {
            contents.resize(0)?;
        }
        Ok(Box::new(OpenFile { contents, position: 0, appends: mode.appends }))
    }

    fn temporary(&self) -> io::Result<Box<dyn File>> {
        Ok(Box::new(OpenFile { contents: self.empty_file(), position: 0, appends: false }))
    }

    fn remove(&self, name: &[u8]) -> io::Result<()> {
        self.named.borrow_mut().remove(plain(name)?).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let (from, to, mut named) = (plain(from)?, plain(to)?, self.named.borrow_mut());
        let contents = named.remove(from).ok_or(ErrorKind::NotFound)?;
        named.insert(to.into(), contents);
        Ok(())
    }
}

struct OpenFile {
    contents: Rc<Contents>,
    position: u64,
    appends: bool,
}

impl OpenFile {
    fn at_position<T>(&mut self, act: impl FnOnce(&mut Cursor<&mut [u8]>) -> T) -> T {
        let mut bytes = self.contents.bytes.borrow_mut();
        let mut cursor = Cursor::new(&mut bytes[..]);
        cursor.set_position(self.position);
        let result = act(&mut cursor);
        self.position = cursor.position();
        result
    }
}

impl Read for OpenFile {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.at_position(|cursor| cursor.read(bytes))
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.at_position(|cursor| cursor.seek(place))
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = self.contents.bytes.borrow().len() as u64;
        self.position = if self.appends { len } else { self.position };
        self.contents.resize(len.max(self.position.saturating_add(bytes.len() as u64)))?;
        self.at_position(|cursor| cursor.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
