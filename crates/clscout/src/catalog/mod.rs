//! Every query that OpenCL objects answer: its id, names, type, unit, and what provides it.
//!
//! A new query is one new row in a file under `rows/`.

mod constants;
mod decode;
#[cfg(any(test, feature = "run", feature = "snapshot-files"))]
mod encode;
mod format;
mod group;
mod key;
mod kind;
mod lookup;
mod object;
pub mod property;
mod query;
mod row;
mod rows;
mod suggest;
#[cfg(test)]
mod tests;
mod unit;

pub(crate) use decode::text;
pub use group::Group;
pub use key::Key;
pub(crate) use kind::Kind;
pub use object::Object;
pub use query::Query;
pub use row::Property;
pub(crate) use suggest::nearest;
pub use unit::Unit;
