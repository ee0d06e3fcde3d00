//! Reads machines from files, whichever kind they turn out to be.

mod error;
mod fleet;
mod node;
mod stream;
mod text;
mod walk;

use std::io::Read;
use std::path::Path;

pub use error::ReadError;
pub use fleet::Fleet;
pub(crate) use text::{HAS_NULS, TextFile};

use crate::formats::{clinfo, snapshot};
use crate::machine::Discovery;
use crate::record::Record;
use crate::text::escape;
use stream::Opened;

/// The largest file that is read: 64 MiB.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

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
/// snapshot nor a report. Also if it has the output of several nodes, which is for a [`Fleet`].
pub fn read(path: impl AsRef<Path>) -> Result<Discovery, ReadError> {
    let (file, size) = text::open_file(path.as_ref())?;
    only_machine(file, size, &path.as_ref().to_string_lossy())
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
    only_machine(input, 0, name)
}

fn only_machine(input: impl Read, size: u64, name: &str) -> Result<Discovery, ReadError> {
    let outputs = match stream::open(input, size, name)? {
        Opened::One(file) => return file.parse(machine),
        Opened::Labelled(outputs) => outputs,
    };
    match outputs.take(2).collect::<Result<Vec<_>, _>>()?.as_slice() {
        [] => Err(ReadError::new(name, None, "it is empty")),
        [only] => node::read(only, name),
        [first, second, ..] => {
            let reason = format!(
                "it holds several machines, such as {} and {}, and one is needed here; take one \
                 node's lines out with grep",
                first.node, second.node
            );
            Err(ReadError::new(name, None, &reason))
        }
    }
}

fn machine(text: &str, name: &str) -> Result<Discovery, ReadError> {
    let mut record = record(text, name)?;
    record.problems = record.problems.into_iter().map(|it| it.with_source(name)).collect();
    Ok(Discovery::from_record(record))
}

fn record(text: &str, name: &str) -> Result<Record, ReadError> {
    let found = snapshot::find(text, name);
    if let Some(record) = found.map_err(|error| ReadError::new(name, error.line, &error.reason))? {
        tracing::debug!("{}: read as a snapshot", escape(name));
        return Ok(record);
    }
    // clinfo's reader passes over NULs, and would make a poor report of such a snapshot.
    if text.contains('\0') && text.replace('\0', "").contains(snapshot::NAME) {
        return Err(ReadError::new(name, None, HAS_NULS));
    }
    let mut record = clinfo::read(text, name).map_err(|clinfo::ReportError(cause)| {
        ReadError::new(name, None, &format!("neither a snapshot nor a clinfo report: {cause}"))
    })?;
    record.history.from_report = true;
    Ok(record)
}
