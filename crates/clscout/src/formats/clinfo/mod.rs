//! The reports of the program clinfo: `read` takes them in, and `write` puts them out. The two
//! share `table`, which has clinfo's labels, order and spellings.

mod json_value;
#[cfg(feature = "snapshot-files")]
mod read;
#[cfg_attr(
    not(all(feature = "clinfo", feature = "snapshot-files")),
    allow(dead_code, unused_imports, reason = "the reader and the writer each use a part")
)]
mod table;
#[cfg(all(test, feature = "snapshot"))]
mod tests;
#[cfg(feature = "clinfo")]
pub(crate) mod write;

#[cfg(feature = "diff")]
pub(crate) use read::agrees;
#[cfg(feature = "snapshot-files")]
pub(crate) use read::read;
