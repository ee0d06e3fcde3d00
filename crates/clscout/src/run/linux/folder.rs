//! The folder of one run, and the removal of those that earlier runs left.
//!
//! A process that has become the program cannot clean up after it, so the next run does. A folder
//! is in use while the process that made it lives, or any process holds its lock: a program may
//! close the descriptors that it inherits, or leave its work to a child, but seldom does both.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process;

use tempfile::{NamedTempFile, TempDir};

use super::place;
use crate::run::Error;
use crate::sys::linux::{files, start_time};

#[derive(Debug)]
pub(in crate::run) struct Folder {
    path: PathBuf,
    /// Deletes the folder of a run when it is dropped.
    _temporary: Option<TempDir>,
    file_mode: u32,
    lock: File,
}

impl Folder {
    /// A new folder in the first place where `fill` works.
    pub(in crate::run) fn filled<T>(
        fill: impl Fn(&Self) -> io::Result<T>,
    ) -> Result<(Self, T), Error> {
        place::first_temporary(|place| {
            sweep(place);
            let folder = Self::create(place)?;
            fill(&folder).map(|result| (folder, result))
        })
    }

    fn create(place: &Path) -> io::Result<Self> {
        let pid = process::id();
        let folder = tempfile::Builder::new()
            .prefix(&format!("{pid}-{}-", start_time(pid).unwrap_or_default()))
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(place)?;
        let lock = File::open(folder.path())?;
        // A file system may have no locks at all.
        let _ = lock.try_lock_shared();
        Ok(Self { path: folder.path().into(), _temporary: Some(folder), file_mode: 0o600, lock })
    }

    /// A folder that stays. Others may read it, since a service may run as another user.
    pub(super) fn lasting(path: PathBuf) -> io::Result<Self> {
        place::own_folder(&path, place::READABLE)?;
        Ok(Self { lock: File::open(&path)?, path, _temporary: None, file_mode: 0o644 })
    }

    /// Adds to a file, which keeps its place in the order of the folder.
    pub(in crate::run) fn append(&self, name: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
        // No truncation: ext4 would take it for a file being replaced, and write it to disk at once.
        let path = self.path.join(name);
        self.fill(&File::options().create(true).append(true).mode(0o600).open(path)?, bytes)
    }

    /// Writes a file in one step, unless it is right already. A program that has loaded the old one
    /// keeps that.
    pub(in crate::run) fn replace(&self, name: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
        let path = self.path.join(name);
        if fs::read(&path).is_ok_and(|present| present == bytes) {
            return Ok(());
        }
        let file = NamedTempFile::new_in(&self.path)?;
        self.fill(file.as_file(), bytes)?;
        file.persist(path)?;
        Ok(())
    }

    fn fill(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(self.file_mode))?;
        file.write_all(bytes)
    }

    /// Maps a file as the dynamic linker will. A loader passes over a layer that it cannot load in
    /// silence, and the program would see every device.
    pub(in crate::run) fn check_loadable(&self, name: &str) -> io::Result<()> {
        let file = File::open(self.path().join(name))?;
        files::check_executable(&file)
            .map_err(|cause| io::Error::other(format!("no library loads there (noexec?): {cause}")))
    }

    pub(in crate::run) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn lock(&self) -> &File {
        &self.lock
    }
}

/// What cannot be removed now is left for the next run.
fn sweep(place: &Path) {
    for entry in fs::read_dir(place).into_iter().flatten().flatten() {
        if maker_has_ended(&entry.file_name().to_string_lossy()) && !is_locked(&entry.path()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Whether `name` is that of a run's folder, `PID-START-RANDOM`, and that process is gone.
fn maker_has_ended(name: &str) -> bool {
    let [pid, started, _] = name.split('-').collect::<Vec<_>>()[..] else { return false };
    pid.parse().is_ok_and(|pid| start_time(pid).is_none_or(|time| time.to_string() != started))
}

fn is_locked(folder: &Path) -> bool {
    let Ok(folder) = File::open(folder) else { return true };
    matches!(folder.try_lock(), Err(TryLockError::WouldBlock))
}
