//! A device's place in the loader's order.

use std::fmt;
use std::str::FromStr;

use crate::value::ParseError;

/// The number of a platform and of a device on it, both from 0 and written `0:1`.
///
/// Indices change when drivers come and go. To remember a device, store its
/// [`id`](crate::Device::id).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeviceIndex {
    platform: usize,
    device: usize,
}

impl DeviceIndex {
    /// The index `platform:device`.
    pub const fn new(platform: usize, device: usize) -> Self {
        Self { platform, device }
    }

    /// The platform's number.
    pub const fn platform(self) -> usize {
        self.platform
    }

    /// The device's number on its platform.
    pub const fn device(self) -> usize {
        self.device
    }
}

impl fmt::Display for DeviceIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.platform, self.device))
    }
}

impl FromStr for DeviceIndex {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text).ok_or(ParseError { expected: "an index such as 0:1" })
    }
}

fn parse(text: &str) -> Option<DeviceIndex> {
    let (platform, device) = text.split_once(':')?;
    Some(DeviceIndex::new(platform.trim().parse().ok()?, device.trim().parse().ok()?))
}
