//! Lists the files that a set of paths stands for.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{io, vec};

use walkdir::{DirEntry, WalkDir};

use super::ReadError;
use crate::text::natural_order;

/// A file to read, or why a path gives none.
pub(super) type Found = Result<PathBuf, ReadError>;

/// The files among some paths and, in natural order, under those that are folders.
pub(super) struct Walk {
    paths: vec::IntoIter<PathBuf>,
    /// The rest of the folder that is being listed.
    folder: Option<walkdir::IntoIter>,
    /// By real path, so that a folder is read once, however many links lead to it.
    entered: HashSet<PathBuf>,
}

impl Walk {
    pub(super) fn new(paths: Vec<PathBuf>) -> Self {
        Self { paths: paths.into_iter(), folder: None, entered: HashSet::new() }
    }

    fn next_in_folder(&mut self) -> Option<Found> {
        let folder = self.folder.as_mut()?;
        loop {
            let entry = match folder.next()? {
                Ok(entry) => entry,
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => continue,
                Err(error) => return Some(Err(unreadable(error))),
            };
            let (path, kind) = (entry.path(), entry.file_type());
            let is_hidden = entry.depth() > 0 && is_hidden(path);
            if kind.is_dir() {
                let real = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
                if is_hidden || !self.entered.insert(real) {
                    folder.skip_current_dir();
                }
            } else if is_hidden {
                continue;
            } else if kind.is_file() {
                return Some(Ok(entry.into_path()));
            } else {
                // Opening a pipe would wait for a writer that may never come.
                return Some(Err(refusal(path, "it is not a regular file")));
            }
        }
    }
}

impl Iterator for Walk {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            if let Some(found) = self.next_in_folder() {
                return Some(found);
            }
            let path = self.paths.next()?;
            // The caller may mean a pipe.
            if !path.is_dir() {
                return Some(Ok(path));
            }
            if is_empty(&path) {
                return Some(Err(refusal(&path, "the folder has no file in it")));
            }
            self.folder = Some(WalkDir::new(path).follow_links(true).sort_by(by_name).into_iter());
        }
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_empty(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|list| list.flatten().all(|entry| is_hidden(&entry.path())))
}

fn refusal(path: &Path, reason: &str) -> ReadError {
    ReadError::new(&path.to_string_lossy(), None, reason)
}

fn unreadable(error: walkdir::Error) -> ReadError {
    let file = error.path().map(Path::to_string_lossy).unwrap_or_default().into_owned();
    ReadError::io(&file, error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into()))
}

fn by_name(a: &DirEntry, b: &DirEntry) -> Ordering {
    let [a, b] = [a, b].map(|entry| entry.file_name().as_encoded_bytes());
    natural_order(a).cmp(&natural_order(b)).then(a.cmp(b))
}
