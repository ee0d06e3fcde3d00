//! clscout
#![deny(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod catalog;
mod value;

pub use catalog::{Group, Key, Object, Property, Unit, property};
pub use value::{
    DecodeError, Enum, Flags, FromValue, NameVersion, ParseVersionError, Value, Version,
};
