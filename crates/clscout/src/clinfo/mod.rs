//! Reports in the forms of the program clinfo, for the scripts and people that expect them.
//!
//! [`Report`] writes them. They are read as snapshots are, wherever a file stands for a machine.

mod jobs;
#[cfg_attr(not(feature = "snapshot"), allow(dead_code, reason = "the reader uses the rest"))]
mod node;
#[cfg(feature = "snapshot")]
mod read;
mod subject;
#[cfg_attr(not(feature = "snapshot"), allow(unused, reason = "the reader uses the rest"))]
mod table;
#[cfg(all(test, feature = "snapshot"))]
mod tests;
mod write;

pub(crate) use jobs::{ClinfoJob, LoaderAnswers, LoaderJob};
#[cfg(feature = "snapshot")]
pub(crate) use read::{agrees, read};
pub use write::{Coverage, Format, Printout, Report};
