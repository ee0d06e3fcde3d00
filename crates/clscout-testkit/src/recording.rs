//! Raw answers recorded from a real driver.

use std::env;
use std::path::PathBuf;

use clscout_shim::answers;

use crate::{Device, Driver, Platform, id};

/// A file in the folder that `CLSCOUT_RECORDINGS` names. Panics if the variable is unset.
pub fn recording_path(file: &str) -> PathBuf {
    let folder = env::var_os("CLSCOUT_RECORDINGS");
    PathBuf::from(folder.expect("set CLSCOUT_RECORDINGS to the folder of recordings")).join(file)
}

impl Driver {
    /// A driver that serves a recording: lines of `PLATFORM[.DEVICE] ID STATUS BYTES`, with the id
    /// and the bytes in hex.
    pub fn from_recording(name: &str, text: &str) -> Self {
        Platform::from_recording(text).into_iter().fold(Self::new(name), Self::platform)
    }
}

impl Platform {
    /// The platforms of a recording, as [`Driver::from_recording`] reads it.
    pub fn from_recording(text: &str) -> Vec<Self> {
        let mut platforms = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty()) {
            add(&mut platforms, line).unwrap_or_else(|| panic!("not a recorded answer: {line}"));
        }
        platforms
    }
}

fn add(platforms: &mut Vec<Platform>, line: &str) -> Option<()> {
    let (place, rest) = line.split_once(' ')?;
    let (query, answer) = answers::answer(rest)?;
    let mut indices = place.split('.').map(str::parse);
    let platform: &mut Platform = grow(platforms, indices.next()?.ok()?);
    let answers = match indices.next() {
        Some(device) => &mut grow::<Device>(&mut platform.devices, device.ok()?).answers,
        None => &mut platform.answers,
    };
    // That answer was a pointer in the recording process; the driver serves its own.
    if query != id::PLATFORM {
        answers.insert(query, answer);
    }
    Some(())
}

fn grow<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    items.resize_with(items.len().max(index + 1), T::default);
    &mut items[index]
}
