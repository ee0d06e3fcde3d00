//! Folders that outlive the process that made them, and the removal of those that are forgotten.
//!
//! Each is named after its contents, so the same choice gets the same folder, and asking for it again
//! repairs it. Its path may have been saved anywhere, and nothing says when the last copy is gone. So
//! a folder is removed only if all the evidence agrees: many others have been used since, it has been
//! idle for long, and no running process has it in its environment.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{Folder, place};
use crate::run::Error;
use crate::run::setup::{Setup, Variables};

/// This many folders of each kind are kept, however old they are.
const ALWAYS_KEPT: usize = 32;

/// The kinds are counted apart, so that replaying a fleet does not push out a service's choice.
struct Kind {
    prefix: &'static str,
    may_idle: Duration,
}

const HOUR: u64 = 60 * 60;
const DEVICES: Kind = Kind { prefix: "devices-", may_idle: Duration::from_secs(30 * 24 * HOUR) };
const REPLAY: Kind = Kind { prefix: "replay-", may_idle: Duration::from_secs(HOUR) };

/// The lasting folder of `setup`, in the first place where it can be written.
pub(in crate::run) fn persist(setup: &Setup) -> Result<(Folder, Variables), Error> {
    let kind = if setup.is_replay() { REPLAY } else { DEVICES };
    let name = format!("{}{}", kind.prefix, setup.digest());
    place::first_lasting(|place| {
        let _lock = lock(place)?;
        let folder = Folder::lasting(place.join(&name))?;
        let variables = setup.write(&folder)?;
        folder.lock().set_modified(SystemTime::now())?;
        for kind in [DEVICES, REPLAY] {
            sweep(place, &kind);
        }
        Ok((folder, variables))
    })
}

/// Waits for the other calls. Only this user can open the file, so no other can make them wait.
fn lock(place: &Path) -> io::Result<File> {
    let file = File::options().create(true).append(true).mode(0o600).open(place.join("lock"))?;
    // A file system may have no locks at all.
    let _ = file.lock();
    Ok(file)
}

/// What cannot be removed now is left for the next call.
fn sweep(place: &Path, kind: &Kind) {
    let mut folders: Vec<(PathBuf, SystemTime)> = entries(place)
        .filter(|entry| entry.file_name().as_bytes().starts_with(kind.prefix.as_bytes()))
        .filter_map(|entry| Some((entry.path(), last_use(&entry.path())?)))
        .collect();
    folders.sort_by_key(|(_, used)| Reverse(*used));
    let mut idle: Vec<PathBuf> = (folders.into_iter().skip(ALWAYS_KEPT))
        .filter(|(_, used)| used.elapsed().is_ok_and(|idle| idle > kind.may_idle))
        .map(|(folder, _)| folder)
        .collect();
    if idle.is_empty() {
        return;
    }
    // proc(5): `environ` has the variables that a process was started with.
    for process in entries(Path::new("/proc")) {
        let environment = fs::read(process.path().join("environ")).unwrap_or_default();
        let environment = String::from_utf8_lossy(&environment);
        idle.retain(|folder| !environment.contains(&*folder.to_string_lossy()));
    }
    for folder in idle {
        let _ = fs::remove_dir_all(folder);
    }
}

/// When the folder was last asked for or, where the file system records it, read by a loader.
fn last_use(folder: &Path) -> Option<SystemTime> {
    let reads = entries(folder).filter_map(|file| file.metadata().ok()?.accessed().ok());
    reads.chain([fs::metadata(folder).ok()?.modified().ok()?]).max()
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
