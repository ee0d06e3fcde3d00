//! Platform and device handles in a form that means the same in every process.
//!
//! An answer never holds an address. In its place is a pointer-sized integer: 0 for null, `p + 1`
//! for platform `p`, `(p + 1) << 16 | (d + 1)` for device `p:d`, and all ones for anything else.

/// A handle that the loader does not list, such as a sub-device. Truncate it to a pointer's width.
pub(crate) const UNLISTED_HANDLE: u64 = u64::MAX;

const UNLISTED_TEXT: &str = "?";

/// An index plus one, if that fits 16 bits and cannot be taken for all ones.
fn half(index: usize) -> Option<u64> {
    u64::try_from(index).ok().filter(|index| *index < 0xFFFE).map(|index| index + 1)
}

fn index(half: u64) -> Option<u64> {
    (1..0xFFFF).contains(&half).then(|| half - 1)
}

pub(crate) fn platform_handle(p: usize) -> u64 {
    half(p).unwrap_or(UNLISTED_HANDLE)
}

pub(crate) fn device_handle(p: usize, d: usize) -> u64 {
    half(p).zip(half(d)).map_or(UNLISTED_HANDLE, |(p, d)| p << 16 | d)
}

/// `0` or `?`, for a handle that is not null.
pub(crate) fn platform_index(handle: u64) -> String {
    index(handle).map_or_else(|| UNLISTED_TEXT.to_owned(), |p| p.to_string())
}

/// `0:1` or `?`, for a handle that is not null.
pub(crate) fn device_index(handle: u64) -> String {
    let indices = index(handle >> 16).zip(index(handle & 0xFFFF));
    indices.map_or_else(|| UNLISTED_TEXT.to_owned(), |(p, d)| format!("{p}:{d}"))
}

/// The inverse of [`platform_index`] and [`device_index`].
#[cfg(any(test, feature = "run", feature = "snapshot-files"))]
pub(crate) fn parse_handle(text: &str) -> Option<u64> {
    match text.split_once(':') {
        Some((p, d)) => Some(device_handle(p.parse().ok()?, d.parse().ok()?)),
        None if text == UNLISTED_TEXT => Some(UNLISTED_HANDLE),
        None => Some(platform_handle(text.parse().ok()?)),
    }
}
