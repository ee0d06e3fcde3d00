//! A stand-in for NVIDIA's management library, whose answers are files.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::{Machine, os};

/// Sets the answers of the library that [`Builder::nvml`](crate::Builder::nvml) has added. They can
/// change at any time. `nvml.c` has their names, and one that is not set is "not supported".
#[derive(Debug)]
pub struct Nvml(PathBuf);

/// The variable that tells the library where its answers are.
pub(crate) const FOLDER_VARIABLE: &str = "CLSCOUT_TEST_NVML";

pub(crate) fn install(libraries: &Path, answers: &Path) -> io::Result<()> {
    fs::create_dir_all(libraries)?;
    fs::create_dir(answers)?;
    fs::write(libraries.join(os::NVML), include_bytes!(concat!(env!("OUT_DIR"), "/nvml.so")))
}

impl Nvml {
    /// The library of this machine.
    pub fn of(machine: &Machine) -> Self {
        Self(machine.root().join("nvml"))
    }

    /// The library of the machine that this process sees.
    pub fn of_this_process() -> Self {
        Self(env::var_os(FOLDER_VARIABLE).expect("the machine needs `nvml()`").into())
    }

    /// Makes card `index`, of 8 at most, the healthy and idle card behind
    /// [`Device::nvidia(bus)`](crate::Device::nvidia), with 23 of 24 GiB free.
    pub fn card(&self, index: usize, bus: u8) -> &Self {
        self.set(index, "uuid", format!("GPU-5f1c9a2e-7b40-4d63-8e15-c2a7903b64{bus:02x}"));
        self.set(index, "pci", format!("00000000:{bus:02X}:00.0"));
        self.set(index, "name", "NVIDIA GeForce RTX 4090");
        for (name, value) in [
            ("total", 24_u64 << 30),
            ("free", 23 << 30),
            ("utilization", 0),
            ("temperature", 35),
            ("milliwatts", 21_600),
            ("limit", 450_000),
            // The card is idle, which NVML counts as a reason for a low clock.
            ("reasons", 1),
            ("generation", 1),
            ("width", 16),
            ("max_generation", 4),
            ("max_width", 16),
        ] {
            self.set(index, name, value);
        }
        self
    }

    /// Sets one answer. With `crash` or `hang`, the call does that. The Nth MIG instance of a card
    /// has its index plus 100 × (N + 1).
    pub fn set(&self, index: usize, name: &str, value: impl Display) -> &Self {
        self.write(&format!("{}.{name}", index + 1), value)
    }

    /// Makes the library's start `crash`, `hang` or, with any other word, fail.
    pub fn start(&self, how: &str) -> &Self {
        self.write("0.init", how)
    }

    /// Every question so far, as a line with the card's index and the answer's name.
    pub fn log(&self) -> String {
        fs::read_to_string(self.0.join("log")).unwrap_or_default()
    }

    fn write(&self, file: &str, value: impl Display) -> &Self {
        fs::write(self.0.join(file), value.to_string()).expect("the machine needs `nvml()`");
        self
    }
}
