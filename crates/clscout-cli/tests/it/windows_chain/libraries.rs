//! Registered libraries that cannot be loaded, and NVIDIA's management library.

use std::fs;

use clscout_testkit::{Device, Driver, Machine, Nvml, pretend};

use super::{Patient, VENDORS, sound};

/// A sound machine, and a second driver whose file is changed so.
fn with_edited(edit: impl FnOnce(&mut Vec<u8>)) -> Patient {
    let patient = Patient::new(Machine::builder().drivers([sound("good"), sound("bad")]));
    let mut bytes = fs::read(patient.machine.library("bad")).unwrap();
    edit(&mut bytes);
    fs::write(patient.machine.library("bad"), bytes).unwrap();
    patient
}

fn set_machine(file: &mut [u8], machine: u16) {
    let header = usize::from(u16::from_le_bytes([file[0x3C], file[0x3D]]));
    file[header + 4..][..2].copy_from_slice(&machine.to_le_bytes());
}

#[test]
fn a_file_that_is_no_library_for_this_program_is_explained_and_switched_off() {
    type Edit = fn(&mut Vec<u8>);
    let cases: [(Edit, &str); 6] = [
        (|file| set_machine(file, 0x014C), "is a 32-bit library, and this is a 64-bit program"),
        (|file| set_machine(file, 0x01C4), "is a 32-bit library"),
        (|file| file.truncate(5000), "is truncated"),
        (|file| file.truncate(2), "is truncated"),
        (|file| *file = b"C:\\other.dll\r\n".into(), "is a text file"),
        (|file| *file = b"\x7fELF\x02\x01".into(), "is a library for Linux"),
    ];
    for (edit, words) in cases {
        let mut patient = with_edited(edit);
        let found =
            patient.diagnose().only("error", "library-unloadable", &[VENDORS, "bad.dll", words]);
        assert_eq!(patient.apply_fix(&found).devices(), 1);
    }
}

#[test]
fn so_is_one_that_is_missing_or_no_driver() {
    let mut patient = Patient::working();
    let layer = pretend::layer(&patient.machine, "layer.dll");
    for (library, kind, words) in [
        (r"C:\gone\a.dll".as_ref(), "library-missing", "does not exist"),
        ("gone.dll".as_ref(), "library-missing", "is not found on Windows' search path"),
        (layer.as_path(), "library-unloadable", "is not an OpenCL driver"),
    ] {
        patient.set_dword(VENDORS, library, 0);
        patient.apply_fix(&patient.diagnose().only("error", kind, &[words]));
    }
}

#[test]
fn a_dll_that_it_imports_and_that_is_missing_is_named() {
    let patient = with_edited(|file| {
        while let Some(at) =
            file.windows(12).position(|it| it.eq_ignore_ascii_case(b"kernel32.dll"))
        {
            file[at..][..6].copy_from_slice(b"absent");
        }
    });
    patient.diagnose().only("error", "library-unloadable", &["needs absent32.dll", "Reinstall"]);
}

#[test]
fn a_path_outside_the_code_page_is_explained() {
    let patient = Patient::working();
    patient.set_dword(VENDORS, &patient.dll("驱动.dll", &sound("far")), 0);
    let found = patient.diagnose().only("error", "driver-error", &["驱动.dll", "code page"]);
    assert_eq!(found.devices(), 1);
}

#[test]
fn nvml_is_found_in_the_folder_of_older_drivers() {
    let driver = Driver::with_devices("nv", [Device::nvidia(1)]);
    let mut patient = Patient::new(Machine::builder().driver(driver).nvml());
    Nvml::of(&patient.machine).card(0, 1);
    let root = patient.machine.root().to_owned();
    let folder = root.join(r"Program Files\NVIDIA Corporation\NVSMI");
    fs::create_dir_all(&folder).unwrap();
    fs::rename(root.join(r"loader\nvml.dll"), folder.join("nvml.dll")).unwrap();
    assert_eq!(patient.run("get temperature").stdout, "-\n");

    patient.export("ProgramW6432", root.join("Program Files"));
    for arguments in ["get temperature", "get --no-isolation temperature"] {
        assert_eq!(patient.run(arguments).stdout, "35\n");
    }
}

#[test]
fn one_for_arm64_is_judged_by_loading_it_since_it_may_be_arm64x() {
    let patient = with_edited(|file| set_machine(file, 0xAA64));
    patient.diagnose().only("error", "library-unloadable", &["bad.dll", "os error 193"]);
}
