//! OpenCL's calling conventions: codes, output parameters, and a stop for panics.
//!
//! The shim runs inside other programs, so it must write no further than the caller allows, and
//! must never unwind into C. Each entry point wraps its raw pointers in [`InfoOut`] or [`ListOut`],
//! and runs its body under [`guard`]. The code behind the entry points is then safe Rust.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

/// Any OpenCL object. It is an address that is compared and passed on, so it needs no pointer type.
pub(crate) type Handle = usize;
pub(crate) type Code = i32;
pub(crate) type Result<T = ()> = std::result::Result<T, Code>;

/// An output parameter that may be `NULL`.
pub(crate) type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

pub(crate) const SUCCESS: Code = 0;
pub(crate) const DEVICE_NOT_FOUND: Code = -1;
pub(crate) const DEVICE_NOT_AVAILABLE: Code = -2;
pub(crate) const OUT_OF_HOST_MEMORY: Code = -6;
pub(crate) const DEVICE_PARTITION_FAILED: Code = -18;
pub(crate) const INVALID_VALUE: Code = -30;
pub(crate) const INVALID_DEVICE_TYPE: Code = -31;
pub(crate) const INVALID_PLATFORM: Code = -32;
pub(crate) const INVALID_DEVICE: Code = -33;
pub(crate) const INVALID_CONTEXT: Code = -34;
pub(crate) const INVALID_QUEUE_PROPERTIES: Code = -35;
pub(crate) const INVALID_COMMAND_QUEUE: Code = -36;
pub(crate) const INVALID_OPERATION: Code = -59;
pub(crate) const PLATFORM_NOT_FOUND: Code = -1001;

pub(crate) const DEVICE_TYPE: u32 = 0x1000;
pub(crate) const DEVICE_PLATFORM: u32 = 0x1031;
pub(crate) const CONTEXT_PLATFORM: usize = 0x1084;

pub(crate) fn set<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

pub(crate) fn check(code: Code) -> Result {
    if code == SUCCESS { Ok(()) } else { Err(code) }
}

/// What a call stores in its output parameter, or zero if it stores nothing.
pub(crate) fn receive<T: From<u8>>(call: impl FnOnce(Out<'_, T>) -> Code) -> Result<T> {
    let mut value = MaybeUninit::new(T::from(0));
    check(call(Some(&mut value)))?;
    // SAFETY: it started as zero, and OpenCL only ever stores a number in it.
    Ok(unsafe { value.assume_init() })
}

/// Runs the body of an entry point. A panic becomes an error code, and prints nothing.
pub(crate) fn guard<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    // The shared library has a standard library of its own, so the host's hook stays as it is.
    #[cfg(shared_library)]
    {
        static SILENCE: std::sync::Once = std::sync::Once::new();
        SILENCE.call_once(|| panic::set_hook(Box::new(|_| ())));
    }
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(OUT_OF_HOST_MEMORY))
}

/// The body of an entry point that returns a code.
pub(crate) fn status(body: impl FnOnce() -> Result) -> Code {
    guard(body).err().unwrap_or(SUCCESS)
}

/// The body of an entry point that returns an object and stores a code.
pub(crate) fn create(code: Out<'_, Code>, body: impl FnOnce() -> Result<Handle>) -> Handle {
    let result = guard(body);
    set(code, result.err().unwrap_or(SUCCESS));
    result.unwrap_or(0)
}

/// The last three parameters of a `clGet…Info` call.
pub(crate) struct InfoOut<'a> {
    capacity: usize,
    value: *mut c_void,
    pub(crate) size: Out<'a, usize>,
}

impl<'a> InfoOut<'a> {
    /// # Safety
    ///
    /// `value` is null, or has room for `capacity` bytes for as long as the result lives.
    pub(crate) unsafe fn new(capacity: usize, value: *mut c_void, size: Out<'a, usize>) -> Self {
        Self { capacity, value, size }
    }

    /// The room in the caller's buffer, or `None` where it only asks for the size.
    pub(crate) fn capacity(&self) -> Option<usize> {
        (!self.value.is_null()).then_some(self.capacity)
    }

    pub(crate) fn write(self, bytes: &[u8]) -> Result {
        if let Some(capacity) = self.capacity() {
            if capacity < bytes.len() {
                return Err(INVALID_VALUE);
            }
            // SAFETY: `new` was promised room for `capacity` bytes, in memory that is not ours.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.value.cast(), bytes.len()) };
        }
        set(self.size, bytes.len());
        Ok(())
    }
}

/// The last three parameters of a call that lists objects.
pub(crate) struct ListOut<'a> {
    capacity: u32,
    items: *mut Handle,
    pub(crate) count: Out<'a, u32>,
}

impl<'a> ListOut<'a> {
    /// Refuses the combinations that the specification forbids.
    ///
    /// # Safety
    ///
    /// `items` is null, or has room for `capacity` handles for as long as the result lives.
    pub(crate) unsafe fn new(
        capacity: u32,
        items: *mut Handle,
        count: Out<'a, u32>,
    ) -> Result<Self> {
        let useless = if items.is_null() { count.is_none() } else { capacity == 0 };
        if useless { Err(INVALID_VALUE) } else { Ok(Self { capacity, items, count }) }
    }

    /// Stores as many handles as fit, and the number of all. An empty list is the error `if_empty`.
    pub(crate) fn write(self, handles: &[Handle], if_empty: Code) -> Result {
        if !self.items.is_null() {
            let length = handles.len().min(self.capacity as usize);
            // SAFETY: `new` was promised room for `capacity` handles, in memory that is not ours.
            unsafe { ptr::copy_nonoverlapping(handles.as_ptr(), self.items, length) };
        }
        set(self.count, u32::try_from(handles.len()).unwrap_or(u32::MAX));
        if handles.is_empty() { Err(if_empty) } else { Ok(()) }
    }
}

/// An input array, empty where the pointer is null.
///
/// # Safety
///
/// `items` is null, or points to `count` items that outlive the result.
pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if items.is_null() { &[] } else { unsafe { slice::from_raw_parts(items, count) } }
}

/// The name-value pairs of a property list, without the zero that ends it.
///
/// # Safety
///
/// `list` is null, or points to such a list, which outlives the result.
pub(crate) unsafe fn properties<'a, T: Default + PartialEq>(list: *const T) -> &'a [[T; 2]] {
    let mut pairs = 0;
    // SAFETY: each name that is not zero is followed by a value and another name.
    while !list.is_null() && unsafe { list.add(2 * pairs).read() } != T::default() {
        pairs += 1;
    }
    // SAFETY: the pairs were just counted.
    unsafe { array(list.cast(), pairs) }
}

/// The platform that a context's properties name.
pub(crate) fn named_platform(properties: &[[usize; 2]]) -> Option<Handle> {
    properties.iter().find(|[name, _]| *name == CONTEXT_PLATFORM).map(|[_, value]| *value)
}

/// Handles or sizes as the bytes of an answer.
pub(crate) fn word_bytes(words: impl IntoIterator<Item = usize>) -> Vec<u8> {
    words.into_iter().flat_map(usize::to_ne_bytes).collect()
}

/// The handles or sizes in the bytes of an answer.
pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes)
}
