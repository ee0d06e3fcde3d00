//! The folder that stands for `/`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::install::{Linker, paths_in, read_regular};

/// The longest system file that is read.
const MAX_TEXT: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Root(pub PathBuf);

impl Root {
    /// Where an absolute path lies under this root.
    pub(super) fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.join(path).exists()
    }

    /// What a folder holds, by name.
    pub(super) fn list(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let mut paths: Vec<_> = paths_in(&self.join(folder)).collect();
        paths.sort();
        paths
    }

    pub(super) fn text(&self, file: &str) -> Option<String> {
        text(&self.join(file))
    }

    /// Every library of this name that is installed: on the linker's path, then in `folders`.
    /// Those of `folders` that are relative lie in the system's library folders.
    pub(super) fn libraries(&self, name: &str, folders: &[&str], linker: &Linker) -> Vec<PathBuf> {
        let name = OsStr::new(name);
        let system = Linker::system_folders();
        let inner = folders.iter().flat_map(|inner| system.iter().map(move |at| at.join(inner)));
        let elsewhere = system.iter().cloned().chain(inner).map(|at| self.join(at).join(name));
        let searched =
            linker.candidates(name).filter(|path| path.starts_with(&self.0) || path.is_relative());
        searched.chain(elsewhere.filter(|path| path.exists())).collect()
    }
}

/// The trimmed text of a small file.
pub(super) fn text(file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&read_regular(file, MAX_TEXT).ok()?).trim().to_owned())
}
