//! Opens a device, builds programs and runs kernels.

#[cfg(feature = "isolate")]
mod check;

#[cfg(feature = "isolate")]
pub(crate) use check::BuildJob;
