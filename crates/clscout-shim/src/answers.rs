//! The machine that the replay driver serves, and the file that holds it.
//!
//! ```
//! use clscout_shim::answers::{self, Answers, Platform};
//!
//! let device = Answers::from([(0x102B, Ok(b"GPU\0".to_vec())), (0x4039, Err(-33))]);
//! let machine = [Platform { answers: Answers::new(), devices: vec![device] }];
//!
//! let text = answers::write(&machine);
//! assert_eq!(text, "platform\ndevice\n102b 0 47505500\n4039 -33 \n");
//! assert_eq!(answers::read(&text).unwrap(), machine);
//! ```
//!
//! Pointers mean nothing in another process, so the answers that hold them have a portable form.
//! A handle is a pointer-sized integer: 0 for `NULL`, [`platform_handle`], [`device_handle`], or
//! all ones for an object that is not listed, which is served as `NULL`. An array of C strings is
//! the strings themselves, each with its NUL.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::hex;

/// The queries that answer with handles: `CL_DEVICE_PLATFORM`, `CL_DEVICE_PARENT_DEVICE`, its `_EXT`
/// form, the devices that command buffers can synchronise with, and AMD's list of peers.
pub const HANDLE_QUERIES: [u32; 5] = [0x1031, 0x1042, 0x4054, 0x12AC, 0x4089];

/// The queries that answer with an array of C strings: the SPIR-V instruction sets and extensions.
pub const STRING_ARRAY_QUERIES: [u32; 2] = [0x12B9, 0x12BA];

/// The bytes or the error code that each query id gets. An id that is absent gets
/// `CL_INVALID_VALUE`, except `CL_DEVICE_PLATFORM`, which gets the device's platform.
pub type Answers = BTreeMap<u32, Result<Vec<u8>, i32>>;

/// A platform and its devices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    /// What `clGetPlatformInfo` answers.
    pub answers: Answers,
    /// What `clGetDeviceInfo` answers, for each device in the order of `clGetDeviceIDs`.
    pub devices: Vec<Answers>,
}

/// The portable form of a platform's handle.
pub const fn platform_handle(platform: usize) -> usize {
    platform + 1
}

/// The portable form of a device's handle.
pub const fn device_handle(platform: usize, device: usize) -> usize {
    platform_handle(platform) << 16 | (device + 1)
}

/// The platform and, if it is a device, the device that a portable handle stands for.
pub(crate) fn indices(handle: usize) -> Option<(usize, Option<usize>)> {
    let low = (handle & 0xffff).checked_sub(1)?;
    Some(match (handle >> 16).checked_sub(1) {
        Some(platform) => (platform, Some(low)),
        None => (low, None),
    })
}

/// Where the copy of the library at `library` looks for its answers.
pub fn path(library: &Path) -> PathBuf {
    crate::beside(library, "answers")
}

/// The text of an answers file.
pub fn write(platforms: &[Platform]) -> String {
    let mut text = String::new();
    for platform in platforms {
        write_section(&mut text, "platform\n", &platform.answers);
        for device in &platform.devices {
            write_section(&mut text, "device\n", device);
        }
    }
    text
}

fn write_section(text: &mut String, heading: &str, answers: &Answers) {
    text.push_str(heading);
    text.extend(answers.iter().map(|(id, answer)| match answer {
        Ok(bytes) => format!("{id:04x} 0 {}\n", hex::encode(bytes)),
        Err(code) => format!("{id:04x} {code} \n"),
    }));
}

/// The platforms in the text of an answers file, or `None` if [`write()`] cannot have made it.
pub fn read(text: &str) -> Option<Vec<Platform>> {
    let mut platforms = Vec::new();
    for line in text.lines() {
        match line {
            "platform" => platforms.push(Platform::default()),
            "device" => platforms.last_mut()?.devices.push(Answers::new()),
            _ => {
                let platform = platforms.last_mut()?;
                let answers = platform.devices.last_mut().unwrap_or(&mut platform.answers);
                let (id, answer) = answer(line)?;
                answers.insert(id, answer);
            }
        }
    }
    Some(platforms)
}

/// The query id and the answer in a line of the form `ID STATUS BYTES`, id and bytes in hex.
pub fn answer(line: &str) -> Option<(u32, Result<Vec<u8>, i32>)> {
    let mut words = line.split(' ');
    let id = u32::from_str_radix(words.next()?, 16).ok()?;
    match words.next()?.parse().ok()? {
        0 => Some((id, Ok(hex::decode(words.next().unwrap_or_default())?))),
        code => Some((id, Err(code))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_files_are_refused() {
        for text in ["device", "1000 0 00", "platform\n1000 0 0", "platform\n1000 0 zé", "\n"] {
            assert_eq!(read(text), None, "{text:?}");
        }
    }

    #[test]
    fn portable_handles_give_their_indices_back() {
        assert_eq!(indices(0), None);
        assert_eq!(indices(platform_handle(255)), Some((255, None)));
        assert_eq!(indices(device_handle(0, 4095)), Some((0, Some(4095))));
    }
}
