//! `clscout diff FOLDER`

use std::fs;

use clscout_testkit::{Device, Driver, Machine, Platform, id, stdout};
use serde_json::json;

use super::{card, node, node_with, outdated, outline, snapshot, usual};
use crate::binary::{Ran, command};

/// Runs `diff` with these arguments, in a folder where the texts are `1`, `2` and so on.
fn diff(texts: &[String], arguments: &[&str]) -> Ran {
    let machine = Machine::empty();
    let folder = machine.root().join("nodes");
    fs::create_dir(&folder).unwrap();
    for (number, text) in (1..).zip(texts) {
        fs::write(folder.join(number.to_string()), text).unwrap();
    }
    let mut ran = Ran::of(command(&machine, &["diff"]).args(arguments).current_dir(folder));
    ran.stdout = ran.stdout.replace("./", "").replace(r".\\", "").replace(r".\", "");
    ran
}

fn groups(machines: &[Machine], options: &[&str]) -> Vec<String> {
    let texts: Vec<_> = machines.iter().map(snapshot).collect();
    let ran = diff(&texts, &[&[".", "--json"], options].concat());
    let groups = outline(&ran.json());
    ran.exits(i32::from(groups.len() > 1));
    groups
}

/// What is said of a machine beside two usual ones.
fn summary_of(odd: Machine) -> String {
    let groups = groups(&[usual(1), usual(2), odd], &[]);
    assert_eq!(groups.len(), 2, "{groups:?}");
    groups[1].strip_prefix("3: ").unwrap().to_owned()
}

#[test]
fn the_odd_nodes_are_told_by_how_they_differ_from_the_most() {
    let short = node_with([card(5, 1), card(5, 3)]);
    let machines =
        [outdated(1), usual(2), usual(3), usual(4), short, Machine::empty(), outdated(7)];
    let mut texts: Vec<_> = machines.iter().map(snapshot).collect();
    texts.push(String::new());
    let expected = "\
3 nodes: 3 x RTX 2080 Ti, 590.44
    2 3 4
2 nodes: driver 470.63
    1 7
    Driver version: 590.44 -> 470.63
5: 2 cards
    - 0:1 RTX 2080 Ti at 0000:02:00.0
6: no device
8: error: it is empty
";
    assert_eq!(diff(&texts, &["."]).exits(1).stdout, expected);

    let document = diff(&texts, &[".", "--json"]).exits(1).json();
    let groups = &document["groups"];
    assert_eq!(groups[0]["differences"], json!(null));
    assert_eq!(groups[0]["devices"].as_array().unwrap().len(), 3);
    assert_eq!(groups[1]["differences"]["devices"]["changed"][2]["changes"][0]["after"], "470.63");
    assert_eq!(groups[2]["differences"]["devices"]["lost"][0]["pci"], "0000:02:00.0");
    assert_eq!(groups[4]["error"], "it is empty");
}

#[test]
fn each_kind_of_difference_has_its_words() {
    let one = |odd: Device| node_with([card(3, 1), card(3, 2), odd]);
    assert_eq!(summary_of(one(card(3, 3).memory(22 << 30))), "memory 22 GiB on 1 of 3");
    assert_eq!(summary_of(one(card(3, 9))), "another slot on 1 of 3");
    assert_eq!(summary_of(one(card(3, 3).name("T4"))), "has 1 x T4, lacks 1 x RTX 2080 Ti");
    assert_eq!(summary_of(node_with((1..=4).map(|bus| card(3, bus)))), "4 cards");
    assert_eq!(summary_of(node(3, |card| card.name("T4"))), "3 x T4, 590.44");
    assert_eq!(summary_of(node(3, |card| card.extension("cl_new"))), "has cl_new");
    assert_eq!(summary_of(node(3, |card| card.clock(900))), "Max clock: 900 MHz");
    let updated = |card: Device| card.clock(900).extension("cl_new").set(id::DRIVER_VERSION, "600");
    assert_eq!(summary_of(node(3, updated)), "driver 600");
    let cards = Platform::nvidia().devices((1..=3).map(|bus| card(3, bus)));
    let with_empty = Driver::new("nvidia").platform(cards).platform(Platform::new("Clover"));
    assert_eq!(summary_of(Machine::with(with_empty)), "has platform Clover");
}

#[test]
fn what_varies_among_alike_machines_makes_no_group() {
    let noisy = |number: u8| {
        let cpu = Device::cpu("Xeon").clock(2000 + u32::from(number));
        let cards = [3, 1, 2].map(|bus| card(number, (bus + number) % 3 + 1));
        let memory = (24 << 30) - (u64::from(number) << 20);
        node_with(cards.into_iter().map(|card| card.memory(memory)).chain([cpu]))
    };
    let groups = groups(&Vec::from_iter((1..=12).map(noisy)), &[]);
    assert_eq!(groups.len(), 1, "{groups:?}");
    assert!(
        groups[0].starts_with("1 2 3 4 5 6 7 8 9 10 11 12: 3 x RTX 2080 Ti, 590.44 + 1 x Xeon")
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs clinfo")]
fn a_short_report_does_not_join_machines_that_differ() {
    let report = stdout(&mut usual(1).command("clinfo"));
    let short = report[..report.find("  Max compute units").unwrap()].to_owned();
    let one = |units| snapshot(&node_with([card(2, 1).units(units)]));
    let document = diff(&[short, one(68), one(34)], &[".", "--json"]).exits(1).json();
    let groups = outline(&document);
    assert_eq!(groups, ["1 2: 1 x RTX 2080 Ti, 590.44", "3: Compute units: 34"]);
}

#[test]
fn a_selector_says_which_devices_count() {
    let with_cpu = |number, cpu| node_with([card(number, 1), Device::cpu(cpu)]);
    let machines = [with_cpu(1, "Xeon"), with_cpu(2, "EPYC"), node_with([Device::cpu("Xeon")])];
    assert_eq!(groups(&machines, &[]).len(), 3);
    assert_eq!(
        groups(&machines, &["-d", "gpu"]),
        ["1 2: 1 x RTX 2080 Ti, 590.44", "3: no device that matches"]
    );
}

#[test]
fn a_card_that_no_longer_matches_is_like_one_that_is_lost() {
    let small = node_with([card(3, 1), card(3, 2), card(3, 3).memory(1 << 30)]);
    let machines = [usual(1), usual(2), small, node_with([card(4, 1), card(4, 2)])];
    assert_eq!(groups(&machines, &["-d", "memory > 10GB"])[1], "3 4: 2 cards");
}

#[test]
fn differences_are_told_from_nodes_that_work_though_most_do_not() {
    let machines =
        [Machine::empty(), Machine::empty(), Machine::empty(), usual(4), usual(5), outdated(6)];
    assert_eq!(
        groups(&machines, &[]),
        ["1 2 3: no device", "4 5: 3 x RTX 2080 Ti, 590.44", "6: driver 470.63"]
    );
}

#[test]
fn a_folder_with_nothing_to_read_and_options_for_two_are_refused() {
    diff(&[], &["."]).exits(2).says("no machine could be read");
    diff(&[snapshot(&usual(1))], &[".", "--deep"]).exits(2).says("not a fleet");
    diff(&[snapshot(&usual(1))], &[".", "1"]).exits(2).says("is a folder");
}

#[test]
fn two_nodes_pair_up_whatever_their_uuids() {
    let replaced = node_with([card(1, 1), card(1, 2), card(9, 3)]);
    let texts = [usual(1), usual(2), outdated(3), replaced].map(|node| snapshot(&node));
    assert_eq!(diff(&texts, &["1", "2"]).exits(0).stdout, "No difference.\n");
    let text = diff(&texts, &["1", "3"]).exits(1).stdout;
    assert_eq!(text.matches("Device 0:").count(), 3, "{text}");
    assert!(text.ends_with(")\n  Driver version  590.44 -> 470.63\n"), "{text}");
    assert_eq!(text.matches("Driver version").count(), 1, "{text}");

    let changed = &diff(&texts, &["1", "4", "--json"]).exits(1).json()["devices"]["changed"];
    assert_eq!(changed.as_array().unwrap().len(), 1);
    assert_eq!(changed[0]["changes"][0]["name"], "CL_DEVICE_UUID");
}

#[test]
fn the_changes_that_matter_come_first() {
    let changed = card(2, 1).clock(1).extension("cl_new").set(id::GLOBAL_MEM_SIZE, 1_u64 << 30);
    let changed = changed.set(id::VERSION, "OpenCL 3.0 New").set(id::DRIVER_VERSION, "1");
    let texts = [card(1, 1), changed].map(|card| snapshot(&node_with([card])));
    let document = diff(&texts, &["1", "2", "--json"]).exits(1).json();
    let changes = document["devices"]["changed"][0]["changes"].as_array().unwrap();
    let labels: Vec<_> = changes.iter().map(|change| change["label"].as_str().unwrap()).collect();
    assert_eq!(
        labels,
        ["Driver version", "OpenCL version", "Global memory", "Extensions", "Max clock", "UUID"]
    );
}
