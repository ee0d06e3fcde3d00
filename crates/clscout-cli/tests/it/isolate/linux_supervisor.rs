//! What only the supervisor of Linux withstands, because its child speaks through shared memory.

use std::fs;

use clscout_testkit::{Fault, Machine, Stage, id};

use super::faults::assert_harmless;
use super::{Listed, gpu};
use crate::binary::{CLSCOUT, Ran};

#[test]
fn a_driver_that_forks_or_spoils_descriptors_changes_nothing() {
    assert_harmless(&[Fault::ForkAndReturn, Fault::CloseDescriptors, Fault::WriteOnDescriptors]);
}

#[test]
fn a_driver_that_closed_every_descriptor_is_still_named_with_its_call() {
    let query = Stage::DeviceQuery(id::VENDOR);
    let driver = gpu("bad").fault(Stage::Load, Fault::CloseDescriptors).fault(query, Fault::Crash);
    Listed::on(&Machine::with(driver)).says(0, &["bad.icd", "SIGSEGV", "CL_DEVICE_VENDOR"]);
}

#[test]
fn a_driver_cannot_write_on_a_file_that_the_caller_has_open() {
    let machine = Machine::with(gpu("odd").fault(Stage::Load, Fault::WriteOnDescriptors));
    let (file, mut shell) = (machine.root().join("mine"), machine.command("sh"));
    shell.args(["-c", r#"exec "$0" list 7>"$1""#, CLSCOUT]).arg(&file);
    Ran::of(&mut shell).exits(0);
    assert_eq!(fs::read_to_string(file).unwrap(), "");
}
