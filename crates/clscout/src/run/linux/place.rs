//! Finds a place for libraries that no other user can replace.
//!
//! The program will load code from this folder, so whoever can change it can run code as this user.
//! A parent is used only if no other user can rename any folder on the way to it. The usual places
//! are tried in turn.

use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, io};

use crate::run::Error;
use crate::sys::linux::files;

const PRIVATE: u32 = 0o700;
pub(super) const READABLE: u32 = 0o755;
const WRITABLE_BY_OTHERS: u32 = 0o022;
const STICKY: u32 = 0o1000;

/// Calls `use_it` with this user's folder under each usual parent of temporary files, until it works.
pub(super) fn first_temporary<T>(use_it: impl Fn(&Path) -> io::Result<T>) -> Result<T, Error> {
    let parents = [
        variable("TMPDIR"),
        Some("/tmp".into()),
        variable("XDG_RUNTIME_DIR"),
        variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache"))),
        Some("/var/tmp".into()),
    ];
    first_usable(parents, |parent| {
        let folder = safe_parent(parent)?.join(format!("clscout-run-{}", files::effective_user()));
        own_folder(&folder, PRIVATE)?;
        use_it(&folder)
    })
    .map_err(|tried| Error::NoPrivateFolder { tried })
}

/// The same for the parents that outlast a reboot
/// (<https://specifications.freedesktop.org/basedir/latest>).
///
/// `/tmp` is not one: once it had been emptied, another user could put a library at a saved path.
pub(super) fn first_lasting<T>(use_it: impl Fn(&Path) -> io::Result<T>) -> Result<T, Error> {
    let home = env::home_dir().filter(|path| path.is_absolute());
    let parents = [
        variable("XDG_STATE_HOME").or_else(|| Some(home.as_ref()?.join(".local/state"))),
        variable("XDG_CACHE_HOME").or_else(|| Some(home.as_ref()?.join(".cache"))),
    ];
    first_usable(parents, |parent| {
        // Under `sudo -E`, folders of root's must not be left in someone else's home.
        safe_parent(parent.ancestors().find(|at| at.exists()).unwrap_or(parent))?;
        DirBuilder::new().recursive(true).mode(PRIVATE).create(parent)?;
        let folder = safe_parent(parent)?.join("clscout-env");
        own_folder(&folder, READABLE)?;
        use_it(&folder)
    })
    .map_err(|tried| Error::NoLastingFolder { tried })
}

/// The result for the first parent that gives one, or else why each did not.
fn first_usable<T>(
    parents: impl IntoIterator<Item = Option<PathBuf>>,
    use_it: impl Fn(&Path) -> io::Result<T>,
) -> Result<T, Vec<(PathBuf, io::Error)>> {
    let mut tried = Vec::new();
    for parent in parents.into_iter().flatten() {
        match use_it(&parent) {
            Ok(result) => return Ok(result),
            Err(cause) => {
                tracing::debug!(?parent, %cause, "passing over a folder");
                tried.push((parent, cause));
            }
        }
    }
    Err(tried)
}

/// The path in a variable, if it is absolute.
fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Makes a folder with this `mode` whatever the umask, or checks the one that is there.
pub(super) fn own_folder(folder: &Path, mode: u32) -> io::Result<()> {
    match DirBuilder::new().mode(mode).create(folder) {
        Ok(()) => fs::set_permissions(folder, Permissions::from_mode(mode))?,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }
    // Someone else may have made it, or a link of that name, to wait for us.
    let (found, user) = (fs::symlink_metadata(folder)?, files::effective_user());
    if !found.is_dir() || found.uid() != user || found.mode() & WRITABLE_BY_OTHERS != 0 {
        return Err(io::Error::other(format!("{} is not ours alone", folder.display())));
    }
    Ok(())
}

/// The path of `parent` without links, if no other user can change what it leads to.
fn safe_parent(parent: &Path) -> io::Result<PathBuf> {
    let parent = parent.canonicalize()?;
    let name = parent.as_os_str().as_bytes();
    if name.contains(&b':') || name.contains(&b'\n') {
        return Err(io::Error::other("loaders cannot read a path with a colon or a line break"));
    }
    // In a user namespace, root's files show some other owner.
    let trusted = [files::effective_user(), 0, fs::metadata("/")?.uid()];
    // Whoever can rename a folder on the way can put another in its place.
    for ancestor in parent.ancestors() {
        let found = fs::metadata(ancestor)?;
        let open = found.mode() & WRITABLE_BY_OTHERS != 0 && found.mode() & STICKY == 0;
        if open || !trusted.contains(&found.uid()) {
            return Err(io::Error::other(format!("others can change {}", ancestor.display())));
        }
    }
    Ok(parent)
}
