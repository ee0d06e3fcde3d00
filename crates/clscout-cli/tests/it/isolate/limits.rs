//! A driver that goes past a limit is named, and costs the other drivers nothing.

use clscout::{Object, Property};
use clscout_testkit::{Device, Driver, Fault, IS_SLOW, Machine, Platform, Stage, id};

use super::{Listed, gpu};
use crate::binary::clscout;

#[test]
fn a_driver_with_too_many_platforms_is_left_out() {
    let platforms =
        (0..300).map(|number| Platform::new(&format!("p{number}")).device(Device::gpu("x")));
    let many = platforms.fold(Driver::new("many"), Driver::platform);
    let broken = gpu("broken").fault(Stage::Load, Fault::Crash);
    for others in [vec![gpu("good")], vec![broken, gpu("good")]] {
        let machine = Machine::builder().driver(many.clone()).drivers(others).build();
        let listed = Listed::on(&machine);
        let position = listed.problems().iter().position(|it| it == "driver-error many").unwrap();
        listed.says(position, &["300 platforms", "limit of 256"]);
        assert!(matches!(&listed.devices()[..], [device] if device.ends_with("good")));
    }
}

#[test]
fn a_driver_with_16_mib_for_nearly_every_query_is_cut_off() {
    let queries = Property::all().filter(|row| row.object() == Object::Device).map(Property::id);
    let huge = (queries.filter(|query| ![id::NAME, id::TYPE].contains(query))).fold(
        Device::gpu("huge"),
        |device, query| {
            device.set(query, "x").fault(Stage::DeviceQuery(query), Fault::ClaimSize(16 << 20))
        },
    );
    let drivers = [Driver::with_devices("huge", [huge.clone(), huge]), gpu("good")];
    let listed = Listed::on(&Machine::builder().drivers(drivers).build());
    assert_eq!(listed.devices(), ["0:0 huge", "0:1 huge", "1:0 good"]);
    assert_eq!(listed.problems(), ["driver-error huge"]);
    listed.says(0, &["limit of 16 MiB"]);
}

#[test]
fn a_slow_driver_is_named_and_the_one_after_it_is_whole() {
    let (pause, timeout) = if IS_SLOW { (60, "3") } else { (20, "1") };
    let slow = Driver::with_devices("slow", ["a", "b"].map(Device::gpu))
        .fault(Stage::EveryDeviceQuery, Fault::Sleep(pause));
    let machine = Machine::builder().drivers([slow, gpu("good")]).build();
    let ran = clscout(&machine, &["snapshot", "--timeout", timeout]).exits(0);
    let listed = Listed::checked(&machine, &ran);
    assert_eq!(listed.problems(), ["incomplete-report slow"]);
    listed.says(0, &["answers so slowly"]);
    let good = &listed.json["devices"][2];
    assert_eq!((&good["name"], &good["unanswered"]), (&"good".into(), &serde_json::json!({})));
}
