//! `bench --baseline`. The saved figures are so far from any real one that the outcome is certain.

use std::fs;

use clscout_testkit::{Device, Driver, Machine, Real};
use serde_json::{Value, json};

use crate::binary::{Ran, clscout, command};

const TINY: f64 = 1e-9;
const HUGE: f64 = 1e9;

/// What release 0ffe808 printed for Oclgrind, with its figures changed to ones that any machine beats.
const RELEASED: &str = include_str!("released.json");

fn oclgrind() -> Machine {
    Machine::with(Real::quick())
}

/// The released document's device, with these keys changed.
fn saved(changes: Value) -> Value {
    let mut device = serde_json::from_str::<Value>(RELEASED).unwrap()["devices"][0].take();
    device.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    device
}

fn against_file(machine: &Machine, file: impl AsRef<[u8]>, options: &[&str]) -> Ran {
    fs::write(machine.root().join("old.json"), file).unwrap();
    let mut bench =
        command(machine, &["bench", "--only", "int32,latency", "--baseline", "old.json"]);
    Ran::of(bench.args(options).current_dir(machine.root()))
}

fn against(machine: &Machine, devices: &[Value], options: &[&str]) -> Ran {
    against_file(machine, json!({"devices": devices}).to_string(), options)
}

fn trends(ran: &Ran, device: usize) -> Vec<Value> {
    let figures = ran.json()["baseline"]["devices"][device]["figures"].take();
    figures.as_array().unwrap().iter().map(|figure| figure["trend"].clone()).collect()
}

#[test]
fn a_released_file_is_read_as_people_save_it() {
    let windows = format!("\u{feff}{}", RELEASED.replace('\n', "\r\n"));
    let files: [Vec<u8>; 4] = [
        RELEASED.into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        format!("warning: a {{driver}} failed\n{RELEASED}warning: another\n").into(),
    ];
    let machine = oclgrind();
    for file in files {
        let ran = against_file(&machine, file, &["--json"]).exits(0);
        assert_eq!(trends(&ran, 0), ["better"; 2]);
        let baseline = &ran.json()["baseline"];
        assert_eq!(baseline["devices"][0]["matched_by"], "id");
        assert_eq!((&baseline["ok"], ran.stderr.as_str()), (&json!(true), ""));
    }
}

#[test]
fn its_own_output_is_a_baseline() {
    let machine = oclgrind();
    let earlier = against_file(&machine, RELEASED, &["--json"]).exits(0);
    let now = against_file(&machine, &earlier.stdout, &["--json"]).json();
    let compared = &now["baseline"]["devices"][0]["figures"][0];
    let then = earlier.json()["devices"][0]["int32_giops"].as_f64().unwrap();
    assert!((compared["baseline"].as_f64().unwrap() / then - 1.0).abs() < 1e-9);
    assert_eq!(compared["now"], now["devices"][0]["int32_giops"]);
}

#[test]
fn a_lower_rate_or_a_higher_latency_fails() {
    let machine = oclgrind();
    let ran = against(&machine, &[saved(json!({"int32_giops": HUGE}))], &[]).exits(1);
    let text = ran.says("0:0 Oclgrind Simulator falls short of old.json in int32\n").stdout;
    let row = text.lines().find(|line| line.ends_with("WORSE")).unwrap();
    assert!(row.starts_with("INT32") && row.contains("-100.0%"), "{text}");

    let ran = against(&machine, &[saved(json!({"launch_latency_us": TINY}))], &["--json"]).exits(1);
    assert_eq!(trends(&ran, 0), ["better", "worse"]);
    assert_eq!(ran.json()["baseline"]["ok"], false);
}

#[test]
fn only_figures_that_both_sides_were_to_have_can_fail() {
    let device = saved(json!({"fp32_gflops": HUGE, "int32_giops": null}));
    let ran = against(&oclgrind(), &[device], &["--json"]).exits(0);
    assert_eq!(trends(&ran, 0), ["new", "better"]);
}

#[test]
fn another_node_is_matched_by_model() {
    let ran = against(&oclgrind(), &[saved(json!({"id": "other\x1b[2J"}))], &[]).exits(0);
    assert!(ran.stdout.contains(r"the baseline's other\x1b[2J, of the same model"), "{ran:?}");
}

#[test]
fn a_device_that_now_fails_is_a_failure_unless_it_is_left_out() {
    let bad = Driver::with_devices("bad", [Device::gpu("Idle")]);
    let machine = Machine::builder().driver(bad).driver(Real::quick()).unsorted().build();
    against(&machine, &[saved(json!({}))], &[]).exits(0).says("0:0 Idle has no counterpart");

    let both = [saved(json!({})), saved(json!({"id": "x", "name": "Idle", "platform": "bad"}))];
    let ran = against(&machine, &both, &["--json"]).exits(1);
    assert_eq!(trends(&ran, 0), ["lost"; 2]);
    assert_eq!(against(&machine, &both, &["-d", "1:0"]).exits(0).stderr, "");
}

#[test]
fn a_device_that_is_gone_is_a_failure_if_it_would_have_been_measured() {
    let machine = oclgrind();
    let other = [saved(json!({})), saved(json!({"id": "gone", "name": "Card"}))];
    let gone = "gone (Card) is in old.json, and not on this machine";
    against(&machine, &other, &[]).exits(1).says(&format!("error: {gone}"));
    against(&machine, &other, &["-d", "0:0"]).exits(0).says(&format!("warning: {gone}"));

    let twin = [saved(json!({})), saved(json!({"id": "twin"}))];
    let ran = against(&machine, &twin, &["-d", "software", "--json"]).exits(1);
    assert_eq!(ran.json()["baseline"]["missing"][0]["id"], "twin");
}

#[test]
fn a_baseline_that_matches_nothing_does_not_pass() {
    let machine = oclgrind();
    for changes in [
        json!({"id": "x", "name": "Card"}),
        json!({"int32_giops": null, "launch_latency_us": null}),
    ] {
        against(&machine, &[saved(changes)], &["-d", "any"]).exits(1).says("nothing was compared");
    }
}

#[test]
fn a_file_of_no_use_is_refused_before_any_driver_is_loaded() {
    let listed = clscout(&oclgrind(), &["list", "--json"]).exits(0).stdout;
    let machine = Machine::with(Driver::with_devices("gpu", [Device::gpu("Big")]));
    for (file, cause) in [
        (Vec::new(), "old.json: it is empty"),
        (listed.into(), "no measured figure"),
        (RELEASED[..RELEASED.len() / 2].into(), "cut short"),
        (b"\x1f\x8b\x08".into(), "gzip"),
        (vec![b' '; (8 << 20) + 1], "8 MiB"),
    ] {
        assert_eq!(against_file(&machine, file, &["--json"]).exits(2).says(cause).stdout, "");
    }
    clscout(&machine, &["bench", "--baseline", "no-such-file"]).exits(2).says("no-such-file");
    assert_eq!(machine.loads("gpu"), 0);
}
