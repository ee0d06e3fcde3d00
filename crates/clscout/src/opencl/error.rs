//! Why a call into OpenCL gave nothing.

use std::fmt;

use crate::value::Code;

pub(super) type Result<T, E = CallError> = std::result::Result<T, E>;

/// Each variant names the function, such as `clCreateContext`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CallError {
    /// It returned an error.
    Failed(&'static str, Code),
    /// The loader or driver lacks it.
    Missing(&'static str),
    /// It reported success, and returned null in place of an object.
    NoObject(&'static str),
}

impl CallError {
    /// Turns the status that `call` returned into a result.
    #[inline]
    pub(super) fn check(call: &'static str, status: i32) -> Result<()> {
        match Code::new(status) {
            Code::SUCCESS => Ok(()),
            code => Err(Self::Failed(call, code)),
        }
    }

    /// What the function returned, or `CL_INVALID_OPERATION` where it returned no error.
    pub(crate) fn code(self) -> Code {
        match self {
            Self::Failed(_, code) => code,
            Self::Missing(_) | Self::NoObject(_) => Code::INVALID_OPERATION,
        }
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(call, code) => write!(f, "{call} failed with {code}"),
            Self::Missing(call) => write!(f, "the OpenCL library has no {call}"),
            Self::NoObject(call) => write!(f, "{call} reported success and returned nothing"),
        }
    }
}

impl std::error::Error for CallError {}
