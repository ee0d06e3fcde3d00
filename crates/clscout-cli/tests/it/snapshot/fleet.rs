//! `--from` with a folder, or many times.

use std::fs;
use std::path::Path;

use clscout_testkit::{Device, Machine};

use super::{offline, path, save};
use crate::binary::{Ran, command};

/// A machine whose folder `nodes` has small nodes 1 and 10 and big nodes 2 and `rack/3`.
fn fleet() -> (Machine, String) {
    let node = |memory| Machine::with_devices([Device::gpu("Card").memory(memory)]);
    let (small, big) = (node(8 << 30), node(80 << 30));
    let (small_file, big_file, nodes) = (save(&small, &[]), save(&big, &[]), path(&big, "nodes"));
    fs::create_dir_all(format!("{nodes}/rack")).unwrap();
    for (name, file) in
        [("n10", &small_file), ("rack/n3", &big_file), ("n2", &big_file), ("n1", &small_file)]
    {
        fs::copy(file, format!("{nodes}/{name}")).unwrap();
    }
    (big, nodes)
}

fn sources(nodes: &str, arguments: &[&str]) -> Vec<String> {
    let listed = offline(&[&["list", "--json"], arguments].concat()).exits(0).json();
    let source = |device: &serde_json::Value| {
        device["source"].as_str().unwrap().replace(nodes, "").replace('\\', "/")
    };
    listed["devices"].as_array().unwrap().iter().map(source).collect()
}

#[test]
fn a_folder_is_read_in_natural_order_and_paths_in_theirs() {
    let (_machine, nodes) = fleet();
    assert_eq!(sources(&nodes, &["--from", &nodes]), ["/n1", "/n2", "/n10", "/rack/n3"]);
    let (rack, one) = (format!("{nodes}/rack"), format!("{nodes}/n1"));
    assert_eq!(sources(&nodes, &["--from", &rack, "--from", &one]), ["/rack/n3", "/n1"]);
}

#[test]
fn a_selector_tells_which_nodes_qualify() {
    let (_machine, nodes) = fleet();
    let table =
        offline(&["list", "--from", &nodes, "-d", "gpu and memory >= 40GB"]).exits(0).stdout;
    let rows: Vec<_> =
        table.lines().skip(1).map(|row| Path::new(row.split(' ').next().unwrap())).collect();
    assert_eq!(rows, ["n2", "rack/n3"].map(|node| Path::new(&nodes).join(node)));
    offline(&["list", "--from", &nodes, "-d", "memory >= 400GB"]).exits(1);
}

#[test]
#[cfg(target_os = "linux")]
fn bad_files_are_reported_and_the_rest_read() {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    let (_machine, nodes) = fleet();
    fs::write(format!("{nodes}/cut"), &fs::read(format!("{nodes}/n1")).unwrap()[..900]).unwrap();
    fs::write(format!("{nodes}/.hidden"), "not for us").unwrap();
    symlink("..", format!("{nodes}/rack/up")).unwrap();
    symlink("loop", format!("{nodes}/loop")).unwrap();
    assert!(Command::new("mkfifo").arg(format!("{nodes}/pipe")).status().unwrap().success());

    let listed = offline(&["list", "--json", "--from", &nodes]).exits(0).says("cut short").json();
    assert_eq!(listed["devices"].as_array().unwrap().len(), 4);
    let problems = listed["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 3, "{problems:?}");
    for (problem, name) in problems.iter().zip(["cut", "loop", "pipe"]) {
        assert_eq!(problem["kind"], "unreadable-file");
        assert!(problem["message"].as_str().unwrap().starts_with(&format!("{nodes}/{name}: ")));
    }
}

#[test]
fn a_fleet_with_nothing_to_read_is_bad_input() {
    let (machine, nodes) = fleet();
    let empty = path(&machine, "empty");
    fs::create_dir(&empty).unwrap();
    offline(&["list", "--from", &empty]).exits(2).says("has no file");
    offline(&["list", "--from", "no-such", "--from", "nor-this"]).exits(2).says("nor-this");
    offline(&["list", "--from", "-", "--from", "-"]).exits(2).says("only once");
    offline(&["snapshot", "--from", &nodes]).exits(2).says("is a folder");
}

#[test]
fn a_problem_names_its_file_however_short_the_name() {
    let (machine, nodes) = fleet();
    let edited = fs::read_to_string(format!("{nodes}/n1")).unwrap().replacen("Card", "Other", 1);
    fs::write(format!("{nodes}/e"), edited).unwrap();
    let mut list = command(&machine, &["list", "--from", "e", "--from", "n2"]);
    Ran::of(list.current_dir(&nodes)).exits(0).says("warning: e: device 0:0");
}
