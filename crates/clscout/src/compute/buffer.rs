//! Typed memory on a device.

#![allow(unsafe_code)]

use std::fmt;
use std::marker::PhantomData;

use super::Compute;
use super::element::{self, Element};
use super::info::{check_context, queries};
use crate::catalog::property;
use crate::machine::{Device, Error, Result};
use crate::opencl::{RawHandle, objects};
use crate::value::Version;

/// The most zero bytes that are sent from the host in one write.
const ZEROS_AT_ONCE: usize = 256 << 10;

/// An array of `T` on a device.
///
/// Reads and writes run after the commands already in the queue, and wait until they are done.
///
/// ```
/// let compute = clscout::discover().select("any")?.open()?;
/// let buffer = compute.buffer::<f32>(4)?;
/// buffer.write_at(1, &[1.5, 2.5])?;
/// assert_eq!(buffer.to_vec()?, [0.0, 1.5, 2.5, 0.0]);
/// # Ok::<(), clscout::Error>(())
/// ```
#[doc(alias("cl_mem", "clGetMemObjectInfo"))]
pub struct Buffer<T> {
    handle: objects::Memory,
    compute: Compute,
    /// In elements. Their size in bytes fits a `usize`.
    len: usize,
    element: PhantomData<T>,
}

impl Compute {
    /// A buffer of `len` elements, all zero.
    ///
    /// # Errors
    ///
    /// If the device has no room for it.
    #[doc(alias = "clCreateBuffer")]
    pub fn buffer<T: Element>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::unset(self, len)?;
        buffer.clear()?;
        Ok(buffer)
    }

    /// A buffer that holds a copy of `values`.
    ///
    /// # Errors
    ///
    /// If the device has no room for it.
    pub fn buffer_from<T: Element>(&self, values: &[T]) -> Result<Buffer<T>> {
        if values.is_empty() {
            return Buffer::unset(self, 0);
        }
        let handle = objects::Memory::copy_of(self.context_handle(), element::as_bytes(values))?;
        Ok(Buffer { handle, compute: self.clone(), len: values.len(), element: PhantomData })
    }
}

impl<T: Element> Buffer<T> {
    const ELEMENT_SIZE: usize = {
        assert!(size_of::<T>() > 0, "the elements of a buffer cannot be of size zero");
        size_of::<T>()
    };

    queries!("cl_mem", "buffer", "size");

    /// A buffer that holds whatever its memory held before.
    pub(crate) fn unset(compute: &Compute, len: usize) -> Result<Self> {
        // OpenCL has no empty buffers, so an empty one has room for an element that nobody sees.
        let size = len.max(1).checked_mul(Self::ELEMENT_SIZE);
        let size = size.ok_or_else(|| {
            Error::invalid(format!("no memory can hold a buffer of {len} elements"))
        })?;
        let handle = objects::Memory::new(compute.context_handle(), size)?;
        Ok(Self { handle, compute: compute.clone(), len, element: PhantomData })
    }

    /// Works with a buffer that other code made.
    ///
    /// # Errors
    ///
    /// If it is null, of another context, or not a whole number of elements.
    ///
    /// # Safety
    ///
    /// `buffer` is null or a valid buffer of the library that `compute` calls. Its contents are
    /// initialised before they are read, and any host memory behind it outlives the result.
    pub unsafe fn from_raw(compute: &Compute, buffer: RawHandle) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let handle = unsafe { objects::Memory::retain(compute.live(), buffer) }?;
        let empty = Self { handle, compute: compute.clone(), len: 0, element: PhantomData };
        check_context(
            compute.device(),
            &empty.handle,
            property::buffer::CONTEXT,
            compute.context().raw(),
        )?;
        let (size, each) = (empty.get(property::buffer::SIZE)?, Self::ELEMENT_SIZE);
        if size % each != 0 {
            let reason = format!("a buffer of {size} bytes does not hold elements of {each} bytes");
            return Err(Error::invalid(reason));
        }
        Ok(Self { len: size / each, ..empty })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no element.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Replaces the whole contents.
    ///
    /// # Errors
    ///
    /// If `values` is not as long as the buffer, or the driver refuses.
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write(&self, values: &[T]) -> Result<()> {
        self.check_whole(values.len())?;
        self.write_at(0, values)
    }

    /// Replaces the elements from index `start` on.
    ///
    /// # Errors
    ///
    /// If they reach past the end, or the driver refuses.
    pub fn write_at(&self, start: usize, values: &[T]) -> Result<()> {
        self.write_bytes(self.offset(start, values.len())?, element::as_bytes(values))
    }

    /// Copies the whole contents into `values`.
    ///
    /// # Errors
    ///
    /// If `values` is not as long as the buffer, or the driver refuses.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read(&self, values: &mut [T]) -> Result<()> {
        self.check_whole(values.len())?;
        self.read_at(0, values)
    }

    /// Fills `values` with the elements from index `start` on.
    ///
    /// # Errors
    ///
    /// If they reach past the end, or the driver refuses.
    pub fn read_at(&self, start: usize, values: &mut [T]) -> Result<()> {
        let offset = self.offset(start, values.len())?;
        if values.is_empty() {
            return Ok(());
        }
        Ok(self.handle.read(self.compute.queue_handle(), offset, element::as_bytes_mut(values))?)
    }

    /// A copy of the whole contents.
    ///
    /// # Errors
    ///
    /// If the host has no room for it, or the driver refuses.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = Vec::new();
        values.try_reserve_exact(self.len).map_err(|cause| Error::invalid(cause.to_string()))?;
        values.resize(self.len, element::zero());
        self.read(&mut values)?;
        Ok(values)
    }

    /// Sets every element to zero.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clEnqueueFillBuffer")]
    pub fn clear(&self) -> Result<()> {
        let size = self.len * Self::ELEMENT_SIZE;
        // Where one write will do it costs little, and Oclgrind takes a filled buffer for unset. It
        // fills piece by piece, and its `hostMemoryStore` remembers only the last piece:
        // <https://github.com/jrprice/Oclgrind/blob/5597a379/src/plugins/Uninitialized.cpp>
        let worth_filling = size > ZEROS_AT_ONCE && self.compute.supports(Version::new(1, 2));
        if worth_filling && self.handle.fill_with_zeros(self.compute.queue_handle(), size).is_ok() {
            return self.compute.finish();
        }
        let zeros = vec![0; size.min(ZEROS_AT_ONCE)];
        (0..size).step_by(ZEROS_AT_ONCE).try_for_each(|offset| {
            self.write_bytes(offset, &zeros[..zeros.len().min(size - offset)])
        })
    }

    #[inline]
    pub(super) fn compute(&self) -> &Compute {
        &self.compute
    }

    fn write_bytes(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        Ok(self.handle.write(self.compute.queue_handle(), offset, bytes)?)
    }

    /// The byte offset of `count` elements at `start`, if they are all inside the buffer.
    fn offset(&self, start: usize, count: usize) -> Result<usize> {
        if start.checked_add(count).is_some_and(|end| end <= self.len) {
            return Ok(start * Self::ELEMENT_SIZE);
        }
        let len = self.len;
        Err(Error::invalid(format!(
            "{count} elements at index {start} do not fit a buffer of {len}"
        )))
    }

    fn check_whole(&self, count: usize) -> Result<()> {
        if count == self.len {
            return Ok(());
        }
        Err(Error::invalid(format!("the slice has {count} elements and the buffer {}", self.len)))
    }

    fn device(&self) -> &Device {
        self.compute.device()
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer([{}; {}] at {:?})", std::any::type_name::<T>(), self.len, *self.handle)
    }
}
