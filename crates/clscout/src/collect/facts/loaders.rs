//! The loader in use, the folder that it reads, and the other loaders that are installed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::dll;
use crate::hardware::loaders::NAMES;
use crate::install::{
    Architecture, Linker, LoaderEntry, LoaderFile, LoaderKind, Lookup, NamedBy, Unreadable,
    as_text, variable,
};
use crate::system::{Root, Unread};

/// Where toolkits keep a loader of their own.
const TOOLKITS: [&str; 5] = [
    "/usr/local/cuda/lib64",
    "/opt/cuda/lib64",
    "/opt/rocm/lib",
    "/opt/intel/oneapi/compiler/latest/lib",
    "/usr/local/lib",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct VendorsFolder {
    #[serde(with = "as_text")]
    pub path: PathBuf,
    pub unreadable: Unreadable,
    /// The variable that names it, unless it is the loader's own.
    #[serde(with = "as_text")]
    pub chosen_by: Option<variable::Name>,
    /// Why it cannot be listed.
    pub fault: Option<Unlisted>,
}

/// Why a folder cannot be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Unlisted {
    Missing,
    Denied,
    NotAFolder,
    Failed,
}

/// The loader's folder and its entries.
pub(super) fn follow(
    loader: &LoaderFile,
    lookup: Lookup,
) -> (Option<VendorsFolder>, Vec<LoaderEntry>) {
    let mut entries = loader.entries(lookup);
    let mut path = loader.folder(lookup);
    // ocl-icd takes a folder that does not exist for the name of a library, but the user meant a
    // folder. See `__initClIcd` in
    // <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
    if path.is_none() && entries.last().is_some_and(leads_nowhere) {
        entries.pop();
        path = lookup(variable::VENDORS).map(PathBuf::from);
    }
    let folder = path.map(|path| VendorsFolder {
        unreadable: Unreadable::on_way_to(&path),
        chosen_by: variable_naming(&path, loader, lookup),
        fault: fs::read_dir(&path).err().map(|error| match error.kind() {
            io::ErrorKind::NotFound => Unlisted::Missing,
            io::ErrorKind::PermissionDenied => Unlisted::Denied,
            io::ErrorKind::NotADirectory => Unlisted::NotAFolder,
            _ => Unlisted::Failed,
        }),
        path,
    });
    (folder, entries)
}

/// The variable from which the loader has this folder, if it has it from one.
fn variable_naming(folder: &Path, loader: &LoaderFile, lookup: Lookup) -> Option<&'static str> {
    let mut names = [variable::VENDORS, variable::VENDOR_PATH].into_iter();
    names.find(|name| loader.reads(name) && lookup(name).is_some_and(|value| folder == value))
}

fn leads_nowhere(entry: &LoaderEntry) -> bool {
    match (&entry.named_by, &entry.library) {
        (NamedBy::File { unread, .. }, _) => *unread == Some(Unread::Missing),
        (NamedBy::Variable(variable::VENDORS), Some(name)) => {
            !Path::new(name).exists() && !name.to_string_lossy().contains(".so")
        }
        _ => false,
    }
}

/// The loaders for this processor that another program might get.
pub(super) fn others(
    in_use: Option<&LoaderFile>,
    lookup: Lookup,
    root: &Root,
    linker: &Linker,
) -> Vec<LoaderFile> {
    let conda = lookup("CONDA_PREFIX").map(|prefix| Path::new(&prefix).join("lib"));
    let folders: Vec<&str> =
        TOOLKITS.into_iter().chain(conda.iter().filter_map(|at| at.to_str())).collect();
    let mut seen: Vec<PathBuf> =
        in_use.iter().filter_map(|it| dunce::canonicalize(&it.path).ok()).collect();
    let mut others = Vec::new();
    let names: Vec<_> =
        NAMES.iter().copied().filter(|it| !Linker::is_path(OsStr::new(it))).collect();
    let installed = if cfg!(windows) {
        let searched = names.iter().flat_map(|name| linker.candidates(name.as_ref()));
        searched.filter(|path| dll::fault(path).is_none()).collect()
    } else {
        linker.installed(&names, &folders, root)
    };
    for path in installed {
        let Ok(real) = dunce::canonicalize(&path) else { continue };
        if !seen.contains(&real) && !Architecture::is_foreign(&real) {
            if let Some(file) = LoaderFile::read(&path)
                && (file.kind != LoaderKind::Other
                    || file.vendors.is_some()
                    || file.registry.vendors)
            {
                others.push(file);
            }
            seen.push(real);
        }
    }
    others
}
