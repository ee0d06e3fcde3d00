//! Ids, and the same hardware under several drivers. Users store ids: the ones here never change.

use clscout::Discovery;
use clscout_testkit::{Device, Driver, Platform, id};

use super::under;

fn driver(file: &str, platform: Platform, devices: impl IntoIterator<Item = Device>) -> Driver {
    Driver::new(file).platform(platform.devices(devices))
}

fn ids(found: &Discovery) -> Vec<String> {
    found.devices().map(|device| device.id().to_owned()).collect()
}

/// For each device, the indices of the same hardware.
fn same(found: &Discovery) -> Vec<String> {
    let others = |device: clscout::Device| device.query("same_hardware_as").unwrap().to_string();
    found.devices().map(others).collect()
}

#[test]
fn ids_are_frozen() {
    let raven = Device::gpu("AMD RAVEN (DRM 3.35.0, 5.4.10-arch1-1, LLVM 9.0.1)");
    let drivers = [
        driver("a", Platform::nvidia(), [Device::nvidia(1), Device::nvidia(2)]),
        driver("b", Platform::amd(), [Device::amd(3), Device::amd(2).pci(1, 2, 0, 0)]),
        driver("c", Platform::new("Clover"), [raven]),
        driver(
            "d",
            Platform::new("Portable Computing Language"),
            [Device::cpu("pthread-haswell-X")],
        ),
        driver("e", Platform::new("ARM Platform"), [Device::gpu("Mali-G610 r0p0").uuid([5; 16])]),
        driver("f", Platform::new("Acme"), [Device::gpu("Twin"), Device::gpu("Twin")]),
    ];
    under(drivers, |found| {
        let expected = [
            "nvidia-111588df253b",
            "nvidia-0e1588df2812",
            "amd-pci-03-00-0",
            "amd-pci-0001-02-00-0",
            "clover-raven",
            "pocl-cpu",
            "arm-mali-g610-r0p0-672d26253f84",
            "acme-twin",
            "acme-twin.2",
        ];
        assert_eq!(ids(&found), expected);
        for device in found.devices() {
            assert_eq!(found.select(device.id()).unwrap().index(), device.index());
        }
    });
}

#[test]
fn an_id_survives_a_new_order_and_a_driver_update() {
    let raven = Device::gpu("AMD RAVEN (DRM 3.40.0, 5.11.2, LLVM 11.1.0)");
    let moved = Device::nvidia(1).pci(0, 0x65, 0, 0).set(id::DRIVER_VERSION, "590.1");
    let drivers = [
        driver(
            "pocl7",
            Platform::new("Portable Computing Language"),
            [Device::cpu("cpu-znver3-X")],
        ),
        driver("mesa", Platform::new("Clover"), [raven]),
        driver(
            "rocm7",
            Platform::amd(),
            [Device::amd(4), Device::amd(3).pci(0, 3, 0, 0).uuid([1; 16])],
        ),
        driver("nvidia590", Platform::nvidia(), [Device::nvidia(2), moved]),
    ];
    under(drivers, |found| {
        for (id, index) in [
            ("pocl-cpu", "0:0"),
            ("clover-raven", "1:0"),
            ("amd-pci-03-00-0", "2:1"),
            ("nvidia-111588df253b", "3:1"),
        ] {
            assert_eq!(found.select(id).unwrap().index().to_string(), index, "{id}");
        }
    });
}

#[test]
fn an_id_still_selects_once_the_driver_says_more() {
    let telling = Device::gpu("Big").pci(0, 5, 0, 0).uuid([3; 16]);
    under([driver("a", Platform::new("Acme"), [Device::gpu("Small"), telling])], |found| {
        assert_eq!(found.select("acme-big").unwrap().id(), "acme-pci-05-00-0");
    });
}

#[test]
fn cards_in_different_domains_are_never_merged() {
    let drivers = [
        driver("a", Platform::amd(), [0, 1, 2, 3].map(|_| Device::amd(2))),
        driver(
            "b",
            Platform::new("rusticl"),
            [0, 1, 2, 3].map(|at| Device::gpu("RX").pci(at, 2, 0, 0)),
        ),
    ];
    under(drivers, |found| {
        assert_eq!(ids(&found).into_iter().collect::<std::collections::HashSet<_>>().len(), 8);
        assert_eq!(same(&found), [""; 8]);
    });
}

#[test]
fn one_card_and_one_cpu_are_found_under_each_driver() {
    let drivers = [
        driver("a", Platform::amd(), [Device::amd(3), Device::amd(4), Device::cpu("Ryzen")]),
        driver(
            "b",
            Platform::new("rusticl"),
            [Device::gpu("RX").pci(0, 3, 0, 0), Device::cpu("llvmpipe")],
        ),
    ];
    under(drivers, |found| assert_eq!(same(&found), ["1:0", "", "1:1", "0:0", "0:2"]));
}

#[test]
fn a_uuid_alone_proves_nothing() {
    let card = || Device::gpu("Arc").uuid([9; 16]);
    let drivers = [
        driver("a", Platform::new("One"), [card().pci(0, 3, 0, 0), card().pci(0, 4, 0, 0)]),
        driver("b", Platform::new("Two"), [card()]),
    ];
    under(drivers, |found| {
        assert_eq!(ids(&found)[..2], ["one-pci-03-00-0", "one-pci-04-00-0"]);
        assert_eq!(same(&found), [""; 3]);
    });
}

#[test]
fn namesakes_that_differ_keep_their_ids_in_any_order() {
    let cards = || {
        let card = || Device::gpu("gfx900");
        [card().units(56), card().units(64), card().units(56).memory(4 << 30)]
    };
    let drivers = [
        driver("a", Platform::new("Forward"), cards()),
        driver("b", Platform::new("Backward"), cards().into_iter().rev()),
    ];
    under(drivers, |found| {
        let expected = [
            ["forward-gfx900.2", "forward-gfx900", "forward-gfx900.3"],
            ["backward-gfx900.3", "backward-gfx900", "backward-gfx900.2"],
        ];
        assert_eq!(ids(&found), expected.concat());
    });
}

#[test]
fn two_versions_of_a_driver_keep_their_ids_in_any_order() {
    let version = |file, name, version: &str| {
        driver(file, Platform::new(name), [Device::cpu("X").set(id::DRIVER_VERSION, version)])
    };
    let drivers = [
        version("a", "Forward", "3.1"),
        version("b", "Forward", "7.1"),
        version("c", "Backward", "7.1"),
        version("d", "Backward", "3.1"),
    ];
    under(drivers, |found| {
        assert_eq!(ids(&found), ["forward-x", "forward-x.2", "backward-x.2", "backward-x"]);
    });
}

#[test]
fn a_uuid_chooses_among_cards_whose_addresses_fit() {
    let drivers = [
        driver("a", Platform::amd(), [1, 2].map(|at| Device::amd(2).uuid([at; 16]))),
        driver(
            "b",
            Platform::new("rusticl"),
            [2, 1].map(|at| Device::gpu("RX").pci(at.into(), 2, 0, 0).uuid([at; 16])),
        ),
    ];
    under(drivers, |found| assert_eq!(same(&found), ["1:1", "1:0", "0:1", "0:0"]));
}

#[test]
fn hundreds_of_cpus_do_not_all_list_each_other() {
    let drivers = [
        driver("a", Platform::new("One"), [Device::cpu("X")]),
        driver("b", Platform::new("Many"), (0..300).map(|_| Device::cpu("X"))),
    ];
    under(drivers, |found| {
        assert_eq!(found.select("0:0").unwrap().same_hardware_as().len(), 256);
        assert_eq!(same(&found)[300], "0:0");
    });
}
