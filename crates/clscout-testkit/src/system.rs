//! Made-up sysfs trees, under the folder that a [`Machine`] gives as `CLSCOUT_ROOT`.

use std::fmt::Display;
use std::fs;
#[cfg(target_os = "linux")]
use std::os::unix::fs::symlink;
use std::path::Path;
#[cfg(target_os = "linux")]
use std::path::PathBuf;

use crate::Machine;

/// Writes a line into a file, and makes its folders.
pub fn write(file: &Path, line: impl Display) {
    fs::create_dir_all(file.parent().expect("a file has a folder")).expect("cannot make a folder");
    fs::write(file, format!("{line}\n")).expect("cannot write a file");
}

/// Gives the host this many GiB of memory, and of available memory.
pub fn memory(machine: &Machine, total: u64, available: u64) {
    let (total, available) = (total << 20, available << 20);
    let text = format!("MemTotal: {total:12} kB\nMemFree: 1024 kB\nMemAvailable: {available:8} kB");
    write(&machine.root().join("proc/meminfo"), text);
}

/// A PCI device in sysfs.
#[cfg(target_os = "linux")]
#[derive(Clone, Debug)]
pub struct Pci {
    root: PathBuf,
    folder: PathBuf,
}

#[cfg(target_os = "linux")]
impl Pci {
    /// The root of the machine's PCI tree.
    pub fn bus(machine: &Machine) -> Self {
        let root = machine.root().to_owned();
        Self { folder: root.join("sys/devices/pci0000:00"), root }
    }

    /// Adds a device with no file below this one, at an address such as `0000:03:00.0`.
    pub fn bare(&self, address: &str) -> Self {
        let (folder, all) = (self.folder.join(address), self.root.join("sys/bus/pci/devices"));
        for folder in [&folder, &all] {
            fs::create_dir_all(folder).expect("cannot make a folder");
        }
        symlink(&folder, all.join(address)).expect("two devices have one address");
        Self { root: self.root.clone(), folder }
    }

    /// Adds a bridge below this device.
    pub fn bridge(&self, address: &str, vendor: u16) -> Self {
        self.bare(address).set("class", "0x060400").set("vendor", format!("{vendor:#06x}"))
    }

    /// Adds a GPU below this device, with its kernel driver.
    pub fn gpu(&self, address: &str, (vendor, model): (u16, u16), driver: &str) -> Self {
        let gpu = self.bare(address).set("class", "0x030000");
        symlink(Path::new("../drivers").join(driver), gpu.folder.join("driver")).expect("no link");
        gpu.set("vendor", format!("{vendor:#06x}")).set("device", format!("{model:#06x}"))
    }

    /// Adds a Radeon with this many GiB, of which one is used.
    pub fn radeon(&self, address: &str, gibibytes: u64) -> Self {
        (self.gpu(address, (0x1002, 0x73bf), "amdgpu"))
            .set("mem_info_vram_total", gibibytes << 30)
            .set("mem_info_vram_used", 1 << 30)
            .set("gpu_busy_percent", 7)
            .set("hwmon/hwmon3/temp1_input", 45_600)
            .set("hwmon/hwmon3/power1_average", 31_000_000)
            .set("hwmon/hwmon3/power1_cap", 203_000_000)
    }

    /// Sets the link as it is and at its best, each in GT/s and lanes.
    pub fn link(self, current: (f32, u32), max: (f32, u32)) -> Self {
        self.set("current_link_speed", format!("{:.1} GT/s PCIe", current.0))
            .set("current_link_width", current.1)
            .set("max_link_speed", format!("{:.1} GT/s PCIe", max.0))
            .set("max_link_width", max.1)
    }

    /// Writes one of its files.
    pub fn set(self, file: &str, line: impl Display) -> Self {
        write(&self.path(file), line);
        self
    }

    /// Where one of its files is.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }
}
