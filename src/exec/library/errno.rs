//! The numbers that Linux gives to errors, whatever the host is.

use std::io::{Error, ErrorKind};

#[derive(Clone, Copy)]
pub(in crate::exec) enum Errno {
    NoSuchFile = 2,
    InputOrOutput = 5,
    BadStream = 9,
    NoMemory = 12,
    Denied = 13,
    Exists = 17,
    NotAFolder = 20,
    IsAFolder = 21,
    Invalid = 22,
    TooManyFiles = 24,
    NoSpace = 28,
    NotSeekable = 29,
    ReadOnly = 30,
    Domain = 33,
    Range = 34,
    NameTooLong = 36,
    NotEmpty = 39,
    BadCharacter = 84,
}

impl From<Error> for Errno {
    fn from(error: Error) -> Errno {
        match error.kind() {
            ErrorKind::NotFound => Errno::NoSuchFile,
            ErrorKind::PermissionDenied => Errno::Denied,
            ErrorKind::AlreadyExists => Errno::Exists,
            ErrorKind::NotADirectory => Errno::NotAFolder,
            ErrorKind::IsADirectory => Errno::IsAFolder,
            ErrorKind::InvalidInput => Errno::Invalid,
            ErrorKind::StorageFull => Errno::NoSpace,
            ErrorKind::NotSeekable => Errno::NotSeekable,
            ErrorKind::ReadOnlyFilesystem => Errno::ReadOnly,
            ErrorKind::InvalidFilename => Errno::NameTooLong,
            ErrorKind::DirectoryNotEmpty => Errno::NotEmpty,
            _ => Errno::InputOrOutput,
        }
    }
}
