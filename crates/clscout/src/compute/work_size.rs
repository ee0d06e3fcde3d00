//! How many work-items a launch has, and how they are grouped.

use crate::machine::{Error, Result};
use crate::opencl::objects::Range;

/// The work-items of a launch, in `N` dimensions: one, two or three.
///
/// Where the driver may choose the groups, pass a launch just a number or an array.
///
/// ```
/// use clscout::compute::WorkSize;
///
/// let tiles = WorkSize::new([1920, 1080]).local([16, 8]);
/// assert_eq!(WorkSize::from(100), WorkSize::new([100]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("NDRange", "global_work_size"))]
pub struct WorkSize<const N: usize> {
    pub(super) range: Range<N>,
}

impl<const N: usize> WorkSize<N> {
    /// This many work-items in each dimension. Drivers older than OpenCL 2.1 refuse a zero.
    pub const fn new(global: [usize; N]) -> Self {
        const { assert!(N >= 1 && N <= 3, "a launch has one, two or three dimensions") };
        Self { range: Range { global, local: None, offset: None } }
    }

    /// Sets the size of a work-group. Most devices need it to divide the whole.
    #[must_use]
    #[doc(alias = "local_work_size")]
    pub const fn local(self, local: [usize; N]) -> Self {
        Self { range: Range { local: Some(local), ..self.range } }
    }

    /// Sets the global id of the first work-item.
    #[must_use]
    #[doc(alias = "global_work_offset")]
    pub const fn offset(self, offset: [usize; N]) -> Self {
        Self { range: Range { offset: Some(offset), ..self.range } }
    }

    /// Drivers divide by the size of a group.
    #[inline]
    pub(super) fn check(&self) -> Result<()> {
        match self.range.local {
            Some(local) if local.contains(&0) => {
                Err(Error::invalid(format!("a work-group of {local:?} has no work-item")))
            }
            _ => Ok(()),
        }
    }
}

impl From<usize> for WorkSize<1> {
    fn from(global: usize) -> Self {
        Self::new([global])
    }
}

impl<const N: usize> From<[usize; N]> for WorkSize<N> {
    fn from(global: [usize; N]) -> Self {
        Self::new(global)
    }
}
