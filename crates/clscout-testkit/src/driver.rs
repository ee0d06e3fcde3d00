//! A made-up driver, and its files.

use std::path::Path;
use std::{env, fs, io};

use clscout_shim::answers;
use clscout_shim::faults::{self, Rule, Script};

use crate::{Device, Fault, Icd, Platform, Stage, os, watchdog};

/// A made-up driver: one copy of the test library, with its platforms and faults.
#[derive(Clone, Debug)]
#[must_use]
pub struct Driver {
    pub(crate) name: String,
    pub(crate) script: Script,
    platforms: Vec<answers::Platform>,
}

impl Driver {
    /// A driver with no platform yet. The name is that of its files.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), script: Script::default(), platforms: Vec::new() }
    }

    /// A driver with one platform, which is also called `name`.
    pub fn with_devices(name: &str, devices: impl IntoIterator<Item = Device>) -> Self {
        Self::new(name).platform(Platform::new(name).devices(devices))
    }

    /// Adds a platform.
    pub fn platform(mut self, platform: Platform) -> Self {
        let index = Some(self.platforms.len());
        let mut add = |faults: Vec<(Stage, Fault)>, device| {
            let rule = |(stage, fault)| Rule { stage, platform: index, device, fault };
            self.script.rules.extend(faults.into_iter().map(rule));
        };
        add(platform.faults, None);
        let mut devices = Vec::new();
        for device in platform.devices {
            add(device.faults, Some(devices.len()));
            devices.push(device.answers);
        }
        self.platforms.push(answers::Platform { answers: platform.answers, devices });
        self
    }

    /// Plays a fault at a stage, whichever platform or device it involves.
    pub fn fault(mut self, stage: Stage, fault: Fault) -> Self {
        self.script.rules.push(Rule { stage, platform: None, device: None, fault });
        self
    }

    /// Lists no platform, and returns this code. The `NULL` platform is still its first, which
    /// shows where it is the machine's [loader](crate::Builder::loader).
    pub fn declining(self, code: i32) -> Self {
        self.fault(Stage::PlatformList, Fault::Fail(code))
    }

    /// Speaks this version of cl_khr_icd.
    pub fn icd(mut self, icd: Icd) -> Self {
        self.script.icd = icd;
        self
    }

    /// Logs every call, for [`Machine::calls`](crate::Machine::calls).
    pub fn log_calls(mut self) -> Self {
        self.script.log_calls = true;
        self
    }

    /// The raw answers of its platforms, for tests that need no loader.
    pub fn answers(&self) -> &[answers::Platform] {
        &self.platforms
    }

    /// In a child, takes the place of its machine's first driver, which has the same name and which
    /// the child has not loaded.
    pub fn replace_first(&self) {
        let root = env::var_os(watchdog::MARK).expect("this is no child of a test");
        let library = os::library_path(root.as_ref(), 0, &self.name);
        assert!(library.exists(), "the first driver is not called {}", self.name);
        self.install(&library);
    }

    /// Writes the library at `path`, and its files beside it, for a test that lays out its own
    /// folders.
    pub fn install(&self, path: &Path) {
        let library = faults::library().expect("the test driver exists for Linux and Windows only");
        let write = || -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            fs::write(path, library)?;
            fs::write(answers::path(path), answers::write(&self.platforms))?;
            fs::write(Script::path(path), self.script.write())
        };
        write().unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
    }
}
