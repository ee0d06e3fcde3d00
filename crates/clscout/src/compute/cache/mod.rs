//! Keeps programs' binaries in a folder.
//!
//! An entry is named by a digest of all that its binary depends on (`key`), and holds a checksum
//! (`entry`), so a driver is never given a stale or damaged binary. Whatever goes wrong here costs
//! only a build: the error is logged, and the program is compiled from source.

mod entry;
mod key;

use std::error::Error;
use std::ffi::CStr;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};

use super::source::TranslationUnit;
use super::{Compute, Program};
use crate::opencl::objects;
use crate::value::Code;
use entry::CachedBinary;
use key::CacheKey;

/// The place in a cache of one program on one device.
pub(super) struct CacheSlot<'a> {
    folder: &'a Path,
    compute: &'a Compute,
    key: CacheKey,
}

impl<'a> CacheSlot<'a> {
    /// `None` where no key can cover all that the binary depends on.
    pub(super) fn new(
        folder: &'a Path,
        compute: &'a Compute,
        unit: &TranslationUnit<'_>,
        options: &CStr,
    ) -> Option<Self> {
        let key = CacheKey::new(compute.device(), unit, options);
        let key = key.inspect_err(|why| tracing::debug!("the cache is not used: {why}")).ok()?;
        Some(Self { folder, compute, key })
    }

    /// The program, if its entry is whole and the driver accepts it.
    pub(super) fn load(&self, options: &CStr) -> Option<Program> {
        let loaded = self.read(options);
        loaded
            .inspect_err(|why| tracing::debug!(path = ?self.path(), %why, "no cached binary"))
            .ok()
    }

    /// Saves the program, in place of any entry that is there.
    pub(super) fn store(&self, program: &Program) {
        if let Err(why) = self.write(program) {
            tracing::debug!(folder = ?self.folder, %why, "the binary is not cached");
        }
    }

    fn read(&self, options: &CStr) -> Result<Program, Box<dyn Error>> {
        let path = self.path();
        // Opening a pipe would wait for a writer.
        if !fs::metadata(&path)?.is_file() {
            return Err("it is not a file".into());
        }
        let bytes = fs::read(&path)?;
        let entry = CachedBinary::decode(&self.key, &bytes).ok_or("it is damaged")?;
        let handle = objects::Program::with_binary(self.compute.context_handle(), entry.binary)?;
        let mut program = Program::new(self.compute, handle);
        let code = program.build(options)?;
        if code != Code::SUCCESS {
            return Err(format!("the driver refuses it with {code}").into());
        }
        (program.log, program.cached) = (entry.log.to_owned(), true);
        Ok(program)
    }

    fn write(&self, program: &Program) -> Result<(), Box<dyn Error>> {
        let binary = program.handle.binary()?.ok_or("the driver does not offer exactly one")?;
        fs::create_dir_all(self.folder)?;
        // A rename is atomic, so readers never see part of an entry, and writers need no lock.
        // After a power cut, the checksum stands in for a sync.
        let mut file = tempfile::NamedTempFile::new_in(self.folder)?;
        file.write_all(&CachedBinary { log: program.log(), binary: &binary }.encode(&self.key))?;
        file.persist(self.path())?;
        Ok(())
    }

    fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.bin", self.key))
    }
}
