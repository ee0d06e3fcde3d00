//! `clscout show`: its brief form, its groups and its extensions.

use clscout_testkit::{Device, Driver, Machine, Platform, id};

use super::workstation;
use crate::binary::{Ran, clscout, command};

fn brief(machine: &Machine) -> String {
    Ran::of(command(machine, &["show", "--brief"]).env("COLUMNS", "80")).exits(0).stdout
}

/// The lines that are not indented.
fn titles(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with(|c| c != ' ')).collect()
}

#[test]
fn ten_identical_cards_take_one_screen() {
    let platform = Platform::nvidia().devices((1..=10).map(Device::nvidia));
    let expected = "\
10 x NVIDIA GeForce RTX 4090
  Devices      0:0 at 0000:01:00.0, 0:1 at 0000:02:00.0, 0:2 at 0000:03:00.0,
               0:3 at 0000:04:00.0, 0:4 at 0000:05:00.0, 0:5 at 0000:06:00.0,
               0:6 at 0000:07:00.0, 0:7 at 0000:08:00.0, 0:8 at 0000:09:00.0,
               0:9 at 0000:0a:00.0
  Type         discrete GPU
  Vendor       NVIDIA Corporation
  Platform     NVIDIA CUDA, driver 580.65.06
  Versions     OpenCL 3.0, OpenCL C 1.2
  Compute      128 units, up to 2520 MHz
  Memory       24 GiB global, 6 GiB in one buffer, 64 KiB local
  Work-groups  up to 1024 items, best in multiples of 32
  Has          fp64, images
  Lacks        fp16, SPIR-V, shared virtual memory, memory shared with the host,
               ECC
";
    assert_eq!(brief(&Machine::with(Driver::new("nvidia").platform(platform))), expected);
}

#[test]
fn cards_fold_whatever_is_free_but_not_if_they_differ() {
    let with_free = |bus, gibibytes: usize| {
        Device::amd(bus).set(id::GLOBAL_FREE_MEMORY_AMD, [gibibytes << 20, 1 << 20])
    };
    let cards = [with_free(1, 15), Device::amd(2).memory(8 << 30), with_free(3, 2)];
    let text = brief(&Machine::with(Driver::new("amd").platform(Platform::amd().devices(cards))));
    assert_eq!(titles(&text), ["2 x gfx1030 (AMD Radeon RX 6800)", "gfx1030 (AMD Radeon RX 6800)"]);
    assert!(text.contains("0:0 at 01:00.0, 0:2 at 03:00.0\n"), "{text}");
    assert!(text.contains("Free memory  2 GiB to 15 GiB\n"), "{text}");
}

#[test]
fn one_card_under_two_drivers_is_not_counted_twice() {
    let driver = |name| Driver::new(name).platform(Platform::amd().device(Device::amd(3)));
    let text = brief(&Machine::builder().drivers([driver("one"), driver("two")]).build());
    assert_eq!(titles(&text), ["gfx1030 (AMD Radeon RX 6800)"; 2]);
    assert!(text.contains("0:0 at 03:00.0 (also 1:0)\n"), "{text}");
}

#[test]
fn what_is_unknown_is_left_out_of_the_brief() {
    let machine = Machine::with_devices([Device::blank().name("Bare").units(1)]);
    let text = brief(&machine);
    let labels: Vec<_> = text.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(labels, ["Bare", "Device", "Platform", "Compute"], "{text}");
}

#[test]
fn groups_and_a_selector_go_in_any_order() {
    let machine = workstation();
    let text = clscout(&machine, &["show", "Images", "1:0", "memory"]).exits(0).stdout;
    let headings = text.lines().filter(|line| !line.starts_with("    "));
    assert_eq!(Vec::from_iter(headings), ["Device 1:0 gfx1030", "  Memory", "  Images"]);
    assert!(text.contains("Global memory") && text.contains("Free memory"), "{text}");
    assert_eq!(text, clscout(&machine, &["show", "memory", "images", "-d", "1:0"]).stdout);
    let platforms = clscout(&machine, &["show", "platform"]).exits(0).stdout;
    assert!(titles(&platforms).iter().map(|title| &title[..8]).eq(["Platform"; 4]), "{platforms}");
}

#[test]
fn the_name_of_a_group_inside_a_selector_is_no_group() {
    let machine = workstation();
    for selector in ["gpu and images", "memory >= 20GB", "platform ~ nvidia"] {
        let words = [vec!["show"], selector.split(' ').collect()].concat();
        let with_flag = clscout(&machine, &["show", "-d", selector]).exits(0).stdout;
        assert_eq!(titles(&clscout(&machine, &words).exits(0).stdout), titles(&with_flag));
    }
}

#[test]
fn a_misspelt_group_gets_the_nearest_and_the_list() {
    let machine = workstation();
    for (typed, meant) in
        [("memroy", "memory"), ("work-group", "work-groups"), ("kernels", "programs-and-kernels")]
    {
        let ran = clscout(&machine, &["show", "gpu", typed]).exits(2);
        ran.says(&format!("did you mean `{meant}`")).says("the groups are platform, identity");
    }
    clscout(&machine, &["show", "gup"]).exits(2).says("`gpu`").says("the groups are");
    assert_eq!(machine.loads("amd"), 0);
}

#[test]
fn forms_that_exclude_each_other_are_refused() {
    let machine = Machine::empty();
    clscout(&machine, &["show", "--brief", "--json"]).exits(2).says("list --json");
    clscout(&machine, &["show", "memory", "--json"]).exits(2).says("get --json");
    clscout(&machine, &["show", "--brief", "memory"]).exits(2).says("no groups");
    clscout(&machine, &["show", "--brief", "--deep"]).exits(2).says("cannot be used with");
}

#[test]
fn each_extension_is_printed_once() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples/nvidia.json");
    let show = |words: &[&str]| {
        clscout(&Machine::empty(), &[&["show", "gpu", "--from", sample], words].concat()).stdout
    };
    for text in [show(&[]), show(&["extensions"]), show(&["platform"])] {
        assert_eq!(text.matches("cl_khr_device_uuid").count(), 1, "{text}");
        assert!(text.contains("cl_khr_device_uuid 1.0"), "{text}");
    }
}
