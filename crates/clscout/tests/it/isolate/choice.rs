//! A remembered choice: its stored form, and the way back to the device.

use std::path::Path;
use std::{env, fs};

use clscout::isolate::Choice;
use clscout::{Error, Options};
use clscout_testkit::names::{library, registration};
use clscout_testkit::{Builder, Device, Driver, Fault, Icd, Machine, Stage, id, in_child, timeout};

use super::{gpu, has_driver, isolated};

fn find(text: &str) -> clscout::Result<clscout::Device> {
    text.parse::<Choice>().unwrap().find()
}

/// The choice of the device `mine`, with a hint of this driver.
fn mine_under(driver: &str) -> String {
    format!("mine-mine@{}", registration(driver))
}

/// Builds the machine, and gives these drivers' files names with no number.
fn with_plain_names(builder: Builder, drivers: &[&str]) -> Machine {
    let machine = builder.build();
    for name in drivers {
        let numbered = machine.icd(name);
        fs::rename(numbered, numbered.with_file_name(registration(name))).unwrap();
    }
    machine
}

#[test]
fn stored_forms_are_frozen() {
    for (text, id) in [
        ("pocl-cpu@pocl.icd", "pocl-cpu"),
        ("amd-pci-03-00-0@amdocl64_60200_66.icd", "amd-pci-03-00-0"),
        ("nvidia-0123456789ab@libnvidia-opencl.so.1", "nvidia-0123456789ab"),
        ("pocl-cpu.2@my%20pocl%2B.icd+1", "pocl-cpu.2"),
        ("pocl-cpu", "pocl-cpu"),
    ] {
        let choice: Choice = text.parse().unwrap();
        assert_eq!((choice.id(), choice.to_string().as_str()), (id, text));
        assert_eq!(serde_json::to_value(&choice).unwrap(), text);
        assert_eq!(serde_json::from_value::<Choice>(text.into()).unwrap(), choice);
    }
    in_child(
        || with_plain_names(isolated().driver(gpu("my gpu+")), &["my gpu+"]),
        || {
            let choice = Choice::of(&clscout::discover().devices().next().unwrap());
            assert_eq!(
                choice.to_string(),
                format!("my-gpu-my-gpu@{}", registration("my%20gpu%2B"))
            );
        },
    );
}

#[test]
fn text_as_people_save_it_is_read_and_other_text_is_refused() {
    let parse = |text: &str| text.parse::<Choice>().map(|choice| choice.to_string());
    assert_eq!(parse("\u{feff} PoCL-cpu@pocl.icd\r\n").unwrap(), "pocl-cpu@pocl.icd");
    for unreadable in ["pocl-cpu@", "pocl-cpu@/tmp/evil.so", "pocl-cpu@a.icd+x", "pocl-cpu@a@b"] {
        assert_eq!(parse(unreadable).unwrap(), "pocl-cpu");
    }
    for nonsense in ["", "@pocl.icd", "0:1", "gpu and fp64", "a\x1b"] {
        assert!(parse(nonsense).unwrap_err().to_string().contains("pocl-cpu@pocl.icd"));
    }
}

#[test]
fn a_good_hint_loads_that_driver_alone_with_and_without_isolation() {
    // With isolation, a worker tries the driver before this process loads it.
    for (builder, icd, loads) in [(isolated(), Icd::V1, 2), (Machine::builder(), Icd::V2Only, 1)] {
        let drivers = [gpu("broken").fault(Stage::Load, Fault::Crash), gpu("mine").icd(icd)];
        let machine = in_child(
            || with_plain_names(builder.drivers(drivers), &["mine"]),
            || {
                let device = find(&mine_under("mine")).unwrap();
                device.open().unwrap().program("kernel void k() {}").build().unwrap();
                assert_eq!(Choice::of(&device).to_string(), mine_under("mine"));
            },
        );
        machine.inspect(|m| assert_eq!((m.loads("broken"), m.loads("mine")), (0, loads)));
    }
}

#[test]
fn a_stale_hint_falls_back_to_every_driver() {
    for builder in [isolated(), Machine::builder()] {
        let builder = builder.drivers([gpu("other"), gpu("mine")]);
        in_child(
            || with_plain_names(builder, &["other", "mine"]),
            || {
                for stale in [mine_under("renamed"), mine_under("other"), "mine-mine".into()] {
                    let device = find(&stale).unwrap();
                    device.open().unwrap();
                    assert_eq!(Choice::of(&device).to_string(), mine_under("mine"));
                }
                let error = find("gone-gone@mine.icd").unwrap_err();
                assert_eq!(error.to_string(), "no device has the id gone-gone");
            },
        );
    }
}

#[test]
fn a_hint_loads_no_library_that_is_not_registered() {
    let machine = || {
        let mut machine = isolated().drivers([gpu("mine"), gpu("stray")]).build();
        machine.unregister("stray");
        machine.set("STRAY", machine.library("stray").to_owned());
        machine
    };
    in_child(machine, || {
        let path = env::var("STRAY").unwrap();
        env::set_current_dir(Path::new(&path).parent().unwrap()).unwrap();
        for hint in [library("stray"), format!("./{}", library("stray")), path] {
            assert!(find(&format!("stray-stray@{hint}")).is_err());
        }
        assert!(!has_driver("stray"));
    });
}

#[test]
fn each_of_the_twins_under_two_drivers_is_found_again() {
    let driver = |name: &str, units: [u32; 2]| {
        let twins = units.map(|units| Device::gpu("twin").units(units));
        Driver::new(name).platform(clscout_testkit::Platform::new("same").devices(twins))
    };
    in_child(
        || {
            isolated()
                .drivers([driver("a", [1, 3]), driver("b", [4, 2]), driver("c", [3, 3])])
                .build()
        },
        || {
            for device in clscout::discover().devices() {
                let again = find(&Choice::of(&device).to_string()).unwrap();
                assert!(again.raw().is_some(), "the hint was not followed");
                assert_eq!(
                    (again.id(), again.compute_units()),
                    (device.id(), device.compute_units())
                );
                assert_eq!(Choice::of(&again), Choice::of(&device));
                assert_eq!(Choice::of(device.open().unwrap().device()), Choice::of(&device));
            }
        },
    );
}

#[test]
fn a_driver_that_has_broken_since_is_an_error_and_never_enters_this_process() {
    let stages =
        [Stage::Load, Stage::PlatformList, Stage::DeviceList, Stage::Context, Stage::Queue];
    let faults = [Fault::Crash, Fault::Exit(0), Fault::Hang];
    for (stage, fault) in stages.into_iter().zip(faults.into_iter().cycle()) {
        let drivers = [gpu("mine").fault(stage, fault), gpu("other")];
        in_child(
            || with_plain_names(isolated().drivers(drivers), &["mine"]),
            || {
                let choice: Choice = mine_under("mine").parse().unwrap();
                let options = Options::new().timeout(timeout());
                let error = choice.find_with(&options).unwrap_err();
                assert!(matches!(error, Error::Unreachable { .. }), "{error}");
                assert!(error.to_string().contains("mine") && !has_driver("mine"), "{error}");
            },
        );
    }
}

#[test]
fn a_driver_that_now_crashes_in_one_query_still_gives_its_device() {
    let mine = gpu("mine").fault(Stage::DeviceQuery(id::PROFILE), Fault::Crash);
    in_child(
        || with_plain_names(isolated().driver(mine), &["mine"]),
        || {
            let compute = find(&mine_under("mine")).unwrap().open().unwrap();
            let profile = compute.device().get(clscout::property::PROFILE);
            assert!(matches!(profile, Err(Error::Unanswered { .. })), "{profile:?}");
        },
    );
}

#[test]
fn a_driver_whose_thread_was_seen_to_crash_is_not_trusted_for_opening_quickly() {
    let mine = gpu("mine").fault(Stage::Load, Fault::CrashLater(300));
    let slow = gpu("slow").fault(Stage::PlatformList, Fault::Sleep(600));
    in_child(
        || isolated().drivers([mine, slow]).build(),
        || {
            let error = find("mine-mine").unwrap_err().to_string();
            assert!(error.contains("crashed") && !has_driver("mine"), "{error}");
        },
    );
}
