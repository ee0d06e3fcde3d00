//! Systems other than Linux, where no environment can be made.

use std::io;
use std::path::Path;
use std::process::Command;

use super::Error;

#[derive(Debug)]
pub(super) enum Folder {}

impl Folder {
    pub(super) fn filled<T>(_: impl Fn(&Self) -> io::Result<T>) -> Result<(Self, T), Error> {
        Err(Error::Unsupported)
    }

    pub(super) fn path(&self) -> &Path {
        match *self {}
    }

    pub(super) fn write(&self, _: impl AsRef<Path>, _: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub(super) fn check_loadable(&self, _: &str) -> io::Result<()> {
        match *self {}
    }
}

pub(super) fn check_support() -> Result<(), Error> {
    Err(Error::Unsupported)
}

pub(super) fn exec(_: &mut Command, folder: &Folder) -> io::Error {
    match *folder {}
}
