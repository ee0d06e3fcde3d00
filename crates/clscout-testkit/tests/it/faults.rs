use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use clscout_testkit::*;

fn driver(name: &str) -> Driver {
    Driver::with_devices(name, [Device::gpu("Big")])
}

fn clinfo(driver: Driver) -> Output {
    let machine = Machine::with(driver);
    machine.command("clinfo").output().expect("install the package clinfo")
}

#[test]
fn process_faults_play_at_every_stage() {
    for stage in [
        Stage::Load,
        Stage::PlatformList,
        Stage::PlatformQuery(id::PLATFORM_NAME),
        Stage::DeviceList,
        Stage::DeviceQuery(id::NAME),
        Stage::EveryDeviceQuery,
        Stage::Context,
        Stage::Build,
        Stage::Unload,
    ] {
        let ending = |fault| {
            let words = Fault::Stderr("last words".into());
            let output = clinfo(driver("bad").fault(stage, words).fault(stage, fault));
            assert!(output.stderr.starts_with(b"last words"), "{stage}");
            (output.status.code(), output.status.signal())
        };
        assert_eq!(ending(Fault::Crash), (None, Some(11)), "{stage}");
        assert_eq!(ending(Fault::Abort), (None, Some(6)), "{stage}");
        assert_eq!(ending(Fault::Exit(7)), (Some(7), None), "{stage}");
    }
}

#[test]
fn a_clash_needs_both_drivers() {
    let touchy = driver("touchy").fault(Stage::DeviceList, Fault::AbortBeside("other".into()));
    assert!(clinfo(touchy.clone()).status.success());
    let both = Machine::builder().drivers([touchy, driver("other")]).build();
    assert_eq!(both.command("clinfo").output().unwrap().status.signal(), Some(6));
}

#[test]
fn a_hang_ends_when_the_machine_is_dropped() {
    let machine = Machine::with(driver("stuck").fault(Stage::Load, Fault::HangIgnoringSignals));
    let mut child = machine.command("clinfo").spawn().unwrap();
    while machine.loads("stuck") == 0 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    drop(machine);
    assert_eq!(child.wait().unwrap().code(), Some(99));
}

#[test]
fn a_fault_of_one_device_spares_the_others() {
    let failing = Device::gpu("Hidden").fault(Stage::DeviceQuery(id::NAME), Fault::Fail(-5));
    let machine =
        Machine::with(Driver::with_devices("d", [failing, Device::gpu("Fine")]).log_calls());
    let listed = stdout(machine.command("clinfo").arg("-l"));
    assert!(listed.contains("error -5") && listed.contains("Fine"), "{listed}");
    assert!(machine.calls("d").iter().any(|call| call.stage == Stage::DeviceQuery(id::NAME)));
}

#[test]
fn a_build_fails_with_its_log() {
    let output = clinfo(Driver::with_devices("d", [Device::gpu("Big").failing_build("no luck")]));
    assert!(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).contains("no luck"));
}

#[test]
fn a_driver_can_fork_and_tamper_with_descriptors() {
    let listed = |fault| {
        let machine = Machine::with(driver("bad").fault(Stage::Load, fault));
        machine.command("clinfo").arg("-l").output().unwrap().stdout
    };
    let forked = listed(Fault::ForkAndReturn);
    assert_eq!(String::from_utf8_lossy(&forked).matches("Big").count(), 2);
    assert_eq!(listed(Fault::CloseDescriptors), b"");
    assert!(listed(Fault::WriteOnDescriptors).starts_with(b"junk"));
}

#[test]
#[should_panic = "the watchdog ended this test"]
fn a_test_that_hangs_fails() {
    let stuck = Driver::with_devices("stuck", []).fault(Stage::Load, Fault::HangIgnoringSignals);
    let limit = std::time::Duration::from_millis(300);
    let machine = Machine::builder().driver(stuck).time_limit(limit).build();
    assert!(!machine.command("clinfo").output().unwrap().status.success());
}
