//! The names of the flags and constants that answers are made of.

mod enums;
mod flags;
mod vendor_flags;

pub(super) use enums::*;
pub(super) use flags::*;
pub(super) use vendor_flags::*;
