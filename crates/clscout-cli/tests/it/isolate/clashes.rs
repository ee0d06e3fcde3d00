//! Drivers that work alone and fail together are both listed, with a warning.

use clscout_testkit::names::{ABORT, registration};
use clscout_testkit::{Driver, Fault, IS_SLOW, Machine, Stage, id};

use super::{Listed, command_reaching, each, gpu};

fn clashing(name: &str, with: &str, stage: Stage) -> Driver {
    gpu(name).fault(stage, Fault::AbortBeside(with.to_owned()))
}

#[test]
fn a_clash_at_any_stage_names_the_two_and_no_bystander() {
    let query = Stage::DeviceQuery(id::VENDOR);
    each(
        &[Stage::Load, Stage::PlatformList, Stage::DeviceList, query, Stage::Unload],
        5,
        |stage| {
            let drivers = [gpu("first"), gpu("bystander"), clashing("second", "first", *stage)];
            let machine = Machine::builder().drivers(drivers).build();
            let listed = Listed::by(&machine, command_reaching(*stage), &[]);
            assert_eq!(listed.devices(), ["0:0 first", "1:0 bystander", "2:0 second"]);
            assert!(listed.json["devices"][2]["vendor"].is_string());
            let [problem] = &listed.json["problems"].as_array().unwrap()[..] else {
                panic!("{}", listed.json["problems"]);
            };
            assert_eq!(
                (&problem["kind"], &problem["severity"]),
                (&"clash".into(), &"warning".into())
            );
            listed.says(
                0,
                &[
                    &registration("first"),
                    &registration("second"),
                    ABORT,
                    "other OpenCL programs will crash",
                ],
            );
            assert!(!problem.to_string().contains("bystander"), "{problem}");
        },
    );
}

#[test]
fn a_clash_behind_a_broken_driver_is_found() {
    let broken = gpu("broken").fault(Stage::Load, Fault::Crash);
    let drivers = [broken, gpu("a"), clashing("b", "a", Stage::Load)];
    let listed = Listed::on(&Machine::builder().drivers(drivers).build());
    assert_eq!(listed.devices(), ["0:0 a", "1:0 b"]);
    assert_eq!(listed.problems(), ["crash broken", "clash b"]);
}

#[test]
fn two_clashes_are_two_problems() {
    let drivers =
        [gpu("a"), clashing("b", "a", Stage::Load), gpu("e"), clashing("d", "e", Stage::Load)];
    let listed = Listed::on(&Machine::builder().drivers(drivers).build());
    assert_eq!(listed.devices().len(), 4);
    assert_eq!(listed.problems(), ["clash b", "clash d"]);
}

#[test]
#[cfg_attr(windows, ignore = "Khronos's loader unloads a driver that declines")]
fn a_driver_that_declines_can_clash_too() {
    let drivers = [gpu("idle").declining(-6), clashing("busy", "idle", Stage::PlatformList)];
    let listed = Listed::on(&Machine::builder().drivers(drivers).build());
    assert_eq!(listed.devices(), ["0:0 busy"]);
    assert_eq!(listed.problems(), ["clash busy"]);
}

#[test]
fn faults_of_their_own_are_no_clash() {
    let drivers = [
        gpu("broken").fault(Stage::Load, Fault::Crash),
        gpu("query").fault(Stage::DeviceQuery(id::VENDOR), Fault::Crash),
        gpu("unload").fault(Stage::Unload, Fault::Crash),
    ];
    let machine = Machine::builder().drivers(drivers).build();
    let listed = Listed::by(&machine, command_reaching(Stage::Unload), &[]);
    assert_eq!(listed.problems(), ["crash broken", "crash query", "crash unload"]);
    assert_eq!(Listed::on(&machine).problems(), ["crash broken", "crash query"]);
}

#[test]
fn a_thread_that_crashes_while_another_driver_starts_never_gets_that_one_disabled() {
    let (delay, pause) = if IS_SLOW { (300, 500) } else { (60, 100) };
    let bad = gpu("bad").fault(Stage::Load, Fault::CrashLater(delay));
    // Khronos's loader starts each driver before it loads the next (`khrIcdVendorAdd`, in `icd.c`).
    // Where `good` comes first, only its pause over the devices falls after `bad` has loaded.
    let good = gpu("good").fault(Stage::PlatformList, Fault::Sleep(pause));
    let good = good.fault(Stage::DeviceList, Fault::Sleep(pause));
    for drivers in [[bad.clone(), good.clone()], [good, bad]] {
        let listed = Listed::on(&Machine::builder().drivers(drivers).build());
        let problems = listed.problems();
        assert!(listed.devices().iter().any(|device| device.ends_with("good")));
        assert!(
            !problems.is_empty() && problems.iter().all(|it| it == "crash bad"),
            "{problems:?}"
        );
        assert!(
            !listed.json["problems"].to_string().contains(&registration("good")),
            "{}",
            listed.json
        );
    }
}
