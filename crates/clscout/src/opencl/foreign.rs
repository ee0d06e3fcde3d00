//! Copies the C strings that a driver's answer points to.

use crate::record::{Answer, MAX_ANSWER};
use crate::value::Code;

/// Replaces an array of string pointers by the strings, each with its terminator.
///
/// # Safety
///
/// Except on Linux, where a bad pointer only fails the answer, each pointer is null or points to
/// a C string.
pub(super) unsafe fn copy_strings(pointers: &[u8]) -> Answer {
    let mut strings = Vec::new();
    for pointer in pointers.as_chunks().0 {
        let address = usize::from_ne_bytes(*pointer);
        if address == 0 {
            continue;
        }
        // SAFETY: passed on from the caller.
        if unsafe { append_string(address, &mut strings) }.is_none() {
            return Answer::Failed(Code::INVALID_HOST_PTR);
        }
        if strings.len() > MAX_ANSWER {
            return Answer::TooLarge(strings.len() as u64);
        }
    }
    Answer::Bytes(strings)
}

/// Reads through the kernel, which turns a wild pointer into an error instead of a crash.
#[cfg(target_os = "linux")]
unsafe fn append_string(address: usize, strings: &mut Vec<u8>) -> Option<()> {
    use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

    let Ok(mut memory) = std::fs::File::open("/proc/self/mem") else {
        // SAFETY: without `/proc` the driver has to be trusted, as on other systems.
        return unsafe { append_trusted(address, strings) };
    };
    memory.seek(SeekFrom::Start(address as u64)).ok()?;
    let mut reader = BufReader::with_capacity(64, memory.take(MAX_ANSWER as u64 + 1));
    reader.read_until(0, strings).ok().map(drop)
}

#[cfg(not(target_os = "linux"))]
use append_trusted as append_string;

unsafe fn append_trusted(address: usize, strings: &mut Vec<u8>) -> Option<()> {
    // SAFETY: the caller vouches that a C string is at this address.
    let string = unsafe { std::ffi::CStr::from_ptr(std::ptr::with_exposed_provenance(address)) };
    strings.extend_from_slice(string.to_bytes_with_nul());
    Some(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn copy(addresses: &[usize]) -> Answer {
        let bytes: Vec<u8> = addresses.iter().flat_map(|address| address.to_ne_bytes()).collect();
        // SAFETY: any address is allowed on Linux.
        unsafe { copy_strings(&bytes) }
    }

    #[test]
    fn strings_are_copied_in_order() {
        let addresses = [c"SPV_KHR_a".as_ptr() as usize, 0, c"b".as_ptr() as usize];
        assert_eq!(copy(&addresses), Answer::Bytes(b"SPV_KHR_a\0b\0".to_vec()));
    }

    #[test]
    fn a_wild_pointer_fails_the_answer() {
        assert_eq!(copy(&[8]), Answer::Failed(Code::INVALID_HOST_PTR));
        assert_eq!(copy(&[usize::MAX]), Answer::Failed(Code::INVALID_HOST_PTR));
    }
}
