//! One card is one lock, however each job sees it.

use std::process::Command;

use clscout_testkit::{Device, Driver, Machine, Platform};

use super::{Job, assert_busy, gpu, reserve, with_locks};

/// A job that has the locks of `host`, and sees only the devices of `view`.
fn through(host: &Machine, view: &Machine, options: &[&str]) -> Command {
    let mut command = reserve(view, options);
    command.env("CLSCOUT_ROOT", host.root());
    command
}

fn nvidia(cards: impl IntoIterator<Item = Device>) -> Machine {
    Machine::with(Driver::new("nvidia").platform(Platform::nvidia().devices(cards)))
}

#[test]
fn a_card_is_the_same_at_another_index_and_under_another_driver() {
    let host = with_locks(Machine::empty());
    let card = |bus| Device::nvidia(bus).name(&format!("bus{bus}"));
    let (both, second) = (nvidia([card(1), card(2)]), nvidia([card(2)]));
    let _holder = Job::start(through(&host, &second, &[])).holds("bus2");
    assert_busy(through(&host, &both, &["--no-wait", "-d", "0:1"]));
    Job::start(through(&host, &both, &[])).holds("bus1");

    let mesa = Machine::with_devices([gpu("zink", 8).pci(0, 2, 0, 0)]);
    assert_busy(through(&host, &mesa, &["--no-wait"]));
    let other_domain = Machine::with_devices([gpu("far", 8).pci(1, 2, 0, 0)]);
    Job::start(through(&host, &other_domain, &[])).holds("far");
}

#[test]
fn a_driver_that_gives_less_of_the_address_or_none_still_means_the_same_card() {
    let rocm = || Driver::new("rocm").platform(Platform::amd().device(Device::amd(3)));
    let radeon = || {
        let card = Device::gpu("AMD Radeon RX 6800 (navi21, LLVM 15.0.6, DRM 3.49)");
        card.vendor("AMD", 0x1002).units(60).memory(16 << 30)
    };
    let clover = || Driver::new("clover").platform(Platform::new("Clover").device(radeon()));
    let host = with_locks(Machine::builder().drivers([rocm(), clover()]).build());
    let _holder = Job::start(reserve(&host, &[])).holds("gfx1030");

    assert_busy(reserve(&host, &["--no-wait", "-d", "platform ~ clover"]));
    for view in [Machine::with(clover()), Machine::with_devices([radeon().pci(0, 3, 0, 0)])] {
        assert_busy(through(&host, &view, &["--no-wait"]));
    }
}

#[test]
fn mig_instances_are_separate_and_each_blocks_the_whole_card() {
    let host = with_locks(Machine::empty());
    let [one, two] = [1, 2].map(|it| nvidia([Device::nvidia(1).name("mig").uuid([it * 17; 16])]));
    let _holder = Job::start(through(&host, &one, &[])).holds("mig");
    assert_busy(through(&host, &one, &["--no-wait"]));
    Job::start(through(&host, &two, &["--no-wait"])).holds("mig");
    let whole = Machine::with_devices([gpu("whole", 8).pci(0, 1, 0, 0)]);
    assert_busy(through(&host, &whole, &["--no-wait"]));
}
