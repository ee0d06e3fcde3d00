//! A machine on which fixes are really run.

mod found;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "linux.rs")]
mod os;

use std::path::Path;

use clscout_testkit::{Device, Driver, Fault, Machine};
pub use found::Found;
pub use os::Patient;

#[cfg(target_os = "linux")]
pub const AMD: u32 = 0x1002;
pub const INTEL: u32 = 0x8086;
pub const NVIDIA: u32 = 0x10de;

/// A driver whose one device passes: a custom device need not build kernels.
pub fn sound(name: &str) -> Driver {
    Driver::with_devices(name, [passing(Device::gpu("Sound"))])
}

/// Made-up devices compute nothing, so this is the one way for them not to be an error.
pub fn passing(device: Device) -> Device {
    const CUSTOM: u64 = 1 << 4;
    device.kind(CUSTOM).failing_build("")
}

/// A fault that plays only under a [condition](Fault::When) on the environment.
pub fn when(condition: &str, fault: Fault) -> Fault {
    Fault::When(condition.to_owned(), Box::new(fault))
}

impl Patient {
    pub fn empty() -> Self {
        Self::new(Machine::builder())
    }

    /// One with a driver that works, called `good`.
    pub fn working() -> Self {
        Self::new(Machine::builder().driver(sound("good")))
    }

    pub fn examine(&self) -> Found {
        Found::of(self.run("doctor --json"))
    }
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}
