//! The devices that the layer lets a program see, and the file that lists them.
//!
//! ```
//! use clscout_shim::filter::{self, Shown};
//!
//! // The third device of the platform called "P" that has four, and then its first.
//! let shown = [Shown { name: b"P".to_vec(), device_count: 4, twin: 0, devices: vec![2, 0] }];
//! assert_eq!(filter::read(&filter::write(&shown)).unwrap(), shown);
//! ```

use std::path::{Path, PathBuf};

use crate::hex;

/// A platform that stays visible.
///
/// It is known by its name and size, not by its index: a program's own loader may list other
/// platforms too. If its devices are no longer those that were chosen from, it is not found, which
/// is better than showing the wrong one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shown {
    /// What [`name`] makes of its `CL_PLATFORM_NAME`.
    pub name: Vec<u8>,
    /// How many devices its driver lists.
    pub device_count: usize,
    /// How many platforms of the same name and count the loader lists before it.
    pub twin: usize,
    /// The indices of the visible devices, in the order in which to list them.
    pub devices: Vec<usize>,
}

/// The part of an answer to `CL_PLATFORM_NAME` that is the same each time.
pub fn name(answer: &[u8]) -> &[u8] {
    answer.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// Where the copy of the library at `library` looks for its filter.
pub fn path(library: &Path) -> PathBuf {
    crate::beside(library, "filter")
}

/// The text of a filter file: one line for each platform, in the order in which to list them.
pub fn write(platforms: &[Shown]) -> String {
    let line = |Shown { name, device_count, twin, devices }: &Shown| {
        let devices: String = devices.iter().map(|index| format!(" {index}")).collect();
        format!("{} {device_count} {twin}{devices}\n", hex::encode(name))
    };
    platforms.iter().map(line).collect()
}

/// The platforms in the text of a filter file, or `None` if [`write()`] cannot have made it.
pub fn read(text: &str) -> Option<Vec<Shown>> {
    let platform = |line: &str| {
        let mut words = line.split(' ');
        let name = hex::decode(words.next()?)?;
        let mut numbers = words.map(|word| word.parse().ok());
        let (device_count, twin) = (numbers.next()??, numbers.next()??);
        Some(Shown { name, device_count, twin, devices: numbers.collect::<Option<_>>()? })
    };
    text.lines().map(platform).collect()
}
