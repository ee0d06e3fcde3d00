//! What an examination found.

use std::fmt;

use serde::Serialize;

use super::{Verdict, Versions};
use crate::collect::facts::Facts;
use crate::machine::Discovery;
use crate::problem::{Problem, Severity};

/// The verdict, the chain from the loader to each device, and the problems along it.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) chain: Vec<Link>,
    pub(super) problems: Vec<Problem>,
    pub(super) verdict: Verdict,
    pub(super) versions: Versions,
    pub(crate) facts: Facts,
}

impl Report {
    /// Which devices work, which GPUs do not, and what to do first.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The versions of clscout, the system and the drivers.
    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    /// The loaders, variables, layers, drivers and GPUs, in that order.
    pub fn chain(&self) -> &[Link] {
        &self.chain
    }

    /// Errors, then warnings, then notes. Of two errors, fix the earlier first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether there is no error. A machine with no device always has one.
    pub fn is_healthy(&self) -> bool {
        self.problems.iter().all(|problem| problem.severity() < Severity::Error)
    }

    /// How many problems have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity() == severity).count()
    }

    /// The platforms and devices that were examined.
    pub fn discovery(&self) -> &Discovery {
        &self.facts.found
    }
}

/// One thing that stands between a program and a device, with the things that it leads to.
///
/// Its text may come from a driver or a file: [escape](crate::text::escape) it for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Link {
    pub(super) kind: LinkKind,
    pub(super) name: String,
    pub(super) detail: Option<String>,
    pub(super) severity: Option<Severity>,
    pub(super) links: Vec<Link>,
}

impl Link {
    /// What sort of thing it is.
    pub fn kind(&self) -> LinkKind {
        self.kind
    }

    /// Its path, name or address.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was found out about it, in a few words.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// How badly it is broken, or `None` if it is sound.
    pub fn severity(&self) -> Option<Severity> {
        self.severity
    }

    /// What it leads to: a driver to its library and platforms, and a platform to its devices.
    pub fn links(&self) -> &[Link] {
        &self.links
    }
}

/// The kinds of [`Link`]. In text and JSON each is a word such as `other-loader`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LinkKind {
    /// The OpenCL library in use.
    Loader,
    /// A loader that is installed and not in use.
    OtherLoader,
    /// An environment variable that is set, as `NAME=value`.
    Variable,
    /// A layer between programs and drivers.
    Layer,
    /// The vendors folder, which holds the `.icd` files.
    Folder,
    /// An `.icd` file, or a library that is registered without one.
    Driver,
    /// The file that a driver's name leads to.
    Library,
    /// A line that a driver prints as it starts.
    Output,
    /// A platform, by its index and name.
    Platform,
    /// A device, by its index and name.
    Device,
    /// A GPU that the system shows.
    Gpu,
    /// A key of the Windows registry in which the loader looks for drivers or layers.
    Key,
    /// The Windows app package that brings OpenCLOn12.
    Package,
}

impl fmt::Display for LinkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loader => "loader",
            Self::OtherLoader => "other-loader",
            Self::Variable => "variable",
            Self::Layer => "layer",
            Self::Folder => "folder",
            Self::Driver => "driver",
            Self::Library => "library",
            Self::Output => "output",
            Self::Platform => "platform",
            Self::Device => "device",
            Self::Gpu => "gpu",
            Self::Key => "key",
            Self::Package => "package",
        })
    }
}
