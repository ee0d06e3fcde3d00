//! A compiler's options, in a form that every driver survives.

use std::ffi::CString;

use crate::machine::{Error, Result};

/// Adds `more` to the options so far.
pub(super) fn append(options: &mut String, more: &str) {
    let more = more.trim();
    if !options.is_empty() && !more.is_empty() {
        options.push(' ');
    }
    options.push_str(more);
}

/// The options as the driver is given them.
pub(super) fn for_driver(options: &str) -> Result<CString> {
    // PoCL reads the value that is not there, and crashes:
    // <https://github.com/pocl/pocl/blob/5066640d/lib/CL/pocl_build.c#L286-L298>
    if let Some(last @ ("-D" | "-I")) = options.split_ascii_whitespace().next_back() {
        return Err(Error::invalid(format!("the build option `{last}` lacks its value")));
    }
    // Options that are kept in a file have several lines, and most drivers split at spaces only, as
    // PoCL does: <https://github.com/pocl/pocl/blob/5066640d/lib/CL/pocl_build.c#L215>
    CString::new(options.replace(['\t', '\n', '\r'], " "))
        .map_err(|_| Error::invalid("the build options hold a NUL character"))
}
