//! Shared libraries that stay loaded for good: a driver's threads and exit handlers would not
//! survive an unload.

use std::error::Error as _;
use std::ffi::{CStr, OsStr, c_void};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::ptr;

use super::os;

#[derive(Debug)]
pub(crate) struct Library(ManuallyDrop<libloading::Library>);

impl Library {
    /// Loads a loader or a driver, or gives the dynamic linker's reason.
    pub(crate) fn load(name: &OsStr) -> Result<Self, String> {
        os::library::load(name).map(Self::keep).map_err(|error| reason(&error))
    }

    /// Like [`load`](Self::load), but refuses a library that calls a function which nothing has.
    #[cfg(feature = "isolate")]
    pub(crate) fn load_and_bind(name: &OsStr) -> Result<Self, String> {
        os::library::load_and_bind(name).map(Self::keep).map_err(|error| reason(&error))
    }

    /// The library of this name, if something has loaded it into this process.
    #[cfg(feature = "isolate")]
    pub(crate) fn already_loaded(name: &OsStr) -> Option<Self> {
        os::library::already_loaded(name).map(Self::keep)
    }

    /// The program, with the libraries that it was linked to or preloaded with, where the system
    /// searches them as one.
    pub(crate) fn program() -> Option<Self> {
        os::library::program().map(Self::keep)
    }

    /// The address of an exported symbol, or null.
    pub(crate) fn symbol(&self, name: &CStr) -> *const c_void {
        // SAFETY: the symbol is only taken as an address here.
        let symbol = unsafe { self.0.get::<*const c_void>(name.to_bytes_with_nul()) };
        symbol.map_or(ptr::null(), |address| *address)
    }

    fn keep(library: libloading::Library) -> Self {
        Self(ManuallyDrop::new(library))
    }
}

fn reason(error: &libloading::Error) -> String {
    error.source().unwrap_or(error).to_string()
}

/// A library or a program, as it is mapped into this process.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Mapped {
    pub file: PathBuf,
    /// The address of its first byte.
    pub base: usize,
}

impl Mapped {
    /// The one that holds `address`.
    pub(crate) fn holding(address: *const c_void) -> Option<Self> {
        if address.is_null() { None } else { os::library::holding(address) }
    }
}
