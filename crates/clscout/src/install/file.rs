//! Reads files that may be anything: a pipe, a device, a folder or gigabytes long.

use std::fs::{self, File};
use std::io::{self, Read as _};
use std::path::Path;

/// Why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unread {
    Missing,
    /// A symbolic link that leads nowhere.
    Dangling,
    Denied,
    Folder,
    /// A named pipe. Opening it waits for a writer.
    #[cfg_attr(not(unix), allow(dead_code))]
    Pipe,
    /// A device or a socket.
    Special,
    /// Any other failure, in the system's words.
    Failed(String),
}

/// The first `limit` bytes of a regular file. Nothing else is opened.
pub(crate) fn read_regular(path: &Path, limit: u64) -> Result<Vec<u8>, Unread> {
    let metadata = fs::metadata(path).map_err(|error| explain(path, &error))?;
    if !metadata.is_file() {
        return Err(irregular(metadata.file_type()));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize);
    File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(|error| explain(path, &error))?;
    Ok(bytes)
}

fn explain(path: &Path, error: &io::Error) -> Unread {
    match error.kind() {
        io::ErrorKind::PermissionDenied => Unread::Denied,
        _ if path.is_symlink() && !path.exists() => Unread::Dangling,
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Unread::Missing,
        io::ErrorKind::InvalidFilename => Unread::Missing,
        _ => Unread::Failed(error.to_string()),
    }
}

fn irregular(kind: fs::FileType) -> Unread {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_fifo(&kind) {
        return Unread::Pipe;
    }
    if kind.is_dir() { Unread::Folder } else { Unread::Special }
}

/// A name as C reads it from a file.
pub(crate) fn os_string(bytes: &[u8]) -> std::ffi::OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec());
    #[cfg(not(unix))]
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// The bytes before the first NUL.
pub(super) fn c_string(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}
