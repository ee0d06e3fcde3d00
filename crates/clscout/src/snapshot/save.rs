//! Replaces a file in one step.
//!
//! The contents go to a temporary file beside the target, which is then renamed over it, so that
//! a crash or a full disk never leaves half a snapshot. What cannot be replaced, such as a pipe or
//! `/dev/stdout`, is written to directly.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::sys::files;

/// Linux's own limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;

pub(super) fn atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // Opening it first also refuses a file that is read-only, which renaming would not.
    let opened = old.as_ref().map(|_| File::options().append(true).open(path)).transpose()?;
    let target = replaceable(path).filter(|_| old.as_ref().is_none_or(Metadata::is_file));
    match (target, opened) {
        (Some(target), opened) => {
            drop(opened);
            replace(&target, old.as_ref(), contents)
        }
        (None, Some(mut stream)) => stream.write_all(contents),
        (None, None) => Err(io::ErrorKind::NotFound.into()),
    }
}

/// The file that `path` leads to, unless it leads through a process's open descriptor, as
/// `/dev/stdout` does. Replacing that file would cut the descriptor off from it.
fn replaceable(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let folder = folder_of(&path);
        if let Ok(real) = dunce::canonicalize(folder)
            && (real.starts_with("/proc") || real == Path::new("/dev/fd"))
        {
            return None;
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => break,
        }
    }
    Some(path)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(target: &Path, old: Option<&Metadata>, contents: &[u8]) -> io::Result<()> {
    let folder = folder_of(target);
    // Its error names no temporary file.
    fs::metadata(folder)?;
    // The process would be killed, and leave the temporary file behind.
    files::check_size_limit(contents.len())?;
    // The dot hides it from a fleet that is read meanwhile. It is created as any new file is.
    let mut new = (tempfile::Builder::new().prefix(".clscout-"))
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        files::keep_owner(new.as_file(), old);
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(contents)?;
    // Some file systems tell of a full disk only now.
    new.as_file().sync_all()?;
    new.persist(target)?;
    Ok(())
}
