//! Opens a device, builds programs and runs kernels.
//!
//! ```
//! const SOURCE: &str = "
//!     kernel void scale(global float *values, float factor) {
//!         values[get_global_id(0)] *= factor;
//!     }";
//!
//! let compute = clscout::discover().select("gpu else cpu")?.open()?;
//! let scale = compute.program(SOURCE).build()?.kernel("scale")?;
//! let values = compute.buffer_from(&[1.0_f32, 2.0, 3.0])?;
//! // SAFETY: the arguments are those of `scale`, and each work-item has its own element.
//! unsafe { scale.enqueue(values.len(), (&values, 10.0_f32)) }?;
//! assert_eq!(values.to_vec()?, [10.0, 20.0, 30.0]);
//! # Ok::<(), clscout::Error>(())
//! ```
//!
//! Each object keeps what it needs alive and is released when it is dropped, so they may be dropped
//! in any order, even while a kernel runs. All are `Send`, and all but [`Kernel`] are `Sync`.
//!
//! # Raw handles
//!
//! `raw` lends an object's handle for as long as the object lives, and `from_raw` takes a reference
//! of its own to someone else's. Handles belong to the OpenCL library that found the device. That
//! is the system's loader, which other crates call too, unless the device was found with another
//! loader or by a worker process. A worker's device may be opened through its driver alone, and
//! the system's loader need not know such handles: share only those of [`discover`](crate::discover).

mod argument;
mod buffer;
mod builder;
#[cfg(feature = "cache")]
mod cache;
#[cfg(feature = "isolate")]
mod check;
mod element;
mod event;
mod info;
mod kernel;
mod open;
mod options;
mod parameter;
mod program;
mod source;
mod work_size;

pub use argument::{Argument, Arguments, Local};
pub use buffer::Buffer;
pub use builder::ProgramBuilder;
#[cfg(feature = "isolate")]
pub use check::{Check, Report};
#[cfg(feature = "isolate")]
pub(crate) use check::{CheckInput, CheckOutcome};
pub use element::Element;
pub use event::{Event, Status, Times};
pub use kernel::Kernel;
pub use open::{Compute, Context, Queue};
pub use program::Program;
pub use source::Source;
pub use work_size::WorkSize;
