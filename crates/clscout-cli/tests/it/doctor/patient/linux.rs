//! On Linux, a patient has a root folder of its own, and a shell.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use clscout_testkit::{Builder, Driver, Machine};

use super::{Found, text};
use crate::binary::{CLSCOUT, Ran};

pub struct Patient {
    pub machine: Machine,
    /// Shell commands that run before each command.
    pub setup: String,
}

impl Patient {
    pub fn new(builder: Builder) -> Self {
        let patient = Self { machine: builder.build(), setup: String::new() };
        patient.write("etc/os-release", "ID=debian\nVERSION_ID=12\n");
        fs::create_dir(patient.path("me")).unwrap();
        patient
    }

    /// A path under the root folder, whose own folder exists.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.machine.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::write(&path, content).unwrap();
        path
    }

    pub fn install(&self, name: impl AsRef<Path>, driver: &Driver) -> PathBuf {
        let path = self.path(name);
        driver.install(&path);
        path
    }

    /// Installs a driver as `lib/LIBRARY`, and registers it as `vendors/NAME`.
    pub fn add(&self, name: &str, library: &str, driver: &Driver) -> PathBuf {
        self.register(name, self.install(format!("lib/{library}"), driver))
    }

    /// Writes `vendors/NAME`.
    pub fn register(&self, name: &str, library: impl AsRef<OsStr>) -> PathBuf {
        self.write(format!("vendors/{name}"), [library.as_ref().as_encoded_bytes(), b"\n"].concat())
    }

    /// Puts a display controller on the PCI bus, and gives its folder.
    pub fn card(&self, bus: u8, vendor: u32, model: u32, kernel_driver: &str) -> PathBuf {
        let folder = self.path(format!("sys/bus/pci/devices/0000:{bus:02x}:00.0"));
        self.write(folder.join("class"), "0x030000\n");
        self.write(folder.join("vendor"), format!("{vendor:#06x}\n"));
        self.write(folder.join("device"), format!("{model:#06x}\n"));
        if !kernel_driver.is_empty() {
            symlink(format!("../../drivers/{kernel_driver}"), folder.join("driver")).unwrap();
        }
        folder
    }

    /// Makes a shell script the first program of this name on the `PATH`.
    pub fn put_on_path(&mut self, name: &str, script: &str) {
        let program = self.write(format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        self.setup += &format!("export PATH='{}':$PATH\n", text(program.parent().unwrap()));
    }

    pub fn export(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.setup += &format!("export {name}='{}'\n", value.as_ref().display());
    }

    /// A shell that runs `setup`, then `script`, which has the binary as `$0`.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.machine.command("sh");
        command.args(["-ec", &format!("{}{script}", self.setup), CLSCOUT]);
        command.env("HOME", self.path("me")).env("SHELL", "/bin/sh");
        let of_session =
            ["NVIDIA_DRIVER_CAPABILITIES", "SLURM_JOB_ID", "SNAP", "XDG_CURRENT_DESKTOP"];
        for name in ["COLUMNS", "CLICOLOR_FORCE", "CONDA_PREFIX"].into_iter().chain(of_session) {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.shell(&format!("exec \"$0\" {arguments}")))
    }

    /// Makes a fix that sets variables hold for the commands that follow.
    pub fn paste(&mut self, fix: &str) {
        self.setup += &format!("{fix}\n");
    }

    /// Runs the fix of the one problem, and checks that it leaves nothing to fix.
    #[track_caller]
    pub fn apply_fix(&mut self, found: &Found) -> Found {
        let fix = found.fix();
        if ["export ", "unset ", "ulimit "].iter().any(|word| fix.starts_with(word)) {
            self.paste(fix);
        } else {
            Ran::of(&mut self.shell(fix)).exits(0);
        }
        let after = self.examine();
        assert!(after.faults().is_empty(), "after `{fix}`: {:#}", after.json["problems"]);
        after
    }
}
