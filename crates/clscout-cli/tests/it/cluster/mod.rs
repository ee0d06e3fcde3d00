//! Fleets on the tools that clusters have: labelled output, groups, clush, pdsh and Slurm.

mod groups;
mod labels;
#[cfg(target_os = "linux")]
mod recipes;
#[cfg(target_os = "linux")]
mod shells;
#[cfg(target_os = "linux")]
mod slurm;

use std::fs::{self, File};

use clscout_testkit::{Device, Driver, Machine, Platform, id};
use serde_json::Value;

use crate::binary::{Ran, clscout, command};

const NEW_DRIVER: &str = "590.44";
const OLD_DRIVER: &str = "470.63";

/// The card in slot `bus` of the node with this number. No other card has its UUID.
fn card(node: u8, bus: u8) -> Device {
    let mut uuid = [7; 16];
    uuid[..2].copy_from_slice(&[node, bus]);
    Device::nvidia(bus).name("RTX 2080 Ti").uuid(uuid).set(id::DRIVER_VERSION, NEW_DRIVER)
}

fn node_with(cards: impl IntoIterator<Item = Device>) -> Machine {
    Machine::with(Driver::new("nvidia").platform(Platform::nvidia().devices(cards)))
}

/// A node with three cards, each changed by `change`.
fn node(number: u8, change: impl Fn(Device) -> Device) -> Machine {
    node_with((1..=3).map(|bus| change(card(number, bus))))
}

fn usual(number: u8) -> Machine {
    node(number, |card| card)
}

fn outdated(number: u8) -> Machine {
    node(number, |card| card.set(id::DRIVER_VERSION, OLD_DRIVER))
}

fn snapshot(machine: &Machine) -> String {
    clscout(machine, &["snapshot"]).stdout
}

/// Runs the command with `input` on its standard input, where there is no driver.
fn piped(input: impl AsRef<[u8]>, arguments: &[&str]) -> Ran {
    let machine = Machine::empty();
    let file = machine.root().join("input");
    fs::write(&file, input).unwrap();
    Ran::of(command(&machine, arguments).stdin(File::open(file).unwrap()))
}

/// Each group of `diff --json` as `SOURCE…: SUMMARY`.
fn outline(document: &Value) -> Vec<String> {
    let outline = |group: &Value| {
        let sources = group["sources"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        format!("{}: {}", Vec::from_iter(sources).join(" "), group["summary"].as_str().unwrap())
    };
    document["groups"].as_array().unwrap().iter().map(outline).collect()
}

/// The groups in a labelled stream.
fn groups_in(stream: impl AsRef<[u8]>) -> Vec<String> {
    outline(&piped(stream, &["diff", "-", "--json"]).json())
}
