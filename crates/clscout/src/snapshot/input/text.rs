//! Reads a file or a stream as text, up to a limit, and names what is no text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::ReadError;
use crate::text::decode;

/// How some files start that hold no text that we can read, and what to do about each.
const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "it is compressed with gzip; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"),
    (b"\xfd7zXZ\0", "it is compressed with xz; unpack it first"),
    (b"PK\x03\x04", "it is a zip archive; unpack it first"),
    (b"\xff\xfe\0\0", "it is in UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "it is in UTF-32; save it as UTF-8"),
];

/// What to say where the text that is sought is there only once the NULs are taken out.
pub(crate) const HAS_NULS: &str =
    "it has NUL bytes between its letters, as UTF-16 with no byte order mark has; save it as UTF-8";

/// The bytes of a file that is within its limit, and is not known to be something other than text.
pub(crate) struct TextFile {
    name: String,
    bytes: Vec<u8>,
}

impl TextFile {
    /// `limit` is in bytes, and a whole number of MiB.
    #[cfg(any(feature = "bench", feature = "check"))]
    pub(crate) fn open(path: &Path, limit: u64) -> Result<Self, ReadError> {
        let (file, size) = open_file(path)?;
        Self::read_sized(file, size, &path.to_string_lossy(), limit)
    }

    #[cfg(any(feature = "bench", feature = "check"))]
    pub(crate) fn read(input: impl Read, name: &str, limit: u64) -> Result<Self, ReadError> {
        Self::read_sized(input, 0, name, limit)
    }

    /// `size` is what the input is known to hold at least.
    pub(super) fn read_sized(
        input: impl Read,
        size: u64,
        name: &str,
        limit: u64,
    ) -> Result<Self, ReadError> {
        if size > limit {
            return Err(too_large(name, limit));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        let mut input = input.take(limit);
        input.read_to_end(&mut bytes).map_err(|cause| ReadError::io(name, cause))?;
        // Asked apart, because one more byte would double the buffer.
        if input.limit() == 0 && input.into_inner().read_exact(&mut [0]).is_ok() {
            return Err(too_large(name, limit));
        }
        if let Some((_, reason)) = NOT_TEXT.iter().find(|(magic, _)| bytes.starts_with(magic)) {
            return Err(ReadError::new(name, None, reason));
        }
        Ok(Self { name: name.to_owned(), bytes })
    }

    /// Calls `parse` with the text and the file's name, unless the text is blank.
    pub(crate) fn parse<T>(
        &self,
        parse: impl FnOnce(&str, &str) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let text = decode(&self.bytes);
        if text.trim().is_empty() {
            return Err(ReadError::new(&self.name, None, "it is empty"));
        }
        parse(&text, &self.name)
    }
}

/// The file and its size.
pub(super) fn open_file(path: &Path) -> Result<(File, u64), ReadError> {
    let name = path.to_string_lossy();
    if path.is_dir() {
        return Err(ReadError::new(&name, None, "it is a folder, and one file is needed here"));
    }
    let file = File::open(path).map_err(|cause| ReadError::io(&name, cause))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    Ok((file, size))
}

pub(super) fn too_large(name: &str, limit: u64) -> ReadError {
    let reason = format!("it is past the limit of {} MiB for one file", limit >> 20);
    ReadError::new(name, None, &reason)
}
