//! Reads and writes the reports of the program clinfo (<https://github.com/Oblomov/clinfo>).
//!
//! A report is made of *rows*, most of which show the answer to one OpenCL query. It comes in one
//! of several *forms*, in which the same row looks like this:
//!
//! ```text
//! human (no flag)   Max clock frequency                             1980MHz
//! raw (--raw)       [NV/0]  CL_DEVICE_MAX_CLOCK_FREQUENCY           1980
//! JSON (--json)     "CL_DEVICE_MAX_CLOCK_FREQUENCY" : 1980
//! AMD's             Max clock frequency:                            1980Mhz
//! ```
//!
//! The last is from an unrelated program of the same name that comes with AMD's drivers, and is
//! only read. With `-l`, clinfo prints a *list* that has nothing but names.
//!
//! `read` and `write` share `table`, which has the labels, their order and the spellings of values.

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
pub(crate) use read::{ReportError, is_row, read};
