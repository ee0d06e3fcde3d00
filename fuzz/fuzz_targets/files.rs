//! The files that the library opens by itself: those of sysfs and `/etc`, `.icd` files and kernels.
//!
//! They are laid out once, under a made-up root. Each input is an edit of one file, so the target
//! needs no seeds. No driver is loaded.
#![no_main]

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use clscout::compute::Source;
use clscout::doctor::Doctor;
use clscout::{Discovery, Options, Selector, snapshot};
use clscout_fuzz::{assert_printable, assert_safe_fixes};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/root");
const CARD: &str = "sys/bus/pci/devices/0000:03:00.0";

/// Each file's path, its sound contents, and what reads it. `CARD` stands for the card's folder.
const FILES: &[(&str, &str, fn())] = &[
    ("CARD/uevent", "DRIVER=amdgpu\nPCI_CLASS=30000\nPCI_ID=1002:73BF\n", cards),
    ("CARD/local_cpulist", "0-15,32-47\n", cards),
    ("CARD/mem_info_vram_total", "17163091968\n", cards),
    ("CARD/mem_info_vram_used", "1073741824\n", cards),
    ("CARD/gpu_busy_percent", "7\n", cards),
    ("CARD/current_link_speed", "16.0 GT/s PCIe\n", cards),
    ("CARD/current_link_width", "8\n", cards),
    ("CARD/pp_dpm_pcie", "0: 2.5GT/s, x1 310Mhz\n1: 16.0GT/s, x8 619Mhz *\n", cards),
    ("CARD/ras/umc_err_count", "ue: 0\nce: 2\n", cards),
    ("CARD/hwmon/hwmon0/temp1_input", "41000\n", cards),
    ("CARD/hwmon/hwmon0/power1_average", "35000000\n", cards),
    ("usr/share/misc/pci.ids", "1002  AMD\n\t73bf  Navi 21\n", cards),
    ("proc/meminfo", "MemTotal: 8000000 kB\nMemAvailable: 4000000 kB\n", cards),
    ("proc/self/cgroup", "0::/job\n", cards),
    ("sys/fs/cgroup/job/memory.max", "2000000000\n", cards),
    ("sys/fs/cgroup/job/memory.current", "1000000000\n", cards),
    ("sys/fs/cgroup/job/memory.stat", "active_file 4096\ninactive_file 8192\n", cards),
    ("etc/os-release", "ID=ubuntu\nID_LIKE=debian\nVERSION_ID=\"24.10\"\n", diagnose),
    ("proc/driver/nvidia/version", "NVRM version: NVIDIA UNIX 565.77\n", diagnose),
    ("vendors/a.icd", "libmissing.so.1\n", diagnose),
    ("libOpenCL.so.1", "OCL_ICD_VENDORS\0OCL_ICD_PLATFORM_SORT\0/etc/OpenCL/vendors\0", diagnose),
    ("kernel.cl", "# /* a */ include \"kernel.cl\"\r\nkernel void a() {}\n", read_kernel),
];

libfuzzer_sys::fuzz_target!(init: lay_out(), |input: (u8, u8, u8, &[u8])| {
    let (row, start, length, new) = input;
    let (path, sound, read) = FILES[usize::from(row) % FILES.len()];
    let mut edited = sound.as_bytes().to_vec();
    edited.splice(part(start, length, sound.len()), new.iter().copied());
    replace(path, &edited);
    read();
    replace(path, sound.as_bytes());
});

fn cards() {
    static LIVE: LazyLock<Discovery> =
        LazyLock::new(|| Options::new().loader(place("no-loader")).discover());
    for card in LIVE.cards(&Selector::any()) {
        let state = card.state();
        assert!(state.free_memory <= state.total_memory && state.utilization <= Some(100));
    }
}

/// With no worker, the doctor reads files only.
fn diagnose() {
    static EMPTY: LazyLock<Discovery> = LazyLock::new(|| {
        let machine = serde_json::json!({
            "format": "clscout-snapshot", "format_version": 1, "pointer_bits": 64,
            "byte_order": "little", "loader": place("libOpenCL.so.1"), "platforms": [], "devices": [],
        });
        snapshot::read_from(machine.to_string().as_bytes(), "empty").unwrap()
    });
    let problems = Doctor::new(Options::new()).explain(&EMPTY);
    assert!(!problems.is_empty(), "a machine with no device has a cause");
    assert_safe_fixes(&problems);
}

fn read_kernel() {
    if let Err(error) = Source::read(place("kernel.cl")) {
        assert_printable(&error);
    }
}

fn lay_out() {
    // SAFETY: no other thread has started yet.
    unsafe {
        env::set_var("CLSCOUT_ROOT", ROOT);
        env::set_var("OCL_ICD_VENDORS", place("vendors"));
    }
    for (path, sound, _) in FILES {
        fs::create_dir_all(place(path).parent().unwrap()).unwrap();
        fs::write(place(path), sound).unwrap();
    }
}

fn place(path: &str) -> PathBuf {
    Path::new(ROOT).join(path.replace("CARD", CARD))
}

/// A range within `0..size`.
fn part(start: u8, length: u8, size: usize) -> Range<usize> {
    let start = usize::from(start) % (size + 1);
    start..size.min(start + usize::from(length))
}

/// The file is made anew, since ext4 writes one to the disk at once when it has been truncated.
fn replace(path: &str, contents: &[u8]) {
    fs::remove_file(place(path)).unwrap();
    fs::write(place(path), contents).unwrap();
}
