//! Reading and writing snapshots, through the library.

mod edits;
mod frozen;
mod reading;

use clscout::Discovery;
use clscout::snapshot::{ReadError, read_from};
use serde_json::Value;

/// A file of format 1. It must never be changed, and every version must read it.
const FROZEN: &str = include_str!("format1.json");

fn read(text: impl AsRef<[u8]>) -> Result<Discovery, ReadError> {
    read_from(text.as_ref(), "file")
}

/// The frozen file after an edit.
fn edited(edit: impl FnOnce(&mut Value)) -> String {
    let mut document = serde_json::from_str(FROZEN).unwrap();
    edit(&mut document);
    format!("{document:#}")
}

#[track_caller]
fn assert_refused(text: impl AsRef<[u8]>, reason: &str) {
    let error = read(text).unwrap_err().to_string();
    assert!(error.starts_with("file: ") && error.contains(reason), "{error}");
}
