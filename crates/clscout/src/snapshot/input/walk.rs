//! Lists the files that a set of paths stands for.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use super::ReadError;

/// The files among some paths and, in natural order, under those that are folders.
#[derive(Debug)]
pub(super) struct Walk {
    /// What is left, last first.
    pending: Vec<Pending>,
    /// By real path, so that links cannot make a loop.
    entered: HashSet<PathBuf>,
}

#[derive(Debug)]
enum Pending {
    /// The caller may mean a pipe.
    Given(PathBuf),
    Found(PathBuf),
}

impl Walk {
    pub(super) fn new(paths: Vec<PathBuf>) -> Self {
        let pending = paths.into_iter().rev().map(Pending::Given).collect();
        Self { pending, entered: HashSet::new() }
    }

    /// Queues what a folder holds, and says whether there was anything new.
    fn enter(&mut self, folder: &Path) -> std::io::Result<bool> {
        if !self.entered.insert(folder.canonicalize()?) {
            return Ok(true);
        }
        let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<DirEntry>, _>>()?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_cached_key(|entry| {
            let name = entry.file_name();
            (natural(name.as_encoded_bytes()), name)
        });
        self.pending.extend(entries.iter().rev().map(|entry| Pending::Found(entry.path())));
        Ok(!entries.is_empty())
    }
}

impl Iterator for Walk {
    type Item = Result<PathBuf, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (given, path) = match self.pending.pop()? {
                Pending::Given(path) => (true, path),
                Pending::Found(path) => (false, path),
            };
            let refuse = |reason| Some(Err(ReadError::new(&path.to_string_lossy(), None, reason)));
            match fs::metadata(&path) {
                Ok(kind) if kind.is_dir() => match self.enter(&path) {
                    Ok(false) if given => return refuse("the folder has no file in it"),
                    Ok(_) => {}
                    Err(cause) => return Some(Err(ReadError::io(&path.to_string_lossy(), cause))),
                },
                // Opening a pipe would wait for a writer that may never come.
                Ok(kind) if !given && !kind.is_file() => return refuse("it is not a regular file"),
                _ => return Some(Ok(path)),
            }
        }
    }
}

/// A key that sorts `node2` before `node10`: each number follows its count of digits.
fn natural(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 4);
    for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let number = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            key.extend([b'0', u8::try_from(number.len()).unwrap_or(u8::MAX)]);
            key.extend(number);
        } else {
            key.extend(run);
        }
    }
    key
}
