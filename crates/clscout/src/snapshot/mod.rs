//! Saves a machine as JSON, and reads machines from snapshots and clinfo reports.
//!
//! A machine that was read is a [`Discovery`] like any other, and reading it loads no driver.
//!
//! ```
//! use clscout::snapshot::{self, Snapshot};
//!
//! let found = clscout::discover();
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("node.json");
//! Snapshot::new(&found).save(&path)?;
//!
//! let recorded = snapshot::read(&path)?;
//! assert!(recorded.devices().map(|d| d.name()).eq(found.devices().map(|d| d.name())));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod input;
mod save;

use std::collections::HashSet;
use std::path::Path;
use std::{fmt, io};

pub use crate::formats::snapshot::schema;
pub use crate::machine::Deep;
pub use crate::record::{Access, ImageFormat, ImageType};
pub use input::{Fleet, MAX_FILE_BYTES, ReadError, read, read_from};
#[cfg(any(feature = "bench", feature = "check"))]
pub(crate) use input::{HAS_NULS, TextFile};

use crate::formats::{self, redact};
use crate::machine::{Device, Discovery};
use crate::problem::Problem;
use crate::record::Record;
use crate::system::{Root, identity};
use crate::value::DeviceIndex;

/// A machine's answers, ready to be saved. `Display` gives the JSON.
///
/// ```
/// use clscout::{DeviceType, snapshot::Snapshot};
///
/// let found = clscout::discover();
/// let gpus = Snapshot::new(&found).only(found.devices_of_type(DeviceType::Gpu));
/// println!("{}", gpus.redacted());
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    record: Record,
    only: Option<HashSet<DeviceIndex>>,
    redact: bool,
}

impl Snapshot {
    /// Records a machine. One that was found in this process is asked every query now.
    pub fn new(machine: &Discovery) -> Self {
        Self { record: machine.record().into_owned(), only: None, redact: false }
    }

    /// Saves these problems in place of the machine's own, such as those of a diagnosis.
    #[must_use]
    pub fn with_problems(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.record.problems = problems.into_iter().collect();
        self
    }

    /// Keeps only these devices and their platforms. Each keeps its index and its id.
    #[must_use]
    pub fn only(mut self, devices: impl IntoIterator<Item = Device>) -> Self {
        let kept = devices.into_iter().map(|device| device.index());
        self.only = Some(kept.filter(|index| self.keeps(*index)).collect());
        self
    }

    /// Takes out what could identify a card or a person, for a public bug report.
    ///
    /// UUIDs and LUIDs go, and ids are made anew without them. Home folders become `~`, and the
    /// names of this user and this host become `USER` and `HOST`. Answers to queries that this version does not know go too, since they may hold anything.
    #[must_use]
    pub fn redacted(self) -> Self {
        Self { redact: true, ..self }
    }

    /// Writes the snapshot to a file, which is at all times either the old one or the new one.
    ///
    /// A symbolic link is followed, and an existing file keeps its permissions. A pipe or a
    /// device is written to as it is.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or would be past [`MAX_FILE_BYTES`] and so could not be read
    /// again. An existing file is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let json = self.to_string();
        if json.len() as u64 > MAX_FILE_BYTES {
            let reason = "the snapshot is past the limit of 64 MiB; save fewer devices at a time";
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        save::atomically(path.as_ref(), json.as_bytes())
    }

    fn keeps(&self, index: DeviceIndex) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&index))
    }
}

/// The JSON, which ends in a line feed.
impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut machine = Discovery::from_record(self.record.clone());
        if self.redact {
            machine = redact(&machine, &identity::personal(&Root::from_env()));
        }
        let json = formats::snapshot::write(&machine, |index| self.keeps(index));
        writeln!(f, "{}", json.map_err(|_| fmt::Error)?)
    }
}
