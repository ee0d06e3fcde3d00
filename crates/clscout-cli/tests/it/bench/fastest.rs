//! `select --fastest`

use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage};

use super::measured;
use crate::binary::clscout;

/// The GPU at 0:0 looks best, and cannot be measured.
fn machine() -> Machine {
    let gpu = Driver::with_devices("gpu", [Device::gpu("Big").fault(Stage::Launch, Fault::Crash)]);
    Machine::builder().driver(gpu).driver(Real::quick()).unsorted().build()
}

#[test]
fn a_measured_device_wins_over_one_that_only_looks_fast() {
    let machine = machine();
    assert_eq!(clscout(&machine, &["select"]).exits(0).stdout, "0:0\n");
    let ran = clscout(&machine, &["select", "--fastest", "--explain"]).exits(0);
    assert_eq!(ran.says("0:0 could not be measured").says("warning:").stdout, "1:0\n");
    let ran = clscout(&machine, &["select", "--fastest", "--all", "--by", "latency"]).exits(0);
    assert_eq!(ran.stdout, "1:0\n0:0\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind and rusticl")]
fn the_order_is_that_of_the_figures_in_json() {
    let machine = Machine::builder().drivers([Real::oclgrind(), Real::rusticl()]).build();
    let ran = clscout(&machine, &["select", "--fastest", "--json"]).exits(0);
    let document = ran.json();
    let [best, other] = ["selected", "rejected"].map(|list| &document[list][0]);
    let product = |device: &serde_json::Value| {
        assert_eq!(measured(device), ["fp32", "memory"]);
        device["fp32_gflops"].as_f64().unwrap() * device["memory_gb_per_s"].as_f64().unwrap()
    };
    assert!(product(best) >= product(other));
    assert!(other["reasons"][0].as_str().unwrap().contains("measured"));
}

#[test]
fn only_matching_devices_are_measured() {
    let ran =
        clscout(&machine(), &["select", "--fastest", "--by", "int32", "name != Big"]).exits(0);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("1:0\n", ""));
}

#[test]
fn with_no_figures_the_estimate_stands_and_a_warning_says_so() {
    let ran = clscout(&machine(), &["select", "--fastest", "0:0"]).exits(0);
    assert_eq!(ran.says("the order is the estimated one").stdout, "0:0\n");
}

#[test]
fn a_file_cannot_be_measured() {
    clscout(&Machine::empty(), &["select", "--fastest", "--from", "x"]).exits(2).says("--fastest");
}
