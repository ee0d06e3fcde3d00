//! `list`, `get` and `select`, and what all commands have in common.

mod get;
mod help;
mod json;
mod list;
// The manual's commands are for a Linux shell.
#[cfg(target_os = "linux")]
mod manual;
mod select;
mod show;
// It opens a pseudo-terminal.
#[cfg(target_os = "linux")]
mod terminal;
mod usage;

use clscout_testkit::{Device, Driver, Machine, Platform};

/// An RTX 4090 at 0:0, a Radeon at 1:0 and again at 2:0, a CPU at 2:1, and an empty platform.
fn workstation() -> Machine {
    let mesa = Device::gpu("AMD Radeon RX 6800 (radeonsi)").vendor("AMD", 0x1002).pci(0, 3, 0, 0);
    let drivers = [
        Driver::new("nvidia").platform(Platform::nvidia().device(Device::nvidia(1))),
        Driver::new("amd").platform(Platform::amd().device(Device::amd(3))),
        Driver::with_devices("rusticl", [mesa.without_fp64(), Device::cpu("Ryzen")]),
        Driver::with_devices("Clover", []),
    ];
    Machine::builder().drivers(drivers).unsorted().build()
}
