//! A test binary that turns isolation on with one line.

use clscout_testkit::{Device, Driver, Fault, Machine, Stage, in_child};

clscout::init_before_main!();

#[test]
fn a_driver_that_crashes_does_not_end_the_test() {
    let [bad, good] = ["bad", "good"].map(|name| Driver::with_devices(name, [Device::gpu(name)]));
    in_child(
        || Machine::builder().drivers([bad.fault(Stage::Load, Fault::Crash), good]).build(),
        || {
            let found = clscout::discover();
            assert_eq!(
                found.select("any").unwrap().open().unwrap().device().name().unwrap(),
                "good"
            );
            assert_eq!(found.problems()[0].kind(), &clscout::ProblemKind::Crash);
        },
    );
}
