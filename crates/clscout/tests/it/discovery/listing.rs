//! Platforms and devices are listed, or the reason is given.

use std::thread;

use clscout::{DeviceType, Discovery, Options, ProblemKind};
use clscout_testkit::{Device, Driver, Fault, Machine, Platform, Stage, id, in_child};

use super::under;

fn listed(found: &Discovery) -> Vec<String> {
    found.devices().map(|device| device.to_string()).collect()
}

fn kinds(found: &Discovery) -> Vec<ProblemKind> {
    found.problems().iter().map(|problem| problem.kind().clone()).collect()
}

#[test]
fn a_missing_loader_is_explained() {
    for path in ["/no/such/libOpenCL.so.1", "libm.so.6", "/etc/passwd"] {
        let found = Options::new().loader(path).discover();
        assert_eq!((listed(&found).len(), kinds(&found)), (0, vec![ProblemKind::NoLoader]));
        assert!(found.problems()[0].message().contains(path));
    }
}

#[test]
fn no_driver_and_no_device_are_explained() {
    under([], |found| assert_eq!(kinds(&found), [ProblemKind::NoDrivers]));
    under([Driver::with_devices("empty", [])], |found| {
        assert_eq!((found.platforms().len(), kinds(&found)), (1, vec![ProblemKind::NoDevices]));
    });
}

#[test]
fn a_failing_or_empty_platform_hides_no_other() {
    for fault in [Fault::Fail(-6), Fault::FailWithJunk(-5), Fault::ClaimSize(1 << 30)] {
        let drivers = [
            Driver::with_devices("failing", [Device::gpu("Lost")]).fault(Stage::DeviceList, fault),
            Driver::with_devices("empty", []),
            Driver::with_devices("good", [Device::gpu("Kept")]),
        ];
        under(drivers, |found| {
            assert_eq!(listed(&found), ["2:0 Kept"]);
            assert_eq!(
                (found.platforms().len(), kinds(&found)),
                (3, vec![ProblemKind::DriverError])
            );
        });
    }
}

#[test]
fn devices_are_listed_by_type_custom_ones_too() {
    let devices = [Device::cpu("C"), Device::gpu("G"), Device::gpu("X").kind(id::TYPE_CUSTOM)];
    under([Driver::with_devices("test", devices)], |found| {
        assert_eq!(listed(&found), ["0:0 C", "0:1 G", "0:2 X"]);
        let gpus: Vec<_> = found.devices_of_type(DeviceType::Gpu).map(|d| d.to_string()).collect();
        assert_eq!(gpus, ["0:1 G"]);
        assert!(
            found
                .devices()
                .all(|device| device.raw().is_some() && device.platform().raw().is_some())
        );
    });
}

#[test]
fn the_null_platform_is_tried_where_none_is_listed() {
    let library = Driver::new("bare")
        .platform(Platform::new("Bare").device(Device::gpu("Only")))
        .fault(Stage::PlatformList, Fault::Fail(-1001));
    let machine = || Machine::builder().loader(library).build();
    in_child(machine, || assert_eq!(listed(&clscout::discover()), ["0:0 Only"]));
}

#[test]
fn every_thread_gets_the_same_list() {
    let driver = Driver::with_devices("racy", [Device::gpu("GPU")])
        .fault(Stage::DeviceList, Fault::FailSecondThread);
    let machine = || Machine::builder().driver(driver).unsorted().build();
    in_child(machine, || {
        let threads: Vec<_> =
            (0..8).map(|_| thread::spawn(|| listed(&clscout::discover()))).collect();
        for thread in threads {
            assert_eq!(thread.join().unwrap(), ["0:0 GPU"]);
        }
    });
}

#[test]
fn twins_are_not_equal_and_nor_are_two_discoveries() {
    under([Driver::with_devices("test", [Device::gpu("Twin"), Device::gpu("Twin")])], |found| {
        let first = |found: &Discovery| found.devices().next().unwrap();
        assert_eq!(first(&found), found.select("0:0").unwrap());
        assert_ne!(first(&found), found.select("0:1").unwrap());
        assert_ne!(first(&found), first(&clscout::discover()));
    });
}
