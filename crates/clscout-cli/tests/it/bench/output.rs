//! What a healthy machine prints.

use clscout_testkit::{Machine, Real};

use super::measured;
use crate::binary::{Ran, clscout, command};

#[test]
fn json_is_that_of_list_with_the_figures_added() {
    let machine = Machine::with(Real::quick());
    let ran = clscout(&machine, &["bench", "--json"]).exits(0);
    assert_eq!(ran.stderr, "");
    let mut document = ran.json();
    // Intel's runtime has half precision, and Oclgrind has not.
    let has_fp16 = cfg!(windows);
    assert_eq!(measured(&document["devices"][0]).len(), 9 + usize::from(has_fp16));

    let device = document["devices"][0].as_object_mut().unwrap();
    assert!(device["fp16_gflops"].is_number() == has_fp16 && device["seconds"].is_f64());
    for key in [
        "fp32_gflops",
        "fp64_gflops",
        "fp16_gflops",
        "int32_giops",
        "memory_gb_per_s",
        "upload_pageable_gb_per_s",
        "download_pageable_gb_per_s",
        "upload_pinned_gb_per_s",
        "download_pinned_gb_per_s",
        "launch_latency_us",
        "seconds",
        "limits",
        "shares",
        "findings",
    ] {
        device.remove(key).expect(key);
    }
    assert_eq!(document, clscout(&machine, &["list", "--json"]).json());
}

#[test]
#[cfg_attr(windows, ignore = "needs Oclgrind and rusticl")]
fn the_table_fits_the_terminal_and_has_a_bar_for_each_figure() {
    let machine = Machine::builder().drivers([Real::oclgrind(), Real::rusticl()]).build();
    for (columns, named) in [(40, false), (80, true), (120, true)] {
        let mut command = command(&machine, &["bench", "--only", "FP64,latency"]);
        let ran = Ran::of(command.env("COLUMNS", columns.to_string())).exits(0);
        let text = &ran.stdout;
        assert_eq!(ran.stderr, "");
        let rows: Vec<_> = text.lines().skip_while(|line| !line.starts_with("FP64")).collect();
        assert!(rows.iter().all(|line| line.chars().count() <= columns), "{text}");
        let bars = rows.iter().filter(|line| line.ends_with(|c| ('█'..='▏').contains(&c)));
        assert_eq!(bars.count(), 3, "{text}");
        assert_eq!(rows.iter().filter(|line| line.ends_with(" -")).count(), 1, "{text}");
        assert_eq!(rows.concat().contains("Oclgrind"), named, "{text}");
    }
}

#[test]
fn nothing_to_measure_is_status_1_with_valid_json() {
    let machine = Machine::with(Real::quick());
    let ran = clscout(&machine, &["bench", "--json", "-d", "memory > 1TB"]).exits(1);
    assert_eq!(ran.says("no device matches").json()["devices"], serde_json::json!([]));
    if cfg!(target_os = "linux") {
        clscout(&machine, &["bench", "--only", "fp16"]).exits(1).says("no device supports");
    }

    let ran = clscout(&Machine::empty(), &["bench", "--json"]).exits(1);
    assert_eq!(ran.json()["problems"][0]["kind"], "no-drivers");
}

#[test]
fn an_unknown_figure_is_refused_with_the_known_ones() {
    clscout(&Machine::empty(), &["bench", "--only", "fp8"]).exits(2).says("upload-pinned");
}
