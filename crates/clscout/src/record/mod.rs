//! A machine as plain data: what a worker reports, a snapshot stores and a clinfo report becomes.

mod answer;
mod deep;

use std::collections::BTreeMap;
use std::fmt;

pub(crate) use answer::{Answer, Answers, MAX_ANSWER, typed};
pub(crate) use deep::{DeepRecord, FormatRecord};

use crate::problem::Problem;
use crate::value::Layout;

/// The most platforms that a machine may have.
pub(crate) const MAX_PLATFORMS: usize = 256;
/// The most devices that a platform may have.
pub(crate) const MAX_DEVICES: usize = 4096;

/// Everything that is known of one machine.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub origin: Origin,
    pub layout: Layout,
    /// The path of the loader that listed the platforms.
    pub loader: Option<String>,
    pub platforms: Vec<PlatformRecord>,
    pub problems: Vec<Problem>,
    pub history: History,
}

impl Record {
    /// A machine with no platform, in this host's layout.
    pub(crate) fn new(origin: Origin) -> Self {
        let (platforms, problems, history) = Default::default();
        Self { origin, layout: Layout::HOST, loader: None, platforms, problems, history }
    }
}

/// The ways in which a record may say less than the drivers did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct History {
    /// The answers were rebuilt from a clinfo report, and are not the drivers' own bytes.
    pub from_report: bool,
    /// Some devices of the machine were left out.
    pub partial: bool,
    /// UUIDs and home folders were taken out.
    pub redacted: bool,
}

/// Entries of a snapshot that this version cannot read, kept to be written again: JSON text, by
/// section and name.
pub(crate) type Foreign = BTreeMap<(&'static str, String), String>;

/// Where a record came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// This machine, asked in this process or in a worker.
    Host,
    /// A file, under the name that the user gave.
    File(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PlatformRecord {
    /// The loader's number for it. It is not the position where a record holds part of a machine.
    pub index: usize,
    pub driver: Option<Driver>,
    pub answers: Answers,
    pub foreign: Foreign,
    pub devices: Vec<DeviceRecord>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DeviceRecord {
    /// The platform's number for it.
    pub index: usize,
    /// The id that it had on the whole machine, where the record holds part of one. It overrides
    /// the id that the answers would give, and no two devices of a record have the same.
    pub id: Option<String>,
    pub answers: Answers,
    pub foreign: Foreign,
    pub deep: DeepRecord,
}

/// The files behind a platform.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Driver {
    pub(crate) icd: Option<String>,
    pub(crate) library: String,
}

impl Driver {
    /// The `.icd` file that registers the driver, unless something else does.
    pub fn icd(&self) -> Option<&str> {
        self.icd.as_deref()
    }

    /// The driver's shared library, as a path or a name for the dynamic linker.
    pub fn library(&self) -> &str {
        &self.library
    }

    /// What a problem calls this driver.
    pub(crate) fn name(&self) -> &str {
        self.icd().unwrap_or(&self.library)
    }
}

impl Problem {
    /// Names the driver at fault, where it is known.
    pub(crate) fn blaming(self, driver: Option<&Driver>) -> Self {
        Self { driver: driver.map(|driver| driver.name().to_owned()), ..self }
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::escape(self.name()))
    }
}
