//! The system calls behind an environment.

#![allow(unsafe_code)]

mod exec;
mod folder;
mod place;

pub(super) use exec::exec;
pub(super) use folder::Folder;

pub(super) fn check_support() -> Result<(), super::Error> {
    Ok(())
}
