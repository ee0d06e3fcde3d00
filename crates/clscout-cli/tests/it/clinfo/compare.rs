//! Our output beside the installed clinfo's.

use std::collections::HashSet;
use std::fs;

use clscout_testkit::{Device, Driver, Machine, Real, recording_path};
use serde_json::Value;

use super::{ours, rig, single_spaced, theirs};

/// Rows that differ on purpose, or from one run to the next. Other tests check them.
const EXCUSED: [&str; 3] = ["TOPOLOGY_AMD", "Device Topology (AMD)", "Device Topology (NV)"];

/// PoCL otherwise sizes its memory by what is free at that moment.
fn steady(driver: Real) -> Machine {
    Machine::builder().driver(driver).env("POCL_MEMORY_LIMIT", "1").build()
}

fn raw_name(line: &str) -> Option<&str> {
    line.split_whitespace().find(|word| word.starts_with("CL_"))
}

/// Checks every form, less the rows that hold one of `excused`.
fn matches_clinfo(machine: &Machine, excused: &[&str]) {
    for flags in ["-l", "--raw -l", "-l -d 0:0", "--prop device-name", "-l --prop name"] {
        assert_eq!(ours(machine, flags).exits(0).stdout, theirs(machine, flags), "{flags}");
    }
    let is_compared = |line: &&str| !excused.iter().any(|it| line.contains(it));
    let everything = theirs(machine, "--raw -A");
    let known: HashSet<_> = everything.lines().filter_map(raw_name).collect();
    for flags in ["--raw", "--raw -a -d 0:0"] {
        let (ours, theirs) = (ours(machine, flags).exits(0).stdout, theirs(machine, flags));
        let is_old = |line: &&str| raw_name(line).is_none_or(|name| known.contains(name));
        let (mut ours, mut theirs) =
            (ours.lines().filter(is_old).filter(is_compared), theirs.lines().filter(is_compared));
        while let pair @ ((Some(_), _) | (_, Some(_))) = (ours.next(), theirs.next()) {
            assert_eq!(pair.0, pair.1, "{flags}");
        }
    }

    // The newer rows come between clinfo's, and its notes on the loader are `doctor`'s job.
    let (our_text, their_text) = (ours(machine, "").exits(0).stdout, theirs(machine, ""));
    let mut lines = our_text.lines();
    for line in their_text.lines().filter(is_compared).filter(|line| !line.starts_with('\t')) {
        assert!(lines.any(|ours| ours == line), "no {line:?} at its place in:\n{our_text}");
    }

    let mut documents =
        [ours(machine, "--json").json(), serde_json::from_str(&theirs(machine, "--json")).unwrap()];
    let keeps = |key: &str| !key.starts_with("CL_") || (known.contains(key) && is_compared(&key));
    documents.iter_mut().for_each(|document| retain(document, &keeps));
    assert_eq!(documents[0], documents[1]);
}

fn retain(value: &mut Value, keeps: &dyn Fn(&str) -> bool) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| retain(item, keeps)),
        Value::Object(members) => {
            members.retain(|key, _| keeps(key));
            members.values_mut().for_each(|member| retain(member, keeps));
        }
        _ => {}
    }
}

#[test]
fn pocl_with_two_devices() {
    matches_clinfo(
        &Machine::builder()
            .driver(Real::pocl_with_two_devices())
            .env("POCL_MEMORY_LIMIT", "1")
            .build(),
        &[],
    );
}

/// With nothing left out, so the blank lines between platforms count too.
#[test]
fn several_real_drivers_together() {
    let drivers = [Real::pocl_with_two_devices(), Real::rusticl(), Real::clover()];
    for count in 2..=drivers.len() {
        let builder = Machine::builder().drivers(drivers[..count].iter().cloned());
        let machine = builder.env("POCL_MEMORY_LIMIT", "1").build();
        for flags in ["--raw", ""] {
            assert_eq!(ours(&machine, flags).exits(0).stdout, theirs(&machine, flags), "{flags}");
        }
    }
}

#[test]
fn rusticl() {
    matches_clinfo(&steady(Real::rusticl()), &[]);
}

#[test]
fn clover() {
    // With no device to list, the NULL platform's errors are in our own words.
    matches_clinfo(&steady(Real::clover()), &["clGetDeviceIDs(NULL"]);
}

#[test]
fn oclgrind() {
    matches_clinfo(&steady(Real::oclgrind()), &[]);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn conda_intel() {
    matches_clinfo(&steady(Real::conda_intel()), &[]);
}

#[test]
#[ignore = "needs CLSCOUT_CONDA"]
fn conda_pocl() {
    matches_clinfo(&steady(Real::conda_pocl()), &[]);
}

#[test]
fn made_up_amd_and_nvidia_cards() {
    matches_clinfo(&rig(), &EXCUSED);
}

#[test]
fn no_platform() {
    matches_clinfo(&Machine::empty(), &[]);
}

#[test]
#[ignore = "needs CLSCOUT_RECORDINGS"]
fn the_h200_recording() {
    let answers = fs::read_to_string(recording_path("h200.answers.txt")).unwrap();
    matches_clinfo(&Machine::with(Driver::from_recording("h200", &answers)), &EXCUSED);
}

/// Every vendor's rows, answered with numbers that have named and unnamed bits.
#[test]
fn the_rows_of_other_vendors() {
    let extensions = "cl_khr_fp16 cl_amd_fp64 cl_ext_device_fission cl_arm_core_id cl_arm_job_slot_selection \
        cl_arm_scheduling_controls cl_arm_shared_virtual_memory cl_arm_controlled_kernel_termination \
        cl_intel_device_attribute_query cl_intel_unified_shared_memory cl_intel_simultaneous_sharing \
        cl_intel_required_subgroup_size cl_intel_planar_yuv cl_qcom_ext_host_ptr cl_khr_terminate_context \
        cl_khr_command_buffer cl_khr_mutable_dispatch cl_khr_external_memory cl_khr_semaphore \
        cl_khr_external_semaphore cl_altera_device_temperature cl_khr_spir cl_ext_cxx_for_opencl";
    let wide = [
        0x1033, 0x40BF, 0x41E4, 0x40B6, 0x41EE, 0x4256, 0x4190, 0x2031, 0x200F, 0x12A9, 0x12AA,
        0x12B0, 0x1045,
    ];
    let narrow = [0x41E0, 0x41EA, 0x4250, 0x4251, 0x4105, 0x40F3, 0x4230];
    let device =
        wide.into_iter().fold(Device::gpu("Everything"), |it, id| it.set(id, 0x1_057F_u64));
    let device = (narrow.into_iter().fold(device, |it, id| it.set(id, 0x40_2037_u32)))
        .extensions(extensions)
        .set(0x1044, [0x1086_usize, 0x4052, 0x999, 0])
        .set(0x4055, [0x4050_u64, 0x4052, 0x4053])
        .set(0x4056, [1_u64, 0x10, 0x100, 7])
        .set(0x41EB, [32_u32, 64])
        .set(0x4108, [8_usize, 16])
        .set(0x4104, [0x2008_u32, 0x2009, 0, 0x4026, 0x4097, 0])
        .set(0x204F, (0x2060..0x2069).collect::<Vec<u32>>())
        .set(0x204D, (0x2055..0x205B).collect::<Vec<u32>>())
        .set(0x417E, 16384_usize)
        .set(0x417F, 16352_usize);
    matches_clinfo(&Machine::with_devices([device]), &[]);
}

#[test]
fn every_error_is_in_clinfos_words() {
    let machine = Machine::with_devices([Device::cpu("Plain")]);
    let ours: HashSet<_> =
        ours(&machine, "--raw -A").exits(0).stdout.lines().map(single_spaced).collect();
    let theirs = theirs(&machine, "--raw -A");
    assert!(theirs.matches(": error -30>").count() > 50);
    for line in theirs.lines() {
        assert!(ours.contains(&single_spaced(line)), "{line}");
    }
}
