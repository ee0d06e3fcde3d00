//! `clscout select`

use serde_json::json;

use super::workstation;
use crate::binary::{Ran, clscout, command};

#[test]
fn the_best_index_is_all_that_is_printed() {
    let machine = workstation();
    for (arguments, expected) in [
        (&["select"][..], "0:0\n"),
        (&["select", "vendor !~ nvidia"], "1:0\n"),
        (&["select", "accelerator", "else", "cpu"], "2:1\n"),
        (&["select", "-d", "cpu"], "2:1\n"),
        (&["select", "gpu", "-d", "memory < 20GB"], "1:0\n"),
        (&["select", "--all"], "0:0\n1:0\n2:1\n"),
    ] {
        let ran = clscout(&machine, arguments).exits(0);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (expected, ""), "{arguments:?}");
    }
}

#[test]
fn the_variable_is_the_selector_of_select_alone() {
    let machine = workstation();
    let with_cpu =
        |arguments| Ran::of(command(&machine, arguments).env("CLSCOUT_DEVICE", "cpu")).stdout;
    assert_eq!(with_cpu(&["select"]), "2:1\n");
    assert_eq!(with_cpu(&["select", "gpu"]), "0:0\n");
    assert_eq!(with_cpu(&["get", "index"]).lines().count(), 4);
}

#[test]
fn no_match_gives_each_devices_reasons_once_and_status_1() {
    let machine = workstation();
    let reason = "2:1 Ryzen\n    memory is 17.18 GB, needs at least 40 GB\n";
    for command in [&["select"][..], &["select", "--explain"], &["list", "-d"], &["show", "-d"]] {
        let ran = clscout(&machine, &[command, &["memory >= 40GB"]].concat()).exits(1);
        assert_eq!((ran.stdout.as_str(), ran.stderr.matches(reason).count()), ("", 1), "{ran:?}");
    }
}

#[test]
fn explain_says_why_each_device_won_or_lost() {
    let ran = clscout(&workstation(), &["select", "--explain", "fp64"]).exits(0);
    assert_eq!(ran.stdout, "0:0\n");
    ran.says("chosen: it wins over 1:0: the estimated speed of 0:0 is")
        .says("(radeonsi)\n    lacks fp64")
        .says("2:1 Ryzen\n    matches, but a discrete GPU ranks above a CPU");
}

#[test]
fn json_puts_each_device_on_one_side() {
    let machine = workstation();
    let document = clscout(&machine, &["select", "--all", "--json", "gpu"]).exits(0).json();
    assert_eq!(document["selected"][1]["id"], "amd-pci-03-00-0");
    assert_eq!(document["rejected"][0]["reasons"], json!(["is the same hardware as 1:0"]));
    assert_eq!(document["rejected"][1]["index"], "2:1");
    let none = clscout(&machine, &["select", "--json", "custom"]).exits(1).json();
    assert_eq!((&none["selected"], none["rejected"].as_array().unwrap().len()), (&json!([]), 4));
}

#[test]
fn a_mistake_is_status_2_with_a_caret() {
    let expected = "\
error: unknown name `memroy`
    gpu and memroy > 4G
            ^^^^^^
help: did you mean `memory`?
";
    for command in ["select", "-d"] {
        assert_eq!(
            clscout(&workstation(), &[command, "gpu and memroy > 4G"]).exits(2).stderr,
            expected
        );
    }
}

#[test]
fn a_device_that_only_the_filter_keeps_out_has_a_reason_too() {
    clscout(&workstation(), &["select", "cpu", "-d", "gpu"])
        .exits(1)
        .says("2:1 Ryzen\n    does not pass the filter");
}

#[test]
fn an_empty_list_is_called_empty() {
    clscout(&workstation(), &["select", "same_hardware_as = 9:9"])
        .exits(1)
        .says("same_hardware_as is empty, needs");
}

#[test]
fn json_is_indented_throughout() {
    for command in [&["list"][..], &["get", "name", "extensions"], &["select", "gpu"]] {
        let ran = clscout(&workstation(), &[command, &["--json"]].concat()).exits(0);
        assert_eq!(ran.stdout, format!("{:#}\n", ran.json()));
    }
}
