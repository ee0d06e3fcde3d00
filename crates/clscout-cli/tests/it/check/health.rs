//! A node's health check: one line for each machine.

use std::fs;

use clscout_testkit::{Device, Driver, Fault, Machine, Platform, Real, Stage};

use crate::binary::clscout;

const BIG: &str = "gpu and memory >= 20GB";

fn node(cards: impl IntoIterator<Item = Device>) -> Machine {
    let nvidia = Driver::new("nvidia").platform(Platform::nvidia().devices(cards));
    Machine::builder().drivers([nvidia, Driver::with_devices("pocl", [Device::cpu("CPU")])]).build()
}

#[test]
fn the_line_has_the_count_and_the_near_misses() {
    let machine =
        node([Device::nvidia(1), Device::nvidia(2).memory(12_000_000_000), Device::nvidia(3)]);
    let ran = clscout(&machine, &["check", "-d", BIG, "--count", "2"]).exits(0);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("ok: 2 cards usable\n", ""));
    let ran = clscout(&machine, &["check", "-d", BIG, "--count", "3"]).exits(1);
    let expected = "not ok: 2 of 3 cards usable; 0:1: memory is 12 GB, needs at least 20 GB\n";
    assert_eq!(ran.stdout, expected);
}

#[test]
fn the_processor_does_not_make_up_for_a_lost_card() {
    let ran = clscout(&node([Device::nvidia(1)]), &["check", "--count", "2"]).exits(1);
    assert_eq!(ran.stdout, "not ok: 1 of 2 cards usable\n");
    assert_eq!(clscout(&node([]), &["check"]).exits(0).stdout, "ok: 1 card usable\n");
}

#[test]
fn a_card_under_two_drivers_is_one() {
    let mesa = Device::gpu("AMD Radeon RX 6800 (radeonsi)").vendor("AMD", 0x1002).pci(0, 3, 0, 0);
    let amd = Driver::new("amd").platform(Platform::amd().device(Device::amd(3)));
    let machine =
        Machine::builder().drivers([amd, Driver::with_devices("rusticl", [mesa])]).build();
    let ran = clscout(&machine, &["check", "-d", "gpu", "--count", "2"]).exits(1);
    assert_eq!(ran.stdout, "not ok: 1 of 2 cards usable\n");
}

#[test]
fn the_line_stays_one_short_line() {
    let machine = node((1..40).map(|bus| Device::nvidia(bus).name(&format!("Card\n{bus}"))));
    let ran = clscout(&machine, &["check", "-d", "name ~ H100"]).exits(1);
    assert!(ran.stdout.lines().count() == 1 && ran.stdout.len() <= 250, "{}", ran.stdout);
    assert!(ran.stdout.ends_with("\"h100\"; and 37 more, which --json gives\n"), "{}", ran.stdout);

    // Nobody drains a node by a file, so there every device is named.
    let file = machine.root().join("node.json");
    clscout(&machine, &["snapshot", "-o", file.to_str().unwrap()]).exits(0);
    let ran = clscout(&machine, &["check", "-d", "name ~ H100", "--from", file.to_str().unwrap()]);
    assert_eq!((ran.stdout.lines().count(), ran.stdout.matches("name is").count()), (1, 40));
}

#[test]
fn with_working_each_card_must_run_a_kernel() {
    let crashing = Device::gpu("Crashing").fault(Stage::Launch, Fault::Crash);
    let machine = (Machine::builder().driver(Driver::with_devices("bad", [crashing])))
        .driver(Real::cpu())
        .unsorted()
        .build();
    assert_eq!(clscout(&machine, &["check", "-d", "any"]).exits(0).stdout, "ok: 2 cards usable\n");
    let ran = clscout(&machine, &["check", "--working", "-d", "cpu"]).exits(0);
    assert_eq!(ran.stdout, "ok: 1 card usable\n");
    // One card would be enough, but the other is broken.
    let line = clscout(&machine, &["check", "--working", "-d", "any"]).exits(1).stdout;
    assert!(
        line.starts_with("not ok: 1 of 2 cards usable; 0:0: did not run a tiny kernel"),
        "{line}"
    );
}

#[test]
fn no_machine_of_a_fleet_vanishes() {
    let host = Machine::empty();
    let folder = host.root().join("nodes");
    fs::create_dir(&folder).unwrap();
    let nodes =
        [node([Device::nvidia(1), Device::nvidia(2)]), node([Device::nvidia(1)]), Machine::empty()];
    for (number, node) in (1..).zip(nodes) {
        fs::write(folder.join(format!("node{number}")), clscout(&node, &["snapshot"]).stdout)
            .unwrap();
    }
    fs::write(folder.join("node4"), "ssh: connection refused\n").unwrap();
    let from = folder.to_str().unwrap();

    let arguments = ["check", "-d", BIG, "--count", "2", "--from", from];
    let text = clscout(&host, &arguments).exits(1).stdout.replace(from, "").replace('\\', "/");
    let starts = [
        "/node1: ok: 2 cards usable",
        "/node2: not ok: 1 of 2 cards usable",
        "/node3: not ok: no OpenCL device",
        "/node4: not ok: unreadable: ",
    ];
    assert_eq!(text.lines().count(), starts.len(), "{text}");
    assert!(text.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{text}");
    assert_eq!(clscout(&host, &["check", "darktable", "--from", from]).stdout.lines().count(), 4);

    let document = clscout(&host, &[&arguments[..], &["--json"]].concat()).exits(1).json();
    let machines = document["machines"].as_array().unwrap();
    let counts: Vec<_> = (machines.iter())
        .map(|it| {
            (
                it["ok"] == true,
                it["devices"].as_array().unwrap().len(),
                it["reasons"][0].is_string(),
            )
        })
        .collect();
    assert_eq!(counts, [(true, 2, false), (false, 1, true), (false, 0, true), (false, 0, true)]);
    let problems = document["problems"].as_array().unwrap();
    assert!(
        problems
            .iter()
            .any(|it| it["kind"] == "unreadable-file" && it["source"] == machines[3]["source"])
    );

    let unreadable = format!("{from}/node4");
    clscout(&host, &["check", "--from", &unreadable, "--from", &unreadable]).exits(2);
}

#[test]
fn a_script_gets_one_line_whatever_columns_says() {
    let mut machine = node([Device::nvidia(1)]);
    machine.set("COLUMNS", "40");
    let ran =
        clscout(&machine, &["check", "-d", "memory > 400GB and compute_units > 400"]).exits(1);
    assert!(ran.stdout.len() > 40 && ran.stdout.lines().count() == 1, "{ran:?}");
}
