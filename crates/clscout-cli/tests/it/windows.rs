//! What only Windows has: exceptions, a driver's own DLLs, wildcards, and its forms of paths.

use std::fs;
use std::path::Path;

use clscout_testkit::{Device, Driver, Fault, Machine, Real, Stage, id};

use crate::binary::{Ran, clscout, command};

fn gpu(name: &str) -> Driver {
    Driver::with_devices(name, [Device::gpu(name)])
}

/// The kind and the message of the one problem that a fault gives beside a good driver.
fn problem_of(fault: Fault) -> (String, String) {
    let bad = gpu("bad").fault(Stage::DeviceList, fault);
    let machine = Machine::builder().drivers([bad, gpu("good")]).build();
    let listed = clscout(&machine, &["list", "--json"]).exits(0).json();
    assert_eq!(listed["devices"][0]["name"], "good");
    let [problem] = &listed["problems"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert_eq!(problem["driver"].as_str(), machine.library("bad").to_str());
    let text = |key: &str| problem[key].as_str().unwrap().to_owned();
    (text("kind"), text("message"))
}

#[test]
fn every_exception_is_a_crash_with_its_code() {
    // Microsoft's C++, a breakpoint, a stack overflow, and the end of a program by the C runtime.
    for code in [0xE06D_7363, 0x8000_0003, 0xC000_00FD, 0x4000_0015] {
        let (kind, message) = problem_of(Fault::Raise(code));
        assert!(kind == "crash" && message.contains(&format!("{code:#010X}")), "{message}");
    }
}

#[test]
fn a_negative_status_is_an_exit() {
    let (kind, message) = problem_of(Fault::Exit(-1));
    assert!(kind == "exit" && message.contains("status -1"), "{message}");
}

/// Intel's driver imports `tbb12.dll`, which is in its folder and not on the `PATH`.
#[test]
fn a_driver_that_imports_from_its_own_folder_is_loaded_alone() {
    let bad = gpu("bad").fault(Stage::Load, Fault::Crash);
    let machine = Machine::builder().driver(bad).driver(Real::cpu()).build();
    let kernel = machine.root().join("k.cl");
    fs::write(&kernel, "kernel void mine() {}").unwrap();
    let built = clscout(&machine, &["build", kernel.to_str().unwrap()]).exits(0).stdout;
    assert!(built.contains("mine"), "{built}");

    let report = clscout(&machine, &["doctor", "--json"]).exits(1);
    assert!(!report.json()["problems"].to_string().contains("intelocl64"), "{report:?}");
    assert!(!report.stdout.contains(r"\\\\?\\"), "{report:?}");
}

/// A machine with the snapshots `a.json`, `B.JSON` and `c.json` in its folder `nodes [1]`.
fn with_snapshots() -> Machine {
    let machine = Machine::with(gpu("card"));
    let (folder, saved) = (machine.root().join("nodes [1]"), clscout(&machine, &["snapshot"]));
    fs::create_dir(&folder).unwrap();
    for name in ["a.json", "B.JSON", "c.json", "a.txt"] {
        fs::write(folder.join(name), &saved.stdout).unwrap();
    }
    machine
}

fn in_folder(machine: &Machine, arguments: &[&str]) -> Ran {
    Ran::of(command(machine, arguments).current_dir(machine.root()))
}

#[test]
fn wildcards_name_a_fleet() {
    let machine = with_snapshots();
    let whole = machine.root().join(r"nodes [1]\*.json");
    for pattern in [r"nodes [1]\*.json", "nodes*/?.json", whole.to_str().unwrap()] {
        let listed = in_folder(&machine, &["list", "--json", "--from", pattern]).exits(0).json();
        let sources = listed["devices"].as_array().unwrap().iter().map(|it| &it["source"]);
        let mut names: Vec<_> =
            sources.map(|it| Path::new(it.as_str().unwrap()).file_name().unwrap()).collect();
        names.sort();
        assert_eq!(names, ["B.JSON", "a.json", "c.json"], "{pattern}");
    }
    in_folder(&machine, &["list", "--from", r"nodes [1]\*.none"]).exits(2).says("matches no file");
}

#[test]
fn wildcards_work_wherever_a_file_is_read() {
    let machine = with_snapshots();
    let compared = in_folder(&machine, &["diff", "--json", r"nodes [1]\a.*"]).exits(0).json();
    assert_eq!(compared["different"], false);
    let grouped = in_folder(&machine, &["diff", "--json", r"nodes [1]\*.json"]).exits(0).json();
    assert_eq!(grouped["groups"][0]["sources"].as_array().unwrap().len(), 3);
    in_folder(&machine, &["snapshot", "--from", r"nodes [1]\c.*"]).exits(0);
    in_folder(&machine, &["snapshot", "--from", r"nodes [1]\*"]).exits(2).says("matches 4 files");
    in_folder(&machine, &["doctor", "--from", r"nodes [1]\c.*"]).exits(0);
    in_folder(&machine, &["bench", "--baseline", r"nodes [1]\*"]).exits(2).says("matches 4 files");

    for name in ["one.cl", "two.cl"] {
        fs::write(machine.root().join(name), "kernel void k() {}").unwrap();
    }
    let built = in_folder(&machine, &["build", "--json", "--each", "*.cl"]).exits(0).json();
    assert_eq!([&built["devices"][0]["file"], &built["devices"][1]["file"]], ["one.cl", "two.cl"]);
}

#[test]
fn a_snapshot_takes_the_place_of_an_older_file() {
    let machine = with_snapshots();
    let file = machine.root().join("old.json");
    fs::write(&file, "old").unwrap();
    in_folder(&machine, &["snapshot", "-o", "old.json"]).exits(0);
    in_folder(&machine, &["diff", "old.json"]).exits(0);
    let refused = in_folder(&machine, &["snapshot", "-o", "nodes [1]"]).exits(2).says("nodes [1]");
    assert!(!refused.stderr.contains(r"\\?\"), "{refused:?}");
}

#[test]
fn roots_home_in_a_linux_snapshot_is_redacted() {
    let machine = Machine::with_devices([Device::gpu("Big").set(id::DRIVER_VERSION, "/root/lib")]);
    let saved = clscout(&machine, &["snapshot", "--redact"]).exits(0).json();
    assert_eq!(saved["devices"][0]["driver_version"], "~/lib");
}

#[test]
fn run_and_env_say_that_they_are_for_linux_before_they_load_a_driver() {
    let machine = Machine::with(gpu("good"));
    clscout(&machine, &["run", "--", "cmd"]).exits(125).says("Linux");
    clscout(&machine, &["env"]).exits(2).says("Linux");
    assert_eq!(machine.loads("good"), 0);
}
