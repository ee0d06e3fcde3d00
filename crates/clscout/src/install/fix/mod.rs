//! Writes fixes as commands that can be pasted into a shell. Nothing here runs them.

pub(crate) mod access;
mod place;
mod quote;

use std::ffi::OsStr;
use std::path::Path;

pub(crate) use place::{Closed, Place};
pub(crate) use quote::quote;

/// `sudo ` where it is `needed`.
pub(crate) fn sudo(needed: bool) -> &'static str {
    if needed { "sudo " } else { "" }
}

/// Makes the file hold `library` and nothing else.
pub(crate) fn write(file: &Place, library: &OsStr) -> String {
    let (path, line) = (quote(&file.path), format!(r"printf '%s\n' {}", quote(library)));
    let write = match file.sudo_to_write {
        true => format!("{line} | sudo tee {path}"),
        false => format!("{line} > {path}"),
    };
    match &file.missing_folder {
        Some(folder) => {
            format!("{}mkdir -p {} && {write}", sudo(file.sudo_to_write), quote(folder))
        }
        None => write,
    }
}

pub(crate) fn rename(file: &Place, to: &Path) -> String {
    format!("{}mv {} {}", sudo(file.sudo_to_rename), quote(&file.path), quote(to))
}

/// Takes the file out of the loader's sight, and keeps it.
pub(crate) fn set_aside(file: &Place) -> String {
    rename(file, &file.aside)
}

/// Lets everyone read a file, or enter a folder.
pub(crate) fn open_up(closed: &Closed) -> String {
    format!("{}chmod a+rX {}", sudo(closed.needs_sudo), quote(&closed.path))
}

pub(crate) fn export(variable: &str, value: impl AsRef<OsStr>) -> String {
    if cfg!(windows) {
        return format!("$env:{variable} = {}", quote(value));
    }
    format!("export {variable}={}", quote(value))
}

pub(crate) fn unset(variable: &str) -> String {
    if cfg!(windows) { format!("$env:{variable} = $null") } else { format!("unset {variable}") }
}

/// Puts a folder first on the dynamic linker's path.
pub(crate) fn search_first(folder: &Path) -> String {
    format!(r#"export LD_LIBRARY_PATH={}"${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}}""#, quote(folder))
}

/// Takes a library off the list of drivers in the Windows registry.
#[cfg(windows)]
pub(crate) fn unregister(library: &OsStr) -> String {
    format!(r"reg delete HKLM\SOFTWARE\Khronos\OpenCL\Vendors /v {}", quote(library))
}
