//! Format 1. It is promised for good: keys may be added, and none may change its meaning.

mod answers;
mod document;
mod edits;
mod errors;
mod images;
mod parse;
mod pretty;
mod schema;
mod section;
#[cfg(test)]
mod tests;
mod value;
mod write;

pub(super) use answers::from_hex;
pub(super) use parse::{Fault, parse};
pub use schema::schema;
pub(super) use write::write;

/// The value of the key `format`, in this format and every later one.
pub(super) const NAME: &str = "clscout-snapshot";
/// The value of the key `format_version`.
const VERSION: u64 = 1;
