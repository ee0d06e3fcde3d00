//! Which operating system a machine runs, for the rules that hold on one only.
//!
//! A file does not name its system. So this goes by what only one system has, and gives no answer
//! where a file shows none of that.

use std::env::consts;

use crate::catalog::property;
use crate::machine::{Discovery, Platform};

/// The systems that a rule can name, as [`consts::OS`] spells them.
pub(super) const SYSTEMS: [&str; 3] = ["linux", "macos", "windows"];

/// A part of the path of a loader or a driver, and the system that it shows.
const PATHS: [(&str, &str); 3] = [(".dll", "windows"), (".framework", "macos"), (".so", "linux")];

/// An extension that shares memory with an interface of one system: Direct3D, or VA-API
/// (<https://github.com/intel/compute-runtime/blob/e37c60bf/opencl/source/sharings/CMakeLists.txt>).
const EXTENSIONS: [(&str, &str); 4] = [
    ("cl_khr_d3d10_sharing", "windows"),
    ("cl_khr_d3d11_sharing", "windows"),
    ("cl_khr_dx9_media_sharing", "windows"),
    ("cl_intel_va_api_media_sharing", "linux"),
];

pub(super) fn of(machine: &Discovery) -> Option<&'static str> {
    if machine.source().is_none() {
        return Some(consts::OS);
    }
    (machine.loader().and_then(by_path))
        .or_else(|| machine.platforms().find_map(|platform| by_platform(&platform)))
}

fn by_path(path: &str) -> Option<&'static str> {
    let path = path.to_ascii_lowercase();
    PATHS.iter().find(|(part, _)| path.contains(part)).map(|(_, system)| *system)
}

fn by_platform(platform: &Platform) -> Option<&'static str> {
    // <https://github.com/alexDickhans/field-localization/blob/9b248eb6/clinfo.txt>
    if platform.name().is_some_and(|name| name == "Apple") {
        return Some("macos");
    }
    // PoCL's version names the system:
    // <https://github.com/pocl/pocl/blob/5066640d/lib/CL/clGetPlatformInfo.c#L49>
    if platform.get(property::platform::VERSION).is_ok_and(|text| text.contains(" Linux,")) {
        return Some("linux");
    }
    let is_listed = |name| platform.devices().any(|device| device.has_extension(name));
    (platform.driver().and_then(|driver| by_path(driver.library())))
        .or_else(|| EXTENSIONS.iter().find(|(name, _)| is_listed(name)).map(|(_, system)| *system))
}
