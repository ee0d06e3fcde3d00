//! Keeps programs' binaries in a folder. Whatever goes wrong here only costs a build.

mod binary;
mod entry;
mod key;

use std::ffi::CStr;
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use super::source::Unit;
use super::{Compute, Program};
use entry::Entry;
use key::Key;

/// The place in a cache of one program on one device.
pub(super) struct Slot<'a> {
    folder: &'a Path,
    compute: &'a Compute,
    key: Key,
}

impl<'a> Slot<'a> {
    /// `None` where no key can cover all that the binary depends on.
    pub(super) fn new(
        folder: &'a Path,
        compute: &'a Compute,
        unit: &Unit<'_>,
        options: &CStr,
    ) -> Option<Self> {
        let key = Key::new(compute.device(), unit, options);
        let key = key.inspect_err(|why| tracing::debug!("the cache is not used: {why}")).ok()?;
        Some(Self { folder, compute, key })
    }

    /// The program, if its entry is whole and the driver accepts it.
    pub(super) fn load(&self, options: &CStr) -> Option<Program> {
        let path = self.path();
        let load = || {
            // Opening a pipe would wait for a writer.
            if !fs::metadata(&path)?.is_file() {
                return Err(io::Error::other("it is not a file"));
            }
            let bytes = fs::read(&path)?;
            let entry =
                Entry::decode(&self.key, &bytes).ok_or(io::Error::other("it is damaged"))?;
            let mut program =
                binary::load(self.compute, entry.binary, options).map_err(io::Error::other)?;
            (program.log, program.cached) = (entry.log.to_owned(), true);
            Ok(program)
        };
        load().inspect_err(|why| tracing::debug!(?path, %why, "no cached binary")).ok()
    }

    /// Saves the program, in place of any entry that is there.
    pub(super) fn store(&self, program: &Program) {
        let store = || {
            fs::create_dir_all(self.folder)?;
            // A rename is atomic, so readers never see part of an entry, and writers need no lock.
            // After a power cut, the checksum stands in for a sync.
            let mut file = tempfile::NamedTempFile::new_in(self.folder)?;
            let binary = binary::of(self.compute, program).map_err(io::Error::other)?;
            file.write_all(&Entry { log: program.log(), binary: &binary }.encode(&self.key))?;
            file.persist(self.path()).map_err(|failure| failure.error)
        };
        if let Err(why) = store() {
            tracing::debug!(folder = ?self.folder, %why, "the binary is not cached");
        }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.bin", self.key))
    }
}
