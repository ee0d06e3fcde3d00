//! `clscout diff`

use std::fs;

use clscout_testkit::{Device, Driver, Machine, Platform, Real, id, stdout};
use serde_json::{Value, json};

use super::{amd, mixed, nvidia, offline, path, save};
use crate::binary::clscout;

/// The JSON of the differences between two machines, whose status it checks.
fn diff(before: Driver, after: Driver) -> Value {
    let (before, after) = (Machine::with(before), Machine::with(after));
    let ran = clscout(&after, &["diff", "--json", &save(&before, &[])]);
    let document = ran.json();
    ran.exits(i32::from(document["different"] == true));
    document
}

/// Each pair as `BEFORE AFTER NAME…`, then `-LOST` and `+GAINED`.
fn outline(document: &Value) -> Vec<String> {
    let all = |key: &str| document["devices"][key].as_array().unwrap().iter();
    let index = |device: &Value| device["index"].as_str().unwrap().to_owned();
    let changed = all("changed").map(|pair| {
        let names =
            pair["changes"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
        format!(
            "{} {} {}",
            index(&pair["before"]),
            index(&pair["after"]),
            Vec::from_iter(names).join(" ")
        )
    });
    let lost = all("lost").map(|device| format!("-{}", index(device)));
    changed.chain(lost).chain(all("gained").map(|device| format!("+{}", index(device)))).collect()
}

fn plain(devices: impl IntoIterator<Item = Device>) -> Driver {
    Driver::with_devices("plain", devices)
}

#[test]
fn order_indices_and_volatile_values_are_no_difference() {
    let busy = Device::amd(0x86).set(id::GLOBAL_FREE_MEMORY_AMD, [1_usize, 1]);
    let twins = Driver::with_devices("twins", [Device::cpu("Twin").units(2), Device::cpu("Twin")]);
    let drivers = [twins, amd([busy]), nvidia([Device::nvidia(2), Device::nvidia(1)])];
    let (before, after) = (mixed(), Machine::builder().drivers(drivers).unsorted().build());
    for options in [&[][..], &["--redact"], &["--deep"]] {
        assert_eq!(
            clscout(&after, &["diff", &save(&before, options)]).exits(0).stdout,
            "No difference.\n"
        );
    }
    let listing = |names| plain([Device::gpu("Big").extensions(names)]);
    assert_eq!(diff(listing("cl_a cl_b"), listing("cl_b  cl_a cl_a"))["different"], false);
}

#[test]
fn a_driver_update_shows_values_and_extensions() {
    let card = |version, extensions| {
        Device::nvidia(1).set(id::DRIVER_VERSION, version).extension(extensions)
    };
    let document = diff(nvidia([card("550.1", "cl_old")]), nvidia([card("560.2", "cl_new")]));
    assert_eq!(outline(&document), ["0:0 0:0 CL_DRIVER_VERSION CL_DEVICE_EXTENSIONS"]);
    let changes = &document["devices"]["changed"][0]["changes"];
    assert_eq!((&changes[0]["before"], &changes[0]["after"]), (&json!("550.1"), &json!("560.2")));
    assert_eq!(
        (&changes[1]["removed"], &changes[1]["added"]),
        (&json!(["cl_old"]), &json!(["cl_new"]))
    );
}

#[test]
fn devices_are_paired_by_identity() {
    let lost_first =
        diff(amd([Device::amd(3), Device::amd(4)]), amd([Device::amd(4), Device::amd(5)]));
    assert_eq!(outline(&lost_first), ["-0:0", "+0:1"]);

    let card = |bus, uuid| Device::nvidia(bus).uuid([uuid; 16]);
    let swapped = diff(nvidia([card(1, 7), card(2, 8)]), nvidia([card(1, 8), card(2, 7)]));
    assert_eq!(outline(&swapped), ["0:0 0:1 pci", "0:1 0:0 pci"]);
    assert_eq!(
        outline(&diff(nvidia([card(1, 7)]), nvidia([card(1, 8)]))),
        ["0:0 0:0 CL_DEVICE_UUID"]
    );

    let twin = |units, version| Device::gpu("Twin").units(units).set(id::DRIVER_VERSION, version);
    let updated = diff(plain([twin(1, "1"), twin(2, "1")]), plain([twin(2, "2"), twin(1, "2")]));
    assert_eq!(outline(&updated), ["0:0 0:1 CL_DRIVER_VERSION", "0:1 0:0 CL_DRIVER_VERSION"]);

    let named = |name| plain([Device::gpu(name)]);
    let renamed = diff(named("AMD RAVEN (DRM 3.35.0)"), named("AMD RAVEN (DRM 3.40.0)"));
    assert_eq!(outline(&renamed), ["0:0 0:0 CL_DEVICE_NAME"]);

    let learned = diff(named("Big"), plain([Device::gpu("Big").pci(0, 3, 0, 0)]));
    assert_eq!(outline(&learned), ["0:0 0:0 pci CL_DEVICE_EXTENSIONS"]);
}

#[test]
fn platforms_are_compared_too() {
    let platform = |version| {
        Platform::new("One").set(id::PLATFORM_VERSION, version).device(Device::gpu("Big"))
    };
    let before = Driver::new("one").platform(platform("OpenCL 3.0 a"));
    let after =
        Driver::new("one").platform(Platform::new("Empty")).platform(platform("OpenCL 3.0 b"));
    let platforms = &diff(before, after)["platforms"];
    assert_eq!(platforms["gained"][0]["name"], "Empty");
    assert_eq!(platforms["changed"][0]["changes"][0]["after"], "OpenCL 3.0 b");
}

#[test]
fn the_text_shows_even_what_units_would_round_away() {
    let card = |memory: u64| Device::gpu("Big\x1b[2J").set(id::GLOBAL_MEM_SIZE, memory);
    let before = Machine::with_devices([
        card(8 << 30).error(id::MAX_CLOCK_FREQUENCY, -5),
        Device::cpu("Old"),
    ]);
    let after = Machine::with_devices([card((8 << 30) + 1).extension("cl_new")]);
    let text = clscout(&after, &["diff", &save(&before, &[])]).exits(1).stdout;
    for expected in
        ["- Device lost: 0:1 Old", r"Big\x1b[2J", "(8589934593)", "CL_OUT_OF_RESOURCES", "+ cl_new"]
    {
        assert!(text.contains(expected), "no {expected:?} in:\n{text}");
    }
}

#[test]
fn unlike_devices_are_shown_side_by_side() {
    let machine = mixed();
    let file = save(&machine, &[]);
    let ran = offline(&["diff", &file, &file, "-d", "0:0", "--against", "1:0"]).exits(1);
    assert!(
        ran.stdout.lines().any(|line| line.contains("24 GiB") && line.contains("-> 16 GiB")),
        "{}",
        ran.stdout
    );
    offline(&["diff", &file, &file, "-d", "gpu", "--against", "1:0"]).exits(2).says("picks 3");

    let other = Machine::with_devices([Device::gpu("Other")]);
    let lone = Machine::with_devices([Device::cpu("Lone")]);
    let text = clscout(&other, &["diff", &save(&lone, &[])]).exits(1).stdout;
    assert!(text.contains("Device lost: 0:0 Lone") && text.contains("-> 8 GiB"), "{text}");
    let document = clscout(&other, &["diff", "--json", &file, "-d", "0:0"]).exits(1).json();
    assert!(outline(&document)[0].starts_with("0:0 0:0 CL_DEVICE_NAME"));
}

#[test]
fn a_selector_narrows_the_comparison() {
    let (before, after) = (mixed(), Machine::with(amd([Device::amd(0x86)])));
    let file = save(&before, &[]);
    clscout(&after, &["diff", &file]).exits(1);
    clscout(&after, &["diff", &file, "--from", &file]).exits(0);
    clscout(&after, &["diff", &file, "-d", "name ~ gfx"]).exits(0);
    clscout(&after, &["diff", &file, "-d", "accelerator"]).exits(2).says("no device matches");
    clscout(&after, &["diff", &file, "no-such-file"]).exits(2).says("no-such-file");
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_report_does_not_differ_from_its_machine() {
    let real = Machine::builder().drivers(Real::all()).build();
    for machine in [mixed(), real] {
        let (snapshot, report) = (save(&machine, &["--deep"]), path(&machine, "report"));
        for flags in [&[][..], &["--raw"], &["--json"], &["-l"], &["-A"]] {
            fs::write(&report, stdout(machine.command("clinfo").args(flags))).unwrap();
            offline(&["diff", &snapshot, &report]).exits(0);
            offline(&["diff", &report, &snapshot]).exits(0);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_report_differs_where_it_knows_better() {
    let before = Machine::with(nvidia([Device::nvidia(1).units(100)]));
    let report = path(&before, "report");
    fs::write(&report, stdout(&mut before.command("clinfo"))).unwrap();
    let after = Machine::with(nvidia([Device::nvidia(1).units(90)]));
    let document = clscout(&after, &["diff", "--json", &report]).exits(1).json();
    assert_eq!(outline(&document), ["0:0 0:0 CL_DEVICE_MAX_COMPUTE_UNITS"]);
}

#[test]
fn one_lost_among_many_namesakes_changes_no_other() {
    let cards = |first| Machine::with_devices((first..=40).map(|n| Device::gpu("Card").units(n)));
    let (before, after) = (cards(1), cards(2));
    let files = [save(&before, &[]), save(&after, &[])];
    let diff = offline(&["diff", "--json", &files[0], &files[1]]).exits(1).json();
    assert_eq!(diff["devices"]["lost"][0]["compute_units"], 1);
    assert_eq!(diff["devices"]["changed"], json!([]));
}
