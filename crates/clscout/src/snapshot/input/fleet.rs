//! Many machines, read one after another.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, iter, thread};

use super::stream::{self, NodeOutputs, Opened};
use super::text::open_file;
use super::walk::{Found, Walk};
use super::{ReadError, machine, node};
use crate::formats::cluster::NodeOutput;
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
/// A file may hold what clush, pdsh or `srun --label` printed. Each label is then a machine, with
/// the label as its [`source`](Discovery::source), and they come in the order in which their output
/// ends. A node that answered with an error is like a file that cannot be read.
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
pub struct Fleet {
    /// `None` once the first call of `next` has started the reading.
    source: Option<AssertUnwindSafe<Source>>,
    /// A panic leaves it with the files that were to come.
    machines: AssertUnwindSafe<Machines>,
}

enum Source {
    Paths(Vec<PathBuf>),
    Stream { input: Box<dyn Read + Send>, name: String },
}

type Machines = Box<dyn Iterator<Item = Discovery> + Send>;

/// The file that each label was first met in.
#[derive(Clone, Default)]
struct Labels(Arc<Mutex<HashMap<String, Arc<str>>>>);

impl Labels {
    /// Puts the file's name before a label that an earlier file has too.
    fn tell_apart(&self, output: &mut NodeOutput, file: &Arc<str>) {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if files.entry(output.node.clone()).or_insert_with(|| Arc::clone(file)) != file {
            output.node = format!("{file}:{}", output.node);
        }
    }
}

/// What a file holds. Labelled output is read only once its turn has come.
enum Contents<R> {
    One(Discovery),
    Labelled(Box<NodeOutputs<R>>),
}

impl Fleet {
    /// The fleet in these files and folders. Nothing is read yet.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::of(Source::Paths(paths.into_iter().map(Into::into).collect()))
    }

    /// The fleet in a stream, such as standard input. A machine with no label is called `name`.
    ///
    /// ```
    /// use clscout::snapshot::Fleet;
    ///
    /// let output = "a: Number of platforms   0\nb: Number of platforms   0\n";
    /// let nodes: Vec<_> = Fleet::from_reader(output.as_bytes(), "-").collect();
    /// assert!(nodes.iter().map(|node| node.source()).eq([Some("a"), Some("b")]));
    /// ```
    pub fn from_reader(input: impl Read + Send + 'static, name: &str) -> Self {
        Self::of(Source::Stream { input: Box::new(input), name: name.to_owned() })
    }

    fn of(source: Source) -> Self {
        let machines: Machines = Box::new(iter::empty());
        Self { source: Some(AssertUnwindSafe(source)), machines: AssertUnwindSafe(machines) }
    }
}

impl Iterator for Fleet {
    type Item = Discovery;

    fn next(&mut self) -> Option<Discovery> {
        if let Some(AssertUnwindSafe(source)) = self.source.take() {
            *self.machines = source.start_reading();
        }
        self.machines.next()
    }
}

impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet").finish_non_exhaustive()
    }
}

impl Source {
    fn start_reading(self) -> Machines {
        match self {
            Self::Stream { input, name } => {
                Contents::of(stream::open(input, 0, &name)).machines(None)
            }
            Self::Paths(paths) => match paths.as_slice() {
                [path] if !path.is_dir() => Contents::of(open(path)).machines(None),
                _ => {
                    let labels = Labels::default();
                    let read = |file: Found| Contents::of(file.and_then(|path| open(&path)));
                    Box::new(
                        read_ahead(Walk::new(paths), read)
                            .flat_map(move |file| file.machines(Some(labels.clone()))),
                    )
                }
            },
        }
    }
}

fn open(path: &Path) -> Result<Opened<File>, ReadError> {
    let (file, size) = open_file(path)?;
    stream::open(file, size, &path.to_string_lossy())
}

impl<R: Read + Send + 'static> Contents<R> {
    fn of(opened: Result<Opened<R>, ReadError>) -> Self {
        match opened {
            Ok(Opened::Labelled(outputs)) => Self::Labelled(outputs),
            Ok(Opened::One(file)) => Self::One(file.parse(machine).unwrap_or_else(Discovery::from)),
            Err(error) => Self::One(error.into()),
        }
    }

    /// `labels` are those of other files, if there are any.
    fn machines(self, labels: Option<Labels>) -> Machines {
        let outputs = match self {
            Self::One(machine) => return Box::new(iter::once(machine)),
            Self::Labelled(outputs) => outputs,
        };
        let file = Arc::<str>::from(outputs.name());
        let source = Arc::clone(&file);
        let outputs = outputs.map(move |mut output| {
            if let (Ok(output), Some(labels)) = (&mut output, &labels) {
                labels.tell_apart(output, &source);
            }
            output
        });
        Box::new(read_ahead(outputs, move |output| {
            (output.and_then(|output| node::read(&output, node::name(&output, &file))))
                .unwrap_or_else(Discovery::from)
        }))
    }
}

fn read_ahead<I: Iterator<Item: Send + 'static>, R: Send + 'static>(
    items: I,
    read: impl Fn(I::Item) -> R + Send + Sync + 'static,
) -> Pool<I, R> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = if cores == 1 { 0 } else { cores.min(MAX_THREADS) };
    Pool::new(items, threads, AHEAD * threads + 1, read)
}

/// The machine that a [`Fleet`] gives for a file that it cannot read.
impl From<ReadError> for Discovery {
    fn from(error: ReadError) -> Self {
        let mut record = Record::new(Origin::File(error.file().to_owned()));
        record.problems.push(error.into());
        Self::from_record(record)
    }
}
