//! clscout
#![deny(unsafe_code)]
#![allow(dead_code, unused_imports)]

#[cfg(feature = "bench")]
pub mod bench;
mod catalog;
#[cfg(feature = "clinfo")]
pub mod clinfo;
pub mod compute;
#[cfg(feature = "snapshot")]
mod deep;
#[cfg(feature = "snapshot")]
pub mod diff;
mod discover;
#[cfg(feature = "doctor")]
pub mod doctor;
mod error;
mod identity;
#[cfg(feature = "isolate")]
mod install;
#[cfg(feature = "isolate")]
pub mod isolate;
#[cfg(feature = "isolate")]
mod job;
mod machine;
mod opencl;
mod problem;
mod record;
#[cfg(feature = "run")]
pub mod run;
mod select;
#[cfg(feature = "snapshot")]
pub mod snapshot;
pub mod text;
mod value;

pub use catalog::{Group, Key, Object, Property, Unit, property};
pub use discover::{Options, discover};
pub use error::{Code, Error, Query, Result, Silence};
pub use identity::DeviceClass;
pub use machine::{
    AmdFreeMemory, AmdTopology, Device, DeviceIndex, DeviceType, Discovery, Field, ParseError,
    PciAddress, Platform, Summary, Uuid,
};
pub use opencl::RawHandle;
pub use problem::{Problem, ProblemKind, Severity};
pub use record::Driver;
pub use select::{Reason, ReasonKind, Rejection, Selection, Selector, SelectorError};
pub use value::{
    DecodeError, Enum, Flags, FromValue, NameVersion, ParseVersionError, Value, Version,
};
