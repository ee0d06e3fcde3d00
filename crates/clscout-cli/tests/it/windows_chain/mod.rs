//! What clscout concludes on Windows, beside the real loader.
#![cfg(windows)]

mod adapters;
mod layers;
mod libraries;
mod reports;
mod variables;
mod vendors;

use std::path::{Path, PathBuf};

use clscout_testkit::{Device, Driver, Fault, Stage};

use crate::doctor::patient::{Found, Patient, passing, sound, text};

const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
const LAYERS: &str = r"SOFTWARE\Khronos\OpenCL\Layers";
const AS_ADMINISTRATOR: &str = "# in PowerShell, run as administrator";

fn crashing(name: &str) -> Driver {
    sound(name).fault(Stage::PlatformList, Fault::Crash)
}

/// The driver of an NVIDIA card on bus 1.
fn geforce() -> Driver {
    Driver::with_devices("nv", [passing(Device::nvidia(1))])
}

impl Patient {
    /// Writes a driver that nothing names yet.
    fn dll(&self, name: &str, driver: &Driver) -> PathBuf {
        let path = self.machine.root().join(name);
        driver.install(&path);
        path
    }

    fn set_dword(&self, key: &str, library: &Path, number: u32) {
        self.machine.registry().create(key).unwrap().set_u32(text(library), number).unwrap();
    }

    /// The doctor's findings, whose text has nothing that belongs to Linux.
    #[track_caller]
    fn diagnose(&self) -> Found {
        let found = self.examine();
        let whole =
            [&found.json["problems"], &found.json["chain"]].map(|it| it.to_string()).concat();
        let of_linux =
            ["sudo", "/etc", ".icd", "ldconfig", "$HOME", "export ", "LD_LIBRARY", "clscout run"];
        for word in
            of_linux.into_iter().chain(["dynamic linker", "kernel driver", "chmod", r"\\?\\"])
        {
            assert!(!whole.contains(word), "{word} is in {whole}");
        }
        found
    }

    /// What `list` finds: the library of each platform, and the problems.
    #[track_caller]
    fn list(&self) -> (Vec<PathBuf>, Found) {
        let json = self.run("list --json").json();
        let platforms = json["platforms"].as_array().unwrap().iter();
        let drivers = platforms.map(|it| it["driver"].as_str().expect("no known driver").into());
        (drivers.collect(), Found { json })
    }
}
