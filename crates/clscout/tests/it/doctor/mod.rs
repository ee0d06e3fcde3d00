//! The doctor in a program that has not turned isolation on. The command's tests cover the rest.

use clscout::doctor::Doctor;
use clscout::{Options, ProblemKind};
use clscout_testkit::{Device, Machine, in_child};

#[test]
fn without_workers_no_driver_is_loaded() {
    let machine = in_child(
        || Machine::with_devices([Device::gpu("Big")]),
        || {
            let report = Doctor::new(Options::new()).examine();
            assert!(!report.is_healthy());
            assert_eq!(report.problems()[0].kind(), &ProblemKind::NoWorker);
        },
    );
    assert_eq!(machine.unwrap().loads("test"), 0);
}

#[test]
fn an_empty_discovery_is_explained_from_the_files() {
    in_child(
        || Machine::builder().icd_file("gone", "/no/libgone.so\n").build(),
        || {
            let root = tempfile::tempdir().unwrap();
            let causes =
                Doctor::new(Options::new()).root(root.path()).explain(&clscout::discover());
            let kinds: Vec<_> = causes.iter().map(|cause| cause.kind().as_str()).collect();
            assert_eq!(kinds, ["library-missing", "no-drivers"]);
        },
    );
}
