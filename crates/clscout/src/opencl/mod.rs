//! The calls into OpenCL that discovery needs: loading, listing and asking.

#![allow(unsafe_code)]

mod api;
mod foreign;
#[cfg(feature = "isolate")]
pub(crate) mod icd;
mod list;
mod live;
pub(crate) mod loader;
#[cfg(feature = "isolate")]
pub(crate) mod owner;
pub(crate) mod query;
#[cfg(feature = "isolate")]
mod slots;

use std::ffi::c_void;

pub(crate) use api::Api;
pub(crate) use live::{Live, LiveDevice, LivePlatform, SubDevice};

/// An OpenCL object as C sees it: `cl_device_id`, `cl_context` and the like.
///
/// It is the same type as the handles of the `opencl3`, `cl3` and `ocl` crates.
pub type RawHandle = *mut c_void;

/// A raw handle that may cross threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Handle(pub RawHandle);

impl Handle {
    pub(crate) const NULL: Self = Self(std::ptr::null_mut());
}

// SAFETY: a handle is only ever passed to OpenCL, whose calls are thread-safe from 1.1 on except
// for those that change a kernel (specification, appendix A). Kernels guard those themselves.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}
