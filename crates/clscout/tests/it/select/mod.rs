//! Selectors, the ranking and their reasons.

mod matching;
mod mistakes;
mod ranking;

use clscout::Device;

fn indices(devices: &[Device]) -> String {
    devices.iter().map(|device| device.index().to_string()).collect::<Vec<_>>().join(" ")
}
