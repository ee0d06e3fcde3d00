//! What is installed: the loader, and the drivers that it would try. Read from files alone,
//! and on Windows from the registry.
//!
//! Nothing here loads a library, so no driver can harm the caller.

pub(crate) mod as_text;
mod c_text;
mod fix_target;
mod linker;
mod loader;
mod registrations;
pub(crate) mod registry;
mod restriction;
mod run_path;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[cfg(feature = "doctor")]
pub(crate) use c_text::os_string;
pub(crate) use fix_target::FixTarget;
#[cfg(feature = "doctor")]
pub(crate) use fix_target::{Unreadable, free_name};
#[cfg(feature = "doctor")]
pub(crate) use linker::Architecture;
pub(crate) use linker::Linker;
pub(crate) use loader::{LoaderFile, LoaderKind, variable};
pub(crate) use registrations::LoaderEntry;
pub(crate) use registrations::split_list;
#[cfg(feature = "doctor")]
pub(crate) use registrations::{NamedBy, split_at};
pub(crate) use registry::{Registry, RegistryParts};
pub(crate) use restriction::{Restriction, Variables};
#[cfg(feature = "doctor")]
pub(crate) use run_path::ElfHeader;

use crate::record::Driver;

/// Looks up an environment variable.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// A library that a loader tries to load as a driver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Registration {
    /// The file that names it, unless a variable or the Windows registry does.
    pub icd: Option<PathBuf>,
    /// Exactly what the loader hands to the dynamic linker, stray `\r` and all.
    pub library: OsString,
}

impl Registration {
    pub(crate) fn driver(&self) -> Driver {
        Driver {
            icd: self.icd.as_ref().map(|icd| icd.to_string_lossy().into_owned()),
            library: self.library.to_string_lossy().into_owned(),
        }
    }
}

/// What the loader would try in this environment, in its order. See [`LoaderFile::find`].
pub(crate) fn registrations(loader: Option<&Path>) -> Vec<Registration> {
    LoaderFile::find(loader).map_or_else(Vec::new, |loader| loader.registrations())
}

impl LoaderFile {
    /// What this loader would try in this environment, in its order, repeats included.
    pub(crate) fn registrations(&self) -> Vec<Registration> {
        let entries = self.entries(&|name| env::var_os(name));
        entries.iter().filter_map(LoaderEntry::registration).collect()
    }
}

/// The name by which to load a driver of this loader. Where it is not UTF-8, the record of the
/// driver has lost some bytes, so it is looked up again.
pub(crate) fn library_name(driver: &Driver, loader: Option<&Path>) -> OsString {
    if driver.library.contains(char::REPLACEMENT_CHARACTER)
        && let Some(exact) = registrations(loader).into_iter().find(|it| it.driver() == *driver)
    {
        return exact.library;
    }
    driver.library.clone().into()
}
