//! The functions of `stdio.h` that open files, move in them, and read and write them in blocks.

use std::io::{self, SeekFrom};

use super::errno::Errno;
use super::streams::{Device, Stream};
use super::{Caller, EOF, Library};
use crate::exec::host::{FileSystem, Mode};
use crate::runtime::CType;

/// `fwrite` takes so many bytes from the program at a time.
const CHUNK_BYTES: u64 = 4096;

impl Library<'_> {
    fn files(&self) -> &dyn FileSystem {
        self.host.files.as_deref().map_or(&self.private_files, |files| files)
    }

    /// 0, or `EOF` with `errno` set.
    fn status(&mut self, result: Result<(), Errno>) -> u64 {
        self.streams.noting(result).map_or(EOF, |()| 0)
    }

    /// `fopen`, `freopen` and `tmpfile`.
    pub(super) fn open<C: Caller>(
        &mut self,
        function: &str,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let (name, mode) = match function {
            "tmpfile" => (0, b"w+".into()),
            _ => (caller.argument(CType::Pointer)?, caller.string_argument()?),
        };
        let reopened = (function == "freopen").then(|| self.stream(caller)).transpose()?;
        if let (Some(number), 0) = (reopened, name) {
            // That asks only for another mode, as from text to binary, which are the same.
            return Ok(caller.pointer_base() + number as u64);
        }
        let name =
            (function != "tmpfile").then(|| caller.string(name, 1, usize::MAX)).transpose()?;
        let opened = reopened.map_or_else(|| self.streams.free_number(), Ok).and_then(|number| {
            _ = self.streams.all[number].close();
            self.streams.all[number] = Stream::new(self.device(name.as_deref(), &mode)?);
            Ok(caller.pointer_base() + number as u64)
        });
        Ok(self.streams.noting(opened).unwrap_or(0))
    }

    fn device(&self, name: Option<&[u8]>, mode: &[u8]) -> Result<Device, Errno> {
        let mode = Mode::parse(mode).ok_or(Errno::Invalid)?;
        let mut file = match name {
            Some(b"/dev/stdin") => return Ok(Device::Input),
            Some(b"/dev/stdout") => return Ok(Device::Output),
            Some(b"/dev/stderr") => return Ok(Device::Errors),
            Some(b"/dev/null") => Box::new(io::empty()),
            Some(name) => self.files().open(name, mode)?,
            None => self.files().temporary()?,
        };
        if mode.appends && !mode.reads {
            // A pipe has no end to go to.
            _ = file.seek(SeekFrom::End(0));
        }
        Ok(Device::File(file, mode))
    }

    /// `remove` and `rename`.
    pub(super) fn change_name<C: Caller>(
        &mut self,
        function: &str,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let name = caller.string_argument()?;
        let result = match function {
            "remove" => self.files().remove(&name),
            _ => self.files().rename(&name, &caller.string_argument()?),
        };
        Ok(self.status(result.map_err(Errno::from)))
    }

    /// The functions whose first argument is the stream.
    pub(super) fn on_stream<C: Caller>(
        &mut self,
        function: &str,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let pointer = caller.argument(CType::Pointer)?;
        if function == "fflush" {
            let only = (pointer != 0).then(|| self.streams.find(pointer)).transpose()?;
            return Ok(if self.streams.flush(only)? { 0 } else { EOF });
        }
        let number = self.streams.find(pointer)?;
        let stream = &mut self.streams.all[number];
        let result = match function {
            "fgetc" => return self.get_byte(number, caller),
            "feof" => return Ok(stream.is_at_end.into()),
            "ferror" => return Ok(stream.has_failed.into()),
            "ftell" => {
                let position = stream.position();
                return Ok(self.streams.noting(position).unwrap_or(u64::MAX));
            }
            "fseek" => match (caller.argument(CType::Long)? as i64, caller.argument(CType::Int)?) {
                (offset @ 0.., 0) => stream.seek(SeekFrom::Start(offset as u64)),
                (offset, 1) => stream.seek(SeekFrom::Current(offset)),
                (offset, 2) => stream.seek(SeekFrom::End(offset)),
                _ => Err(Errno::Invalid),
            },
            "fclose" => stream.close(),
            "clearerr" => {
                (stream.is_at_end, stream.has_failed) = (false, false);
                Ok(())
            }
            _ => unreachable!("`{function}` takes no stream"),
        };
        Ok(self.status(result))
    }

    /// `fread` and `fwrite`, which give the number of whole items that they have moved.
    pub(super) fn transfer<C: Caller>(
        &mut self,
        function: &str,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let start = caller.argument(CType::Pointer)?;
        let (size, count) = (caller.argument(CType::Long)?, caller.argument(CType::Long)?);
        let (stream, total, mut done) = (self.stream(caller)?, size.saturating_mul(count), 0);
        // A record that goes to a file may well have padding, or room after the end of a string.
        let load = if self.streams.all[stream].is_file() { C::copy_byte } else { C::load_byte };
        while done < total {
            if function == "fread" {
                let byte = self.get_byte(stream, caller)?;
                if byte == EOF {
                    break;
                }
                caller.store(start, done, 1, byte)?;
                done += 1;
            } else {
                let offsets = done..total.min(done + CHUNK_BYTES);
                let bytes: Vec<u8> =
                    offsets.map(|at| load(caller, start, at)).collect::<Result<_, _>>()?;
                if !self.streams.write(stream, &bytes)? {
                    break;
                }
                done += bytes.len() as u64;
            }
        }
        Ok(done.checked_div(size).unwrap_or(0))
    }
}
