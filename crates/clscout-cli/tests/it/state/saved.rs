//! The state in snapshots.

use std::fs;

#[cfg(target_os = "linux")]
use clscout_testkit::system::Pci;
use serde_json::{Value, json};

use super::{cards, one_nvidia_card};
use crate::binary::clscout;

#[test]
fn a_snapshot_keeps_the_state_and_diff_ignores_it() {
    let (machine, nvml) = one_nvidia_card();
    #[cfg(target_os = "linux")]
    Pci::bus(&machine).radeon("0000:03:00.0", 8);
    let [before, after] = ["before", "after"].map(|name| machine.root().join(name));
    let [before, after] = [&before, &after].map(|path| path.to_str().unwrap());

    let mut expected = cards(&machine);
    expected.iter_mut().for_each(|card| card["source"] = before.into());
    for flag in ["--timeout=30", "--no-isolation"] {
        clscout(&machine, &["snapshot", flag, "-o", before]).exits(0);
        let saved = clscout(&machine, &["status", "--json", "--from", before]).exits(0).json();
        assert_eq!(saved["devices"], json!(expected));
    }
    let again = clscout(&machine, &["snapshot", "--from", before]).exits(0);
    assert_eq!(again.stdout, fs::read_to_string(before).unwrap());
    assert_eq!(again.json()["format_version"], 1);

    nvml.set(0, "free", 1).set(0, "temperature", 90).set(0, "reasons", 0x20);
    clscout(&machine, &["snapshot", "-o", after]).exits(0);
    clscout(&machine, &["diff", before, after]).exits(0);
}

#[test]
fn a_redacted_snapshot_keeps_the_state_and_no_uuid() {
    let (machine, nvml) = one_nvidia_card();
    nvml.card(1, 2);
    let ran = clscout(&machine, &["snapshot", "--redact"]).exits(0);
    assert!(!ran.stdout.contains("5f1c9a2e"));
    assert_eq!(ran.json()["devices"][0]["temperature"], 35);
}

#[test]
fn a_cause_of_throttling_from_a_later_release_is_read() {
    let (machine, _nvml) = one_nvidia_card();
    let mut snapshot: Value = clscout(&machine, &["snapshot"]).exits(0).json();
    snapshot["devices"][0]["throttled"] = json!(["cosmic-rays"]);
    let file = machine.root().join("later.json");
    fs::write(&file, snapshot.to_string()).unwrap();
    let get = ["get", "-d", "gpu", "throttled", "--from", file.to_str().unwrap()];
    assert_eq!(clscout(&machine, &get).exits(0).stdout, "hardware\n");
}
