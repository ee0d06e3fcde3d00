//! The devices that the layer lets a program see, and the file that lists them.
//!
//! A file holds one filter or more, and each chooses from what the one before it shows. So the file
//! of a run within a run is the outer one's with more text appended.
//!
//! ```
//! use clscout_shim::filter::{self, Shown};
//!
//! // The third device of the platform called "P", which has three GPUs, and then its first.
//! let shown = vec![Shown {
//!     library: b"libp.so".to_vec(),
//!     name: b"P".to_vec(),
//!     types: vec![4, 4, 4],
//!     twin: 0,
//!     devices: vec![2, 0],
//! }];
//! let text = filter::write(&shown);
//! assert_eq!(filter::read(&text.repeat(2)).unwrap(), [shown.clone(), shown]);
//! ```

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::hex;

const HEADING: &str = "show";

/// A platform that stays visible.
///
/// It is described, not numbered: a program's own loader may list other platforms, or sort them. If
/// its devices are no longer those that were chosen from, it is not found, which is better than
/// showing the wrong one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// Its driver, as the loader is given it. Empty where that is not known.
    pub library: Vec<u8>,
    /// What [`name`] makes of its `CL_PLATFORM_NAME`.
    pub name: Vec<u8>,
    /// The `CL_DEVICE_TYPE` of each of its devices, hidden ones too, or 0 where there is no answer.
    pub types: Vec<u64>,
    /// How many platforms that are alike in all of the above come before it. Loaders sort by the
    /// types, so they keep the order of these.
    pub twin: usize,
    /// The indices of the visible devices, in the order in which to list them.
    pub devices: Vec<usize>,
}

/// The part of an answer to `CL_PLATFORM_NAME` that is the same each time.
pub fn name(answer: &[u8]) -> &[u8] {
    answer.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The bits in an answer to `CL_DEVICE_TYPE`; nonsense has none set. Drivers may give four bytes
/// where the specification says eight (<https://github.com/microsoft/OpenCLOn12/issues/36>).
pub fn device_type(answer: &[u8]) -> u64 {
    if let Ok(wide) = answer.try_into() {
        u64::from_ne_bytes(wide)
    } else if let Ok(narrow) = answer.try_into() {
        u32::from_ne_bytes(narrow).into()
    } else {
        0
    }
}

/// Where the copy of the library at `library` looks for its filters.
pub fn path(library: &Path) -> PathBuf {
    crate::beside(library, "filter")
}

/// The text of one filter: a line for each platform, in the order in which to list them.
pub fn write(platforms: &[Shown]) -> String {
    let mut text = format!("{HEADING}\n");
    for Shown { library, name, types, twin, devices } in platforms {
        let (library, name) = (hex::encode(library), hex::encode(name));
        text += &format!("{library} {name} {} {twin} {}\n", join(types), join(devices));
    }
    text
}

/// The filters in a text, or `None` if [`write()`] cannot have made it.
pub fn read(text: &str) -> Option<Vec<Vec<Shown>>> {
    let mut filters = Vec::new();
    for line in text.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            [HEADING] => filters.push(Vec::new()),
            [library, name, types, twin, devices] => filters.last_mut()?.push(Shown {
                library: hex::decode(library)?,
                name: hex::decode(name)?,
                types: split(types)?,
                twin: twin.parse().ok()?,
                devices: split(devices)?,
            }),
            _ => return None,
        }
    }
    (!filters.is_empty()).then_some(filters)
}

fn join(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

fn split<T: FromStr>(numbers: &str) -> Option<Vec<T>> {
    numbers.split_terminator(',').map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_files_are_refused() {
        for text in ["", " 50 4 0 0", "show\n 50 4 0", "show\n 5 4 0 0", "show\n 50 4 0 -1"] {
            assert_eq!(read(text), None, "{text:?}");
        }
    }
}
