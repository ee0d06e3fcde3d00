//! Isolated discovery gives what the drivers say, and leaves the caller as it was.

use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use clscout::{Error, Object, Options, ProblemKind, Property, Silence, property};
use clscout_testkit::{
    Device, Driver, Fault, IS_SLOW, Machine, Platform, Real, Stage, id, in_child, names, timeout,
};

use super::{gpu, has_driver, has_loader, isolated, named};

/// The descriptors, children and signal settings of this process.
#[cfg(target_os = "linux")]
fn state() -> String {
    let status = fs::read_to_string("/proc/thread-self/status").unwrap();
    let wanted = ["SigBlk", "SigIgn", "SigCgt"];
    let signals: Vec<_> =
        status.lines().filter(|l| wanted.iter().any(|w| l.starts_with(w))).collect();
    let parent = format!("\nPPid:\t{}\n", std::process::id());
    let statuses =
        fs::read_dir("/proc").unwrap().map(|at| fs::read_to_string(at?.path().join("status")));
    let children = statuses.flatten().filter(|status| status.contains(&parent)).count();
    let descriptors = fs::read_dir("/proc/self/fd").unwrap().count();
    format!("{signals:?}, {children} children, {descriptors} descriptors")
}

/// The other processes of this one's machine.
#[cfg(windows)]
fn state() -> usize {
    let machine = std::env::var("CLSCOUT_TEST_MACHINE").unwrap();
    fs::read_dir(machine + "/processes").unwrap().count()
}

#[test]
fn many_discoveries_leave_the_caller_untouched() {
    let machine = || isolated().drivers([gpu("bad"), gpu("good")]).build();
    in_child(machine, || {
        let stages = [Stage::Load, Stage::DeviceList, Stage::DeviceQuery(id::NAME), Stage::Unload];
        let clash = Fault::AbortBeside("good".into());
        let faults =
            [Fault::Crash, Fault::Exit(0), Fault::ForkChild, Fault::ChangeSignalHandlers, clash];
        let before = state();
        for run in 0..if IS_SLOW { 20 } else { 200 } {
            gpu("bad").fault(stages[run % 4], faults[run % 5].clone()).replace_first();
            assert!(named(&clscout::discover(), "good").raw().is_none());
        }
        gpu("bad").fault(Stage::Load, Fault::HangIgnoringSignals).replace_first();
        Options::new().timeout(Duration::from_millis(200)).discover();
        assert_eq!(state(), before);
        assert!(!has_driver("good") && !has_loader());
    });
}

#[test]
fn a_worker_gives_the_answers_and_the_driver_that_this_process_gets() {
    let amd =
        Driver::new("amd").platform(Platform::amd().devices([Device::amd(3), Device::amd(4)]));
    // PoCL's sizes follow the memory that is free.
    let real: &[fn() -> Real] =
        if cfg!(windows) { &[Real::cpu] } else { &[Real::rusticl, Real::oclgrind] };
    let machine = || isolated().driver(amd).drivers(real.iter().map(|it| it())).build();
    in_child(machine, || {
        let found = clscout::discover();
        assert_eq!(found.devices().count(), 2 + real.len());
        for recorded in found.devices() {
            let compute = recorded.open().unwrap();
            let live = compute.device();
            assert_eq!((live.index(), live.id()), (recorded.index(), recorded.id()));
            let asked = |row: &&Property| matches!(row.object(), Object::Platform | Object::Device);
            for row in Property::all().filter(asked).filter(|row| !row.is_volatile()) {
                assert_eq!(live.value(row).ok(), recorded.value(row).ok(), "{recorded}: {row}");
            }
        }
    });
}

#[test]
fn every_platform_knows_its_driver_with_and_without_a_worker() {
    let expected: &[_] = if cfg!(windows) {
        &[("one", r"\two.dll"), ("other", r"\two.dll"), ("Intel(R) OpenCL", r"\intelocl64.dll")]
    } else {
        &[
            ("one", "-two.icd"),
            ("other", "-two.icd"),
            ("Portable Computing Language", "-pocl.icd"),
            ("rusticl", "-rusticl.icd"),
            ("Clover", "-clover.icd"),
            ("Oclgrind", "-oclgrind.icd"),
        ]
    };
    for builder in [isolated(), Machine::builder()] {
        let two =
            Driver::new("two").platform(Platform::new("one")).platform(Platform::new("other"));
        let builder = builder.drivers([gpu("idle").declining(-6), two]).drivers(Real::all());
        in_child(
            || builder.unsorted().build(),
            || {
                let found = clscout::discover();
                assert!(fs::exists(found.loader().unwrap()).unwrap());
                assert_eq!(found.platforms().len(), expected.len());
                for (platform, &(name, file)) in found.platforms().zip(expected) {
                    assert_eq!(platform.name().unwrap(), name);
                    let driver = platform.driver().unwrap();
                    let path = driver.icd().unwrap_or(driver.library());
                    assert!(path.ends_with(file), "{name}: {path}");
                }
            },
        );
    }
}

#[test]
fn every_thread_gets_the_same_list_with_and_without_a_worker() {
    for builder in [isolated(), Machine::builder()] {
        let racy = gpu("racy").fault(Stage::DeviceList, Fault::FailSecondThread);
        in_child(
            || builder.driver(racy).build(),
            || {
                let threads =
                    [(); 6].map(|()| thread::spawn(|| clscout::discover().devices().count()));
                assert_eq!(threads.map(|thread| thread.join().unwrap()), [1; 6]);
            },
        );
    }
}

#[test]
fn a_lost_property_says_why_and_the_hook_says_what_we_wait_for() {
    let bad = Driver::with_devices("bad", ["a", "b"].map(Device::gpu))
        .fault(Stage::DeviceQuery(id::VENDOR), Fault::Crash)
        .fault(Stage::DeviceQuery(id::PROFILE), Fault::Hang);
    in_child(
        || isolated().driver(bad).build(),
        || {
            let (told, notices) = mpsc::channel();
            let options = Options::new().timeout(timeout());
            let found =
                options.on_wait(move |subject| told.send(subject.to_owned()).unwrap()).discover();
            assert!(notices.iter().any(
                |n| n.contains(&names::registration("bad")) && n.contains("CL_DEVICE_PROFILE")
            ));

            let silence = |device: &clscout::Device, key| match device.get::<String>(key) {
                Err(Error::Unanswered { reason, .. }) => reason,
                other => panic!("{other:?}"),
            };
            let (a, b) = (named(&found, "a"), named(&found, "b"));
            let opened = a.open().unwrap();
            for a in [&a, opened.device()] {
                assert_eq!(silence(a, property::VENDOR), Silence::Crashed);
                assert_eq!(silence(a, property::PROFILE), Silence::Hung);
            }
            assert_eq!(silence(&b, property::PROFILE), Silence::NotAsked);
        },
    );
}

#[test]
fn no_loader_and_no_driver_are_explained() {
    in_child(
        || isolated().build(),
        || {
            let kinds = |found: clscout::Discovery| -> Vec<_> {
                found.problems().iter().map(|problem| problem.kind().clone()).collect()
            };
            assert_eq!(kinds(clscout::discover()), [ProblemKind::NoDrivers]);
            assert_eq!(
                kinds(Options::new().loader("/no/such.so").discover()),
                [ProblemKind::NoLoader]
            );
        },
    );
}
