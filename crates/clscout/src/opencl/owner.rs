//! Finds the driver behind each platform that a loader listed. Loaders do not tell.
//!
//! A platform starts with a pointer to its dispatch table. That table, or a function in it, lies in
//! the driver's library. Where it does not, the registered library is a front for another, and is
//! asked for its platforms.

use std::collections::HashMap;
use std::ffi::c_void;

use super::icd::{self, Icd};
use super::{Handle, LivePlatform};
use crate::install::Registration;
use crate::record::Driver;
use crate::sys::Mapped;

/// Sets the driver of each platform, which a loader with these registrations listed.
pub(super) fn assign_drivers(platforms: &mut [LivePlatform], registered: &[Registration]) {
    let mut loaded: Vec<_> = registered.iter().filter_map(LoadedDriver::of).collect();
    if loaded.is_empty() {
        return;
    }
    let mut libraries = HashMap::new();
    let mut times_listed: HashMap<Handle, usize> = HashMap::new();
    for platform in platforms {
        // SAFETY: a library that has loaded registered drivers is an ICD loader.
        let marks = unsafe { icd::marks(platform.handle) };
        let bases = *libraries.entry(marks).or_insert_with(|| marks.map(library_base));
        let owners = owners(&mut loaded, platform.handle, bases);
        // ocl-icd lists a platform once for each file that names its library. See `_load_icd`
        // in <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
        let earlier = times_listed.entry(platform.handle).or_default();
        platform.driver = owners.get(*earlier).or(owners.first()).cloned();
        *earlier += 1;
    }
}

/// A registered driver that the loader has loaded.
struct LoadedDriver {
    driver: Driver,
    icd: Icd,
    base: Option<usize>,
    /// Its platforms, once it has been asked for them.
    platforms: Option<Vec<Handle>>,
}

impl LoadedDriver {
    fn of(registration: &Registration) -> Option<Self> {
        let icd = Icd::already_loaded(&registration.library)?;
        let base = library_base(icd.address());
        Some(Self { driver: registration.driver(), icd, base, platforms: None })
    }

    fn lists(&mut self, platform: Handle) -> bool {
        self.platforms
            .get_or_insert_with(|| self.icd.handles().unwrap_or_default())
            .contains(&platform)
    }
}

/// The drivers that may own a platform, whose marks lie in the libraries at `bases`.
fn owners(loaded: &mut [LoadedDriver], platform: Handle, bases: [Option<usize>; 2]) -> Vec<Driver> {
    let marked = loaded.iter().filter(|it| it.base.is_some() && bases.contains(&it.base));
    let mut owners: Vec<_> = marked.map(|it| it.driver.clone()).collect();
    // Asking comes last, since a driver that declined may take its time to decline again.
    if owners.is_empty() {
        for candidate in loaded {
            if candidate.lists(platform) {
                owners.push(candidate.driver.clone());
            }
        }
    }
    owners
}

fn library_base(address: *const c_void) -> Option<usize> {
    Mapped::holding(address).map(|library| library.base)
}
