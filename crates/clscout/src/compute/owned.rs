//! One counted reference to an OpenCL object.

#![allow(unsafe_code)]

use std::fmt;

use crate::error::{Code, Error, Result};
use crate::opencl::{Api, Handle, RawHandle};

type Count = unsafe extern "system" fn(RawHandle) -> i32;

/// The kinds of object that are retained and released.
#[derive(Clone, Copy)]
pub(super) enum Class {
    Context,
    Queue,
    Program,
    Kernel,
    Buffer,
    Event,
}

impl Class {
    #[inline]
    fn release(self, api: &Api) -> Result<Count> {
        match self {
            Self::Context => api.clReleaseContext(),
            Self::Queue => api.clReleaseCommandQueue(),
            Self::Program => api.clReleaseProgram(),
            Self::Kernel => api.clReleaseKernel(),
            Self::Buffer => api.clReleaseMemObject(),
            Self::Event => api.clReleaseEvent(),
        }
    }

    /// The function that retains, its name, and its error for a handle that is not valid.
    fn retain(self, api: &Api) -> (Result<Count>, &'static str, Code) {
        match self {
            Self::Context => (api.clRetainContext(), "clRetainContext", Code::INVALID_CONTEXT),
            Self::Queue => {
                (api.clRetainCommandQueue(), "clRetainCommandQueue", Code::INVALID_COMMAND_QUEUE)
            }
            Self::Program => (api.clRetainProgram(), "clRetainProgram", Code::INVALID_PROGRAM),
            Self::Kernel => (api.clRetainKernel(), "clRetainKernel", Code::INVALID_KERNEL),
            Self::Buffer => {
                (api.clRetainMemObject(), "clRetainMemObject", Code::INVALID_MEM_OBJECT)
            }
            Self::Event => (api.clRetainEvent(), "clRetainEvent", Code::INVALID_EVENT),
        }
    }
}

/// A handle that is not null, and is released on drop.
pub(super) struct Owned {
    handle: Handle,
    release: Count,
}

impl Owned {
    /// Owns what `create` returns. It gets the place for the status of the function named `call`.
    ///
    /// # Safety
    ///
    /// Where it succeeds, `create` returns null or a new reference to a `class` object of `api`.
    #[inline]
    pub(super) unsafe fn create(
        api: &Api,
        class: Class,
        call: &'static str,
        create: impl FnOnce(&mut i32) -> RawHandle,
    ) -> Result<Self> {
        let release = class.release(api)?;
        let mut status = 0;
        let handle = create(&mut status);
        Error::check(call, status)?;
        if handle.is_null() {
            return Err(Error::NoObject { call });
        }
        Ok(Self { handle: Handle(handle), release })
    }

    /// Takes one more reference to someone else's object.
    ///
    /// # Safety
    ///
    /// `handle` is null or a valid `class` object of `api`.
    pub(super) unsafe fn retain(api: &Api, class: Class, handle: RawHandle) -> Result<Self> {
        let release = class.release(api)?;
        let (retain, call, invalid) = class.retain(api);
        // SAFETY: the caller vouches for a handle that is not null.
        let status = if handle.is_null() { invalid.number() } else { unsafe { retain?(handle) } };
        Error::check(call, status)?;
        Ok(Self { handle: Handle(handle), release })
    }

    #[inline]
    pub(super) fn raw(&self) -> RawHandle {
        self.handle.0
    }
}

impl Drop for Owned {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this gives up the one reference that `self` holds. OpenCL keeps the object until
        // the commands that use it have finished.
        unsafe { (self.release)(self.handle.0) };
    }
}

impl fmt::Debug for Owned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.handle.0.fmt(f)
    }
}
