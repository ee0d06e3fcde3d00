//! Finds every OpenCL device, says what it can do, picks the right one and opens it.
//!
//! ```
//! use clscout::{Value, property};
//!
//! let found = clscout::discover();
//! for problem in found.problems() {
//!     eprintln!("{}: {problem}", problem.severity());
//! }
//!
//! let device = found.select("gpu and fp64 and memory >= 4GB else cpu")?;
//! let units: u32 = device.get(property::MAX_COMPUTE_UNITS)?;
//! let memory: Value = device.query("global_mem_size")?;
//! println!("{device} has {units} units and {memory} bytes");
//!
//! let compute = device.open()?;
//! let program = compute.program("kernel void up(global int *x) { x[0]++; }").build()?;
//! let [up] = program.kernels(["up"])?;
//! # Ok::<(), clscout::Error>(())
//! ```
//!
//! OpenCL is loaded at run time, so a program builds and starts where there is none, and
//! [`Discovery::problems`] then says what is missing.
//!
//! | To | See |
//! |---|---|
//! | List platforms and devices | [`discover`], [`Discovery`] |
//! | Ask a device | [`Device`], the keys in [`property`], [`Summary`] |
//! | Choose one, and say why | [`Selector`], [`Selection`] |
//! | Remember it | [`Device::id`] |
//! | Build programs and run kernels | [`compute`] |
//! | Work beside `opencl3` or `ocl` | [`Device::raw`], [`Device::from_raw_queue`] |
//!
//! # Features
//!
//! None is on by default. All but the first two turn `isolate` on too.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `Serialize` for devices, platforms, values and problems |
//! | `cache` | A cache of program binaries |
//! | `isolate` | Drivers in a worker process, where a crash or a hang does no harm |
//! | `snapshot` | The modules `snapshot` and `diff`: saved machines and clinfo reports, as the same types |
//! | `clinfo` | Reports in clinfo's formats |
//! | `doctor` | What is broken, and how to mend it |
//! | `run` | Other programs on chosen or recorded devices |
//! | `bench` | Measured compute, bandwidth and latency |

#![deny(unsafe_code)]
// Parts of the core serve only some features, so what is unused is judged with those on.
#![cfg_attr(
    not(all(feature = "doctor", feature = "run", feature = "snapshot")),
    allow(dead_code, unused_imports)
)]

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
    AmdFreeMemory, AmdTopology, Device, DeviceIndex, DeviceType, Discovery, Field, PciAddress,
    Platform, Summary, Uuid,
};
pub use opencl::RawHandle;
pub use problem::{Problem, ProblemKind, Severity};
pub use record::Driver;
pub use select::{Reason, ReasonKind, Rejection, Selection, Selector, SelectorError};
pub use value::{DecodeError, Enum, Flags, FromValue, NameVersion, ParseError, Value, Version};
