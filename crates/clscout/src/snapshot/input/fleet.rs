//! Many machines, read one after another.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::thread;

use super::walk::{Found, Walk};
use super::{ReadError, read};
use crate::machine::Discovery;
use crate::record::{Origin, Record};
use crate::sys::pool::Pool;

/// The caller's own work on each machine soon bounds the gain, and each thread may hold 64 MiB.
const MAX_THREADS: usize = 4;
/// How many files are in hand for each thread, so that none has to wait.
const AHEAD: usize = 3;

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
    paths: Vec<PathBuf>,
    /// Started by the first call of `next`. A panic leaves it with the files that were to come.
    machines: Option<AssertUnwindSafe<Pool<Walk, Discovery>>>,
}

impl Fleet {
    /// The fleet in these files and folders. Nothing is read yet.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), machines: None }
    }
}

impl Iterator for Fleet {
    type Item = Discovery;

    fn next(&mut self) -> Option<Discovery> {
        let paths = std::mem::take(&mut self.paths);
        self.machines.get_or_insert_with(|| AssertUnwindSafe(start_reading(paths))).next()
    }
}

fn start_reading(paths: Vec<PathBuf>) -> Pool<Walk, Discovery> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = if cores == 1 { 0 } else { cores.min(MAX_THREADS) };
    Pool::new(Walk::new(paths), threads, AHEAD * threads + 1, |file: Found| {
        file.and_then(read).unwrap_or_else(Discovery::from)
    })
}

/// The machine that a [`Fleet`] gives for a file that it cannot read.
impl From<ReadError> for Discovery {
    fn from(error: ReadError) -> Self {
        let mut record = Record::new(Origin::File(error.file().to_owned()));
        record.problems.push(error.into());
        Self::from_record(record)
    }
}
