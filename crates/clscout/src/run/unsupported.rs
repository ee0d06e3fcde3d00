//! Systems other than Linux, where no environment can be made.

use std::convert::Infallible;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use super::Error;
use super::setup::{Setup, Variables};

#[derive(Debug)]
pub(super) enum Folder {}

impl Folder {
    pub(super) fn filled<T>(_: impl Fn(&Self) -> io::Result<T>) -> Result<(Self, T), Error> {
        Err(Error::Unsupported)
    }

    pub(super) fn path(&self) -> &Path {
        match *self {}
    }

    pub(super) fn append(&self, _: impl AsRef<Path>, _: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub(super) fn replace(&self, _: impl AsRef<Path>, _: &[u8]) -> io::Result<()> {
        match *self {}
    }

    pub(super) fn check_loadable(&self, _: &str) -> io::Result<()> {
        match *self {}
    }
}

#[derive(Debug)]
pub(super) struct LockFile(Infallible);

impl LockFile {
    pub(super) fn open(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn try_lock(&self, _: &Range<u64>) -> io::Result<bool> {
        match self.0 {}
    }

    pub(super) fn try_lock_shared(&self, _: &Range<u64>) -> io::Result<bool> {
        match self.0 {}
    }

    pub(super) fn is_locked(&self, _: &Range<u64>) -> io::Result<bool> {
        match self.0 {}
    }

    pub(super) fn unlock(&self, _: &Range<u64>) -> io::Result<()> {
        match self.0 {}
    }
}

pub(super) fn check_support() -> Result<(), Error> {
    Err(Error::Unsupported)
}

pub(super) fn persist(_: &Setup) -> Result<(Folder, Variables), Error> {
    Err(Error::Unsupported)
}

pub(super) fn exec(_: &mut Command, folder: &Folder, _: Option<&LockFile>) -> io::Error {
    match *folder {}
}
