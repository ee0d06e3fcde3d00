//! Finds a place for libraries that no other user can replace.
//!
//! The program will load code from this folder, so whoever can change it can run code as this user.
//! A parent is used only if no other user can rename any folder on the way to it. The usual places
//! for temporary files are tried in turn.

use std::fs::{self, DirBuilder};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::run::Error;
use crate::sys::linux::files;

const WRITABLE_BY_OTHERS: u32 = 0o022;
const STICKY: u32 = 0o1000;

/// Calls `use_it` with this user's folder under each usual parent, until it works.
pub(super) fn first_usable<T>(use_it: impl Fn(&Path) -> io::Result<T>) -> Result<T, Error> {
    let parents = [
        variable("TMPDIR"),
        Some("/tmp".into()),
        variable("XDG_RUNTIME_DIR"),
        variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache"))),
        Some("/var/tmp".into()),
    ];
    let mut tried = Vec::new();
    for parent in parents.into_iter().flatten() {
        match private_folder(&parent).and_then(|folder| use_it(&folder)) {
            Ok(result) => return Ok(result),
            Err(cause) => {
                tracing::debug!(?parent, %cause, "passing over a folder");
                tried.push((parent, cause));
            }
        }
    }
    Err(Error::NoPrivateFolder { tried })
}

/// The path in a variable, if it is absolute.
fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn private_folder(parent: &Path) -> io::Result<PathBuf> {
    let user = files::effective_user();
    let parent = parent.canonicalize()?;
    check_parent(&parent, user)?;
    let folder = parent.join(format!("clscout-run-{user}"));
    match DirBuilder::new().mode(0o700).create(&folder) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    // Someone else may have made it, or a link of that name, to wait for us.
    let found = fs::symlink_metadata(&folder)?;
    if !found.is_dir() || found.uid() != user || found.mode() & WRITABLE_BY_OTHERS != 0 {
        return Err(io::Error::other(format!("{} is not ours alone", folder.display())));
    }
    Ok(folder)
}

fn check_parent(parent: &Path, user: u32) -> io::Result<()> {
    let name = parent.as_os_str().as_bytes();
    if name.contains(&b':') || name.contains(&b'\n') {
        return Err(io::Error::other("loaders cannot read a path with a colon or a line break"));
    }
    // In a user namespace, root's files show some other owner.
    let trusted = [user, 0, fs::metadata("/")?.uid()];
    // Whoever can rename a folder on the way can put another in its place.
    for ancestor in parent.ancestors() {
        let found = fs::metadata(ancestor)?;
        let open = found.mode() & WRITABLE_BY_OTHERS != 0 && found.mode() & STICKY == 0;
        if open || !trusted.contains(&found.uid()) {
            return Err(io::Error::other(format!("others can change {}", ancestor.display())));
        }
    }
    Ok(())
}
