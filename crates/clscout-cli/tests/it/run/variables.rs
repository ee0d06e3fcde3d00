//! The variables that a program gets.

use std::path::Path;

use clscout_testkit::stdout;

use super::{rig, run, seen, snapshot, variable};

#[test]
fn every_variable_that_could_bring_in_another_driver_is_set_or_removed() {
    let machine = rig();
    let launcher = || {
        let mut launcher = run(&machine, &["-d", "1:0"]);
        launcher.env("OCL_ICD_FILENAMES", machine.library("host"));
        launcher
            .env("OPENCL_VENDOR_PATH", machine.vendors())
            .env("OCL_ICD_PLATFORM_SORT", "devices");
        launcher
    };
    assert_eq!(variable(&mut launcher(), "OCL_ICD_FILENAMES"), None);
    assert_eq!(variable(&mut launcher(), "OCL_ICD_PLATFORM_SORT").as_deref(), Some("none"));
    let vendors = variable(&mut launcher(), "OCL_ICD_VENDORS").unwrap();
    assert!(vendors.ends_with('/') && Path::new(&vendors).is_dir(), "{vendors}");
    assert_eq!(seen(launcher().args(["env", "-u", "OCL_ICD_VENDORS"])), "one: huge");
}

#[test]
fn a_single_driver_in_ocl_icd_vendors_is_understood() {
    let machine = rig();
    for value in [machine.icd("many"), machine.library("many")] {
        let mut launcher = run(&machine, &["-d", "0:1"]);
        assert_eq!(seen(launcher.env("OCL_ICD_VENDORS", value)), "many: large", "{value:?}");
    }
}

#[test]
fn indices_that_renumbering_makes_stale_are_removed() {
    let machine = rig();
    let file = snapshot(&machine);
    for options in [["-d", "gpu"], ["--from", file.to_str().unwrap()]] {
        for (name, value, kept) in [
            ("PYOPENCL_CTX", "2:0", false),
            ("PYOPENCL_TEST", "2:0", false),
            ("OCL_ICD_DEFAULT_PLATFORM", "2", false),
            ("CLSCOUT_DEVICE", "0:2", false),
            ("CLSCOUT_DEVICE", "accelerator else not 0:2", false),
            ("CLSCOUT_DEVICE", "gpu and fp64", true),
            ("CLSCOUT_DEVICE", "03:00.0", true),
        ] {
            let found = variable(run(&machine, &options).env(name, value), name);
            assert_eq!(found.as_deref(), kept.then_some(value), "{name}={value}");
        }
    }
}

#[test]
fn no_other_variable_changes() {
    let machine = rig();
    let before = stdout(machine.command("env").env("TMPDIR", machine.root()).arg("-0"));
    let after = stdout(run(&machine, &["-d", "0:1"]).args(["env", "-0"]));
    let only_in = |this: &str, other: &str| {
        let changed = this.split('\0').filter(|pair| !other.split('\0').any(|same| same == *pair));
        let mut names: Vec<_> =
            changed.map(|pair| pair.split('=').next().unwrap().to_owned()).collect();
        names.sort();
        names
    };
    assert_eq!(only_in(&before, &after), ["OCL_ICD_VENDORS"]);
    let set = ["OCL_ICD_PLATFORM_SORT", "OCL_ICD_VENDORS", "OPENCL_LAYERS", "OPENCL_VENDOR_PATH"];
    assert_eq!(only_in(&after, &before), set);
}
