//! Isolation as an application meets it. This test program is the application.
#![cfg(all(feature = "isolate", any(target_os = "linux", windows)))]

mod caller;
mod choice;
mod opening;
mod real;
#[cfg(feature = "nvml")]
mod refresh;

use std::env;

use clscout_testkit::{Builder, Device, Driver, Machine, is_loaded, names};

/// Set for the copies of this program that turn isolation on.
const ISOLATED: &str = "CLSCOUT_TEST_ISOLATED";

/// The test harness owns `main`, so its first statement has to go before it.
#[used]
#[cfg_attr(unix, unsafe(link_section = ".init_array"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static BEFORE_MAIN: extern "C" fn() = before_main;

extern "C" fn before_main() {
    if env::var_os(ISOLATED).is_some() {
        clscout::isolate::init();
    }
}

/// A machine on which `in_child` runs with isolation on.
fn isolated() -> Builder {
    Machine::builder().env(ISOLATED, "1")
}

/// A driver with one GPU, both of this name.
fn gpu(name: &str) -> Driver {
    Driver::with_devices(name, [Device::gpu(name)])
}

/// Whether this process has loaded the made-up driver of this name.
fn has_driver(name: &str) -> bool {
    is_loaded(&names::library(name))
}

fn has_loader() -> bool {
    is_loaded(names::LOADER)
}

fn named(found: &clscout::Discovery, name: &str) -> clscout::Device {
    found.devices().find(|device| device.name().as_deref() == Some(name)).unwrap()
}
