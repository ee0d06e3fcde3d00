//! Reads machines from files, whichever kind they turn out to be.

mod error;
mod fleet;
mod walk;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use error::ReadError;
pub use fleet::Fleet;

use crate::formats::{clinfo, snapshot};
use crate::machine::Discovery;
use crate::record::Record;
use crate::text::{decode, escape};

/// The largest file that is read: 64 MiB.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// How some files start that hold no text that we can read, and what to do about each.
const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"\x1f\x8b", "it is compressed with gzip; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"),
    (b"\xfd7zXZ\0", "it is compressed with xz; unpack it first"),
    (b"PK\x03\x04", "it is a zip archive; unpack it first"),
    (b"\xff\xfe\0\0", "it is in UTF-32; save it as UTF-8"),
    (b"\0\0\xfe\xff", "it is in UTF-32; save it as UTF-8"),
];
const TOO_LARGE: &str = "it is past the limit of 64 MiB for one file";

const SNAPSHOT_WITH_NULS: &str =
    "it has NUL bytes between its letters, as UTF-16 with no byte order mark has; save it as UTF-8";

/// Reads one machine from a snapshot or a clinfo report, which it tells apart by their content.
///
/// The file may be as people save and paste it: in UTF-8, or in UTF-16 with a byte order mark; with
/// any line ends; in a code fence, or among other output.
///
/// ```
/// let error = clscout::snapshot::read("no-such-file.json").unwrap_err();
/// assert!(error.to_string().starts_with("no-such-file.json: "));
/// ```
///
/// # Errors
///
/// If the file cannot be read, is past a limit, is a snapshot of a newer format, or is neither a
/// snapshot nor a report.
pub fn read(path: impl AsRef<Path>) -> Result<Discovery, ReadError> {
    let path = path.as_ref();
    let name = path.to_string_lossy();
    if path.is_dir() {
        return Err(ReadError::new(&name, None, "it is a folder, and one file is needed here"));
    }
    let file = File::open(path).map_err(|cause| ReadError::io(&name, cause))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    machine(file, size, &name)
}

/// Like [`read`], from a stream or from bytes. `name` becomes the machine's
/// [`source`](Discovery::source).
///
/// ```
/// let saved = clscout::snapshot::Snapshot::new(&clscout::discover()).to_string();
/// let machine = clscout::snapshot::read_from(saved.as_bytes(), "node7")?;
/// assert_eq!(machine.source(), Some("node7"));
/// # Ok::<(), clscout::snapshot::ReadError>(())
/// ```
///
/// # Errors
///
/// As for [`read`].
pub fn read_from(input: impl Read, name: &str) -> Result<Discovery, ReadError> {
    machine(input, 0, name)
}

/// `size` is what the input is known to hold at least.
fn machine(input: impl Read, size: u64, name: &str) -> Result<Discovery, ReadError> {
    if size > MAX_FILE_BYTES {
        return Err(ReadError::new(name, None, TOO_LARGE));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let mut input = input.take(MAX_FILE_BYTES);
    input.read_to_end(&mut bytes).map_err(|cause| ReadError::io(name, cause))?;
    // Asked apart, because one more byte would double the buffer.
    if input.limit() == 0 && input.into_inner().read_exact(&mut [0]).is_ok() {
        return Err(ReadError::new(name, None, TOO_LARGE));
    }
    if let Some((_, reason)) = NOT_TEXT.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(ReadError::new(name, None, reason));
    }
    let mut record = record(&decode(&bytes), name)?;
    record.problems = record.problems.into_iter().map(|it| it.with_source(name)).collect();
    Ok(Discovery::from_record(record))
}

fn record(text: &str, name: &str) -> Result<Record, ReadError> {
    if text.trim().is_empty() {
        return Err(ReadError::new(name, None, "it is empty"));
    }
    let found = snapshot::find(text, name);
    if let Some(record) = found.map_err(|error| ReadError::new(name, error.line, &error.reason))? {
        tracing::debug!("{}: read as a snapshot", escape(name));
        return Ok(record);
    }
    // clinfo's reader passes over NULs, and would make a poor report of such a snapshot.
    if text.contains('\0') && text.replace('\0', "").contains(snapshot::NAME) {
        return Err(ReadError::new(name, None, SNAPSHOT_WITH_NULS));
    }
    let mut record = clinfo::read(text, name).map_err(|cause| {
        ReadError::new(name, None, &format!("neither a snapshot nor a clinfo report: {cause}"))
    })?;
    record.history.from_report = true;
    Ok(record)
}
