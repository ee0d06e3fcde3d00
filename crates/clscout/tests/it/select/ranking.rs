//! The order of the devices that match.

use clscout::{ReasonKind, Selector};
use clscout_testkit::{Device, Driver, Platform, id};

use super::indices;
use crate::discovery::under;

fn integrated(name: &str) -> Device {
    Device::gpu(name).set(id::HOST_UNIFIED_MEMORY, true)
}

#[test]
fn class_comes_first_then_speed_then_memory_then_index() {
    let devices = [
        Device::gpu("llvmpipe (LLVM 15.0.6, 256 bits)").units(999),
        Device::gpu("Oclgrind Simulator").kind(0x0F).units(1),
        Device::cpu("CPU").units(512),
        Device::gpu("FPGA").kind(id::TYPE_ACCELERATOR).units(400),
        integrated("Integrated").units(300),
        Device::gpu("Twin"),
        Device::gpu("Twin"),
        Device::gpu("Roomy").memory(9 << 30),
        Device::gpu("Fast").units(33).memory(1 << 30),
    ];
    under([Driver::with_devices("test", devices)], |found| {
        let selection = Selector::any().rank(&found);
        assert_eq!(indices(selection.devices()), "0:8 0:7 0:5 0:6 0:4 0:3 0:2 0:0 0:1");
        let why = |selector: &str| selector.parse::<Selector>().unwrap().rank(&found).explanation();
        for (selector, clause) in [
            ("any", "the estimated speed of 0:8 is 3% higher"),
            ("0:7,0:5", "0:7 has more memory, 9 GiB against 8 GiB"),
            ("name = twin", "they are alike, and 0:5 comes first"),
            ("0:4,0:2", "an integrated GPU ranks above a CPU"),
            ("custom else 0:2", "alternative 2"),
        ] {
            assert!(why(selector).unwrap().contains(clause), "{:?}", why(selector));
        }
    });
}

#[test]
fn units_are_weighed_by_what_each_vendor_calls_one() {
    let arc = Device::gpu("Arc A770").vendor("Intel(R) Corporation", 0x8086).units(512).clock(2400);
    under([Driver::with_devices("test", [arc, Device::nvidia(1)])], |found| {
        assert_eq!(found.select("gpu").unwrap().index().to_string(), "0:1");
    });
}

#[test]
fn an_unavailable_device_is_chosen_only_by_name() {
    let devices = [Device::gpu("Away").set(id::AVAILABLE, false), Device::cpu("CPU")];
    under([Driver::with_devices("test", devices)], |found| {
        for (selector, expected) in [("any", "0:1"), ("gpu else cpu", "0:1"), ("0:0", "0:0")] {
            assert_eq!(found.select(selector).unwrap().index().to_string(), expected, "{selector}");
        }
        let rejected = "gpu".parse::<Selector>().unwrap().rank(&found).rejected();
        assert_eq!(rejected[0].reasons()[0].kind(), ReasonKind::Unavailable);
    });
}

#[test]
fn each_card_is_given_once_under_its_best_driver() {
    let mesa =
        |bus| Device::gpu("Radeon").vendor("AMD", 0x1002).units(99).clock(2475).pci(0, bus, 0, 0);
    let drivers = [
        Driver::with_devices("Clover", [mesa(3), mesa(5).units(9)]),
        Driver::with_devices("rusticl", [mesa(3), mesa(5).units(9), Device::cpu("llvmpipe")]),
        Driver::new("rocm").platform(Platform::amd().device(Device::amd(3))),
        Driver::with_devices("pocl", [Device::cpu("CPU")]),
    ];
    under(drivers, |found| {
        assert_eq!(indices(&found.select_all("any").unwrap()), "2:0 1:1 3:0");
        assert_eq!(indices(&found.select_all("platform = clover").unwrap()), "0:0 0:1");
        let rejected = Selector::any().rank(&found).distinct().rejected();
        assert_eq!(rejected[0].to_string(), "0:0 Radeon\n    is the same hardware as 2:0");
    });
}

#[test]
fn a_closure_filters_and_the_best_that_is_left_wins() {
    let devices =
        [Device::cpu("Odd").units(3), integrated("Odd too").units(5), Device::gpu("Even")];
    under([Driver::with_devices("test", devices)], |found| {
        let odd = found.select_where(|device| device.compute_units().is_some_and(|n| n % 2 == 1));
        assert_eq!(odd.unwrap().index().to_string(), "0:1");
        assert!(found.select_where(|_| false).unwrap_err().to_string().contains("filter"));
    });
}

#[test]
fn the_cpus_that_one_driver_lists_stay_apart() {
    let drivers = [
        Driver::with_devices("pocl", [Device::cpu("basic").units(1), Device::cpu("pthread")]),
        Driver::with_devices("rusticl", [Device::cpu("llvmpipe")]),
    ];
    under(drivers, |found| {
        assert_eq!(indices(&found.select_all("any").unwrap()), "0:1 0:0");
        let one = "0:1,1:0".parse::<Selector>().unwrap().rank(&found).distinct();
        assert!(one.explanation().unwrap().contains("the only hardware that fits"));
    });
}

#[test]
fn an_apu_is_integrated_whatever_mesa_says_of_its_memory() {
    let mesa = |name| Device::gpu(name).vendor("AMD", 0x1002).set(id::HOST_UNIFIED_MEMORY, false);
    let devices = [
        mesa("AMD RAVEN (DRM 3.35.0, 5.4.10-arch1-1, LLVM 9.0.1)"),
        mesa("AMD Radeon Graphics (radeonsi, gfx1151, LLVM 19.1.7)").units(40),
        mesa("AMD Radeon RX 6400 (radeonsi, navi24, LLVM 19.1.7)").units(12),
    ];
    under([Driver::with_devices("rusticl", devices)], |found| {
        assert_eq!(indices(&found.select_all("any").unwrap()), "0:2 0:1 0:0");
    });
}
