//! The command's flags, and where it differs from clinfo on purpose.

use clscout_testkit::{
    Device, DeviceHandle, Driver, Fault, IS_SLOW, Machine, Platform, Stage, id, names,
};
use serde_json::json;

use super::{nvidia_in_slot, ours, rig, single_spaced, theirs, with_report};
use crate::binary::{Ran, called, clscout};

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_binary_called_clinfo_is_clinfo() {
    let machine = rig();
    let link = called(&machine, "clinfo");
    let run = |flag| Ran::of(machine.command(&link).arg(flag)).exits(0).stdout;
    assert_eq!(run("-l"), theirs(&machine, "-l"));
    assert_eq!(run("-ld1:0"), theirs(&machine, "-l -d1:0"));
    assert!(run("-v").starts_with("clinfo version 3."));
    assert!(run("-?").contains("--prop"));
}

#[test]
fn no_platform_is_status_0_and_no_complaint() {
    let ran = ours(&Machine::empty(), "--raw").exits(0);
    assert_eq!(single_spaced(ran.stdout.lines().next().unwrap()), "#PLATFORMS 0");
    assert_eq!(ran.stderr, "");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let machine = Machine::empty();
    for (flags, named) in [
        ("--offline", "--offline"),
        ("--null-platform", "--null-platform"),
        ("--nope", "--nope"),
        ("-d gpu", "gpu"),
        ("--prop a.b", "a.b"),
        ("--prop", "--prop"),
    ] {
        assert_eq!(ours(&machine, flags).exits(2).says(named).stdout, "");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn the_last_of_two_rival_flags_counts() {
    let machine = rig();
    for flags in [
        "--raw --human -l",
        "--human --raw -l",
        "-l -d 0:0 -d 1:0",
        "--prop vendor --prop device_name",
        "-A -a --prop board",
    ] {
        assert_eq!(ours(&machine, flags).exits(0).stdout, theirs(&machine, flags), "{flags}");
    }
}

#[test]
fn pci_addresses_are_right() {
    let text = ours(&rig(), "").exits(0).stdout;
    let addresses: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once("PCI-E, ")?.1)).collect();
    assert_eq!(addresses, ["03:00.0", "86:00.0", "0000:3b:1e.0"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn every_nvidia_slot_is_read_back_from_both_programs() {
    let platform = Platform::nvidia()
        .devices((0..32).map(|slot| nvidia_in_slot(slot).set(id::COMPILER_AVAILABLE, false)));
    let machine = Machine::with(Driver::new("nvidia").platform(platform));
    let expected: String = (0..32).map(|slot| format!("0000:3b:{slot:02x}.0\n")).collect();
    for report in [theirs(&machine, ""), ours(&machine, "").stdout] {
        assert_eq!(with_report(&report, &["get", "pci"]).exits(0).stdout, expected);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn json_parses_where_clinfos_does_not() {
    let odd = Device::gpu("two\nlines \x1b[2J\u{9b}")
        .extension("cl_amd_copy_buffer_p2p")
        .set(id::NUM_P2P_DEVICES_AMD, 1_u32)
        .set(id::P2P_DEVICES_AMD, [DeviceHandle(0, 0)])
        .error(id::EXTENSIONS_WITH_VERSION, -30);
    let machine = Machine::with_devices([Device::gpu("First"), odd]);
    for flags in ["--json", "--json -d 0:1", "--json -l"] {
        assert!(serde_json::from_str::<serde_json::Value>(&theirs(&machine, flags)).is_err());
        assert_eq!(ours(&machine, flags).exits(0).json()["platforms"].as_array().unwrap().len(), 1);
    }
    let device = &ours(&machine, "--json -d 0:1").json()["devices"][0]["online"][0];
    assert_eq!(device["CL_DEVICE_NAME"], "two\nlines \x1b[2J\u{9b}");
    assert_eq!(device["CL_DEVICE_P2P_DEVICES_AMD"], json!(["0:0"]));
    for flags in ["", "-l", "--raw", "--json"] {
        assert!(!ours(&machine, flags).stdout.contains(['\x1b', '\u{9b}']), "{flags}");
    }

    let names =
        ["get", "--json", "name", "compute_units", "p2p_devices_amd", "extensions_with_version"];
    let read = with_report(&theirs(&machine, "--json"), &names).exits(0).json();
    assert_eq!(read["problems"], json!([]));
    assert_eq!(read["devices"][1]["compute_units"], 32);
    assert_eq!(read["devices"][1]["p2p_devices_amd"], json!(["?"]));
    assert_eq!(read["devices"][1]["extensions_with_version"], json!(null));
}

#[test]
fn newer_properties_are_shown() {
    let machine = Machine::with_devices([Device::gpu("New")
        .extension("cl_khr_kernel_clock")
        .set(0x1076, 1_u64)]);
    let line = ours(&machine, "--prop kernel_clock").exits(0).stdout;
    assert!(single_spaced(&line).ends_with(
        "CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR"
    ));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_driver_that_crashes_clinfo_costs_only_itself() {
    let machine = Machine::builder()
        .driver(
            Driver::with_devices("bad", [Device::gpu("Bad")])
                .fault(Stage::PlatformList, Fault::Crash),
        )
        .driver(Driver::with_devices("good", [Device::gpu("Good")]))
        .build();
    assert_eq!(Ran::of(&mut machine.command("clinfo")).status, None);
    let text = ours(&machine, "").exits(0).says(&names::registration("bad")).stdout;
    for line in [
        "Number of platforms 1",
        "Device Name Good",
        "NULL platform behavior",
        "ICD loader properties",
    ] {
        assert!(text.lines().any(|it| single_spaced(it) == line), "{line}");
    }
}

#[test]
fn a_context_is_made_only_for_a_line_that_needs_one() {
    let machine = Machine::with_devices([Device::gpu("Frail").fault(Stage::Context, Fault::Crash)]);
    for flags in ["-l", "--prop name", "--json --prop mem_size"] {
        assert_eq!(ours(&machine, flags).exits(0).stderr, "", "{flags}");
    }
    let text = ours(&machine, "").exits(0).says(names::CRASH).stdout;
    assert!(
        text.contains("<getWGsizes: no answer : crash>") && text.contains("Global memory size")
    );
    assert!(text.contains("ICD loader properties"));
}

#[test]
fn a_build_that_hangs_ends_at_the_timeout() {
    let machine = Machine::with_devices([Device::gpu("Slow").fault(Stage::Build, Fault::Hang)]);
    let flags = if IS_SLOW { "--raw --timeout 8" } else { "--raw --timeout 3" };
    assert!(ours(&machine, flags).exits(0).stdout.contains("no answer : hang"));
}

#[test]
fn a_snapshot_gives_the_lines_that_need_no_driver() {
    let machine = rig();
    let snapshot = clscout(&machine, &["snapshot"]).exits(0).stdout;
    let live = ours(&machine, "--raw").stdout;
    let expected =
        live.lines().filter(|line| !line.contains("CL_KERNEL_") && !line.contains("CL_ICDL_"));
    let recorded = with_report(&snapshot, &["clinfo", "--raw"]).exits(0).stdout;
    assert_eq!(recorded.lines().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
