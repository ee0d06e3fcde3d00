//! Opens a requirement file. `check` itself opens none.

use std::io::Read;
use std::path::Path;

use crate::check::{Error, Requirements};
use crate::snapshot::{HAS_NULS, ReadError, TextFile};

const MAX_BYTES: u64 = 1 << 20;

impl Requirements {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark. It needs the feature
    /// `snapshot-files`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is larger than 1 MiB, or has a mistake, whose line is given.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        TextFile::open(path.as_ref(), MAX_BYTES)?.parse(parse)
    }

    /// Like [`read`](Self::read), from a stream or from bytes, which errors call `name`.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn read_from(input: impl Read, name: &str) -> Result<Self, ReadError> {
        TextFile::read(input, name, MAX_BYTES)?.parse(parse)
    }
}

fn parse(text: &str, name: &str) -> Result<Requirements, ReadError> {
    if text.contains("\0=\0") {
        return Err(ReadError::new(name, None, HAS_NULS));
    }
    text.parse().map_err(|error: Error| ReadError::new(name, error.line(), error.message()))
}
