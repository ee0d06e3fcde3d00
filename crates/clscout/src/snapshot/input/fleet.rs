//! Many machines, read one after another.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::ReadError;
use super::readers::{Readers, Reading};
use super::walk::Walk;
use crate::machine::Discovery;
use crate::record::{Origin, Record};

/// The machines in some files and folders. A few are read ahead, on other threads; beyond
/// that, only those that the caller keeps stay in memory.
///
/// Paths are read in the order given. A folder is read with all below it, by name, with `node2`
/// before `node10`; names that start with a dot are passed over. A file that cannot be read gives
/// a machine with no platform and one problem, of the kind
/// [`UnreadableFile`](crate::ProblemKind::UnreadableFile).
///
/// ```
/// for node in clscout::snapshot::Fleet::new(["nodes/"]) {
///     for device in node.devices().filter(|device| device.memory() >= Some(40_000_000_000)) {
///         println!("{}: {device}", node.source().unwrap_or_default());
///     }
///     for problem in node.problems() {
///         eprintln!("{problem}");
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Fleet {
    files: Walk,
    readers: Readers,
    ahead: VecDeque<Result<Reading, ReadError>>,
}

impl Fleet {
    /// The fleet in these files and folders. Nothing is read yet.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let files = Walk::new(paths.into_iter().map(Into::into).collect());
        Self { files, readers: Readers::start(), ahead: VecDeque::new() }
    }
}

impl Iterator for Fleet {
    type Item = Discovery;

    fn next(&mut self) -> Option<Discovery> {
        let more = self.files.by_ref().take(self.readers.ahead() - self.ahead.len());
        self.ahead.extend(more.map(|file| file.map(|path| self.readers.read(path))));
        Some(self.ahead.pop_front()?.and_then(Reading::wait).unwrap_or_else(Discovery::from))
    }
}

/// The machine that a [`Fleet`] gives for a file that it cannot read.
impl From<ReadError> for Discovery {
    fn from(error: ReadError) -> Self {
        let mut record = Record::new(Origin::File(error.file().to_owned()));
        record.problems.push(error.into());
        Self::from_record(record)
    }
}
