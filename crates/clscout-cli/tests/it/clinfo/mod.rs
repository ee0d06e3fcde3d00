//! `clscout clinfo`, and clinfo's reports as the source of a machine.

// It compares with clinfo.
#[cfg(target_os = "linux")]
mod compare;
mod corpus;
mod flags;
mod lookalikes;
mod pastes;

use std::fs;

use clscout_testkit::{Device, Driver, Machine, Platform, id};
use serde_json::Value;

use crate::binary::{Ran, clscout};

fn ours(machine: &Machine, flags: &str) -> Ran {
    let arguments: Vec<_> = ["clinfo"].into_iter().chain(flags.split_whitespace()).collect();
    clscout(machine, &arguments)
}

/// What the installed clinfo prints.
fn theirs(machine: &Machine, flags: &str) -> String {
    Ran::of(machine.command("clinfo").args(flags.split_whitespace())).exits(0).stdout
}

/// Runs a command with `--from` a file that holds `text`.
fn with_report(text: &str, arguments: &[&str]) -> Ran {
    let machine = Machine::empty();
    let path = machine.root().join("report");
    fs::write(&path, text).unwrap();
    clscout(&machine, &[arguments, &["--from", path.to_str().unwrap()]].concat())
}

/// One key of each item of a JSON list.
fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn single_spaced(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An NVIDIA card that gives its address only through NVIDIA's own queries.
fn nvidia_in_slot(slot: u32) -> Device {
    Device::nvidia(0x3b)
        .without_extension("cl_khr_pci_bus_info")
        .without(id::PCI_BUS_INFO_KHR)
        .set(id::PCI_SLOT_ID_NV, slot)
}

/// Two AMD cards, an NVIDIA card, and a platform with no device.
fn rig() -> Machine {
    Machine::builder()
        .unsorted()
        .driver(
            Driver::new("amd")
                .platform(Platform::amd().devices([Device::amd(0x03), Device::amd(0x86)])),
        )
        .driver(Driver::new("nvidia").platform(Platform::nvidia().device(nvidia_in_slot(30))))
        .driver(Driver::new("empty").platform(Platform::new("Empty")))
        .build()
}
