//! The private folder of a run, and the start of its program.

mod folder;
mod lasting;
mod place;

use std::io;
use std::process::Command;

pub(super) use folder::Folder;
pub(super) use lasting::persist;

pub(super) use crate::sys::linux::locks::LockFile;

pub(super) fn check_support() -> Result<(), super::Error> {
    Ok(())
}

pub(super) fn exec(command: &mut Command, folder: &Folder, cards: Option<&LockFile>) -> io::Error {
    crate::sys::linux::exec::exec(command, folder.lock(), cards)
}
