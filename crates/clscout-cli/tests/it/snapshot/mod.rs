//! `snapshot`, `--from`, fleets and `diff`.

mod diff;
mod fleet;
mod record;
mod redact;
// Links, modes, pipes and `ulimit`.
#[cfg(target_os = "linux")]
mod save;

use clscout_testkit::{Device, Driver, Machine, Platform};

use crate::binary::{Ran, clscout};

/// A path in the machine's temporary folder.
fn path(machine: &Machine, name: &str) -> String {
    machine.root().join(name).into_os_string().into_string().unwrap()
}

/// Saves the machine in its own folder, and gives the file's path.
fn save(machine: &Machine, options: &[&str]) -> String {
    let file = path(machine, &format!("snapshot{}.json", options.concat()));
    clscout(machine, &[&["snapshot", "-o", &file], options].concat()).exits(0);
    file
}

/// Runs the command where there is no driver.
fn offline(arguments: &[&str]) -> Ran {
    clscout(&Machine::empty(), arguments)
}

fn nvidia(devices: impl IntoIterator<Item = Device>) -> Driver {
    Driver::new("nvidia").platform(Platform::nvidia().devices(devices))
}

fn amd(devices: impl IntoIterator<Item = Device>) -> Driver {
    Driver::new("amd").platform(Platform::amd().devices(devices))
}

/// Three drivers, in this order, with five devices.
fn mixed() -> Machine {
    let twins = Driver::with_devices("twins", [Device::cpu("Twin"), Device::cpu("Twin").units(2)]);
    let drivers = [nvidia([Device::nvidia(1), Device::nvidia(2)]), amd([Device::amd(0x86)]), twins];
    Machine::builder().drivers(drivers).unsorted().build()
}
