//! Beside a broken driver, indices are those that the loader gives once it is removed.

use clscout_testkit::{Builder, Device, Driver, Fault, Machine, Platform, Real, Stage, id};

use super::{Listed, gpu};
use crate::binary::clscout;

fn drivers() -> Vec<Driver> {
    let peer = |to| Device::amd(3).set(id::NUM_P2P_DEVICES_AMD, 1_u32).set(id::P2P_DEVICES_AMD, to);
    let peers = [1, 0].map(|device| peer(clscout_testkit::DeviceHandle(1, device)));
    vec![
        Driver::with_devices("empty", []),
        Driver::with_devices("cpu", [Device::cpu("cpu")]),
        Driver::with_devices("bad", ["x", "y", "z"].map(Device::gpu))
            .fault(Stage::Load, Fault::Crash),
        gpu("z"),
        Driver::new("two")
            .platform(Platform::new("small").device(Device::gpu("acc").kind(id::TYPE_ACCELERATOR)))
            .platform(Platform::amd().devices(peers)),
        gpu("declines").declining(-6),
        gpu("a"),
    ]
}

/// Compares all that is said of the devices with what is said once `bad` is gone.
fn check(builder: Builder) {
    let machine = builder.build();
    let facts = || {
        let names = ["index", "id", "name", "platform", "CL_DEVICE_PLATFORM", "p2p_devices_amd"];
        clscout(&machine, &[&["get"], &names[..]].concat()).exits(0).stdout
    };
    let (beside, listed) = (facts(), Listed::on(&machine));
    machine.unregister("bad");
    assert_eq!(beside, facts());
    assert_eq!(listed.json["platforms"], Listed::on(&machine).json["platforms"]);
    assert_eq!(listed.problems(), ["crash bad"]);
}

#[test]
fn under_the_loaders_own_order() {
    check(Machine::builder().drivers(drivers()));
}

#[test]
fn in_the_order_of_the_folder() {
    check(Machine::builder().drivers(drivers()).unsorted());
    check(Machine::builder().drivers(drivers().into_iter().rev()).unsorted());
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn under_condas_loader() {
    check(Machine::builder().drivers(drivers()).conda_loader());
}

#[test]
fn with_real_drivers() {
    let bad = gpu("bad").fault(Stage::PlatformList, Fault::Abort);
    check(Machine::builder().driver(bad).drivers(Real::all()));
}

#[test]
#[cfg_attr(windows, ignore = "about .icd files")]
fn with_a_library_that_two_files_name() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("libtwice.so");
    gpu("twice").install(&library);
    let name = library.to_str().unwrap();
    let bad = gpu("bad").fault(Stage::Load, Fault::Crash);
    let machine =
        Machine::builder().icd_file("one", name).driver(bad).icd_file("two", name).build();
    assert_eq!(Listed::on(&machine).devices(), ["0:0 twice", "1:0 twice"]);
}

#[test]
#[cfg_attr(windows, ignore = "about .icd files")]
fn with_files_that_name_nothing_to_load() {
    let files = Machine::builder().icd_file("gone", "/no/such.so\n").icd_file("blank", "");
    check(files.icd_file("libc", "libc.so.6").drivers(drivers()));
}
