//! The state of cards: where it comes from, and the commands that show it.

#[cfg(target_os = "linux")]
mod corpus;
mod host;
#[cfg(target_os = "linux")]
mod joining;
#[cfg(target_os = "linux")]
mod links;
mod nvml;
#[cfg(target_os = "linux")]
mod prometheus;
mod saved;
mod status;
#[cfg(target_os = "linux")]
mod sysfs;

use clscout_testkit::{Builder, Device, Driver, Machine, Nvml};
use serde_json::Value;

use crate::binary::clscout;

const GIB: u64 = 1 << 30;

/// The cards of `status --json`.
#[track_caller]
fn cards(machine: &Machine) -> Vec<Value> {
    let mut document = clscout(machine, &["status", "--json"]).exits(0).json();
    serde_json::from_value(document["devices"].take()).unwrap()
}

/// These values of a card, as `get` would print them, with spaces between.
fn values(card: &Value, names: &str) -> String {
    let each = names.split(' ').map(|name| match card.get(name).expect(name) {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    });
    each.collect::<Vec<_>>().join(" ")
}

/// What `get` prints, with spaces for tabs.
#[track_caller]
fn get(machine: &Machine, arguments: &str) -> Vec<String> {
    let arguments: Vec<_> = ["get"].into_iter().chain(arguments.split(' ')).collect();
    let ran = clscout(machine, &arguments).exits(0);
    ran.stdout.lines().map(|line| line.replace('\t', " ")).collect()
}

/// NVIDIA's cards on these buses, as platform 0, and a CPU.
fn with_nvidia(buses: &[u8]) -> Builder {
    Machine::builder()
        .driver(Driver::with_devices("nvidia", buses.iter().map(|bus| Device::nvidia(*bus))))
        .driver(Driver::with_devices("cpu", [Device::cpu("Processor")]))
        .nvml()
}

/// A healthy NVIDIA card at `0000:01:00.0`, and a CPU.
fn one_nvidia_card() -> (Machine, Nvml) {
    let machine = with_nvidia(&[1]).build();
    let nvml = Nvml::of(&machine);
    nvml.card(0, 1);
    (machine, nvml)
}
