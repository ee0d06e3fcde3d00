//! Machines as text: our own snapshots, the reports of clinfo, and either from many nodes at once.
//! Nothing here opens a file.

pub(crate) mod clinfo;
#[cfg(feature = "snapshot-files")]
pub(crate) mod cluster;
#[cfg(feature = "snapshot-files")]
mod examination;
#[cfg(feature = "snapshot-files")]
mod redact;
#[cfg(feature = "snapshot-files")]
pub(crate) mod snapshot;

#[cfg(feature = "snapshot-files")]
pub(crate) use redact::redact;
