//! Why a program cannot be shown what was asked.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::machine::Selection;
use crate::text::escape;

/// Why there is no [`Environment`](super::Environment), or no [`Reservation`](super::Reservation).
/// Its text is safe to print.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// This is not Linux. Windows and macOS have no way to give one program its own drivers.
    Unsupported,
    /// No device was given.
    NoDevice,
    /// The devices are not all from one discovery.
    SeveralMachines,
    /// The loader that listed the devices is gone.
    NoLoader,
    /// The OpenCL library cannot be told which drivers to load.
    #[non_exhaustive]
    FixedDrivers {
        /// The library.
        loader: PathBuf,
    },
    /// It takes a layer to show just these devices, and the loader has none.
    #[non_exhaustive]
    NoLayers {
        /// The loader.
        loader: PathBuf,
        /// What the layer would have done, in plain words.
        task: String,
    },
    /// There is no folder that can hold a library and that no other user can change.
    #[non_exhaustive]
    NoPrivateFolder {
        /// Each folder that was tried, and why it does not do.
        tried: Vec<(PathBuf, io::Error)>,
    },
    /// A file of an enclosing run could not be read.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Fewer cards match than were asked for.
    #[non_exhaustive]
    TooFewCards {
        /// How many were asked for.
        wanted: usize,
        /// Those that match, and the reasons against the other devices.
        matching: Box<Selection>,
    },
    /// Enough cards match, but other jobs hold them or wait for them.
    #[non_exhaustive]
    Busy {
        /// How many were asked for.
        wanted: usize,
        /// How many match, free or not.
        matching: usize,
    },
    /// The machine is from a file, and has no cards to reserve.
    Recorded,
    /// The file whose locks are the reservations could not be opened or locked.
    #[non_exhaustive]
    Lock {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// No folder that outlasts a reboot can hold a library and is safe from other users.
    #[non_exhaustive]
    NoLastingFolder {
        /// Each folder that was tried, and why it does not do.
        tried: Vec<(PathBuf, io::Error)>,
    },
}

fn shown(path: &Path) -> String {
    escape(&path.to_string_lossy()).into_owned()
}

fn no_folder(
    f: &mut fmt::Formatter<'_>,
    tried: &[(PathBuf, io::Error)],
    name: &str,
) -> fmt::Result {
    f.write_str("no folder is safe for the program's drivers")?;
    for (path, cause) in tried {
        write!(f, "; {}: {}", shown(path), escape(&cause.to_string()))?;
    }
    write!(f, "; set {name} to a folder of your own")
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported => f.write_str("choosing a program's devices works on Linux only"),
            Self::NoDevice => f.write_str("there is no device to show"),
            Self::SeveralMachines => f.write_str("the devices are not all from one machine"),
            Self::NoLoader => f.write_str("the OpenCL loader can no longer be loaded"),
            Self::FixedDrivers { loader } => write!(
                f,
                "{} does not read OCL_ICD_VENDORS, so it cannot be given other drivers",
                shown(loader)
            ),
            Self::NoLayers { loader, task } => write!(
                f,
                "the loader {} has no layers, and it takes one to {task}; choose whole platforms, \
                 or put the folder of ocl-icd 2.3 or later first in LD_LIBRARY_PATH",
                shown(loader)
            ),
            Self::NoPrivateFolder { tried } => no_folder(f, tried, "TMPDIR"),
            Self::NoLastingFolder { tried } => no_folder(f, tried, "XDG_STATE_HOME"),
            Self::Io { path, cause } => write!(f, "cannot read {}: {cause}", shown(path)),
            Self::TooFewCards { wanted, matching } => write!(
                f,
                "too few cards match: {wanted} wanted, {} found",
                matching.devices().len()
            ),
            Self::Busy { wanted, matching } => write!(
                f,
                "too few cards are free: {wanted} wanted, of {matching} that match; other jobs hold \
                 them or wait for them"
            ),
            Self::Recorded => f.write_str("the cards of a recorded machine cannot be reserved"),
            Self::Lock { path, cause } => {
                write!(f, "cannot keep reservations as locks on {}: {cause}", shown(path))
            }
        }
    }
}

impl std::error::Error for Error {}
