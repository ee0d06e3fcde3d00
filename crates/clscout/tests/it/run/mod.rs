//! The library's side of `run`.

#![cfg(target_os = "linux")]

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use clscout::run::{CardRequest, Environment, Error};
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

#[test]
fn a_reservation_excludes_others_of_this_process_until_its_environment_is_dropped() {
    let with_locks = || {
        let machine = machine();
        std::fs::create_dir(machine.root().join("dev")).unwrap();
        std::fs::write(machine.root().join("dev/full"), "").unwrap();
        machine
    };
    in_child(with_locks, || {
        let options = clscout::Options::new();
        let (found, request) = (options.discover(), CardRequest::new(&options, NonZeroUsize::MIN));
        let first = request.reserve(&found, None, |_| panic!("both cards are free")).unwrap();
        let second = Environment::holding(request.try_reserve(&found, None).unwrap()).unwrap();
        assert_eq!(first.selection().devices()[0].name().unwrap(), "a");
        assert_eq!(names(&second), ["first", "b"]);
        let third = request.try_reserve(&found, None);
        assert!(matches!(third, Err(Error::Busy { wanted: 1, matching: 2, .. })), "{third:?}");

        let third = request.reserve(&found, None, move |_| drop(second)).unwrap();
        assert_eq!(third.selection().devices()[0].name().unwrap(), "b");
    });
}
