//! The library's side of `run`.

#![cfg(target_os = "linux")]

use std::path::PathBuf;
use std::process::Command;

use clscout::run::{Environment, Error};
use clscout_testkit::{Device, Driver, Machine, in_child, stdout};

fn machine() -> Machine {
    let first = Driver::with_devices("first", [Device::gpu("a"), Device::gpu("b")]);
    Machine::builder().drivers([first, Driver::with_devices("second", [Device::cpu("c")])]).build()
}

fn names(environment: &Environment) -> Vec<String> {
    let listed = stdout(environment.apply(&mut Command::new("clinfo")).arg("-l"));
    listed.lines().filter_map(|line| Some(line.split_once(": ")?.1.to_owned())).collect()
}

#[test]
fn devices_are_shown_in_the_order_given_and_once() {
    in_child(machine, || {
        let all: Vec<_> = clscout::discover().devices().collect();
        let environment = Environment::showing(&[2, 1, 2, 0].map(|at| all[at].clone())).unwrap();
        assert_eq!(names(&environment), ["second", "c", "first", "b", "a"]);
    });
}

#[test]
fn a_live_machine_can_be_replayed() {
    in_child(machine, || {
        let environment = Environment::replaying(&clscout::discover()).unwrap();
        assert_eq!(names(&environment), ["first", "a", "b", "second", "c"]);
    });
}

#[test]
fn the_files_last_as_long_as_the_environment() {
    in_child(machine, || {
        let device = clscout::discover().select("0:1").unwrap();
        let environment = Environment::showing(std::slice::from_ref(&device)).unwrap();
        let (_, layer) =
            environment.variables().find(|(name, _)| *name == "OPENCL_LAYERS").unwrap();
        let layer = PathBuf::from(layer.unwrap());
        drop(Environment::showing(&[device]).unwrap());
        assert!(layer.exists());
        drop(environment);
        assert!(!layer.parent().unwrap().exists());
    });
}

#[test]
fn the_devices_must_be_of_one_discovery() {
    in_child(machine, || {
        assert!(matches!(Environment::showing(&[]), Err(Error::NoDevice)));
        let devices = ["0:0", "0:1"].map(|index| clscout::discover().select(index).unwrap());
        assert!(matches!(Environment::showing(&devices), Err(Error::SeveralMachines)));
    });
}
