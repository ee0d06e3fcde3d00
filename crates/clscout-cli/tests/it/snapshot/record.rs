//! What a snapshot holds, and that `--from` gives it back.

use std::fs::{self, File};
use std::path::Path;

use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage, TIMEOUT, id};
use serde_json::json;

use super::{mixed, offline, path, save};
use crate::binary::{Ran, clscout, command};

#[test]
fn show_from_prints_what_show_printed() {
    let odd = Device::gpu("Odd")
        .set(id::VENDOR, b"  caf\xe9\x1b[2J\0junk")
        .set(id::LOCAL_MEM_SIZE, [1_u8, 2, 3])
        .error(id::MAX_CLOCK_FREQUENCY, -5)
        .fault(Stage::DeviceQuery(id::PROFILE), Fault::ClaimSize(1 << 42));
    let real = Machine::builder().drivers(Real::all()).build();
    // Intel's runtime pads the names of extensions with whatever was in memory, which JSON keeps.
    for (machine, is_steady) in
        [(mixed(), true), (Machine::with_devices([odd]), true), (real, !cfg!(windows))]
    {
        let file = save(&machine, &["--deep"]);
        let json = is_steady.then_some(&["show", "--deep", "--json"][..]);
        for arguments in [&["show"][..], &["show", "--deep"], &["list"]].into_iter().chain(json) {
            let live = clscout(&machine, arguments).exits(0);
            let recorded = offline(&[arguments, &["--from", &file]].concat()).exits(0);
            assert_eq!(recorded.stdout, live.stdout, "{arguments:?}");
        }
        assert_eq!(
            offline(&["snapshot", "--from", &file]).stdout,
            fs::read_to_string(&file).unwrap()
        );
    }
}

#[test]
fn a_snapshot_has_all_that_list_has() {
    let machine = mixed();
    let snapshot = clscout(&machine, &["snapshot"]).exits(0).json();
    let list = clscout(&machine, &["list", "--json"]).exits(0).json();
    for section in ["platforms", "devices"] {
        for (at, entry) in list[section].as_array().unwrap().iter().enumerate() {
            for (key, value) in
                entry.as_object().unwrap().iter().filter(|(key, _)| *key != "source")
            {
                assert_eq!(snapshot[section][at].get(key), Some(value), "{section}[{at}].{key}");
            }
        }
    }
    assert_eq!(
        snapshot["platforms"][1][if cfg!(windows) { "library" } else { "icd" }],
        json!(machine.icd("amd"))
    );
    let amd = &snapshot["devices"][2];
    assert_eq!(amd["properties"]["CL_DEVICE_BOARD_NAME_AMD"], "AMD Radeon RX 6800");
    // OpenCL 2.0 gives that id no meaning, so its answer is only bytes.
    assert_eq!(amd["properties"].get("CL_DEVICE_NUMERIC_VERSION"), None);
    assert!(amd["raw"]["CL_DEVICE_NUMERIC_VERSION"].is_string());
}

#[test]
fn deep_adds_image_formats_and_the_kernel_multiple() {
    let machine = Machine::with(Real::cpu());
    let device = &clscout(&machine, &["show", "--deep", "--json"]).exits(0).json()["devices"][0];
    assert!(device["kernel_work_group_multiple"].as_u64() >= Some(1));
    let formats = device["image_formats"].as_array().unwrap();
    let required =
        formats.iter().find(|f| f["channel_order"] == "CL_RGBA" && f["channel_type"] == "CL_FLOAT");
    assert!(required.unwrap()["read_only"].as_array().unwrap().contains(&json!("2d")));

    let shallow = save(&machine, &[]);
    let shown =
        offline(&["show", "--deep", "--from", &shallow]).exits(0).says("has no image formats");
    assert!(!shown.stdout.contains("Image formats"));
}

#[test]
fn a_device_that_cannot_be_opened_costs_only_its_deep_facts() {
    let machine = Machine::with_devices([
        Device::gpu("Closed").fault(Stage::Context, Fault::Fail(-2)),
        Device::gpu("Crasher").fault(Stage::Build, Fault::Crash),
    ]);
    let ran = clscout(&machine, &["snapshot", "--deep"]).exits(0).says("CL_DEVICE_NOT_AVAILABLE");
    let snapshot = ran.json();
    assert!(snapshot["devices"][0]["deep_errors"][0].as_str().unwrap().contains("(-2)"));
    assert_eq!(snapshot["devices"][1]["name"], "Crasher");
    assert!(snapshot["problems"].as_array().unwrap().iter().any(|it| it["kind"] == "crash"));
}

#[test]
fn chosen_devices_keep_their_index_and_id() {
    let machine = mixed();
    let file = save(&machine, &["-d", "0:1 or 2:1"]);
    let live = clscout(&machine, &["get", "index", "id", "-d", "0:1 or 2:1"]).exits(0).stdout;
    assert!(live.ends_with("twin.2\n"), "{live}");
    assert_eq!(offline(&["get", "index", "id", "--from", &file]).exits(0).stdout, live);
}

#[test]
fn a_machine_with_no_device_is_saved_with_its_problem() {
    let machine = Machine::empty();
    let file = path(&machine, "none.json");
    clscout(&machine, &["snapshot", "-o", &file]).exits(1);
    let problems = &offline(&["list", "--json", "--from", &file]).exits(1).json()["problems"];
    assert!(problems.as_array().unwrap().iter().any(|it| it["kind"] == "no-drivers"), "{problems}");
}

#[test]
fn reading_loads_no_driver_and_takes_standard_input() {
    let saved = mixed();
    let machine = Machine::with(Driver::with_devices("idle", [Device::gpu("Here")]));
    let mut list = command(&machine, &["list", "--json", "--from", "-"]);
    let listed = Ran::of(list.stdin(File::open(save(&saved, &[])).unwrap())).exits(0).json();
    assert_eq!(
        (&listed["devices"][4]["name"], &listed["devices"][4]["source"]),
        (&json!("Twin"), &json!("-"))
    );
    assert_eq!(machine.loads("idle"), 0);
}

#[test]
fn input_without_end_is_refused() {
    offline(&["list", "--from", "/dev/zero"]).exits(2).says("limit of 64 MiB");
    let machine = Machine::empty();
    let huge = path(&machine, "huge");
    File::create(&huge).unwrap().set_len(1 << 40).unwrap();
    offline(&["list", "--from", &huge]).exits(2).says("limit of 64 MiB");
}

#[test]
fn the_samples_are_deep_redacted_and_readable() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    for (name, platform) in
        [("nvidia", "NVIDIA CUDA"), ("pocl", "Portable Computing Language"), ("rusticl", "rusticl")]
    {
        let file = folder.join(format!("{name}.json"));
        let ran = offline(&["show", "--json", "--from", file.to_str().unwrap()]).exits(0);
        let sample = ran.json();
        assert_eq!((ran.stderr.as_str(), &sample["redacted"]), ("", &json!(true)));
        let device = sample["devices"].as_array().unwrap().last().unwrap();
        assert_eq!(device["platform"], platform);
        assert!(!device["image_formats"].as_array().unwrap().is_empty());
    }
}

#[test]
fn a_driver_that_hangs_on_opening_is_given_up_after_the_first_eight_devices() {
    let machine =
        Machine::with_devices(vec![Device::gpu("GPU").fault(Stage::Context, Fault::Hang); 11]);
    let snapshot = clscout(&machine, &["snapshot", "--deep", "--timeout", TIMEOUT]).exits(0).json();
    let problems = snapshot["problems"].as_array().unwrap();
    let spared = problems.iter().filter(|it| it["message"].as_str().unwrap().contains("not tried"));
    assert_eq!((problems.len(), spared.count()), (11, 3));
}
