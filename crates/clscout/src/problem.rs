//! Something wrong with a machine's OpenCL, with its cause and its fix.

use std::fmt;

use crate::text::escape;

/// Something that hides a device, harms a program or leaves a report incomplete.
///
/// Discovery never fails: it returns the devices that it found, and problems that explain the rest.
///
/// ```
/// for problem in clscout::discover().problems() {
///     eprintln!("{}: {problem}", problem.severity());
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Problem {
    pub(crate) kind: ProblemKind,
    pub(crate) severity: Severity,
    pub(crate) driver: Option<String>,
    pub(crate) message: String,
    pub(crate) fix: Option<String>,
}

impl Problem {
    /// A problem that names no driver and no fix.
    pub fn new(kind: ProblemKind, severity: Severity, message: impl Into<String>) -> Self {
        Self { kind, severity, driver: None, message: message.into(), fix: None }
    }

    /// Names the driver at fault.
    #[must_use]
    pub fn with_driver(mut self, driver: impl Into<String>) -> Self {
        self.driver = Some(driver.into());
        self
    }

    /// Adds a fix.
    #[must_use]
    pub fn with_fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }

    /// What kind of problem it is.
    pub fn kind(&self) -> &ProblemKind {
        &self.kind
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The `.icd` file of the driver at fault, or else its library.
    pub fn driver(&self) -> Option<&str> {
        self.driver.as_deref()
    }

    /// The cause in plain words. It may quote a driver; `Display` prints it escaped.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to mend it: where there is one, a command that can be pasted into a shell.
    pub fn fix(&self) -> Option<&str> {
        self.fix.as_deref()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape(&self.message))
    }
}

/// How much a [`Problem`] matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing; nothing is broken.
    Note,
    /// Something is amiss, but the devices can be used.
    Warning,
    /// A device is missing or unusable.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The kinds of [`Problem`]. In text and JSON each is a word such as `no-loader`.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(from = "String", into = "String"))]
        #[non_exhaustive]
        pub enum ProblemKind {
            $($(#[$doc])* $variant,)*
            /// A kind from a later version's snapshot; [`as_str`](Self::as_str) gives its name.
            #[non_exhaustive]
            Other(String),
        }

        impl ProblemKind {
            /// Every kind that this version knows.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The kind's name, such as `no-loader`.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other(name) => name,
                }
            }
        }

        impl From<String> for ProblemKind {
            fn from(name: String) -> Self {
                match name.as_str() {
                    $($name => Self::$variant,)*
                    _ => Self::Other(name),
                }
            }
        }
    };
}

kinds! {
    /// No OpenCL loader could be loaded.
    NoLoader = "no-loader",
    /// The loader lists no platform.
    NoDrivers = "no-drivers",
    /// A driver lists no device.
    NoDevices = "no-devices",
    /// A driver returned an error, or nonsense, in place of a list.
    DriverError = "driver-error",
    /// A driver killed its process with a signal.
    Crash = "crash",
    /// A driver ended its process by calling `exit`.
    Exit = "exit",
    /// A driver stayed silent past the timeout.
    Hang = "hang",
    /// Drivers that work alone fail in one process.
    Clash = "clash",
    /// Loaders cannot read an `.icd` file.
    IcdMalformed = "icd-malformed",
    /// An `.icd` file names a library that does not exist.
    LibraryMissing = "library-missing",
    /// An `.icd` file names a library that cannot be loaded.
    LibraryUnloadable = "library-unloadable",
    /// Several `.icd` files name one library.
    DuplicateDriver = "duplicate-driver",
    /// A driver is installed, but the loader does not know of it.
    UnregisteredDriver = "unregistered-driver",
    /// A variable is set that the loader in use does not read.
    IgnoredVariable = "ignored-variable",
    /// The user may not open a device node.
    Permission = "permission",
    /// A device cannot build or run a trivial kernel.
    CannotBuild = "cannot-build",
    /// A report lacks part of what it should hold.
    IncompleteReport = "incomplete-report",
    /// One file of several could not be read.
    UnreadableFile = "unreadable-file",
    /// Part of a snapshot is at odds with the rest, or not understood, and was not used.
    IgnoredValue = "ignored-value",
    /// A GPU on the PCI bus has no OpenCL device.
    NoGpuDriver = "no-gpu-driver",
    /// A layer cannot be loaded.
    BadLayer = "bad-layer",
    /// This system has no OpenCL for a GPU that works otherwise.
    Unsupported = "unsupported",
    /// A kernel or a copy gave a result other than the one computed on the host.
    WrongResult = "wrong-result",
    /// No worker process could be started, so no driver was run.
    NoWorker = "no-worker",
}

impl From<ProblemKind> for String {
    fn from(kind: ProblemKind) -> Self {
        kind.as_str().to_owned()
    }
}

impl fmt::Display for ProblemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&escape(self.as_str()))
    }
}
