//! Windows.

#[cfg(feature = "isolate")]
pub(crate) mod devices;
#[cfg(any(feature = "isolate", feature = "snapshot-files"))]
pub(crate) mod files;
pub(crate) mod host;
pub(super) mod library;
#[cfg(feature = "isolate")]
pub(crate) mod package;
#[cfg(feature = "isolate")]
pub(crate) mod process;
#[cfg(feature = "isolate")]
pub(crate) mod registry;

/// Windows has no set-user-ID programs.
pub(crate) fn is_privileged() -> bool {
    false
}
