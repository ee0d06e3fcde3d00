//! What `-d` does under loaders other than the system's.

use clscout_testkit::{Device, Driver, Machine, Platform, Real, stdout};

use super::{gpu, refusal, run, seen, variable};

#[test]
fn the_order_of_platforms_needs_no_layer_and_no_luck_with_the_folder() {
    let driver = |size| Driver::with_devices(&format!("p{size}"), [gpu("d", size)]);
    let drivers = [8, 64, 2, 32, 4, 16].map(driver);
    let machine = Machine::builder().drivers(drivers).loader_without_layers().build();
    let expected = "p64: d; p32: d; p16: d; p8: d; p4: d; p2: d";
    assert_eq!(seen(&mut run(&machine, &["-d", "gpu"])), expected);
}

#[test]
fn without_layers_nvidia_cards_are_hidden_by_their_uuids() {
    let cards = [Device::nvidia(1).units(8), Device::nvidia(2).units(16), Device::nvidia(3)];
    let nvidia = Driver::new("nvidia").platform(Platform::nvidia().devices(cards));
    let machine = Machine::builder().driver(nvidia).loader_without_layers().build();
    let uuid = |last| format!("GPU-5f1c9a2e-7b40-4d63-8e15-c2a7903b640{last}");
    for (selector, expected) in [("0:1", uuid(2)), ("not 0:1", format!("{},{}", uuid(3), uuid(1)))]
    {
        let mut launcher = run(&machine, &["-d", selector]);
        let value = variable(launcher.env("CUDA_VISIBLE_DEVICES", "4,5,6"), "CUDA_VISIBLE_DEVICES");
        assert_eq!(value, Some(expected), "{selector}");
    }
}

#[test]
fn what_a_loader_without_layers_cannot_do_is_refused() {
    let twins = Platform::nvidia().devices([Device::nvidia(1), Device::nvidia(2).uuid([7; 16])]);
    let two = [Platform::new("x").device(gpu("a", 4)), Platform::new("y").device(gpu("b", 8))];
    for driver in [
        Driver::with_devices("other", [gpu("a", 4).uuid([1; 16]), gpu("b", 8).uuid([2; 16])]),
        Driver::new("alike").platform(twins.device(Device::nvidia(1))),
        two.into_iter().fold(Driver::new("several"), Driver::platform),
    ] {
        let machine = Machine::builder().driver(driver).loader_without_layers().build();
        let message = refusal(&mut run(&machine, &["-d", "0:0"]), 125);
        assert!(message.contains("libOpenCL.so.1 has no layers"), "{message}");
    }
}

#[test]
fn a_driver_in_the_place_of_the_loader_shows_all_or_nothing() {
    let driver = Driver::with_devices("only", [gpu("a", 8), gpu("b", 4)]);
    let machine = Machine::builder().loader(driver).build();
    assert_eq!(stdout(run(&machine, &["-d", "gpu"]).args(["echo", "ran"])), "ran\n");
    assert!(refusal(&mut run(&machine, &["-d", "0:1"]), 125).contains("no layers"));
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn the_newer_loader_of_conda_filters_an_icd_2_driver() {
    let builder = Machine::builder().drivers([Real::conda_pocl(), Real::oclgrind()]);
    let machine = builder.conda_loader().env("POCL_DEVICES", "pthread basic").build();
    let listed = seen(&mut run(&machine, &["-d", "name ~ basic or name ~ minimal"]));
    assert!(listed.starts_with("Portable") && !listed.contains([',', ';']), "{listed}");
}
