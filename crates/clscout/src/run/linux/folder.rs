//! The folder of one run, and the removal of those that earlier runs left.
//!
//! A process that has become the program cannot clean up after it, so the next run does. A folder
//! is in use while the process that made it lives, or any process holds its lock: a program may
//! close the descriptors that it inherits, or leave its work to a child, but seldom does both.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::{process, ptr};

use tempfile::TempDir;

use super::place;
use crate::run::Error;

#[derive(Debug)]
pub(in crate::run) struct Folder {
    folder: TempDir,
    lock: File,
}

impl Folder {
    /// A new folder in the first place where `fill` works.
    pub(in crate::run) fn filled<T>(
        fill: impl Fn(&Self) -> io::Result<T>,
    ) -> Result<(Self, T), Error> {
        place::first_usable(|place| {
            sweep(place);
            let folder = Self::create(place)?;
            fill(&folder).map(|result| (folder, result))
        })
    }

    fn create(place: &Path) -> io::Result<Self> {
        let pid = process::id().to_string();
        let folder = tempfile::Builder::new()
            .prefix(&format!("{pid}-{}-", start_time(&pid).unwrap_or_default()))
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(place)?;
        let lock = File::open(folder.path())?;
        try_lock(&lock, libc::LOCK_SH);
        Ok(Self { folder, lock })
    }

    /// Writes a new file, or an empty one, for this user alone.
    pub(in crate::run) fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
        // No truncation: ext4 would take it for a file being replaced, and write it to disk at once.
        let path = self.path().join(name);
        File::options().create(true).append(true).mode(0o600).open(path)?.write_all(bytes)
    }

    /// Maps a file as the dynamic linker will. A loader passes over a layer that it cannot load in
    /// silence, and the program would see every device.
    pub(in crate::run) fn check_loadable(&self, name: &str) -> io::Result<()> {
        let file = File::open(self.path().join(name))?;
        let access = libc::PROT_READ | libc::PROT_EXEC;
        // SAFETY: this makes a new mapping, which nothing uses before it is removed.
        unsafe {
            let at = libc::mmap(ptr::null_mut(), 1, access, libc::MAP_PRIVATE, file.as_raw_fd(), 0);
            if at == libc::MAP_FAILED {
                let cause = io::Error::last_os_error();
                return Err(io::Error::other(format!("no library loads there (noexec?): {cause}")));
            }
            libc::munmap(at, 1);
        }
        Ok(())
    }

    pub(in crate::run) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn lock(&self) -> &File {
        &self.lock
    }
}

/// When a process started, which tells it from a later one with the same id. `exec` keeps it.
fn start_time(pid: &str) -> Option<String> {
    let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The second field is the program's name in brackets, which may hold anything. This is the 22nd.
    let after_name = status.rsplit(|&byte| byte == b')').next()?;
    Some(str::from_utf8(after_name).ok()?.split_whitespace().nth(19)?.to_owned())
}

/// Returns false only if another holds the lock: a file system may have no locks at all.
fn try_lock(file: &File, kind: i32) -> bool {
    // SAFETY: the descriptor is open.
    let status = unsafe { libc::flock(file.as_raw_fd(), kind | libc::LOCK_NB) };
    status == 0 || io::Error::last_os_error().kind() != io::ErrorKind::WouldBlock
}

/// What cannot be removed now is left for the next run.
fn sweep(place: &Path) {
    for entry in fs::read_dir(place).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        let [pid, started, _] = name.split('-').collect::<Vec<_>>()[..] else { continue };
        if pid.parse::<u32>().is_err() || start_time(pid).as_deref() == Some(started) {
            continue;
        }
        if File::open(entry.path()).is_ok_and(|folder| try_lock(&folder, libc::LOCK_EX)) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
