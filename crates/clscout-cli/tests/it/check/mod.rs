//! `clscout check`

mod command;
mod corpus;
mod health;
mod programs;

use serde_json::Value;

/// Each device of the first machine in `check --json`, in the order of their indices.
fn devices(document: &Value) -> Vec<&Value> {
    let lists = ["devices", "rejected"].map(|key| document["machines"][0][key].as_array().unwrap());
    let mut devices: Vec<_> = lists.into_iter().flatten().collect();
    devices
        .sort_by_key(|it| it["index"].as_str().unwrap().parse::<clscout::DeviceIndex>().unwrap());
    devices
}

/// The names of the rules that a device misses, or that are unknown on it.
fn rules(device: &Value) -> Vec<&str> {
    device["rules"].as_array().into_iter().flatten().map(|it| it.as_str().unwrap()).collect()
}

/// Text as one line, whatever width it was laid out for.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
