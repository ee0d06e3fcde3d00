//! `clscout get`

use serde_json::json;

use super::workstation;
use crate::binary::clscout;

#[test]
fn values_are_separated_by_tabs_with_a_dash_for_none() {
    let arguments = ["get", "index", "Board_Name", "-d", "1:0 or cpu", "cl_device_global_mem_size"];
    let ran = clscout(&workstation(), &arguments).exits(0);
    assert_eq!(ran.stdout, "1:0\tAMD Radeon RX 6800\t17179869184\n2:1\t-\t17179869184\n");
}

#[test]
fn json_is_keyed_by_the_names_as_typed() {
    let expected = json!({
        "TYPE": "gpu",
        "CL_DEVICE_TYPE": ["CL_DEVICE_TYPE_GPU"],
        "platform": "NVIDIA CUDA",
        "CL_DEVICE_PLATFORM": "0",
        "CL_PLATFORM_PROFILE": "FULL_PROFILE",
        "available": true,
        "numeric_version": "3.0",
        "max_work_item_sizes": [1024, 1024, 64],
        "built_in_kernels": [],
        "global_mem_cache_type": "CL_READ_WRITE_CACHE",
        "board_name_amd": null,
    });
    let mut arguments = vec!["get", "--json", "-d", "0:0"];
    arguments.extend(expected.as_object().unwrap().keys().map(String::as_str));
    let document = clscout(&workstation(), &arguments).exits(0).json();
    assert_eq!(document, json!({"devices": [expected], "problems": []}));
}

#[test]
fn an_unknown_name_is_status_2_with_the_nearest_and_loads_no_driver() {
    let machine = workstation();
    let ran = clscout(&machine, &["get", "name", "max_compute_unit"])
        .exits(2)
        .says("`max_compute_units`")
        .says("clscout get --list");
    assert_eq!((ran.stdout.as_str(), machine.loads("amd")), ("", 0));
}

#[test]
fn the_list_has_every_name_with_its_meaning() {
    let machine = workstation();
    let text = clscout(&machine, &["get", "--list"]).exits(0).stdout;
    let document = clscout(&machine, &["get", "--list", "--json"]).exits(0).json();
    assert_eq!(machine.loads("amd"), 0);
    let entries = document["names"].as_array().unwrap();
    assert_eq!(entries.len(), clscout::Field::all().count());
    let mut arguments = vec!["get"];
    for (line, entry) in text.lines().zip(entries) {
        let (name, meaning) = line.split_once(' ').unwrap();
        assert!(entry["name"] == name && entry["description"] == meaning.trim(), "{line}");
        assert!(!meaning.trim().is_empty(), "{name} has no description");
        arguments.push(name);
    }
    assert!(["maker", "ecc_errors", "global_mem_size"].iter().all(|it| arguments.contains(it)));
    clscout(&machine, &arguments).exits(0);
}

#[test]
fn a_null_handle_is_null() {
    let arguments = ["get", "-d", "0:0", "--json", "parent_device", "CL_DEVICE_PLATFORM"];
    let document = clscout(&workstation(), &arguments).exits(0).json();
    assert_eq!(document["devices"], json!([{"parent_device": null, "CL_DEVICE_PLATFORM": "0"}]));
}

#[test]
fn of_two_names_for_one_thing_the_shorter_is_suggested_first() {
    clscout(&workstation(), &["get", "nme"]).exits(2).says("did you mean `name`");
}
