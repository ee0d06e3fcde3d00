//! The one path by which a `clGet…Info` function is asked.
//!
//! The size that a driver announces cannot be trusted: it may be junk, enormous, or too small by a
//! terminator. So it is checked against a limit, the buffer is zeroed and has room to spare, and no
//! more bytes are kept than were announced.

use std::ffi::c_void;
use std::ptr;

use crate::record::{Answer, MAX_ANSWER};
use crate::value::Code;

/// Asks for the size, checks it, and fetches the answer.
///
/// `ask` is a `clGet…Info` call bound to its object and query. It gets the last three arguments:
/// the room, a buffer with that much room (or null), and where to put the size.
pub(super) fn fetch(ask: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Answer {
    fetch_up_to(MAX_ANSWER, ask)
}

/// Like [`fetch`], with a lower limit on the size.
pub(super) fn fetch_up_to(
    limit: usize,
    ask: impl Fn(usize, *mut c_void, *mut usize) -> i32,
) -> Answer {
    match size(&ask) {
        Ok(size) => fetch_sized(size, limit, ask),
        Err(code) => Answer::Failed(code),
    }
}

/// The size that the driver announces. After an error it may be junk, so it is not returned
/// (<https://github.com/SaschaWillems/OpenCLCapsViewer/issues/27>).
pub(super) fn size(ask: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Result<usize, Code> {
    let mut size = 0;
    match Code::new(ask(0, ptr::null_mut(), &mut size)) {
        Code::SUCCESS => Ok(size),
        code => Err(code),
    }
}

/// Fetches into `size` zeroed bytes, and keeps as many as the driver says that it returned.
pub(super) fn fetch_sized(
    size: usize,
    limit: usize,
    ask: impl Fn(usize, *mut c_void, *mut usize) -> i32,
) -> Answer {
    if size == 0 {
        // Some drivers fail a fetch of nothing: <https://github.com/Oblomov/clinfo/commit/77b46937>
        return Answer::Bytes(Vec::new());
    }
    if size > limit {
        return Answer::TooLarge(size as u64);
    }
    // The buffer is of words, so that it is aligned for any type. The two extra words take the
    // terminator of a driver that does not count it.
    let mut words = vec![0_u64; size.div_ceil(8) + 2];
    let mut returned = size;
    match Code::new(ask(size, words.as_mut_ptr().cast(), &mut returned)) {
        Code::SUCCESS => {
            // A driver that announced bytes and then reports none has only left the size unset.
            let kept = if returned == 0 { size } else { returned.min(size) };
            // SAFETY: the words are initialised and hold more than `size` bytes.
            Answer::Bytes(
                unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), kept) }.to_vec(),
            )
        }
        code => Answer::Failed(code),
    }
}

/// A query whose answer is one handle or one integer of type `T`.
pub(super) fn fixed<T: Copy>(
    mut value: T,
    ask: impl FnOnce(usize, *mut c_void, *mut usize) -> i32,
) -> Result<T, Code> {
    match Code::new(ask(size_of::<T>(), ptr::from_mut(&mut value).cast(), ptr::null_mut())) {
        Code::SUCCESS => Ok(value),
        code => Err(code),
    }
}
