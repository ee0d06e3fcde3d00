//! Discovery in this process, through the real loader.

mod answers;
mod hardware;
mod identity;
mod listing;
mod raw;
// It compares with clinfo.
#[cfg(target_os = "linux")]
mod real;
// It reads sysfs.
#[cfg(all(feature = "nvml", target_os = "linux"))]
mod state;

use clscout::{Device, Discovery};
use clscout_testkit::{self as kit, Driver, Machine, in_child};

/// Runs `check` on what is found where these drivers are installed, in this order.
#[track_caller]
pub fn under(drivers: impl IntoIterator<Item = Driver>, check: impl FnOnce(Discovery)) {
    in_child(
        || Machine::builder().drivers(drivers).unsorted().build(),
        || check(clscout::discover()),
    );
}

/// Runs `check` on these devices, as they are found on one platform.
#[track_caller]
pub fn on<const N: usize>(devices: [kit::Device; N], check: impl FnOnce([Device; N])) {
    under([Driver::with_devices("test", devices)], |found| {
        check(found.devices().collect::<Vec<_>>().try_into().expect("a device was lost"));
    });
}
