//! The lines of a report that no recorded answer holds. They are asked in a worker, and only when
//! they are to be printed.

mod loader;
mod multiple;

pub(crate) use loader::{LoaderAnswers, LoaderJob};
pub(super) use loader::{Named, NullAnswers};
pub(crate) use multiple::ClinfoJob;
pub(super) use multiple::{Multiple, multiples};
