//! Lays out a machine for the Python tests: `machine NAME`.
//!
//! It prints a line of `NAME=VALUE` for each variable to set and of `NAME` for each to remove, then an
//! empty line. The machine lasts until standard input ends.

use std::{env, io};

use clscout_testkit::{Builder, Device, Driver, Fault, Machine, Platform, Real, Stage, id};

fn main() -> io::Result<()> {
    let machine = described(&env::args().nth(1).expect("usage: machine NAME")).build();
    for (name, value) in machine.env() {
        match value {
            Some(value) => println!("{}={}", name.display(), value.display()),
            None => println!("{}", name.display()),
        }
    }
    println!();
    io::read_to_string(io::stdin()).map(drop)
}

fn described(name: &str) -> Builder {
    let machine = Machine::builder();
    let beside_pocl = |stage, fault| {
        let bad = Driver::with_devices("bad", [gpu("bad", 1)]).fault(stage, fault);
        Machine::builder().driver(bad).driver(Real::pocl_with_two_devices())
    };
    match name {
        "empty" => machine,
        "crash-in-loading" => beside_pocl(Stage::Load, Fault::Crash),
        "hang-in-listing" => beside_pocl(Stage::PlatformList, Fault::Hang),
        "crash-in-a-query" => beside_pocl(Stage::DeviceQuery(id::PROFILE), Fault::Crash),
        "clash" => machine.drivers([
            Driver::with_devices("weak", [gpu("weak", 1)]),
            Driver::with_devices("strong", [gpu("strong", 9)])
                .fault(Stage::PlatformList, Fault::AbortBeside("weak".into())),
        ]),
        "twins" => machine.drivers(twins()),
        "twins-reversed" => machine.drivers(twins_reversed()).unsorted(),
        "twin-drivers" => machine.drivers([1, 2].map(|mark| {
            let platform = Platform::new("twin").device(gpu("twin", mark));
            Driver::new(&format!("twin{mark}")).platform(platform)
        })),
        _ => panic!("no machine is called {name}"),
    }
}

/// A GPU that the tests know by its clock, which is no part of its identity.
fn gpu(name: &str, mark: u32) -> Device {
    Device::gpu(name).clock(1000 + mark)
}

/// Pairs of identical cards, one pair for each way of telling them apart, marked from 1 to 10.
fn pairs() -> [(Platform, [Device; 2]); 5] {
    let without_khronos = |bus: u8| {
        let card = Device::nvidia(bus).clock(1000 + u32::from(bus));
        card.without(id::PCI_BUS_INFO_KHR).without(id::UUID_KHR)
    };
    [
        (Platform::new("pci"), [1, 2].map(|mark| gpu("twin", mark).pci(0, mark, 0, 0))),
        (Platform::new("uuid"), [3, 4].map(|mark| gpu("twin", mark.into()).uuid([mark; 16]))),
        (Platform::amd(), [5, 6].map(|bus| Device::amd(bus).clock(1000 + u32::from(bus)))),
        (Platform::nvidia(), [7, 8].map(without_khronos)),
        (Platform::new("nothing"), [9, 10].map(|mark| gpu("twin", mark))),
    ]
}

fn twins() -> Vec<Driver> {
    drivers(pairs())
}

/// The same cards with the platforms in the other order, and each pair too where that can be told.
fn twins_reversed() -> Vec<Driver> {
    let mut pairs = pairs();
    pairs[..4].iter_mut().for_each(|(_, cards)| cards.reverse());
    pairs.reverse();
    drivers(pairs)
}

fn drivers(pairs: [(Platform, [Device; 2]); 5]) -> Vec<Driver> {
    let named = |(number, (platform, cards)): (usize, (Platform, _))| {
        Driver::new(&format!("pair{number}")).platform(platform.devices(cards))
    };
    pairs.into_iter().enumerate().map(named).collect()
}
