//! Shares of the hardware's limits, and findings. No CPU comes near an H100, so one in its disguise
//! is always far below them.

use clscout::bench::Figure;
use clscout_testkit::{Device, Driver, Machine, Nvml, Real, compile_c};
use serde_json::{Value, json};

use super::measured;
use crate::binary::{Ran, clscout, command};

/// PoCL's device as an H100, with an idle card behind it in NVML.
fn h100() -> Machine {
    let machine = Machine::builder().driver(Real::pocl()).env("POCL_MEMORY_LIMIT", "1");
    let machine = machine.nvml().build();
    compile_c(include_str!("disguise.c"), &["-shared"], &machine.root().join("disguise.so"));
    let nvml = Nvml::of(&machine);
    nvml.card(0, 3).set(0, "cores", 16_896).set(0, "mhz", 1980).set(0, "max_generation", 5);
    nvml.set(0, "bus_bits", 5120).set(0, "memory_mhz", 2619);
    machine
}

fn bench(machine: &Machine, options: &[&str], columns: usize) -> Ran {
    let mut bench = command(machine, &["bench", "--only", "fp32,latency"]);
    bench.env("OPENCL_LAYERS", machine.root().join("disguise.so"));
    Ran::of(bench.args(options).env("COLUMNS", columns.to_string())).exits(0)
}

fn limits(device: &Value) -> Vec<Option<u32>> {
    let limits = Figure::ALL.iter().map(|figure| device["limits"].get(figure.key()).unwrap());
    limits.map(|limit| Some(limit.as_f64()?.round() as u32)).collect()
}

fn kinds(device: &Value) -> Vec<&str> {
    let findings = device["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_figure_comes_with_its_share_of_the_limit() {
    let machine = h100();
    let device = &bench(&machine, &["--json"], 100).json()["devices"][0];
    let known = [66_908, 33_454, 133_816, 33_454, 3352, 63, 63, 63, 63].map(Some);
    assert_eq!(limits(device), [&known[..], &[None]].concat());
    assert_eq!(measured(&device["shares"]), ["fp32"]);
    let [figure, limit, share] = [device, &device["limits"], &device["shares"]]
        .map(|it| it["fp32_gflops"].as_f64().unwrap());
    assert!((share * limit / figure - 1.0).abs() < 1e-9, "{device}");
    assert_eq!(
        (kinds(device), &device["findings"][0]["figure"]),
        (vec!["below-limit"], &json!("fp32"))
    );

    for (columns, share) in [(100, "% of 66908  █"), (60, "%  █")] {
        let text = bench(&machine, &[], columns).stdout;
        let row = text.lines().find(|line| line.starts_with("FP32")).unwrap();
        assert!(row.contains(share) && row.chars().count() <= columns, "{text}");
        assert!(text.contains("0:0 NVIDIA H100\n    is far below its limit in fp32"), "{text}");
    }
}

#[test]
fn nvml_that_crashes_costs_only_what_it_would_have_told() {
    let machine = h100();
    Nvml::of(&machine).start("crash");
    let device = &bench(&machine, &["--json"], 100).json()["devices"][0];
    assert_eq!(measured(device), ["fp32", "latency"]);
    assert_eq!(
        limits(device)[..5],
        [Some(66_908), Some(33_454), Some(133_816), Some(33_454), None]
    );
    assert_eq!(Nvml::of(&machine).log().matches("init").count(), 1);
}

#[test]
fn the_state_of_a_card_is_told_even_if_it_gives_no_figure() {
    let driver = Driver::with_devices("nvidia", [1, 2].map(Device::nvidia));
    let machine = Machine::builder().driver(driver).nvml().build();
    let (nvml, too_hot) = (Nvml::of(&machine), 0x20);
    nvml.card(0, 1).card(1, 2);
    nvml.set(1, "utilization", 97).set(1, "reasons", too_hot).set(1, "width", 4);

    let document = clscout(&machine, &["bench", "--only", "fp32", "--json"]).exits(1).json();
    assert_eq!(kinds(&document["devices"][0]), [""; 0]);
    assert_eq!(kinds(&document["devices"][1]), ["busy", "throttled", "narrow-link"]);
    assert_eq!(limits(&document["devices"][1])[5], Some(8));

    let text = clscout(&machine, &["bench", "--only", "fp32"]).exits(1).stdout;
    assert!(text.contains("0:1 NVIDIA GeForce RTX 4090\n    was busy"), "{text}");
    assert!(text.contains("97%") && text.contains("(thermal)") && !text.contains("0:0"), "{text}");
}

#[test]
fn a_device_whose_limits_are_unknown_has_no_share() {
    let machine = Machine::with(Real::quick());
    let ran = clscout(&machine, &["bench", "--only", "fp32", "--json"]).exits(0);
    let device = &ran.json()["devices"][0];
    assert_eq!((limits(device), kinds(device)), (vec![None; 10], vec![]));
    assert!(!clscout(&machine, &["bench", "--only", "fp32"]).exits(0).stdout.contains('%'));
}
