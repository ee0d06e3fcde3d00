//! `clscout list`

use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage, id, stdout};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::workstation;
use crate::binary::{Ran, clscout, command};

#[test]
fn each_device_has_one_aligned_row() {
    let expected = "\
INDEX  NAME                           TYPE  OPENCL  UNITS  MEMORY  PCI
0:0    NVIDIA GeForce RTX 4090        gpu   3.0       128  24 GiB  0000:01:00.0
1:0    gfx1030 (AMD Radeon RX 6800)   gpu   2.0        30  16 GiB  03:00.0
2:0    AMD Radeon RX 6800 (radeonsi)  gpu   3.0        32   8 GiB  0000:03:00.0
2:1    Ryzen                          cpu   3.0         8  16 GiB  -

Platform 0: NVIDIA CUDA, driver 580.65.06
Platform 1: AMD Accelerated Parallel Processing, driver 3614.0 (HSA1.1,LC)
Platform 2: rusticl, driver 1.0
Platform 3: Clover, no device
";
    let machine = workstation();
    for arguments in [&[][..], &["list"]] {
        let ran = clscout(&machine, arguments).exits(0);
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (expected, ""));
    }
}

#[test]
fn long_wide_and_hostile_names_fit_and_stay_text() {
    let names = ["x".repeat(300), "显".repeat(90), "a\x1b[2J\nb\tc".to_owned()];
    let machine = Machine::with_devices(names.iter().map(|name| Device::gpu(name).pci(0, 1, 0, 0)));
    for (columns, most) in [("200", 200), ("80", 80)] {
        let ran = Ran::of(command(&machine, &["list"]).env("COLUMNS", columns)).exits(0);
        assert!(ran.stdout.lines().all(|line| line.width() <= most), "{}", ran.stdout);
        assert!(ran.stdout.contains(r"0:2    a\x1b[2J\nb\tc"), "{}", ran.stdout);
    }
    for arguments in
        [&["show"][..], &["get", "name"], &["select", "--explain"], &["-v", "-d", "cpu"]]
    {
        let ran = clscout(&machine, arguments);
        assert!(!(ran.stdout + &ran.stderr).contains('\x1b'), "{arguments:?}");
    }
    assert_eq!(clscout(&machine, &["--json"]).json()["devices"][2]["name"], names[2]);
}

#[test]
fn sizes_have_one_form() {
    let sizes = [24 << 30, 512 << 20, (1 << 30) - 100_000];
    let machine = Machine::with_devices(sizes.map(|bytes| Device::gpu("GPU").memory(bytes)));
    let text = clscout(&machine, &["list"]).exits(0).stdout;
    let cells = text.lines().skip(1).take(3).map(|row| row.rsplit("  ").next().unwrap().trim());
    assert_eq!(Vec::from_iter(cells), ["24.0 GiB", "0.5 GiB", "1.0 GiB"]);
}

#[test]
fn one_huge_name_does_not_pad_the_other_rows_of_a_pipe() {
    let huge = "x".repeat(100_000);
    let machine = Machine::with_devices([Device::gpu(&huge), Device::gpu("GPU")]);
    let text = clscout(&machine, &["list"]).exits(0).stdout;
    assert!(text.contains(&huge) && text.len() < huge.len() + 2000);
}

#[test]
fn json_has_every_key_and_the_empty_platforms() {
    let document = clscout(&workstation(), &["list", "--json"]).exits(0).json();
    let radeon = json!({
        "index": "1:0", "id": "amd-pci-03-00-0", "name": "gfx1030",
        "vendor": "Advanced Micro Devices, Inc.", "platform": "AMD Accelerated Parallel Processing",
        "driver_version": "3614.0 (HSA1.1,LC)", "type": "gpu", "opencl": "2.0", "compute_units": 30,
        "memory": 16_u64 << 30, "free_memory": 15_u64 << 30, "pci": "03:00.0", "uuid": null,
        "board_name": "AMD Radeon RX 6800", "same_hardware_as": ["2:0"], "source": null,
        "maker": "amd", "class": "discrete",
    });
    assert_eq!(document["devices"][1], radeon);
    assert_eq!(document["platforms"][3]["name"], "Clover");
    assert_eq!(document["problems"], json!([]));
}

#[test]
fn a_device_that_answers_nothing_is_still_listed() {
    let machine = Machine::with_devices([Device::blank().set(id::TYPE, id::TYPE_GPU)]);
    assert!(clscout(&machine, &[]).exits(0).stdout.contains("0:0    -     gpu"));
    assert_eq!(clscout(&machine, &["--json"]).json()["devices"][0]["memory"], json!(null));
}

#[test]
fn no_device_is_status_1_with_a_reason_and_valid_json() {
    let machine = Machine::empty();
    assert_eq!(clscout(&machine, &[]).exits(1).says("clscout doctor").stdout, "");
    let document = clscout(&machine, &["--json"]).exits(1).json();
    assert_eq!(
        (&document["devices"], &document["problems"][0]["kind"]),
        (&json!([]), &json!("no-drivers"))
    );
    let no_loader = Ran::of(command(&machine, &["--json"]).env("CLSCOUT_LOADER", "/no/such.so"));
    assert_eq!(no_loader.exits(1).says("/no/such.so").json()["problems"][0]["kind"], "no-loader");
}

#[test]
fn a_failing_driver_beside_a_device_is_a_warning() {
    let bad = Driver::with_devices("bad", [Device::gpu("Lost")])
        .fault(Stage::DeviceList, Fault::Fail(-5));
    let machine =
        Machine::builder().drivers([bad, Driver::with_devices("good", [Device::gpu("Kept")])]);
    let ran = clscout(&machine.build(), &[]).exits(0).says("warning:").says("CL_OUT_OF_RESOURCES");
    assert!(ran.stdout.contains("Kept"));
}

#[test]
fn describing_a_device_never_opens_it() {
    let driver = Driver::with_devices("test", [Device::gpu("GPU")]).log_calls();
    let machine = Machine::with(driver);
    for arguments in [&["list"][..], &["show"], &["show", "--json"], &["get", "name"], &["select"]]
    {
        clscout(&machine, arguments).exits(0);
    }
    let stages: Vec<Stage> = machine.calls("test").iter().map(|call| call.stage).collect();
    assert!(stages.contains(&Stage::DeviceList) && !stages.contains(&Stage::Context));
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn real_drivers_are_numbered_as_clinfo_numbers_them() {
    let machine = Machine::builder().drivers(Real::all()).build();
    let theirs = stdout(machine.command("clinfo").args(["--raw", "-l"]));
    let devices =
        theirs.lines().filter_map(|line| line.split_once(": ")).filter(|(at, _)| at.contains('.'));
    let expected: String =
        devices.map(|(at, name)| format!("{}\t{}\n", at.replace('.', ":"), name.trim())).collect();
    assert_eq!(expected.lines().count(), 3);
    assert_eq!(clscout(&machine, &["get", "index", "name"]).exits(0).stdout, expected);
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_report_that_is_cut_short_is_not_said_to_have_an_empty_platform() {
    let machine = workstation();
    let report = stdout(machine.command("clinfo").arg("--raw"));
    let file = machine.root().join("cut.txt");
    std::fs::write(&file, &report[..report.find("[AMD/0]").unwrap()]).unwrap();
    let listed = clscout(&machine, &["--from", file.to_str().unwrap()]).exits(0).stdout;
    assert!(listed.contains("Processing, no device in what was read"), "{listed}");
}
