//! Finds the driver behind each platform that a loader listed. Loaders do not tell.

use std::ffi::c_void;

use super::icd::{self, Icd};
use super::{Handle, Live};
use crate::install::Registration;
use crate::record::Driver;

/// The driver of each platform of `live`, which a loader with these registrations listed.
pub(crate) fn drivers(live: &Live, registered: &[Registration]) -> Vec<Option<Driver>> {
    let loaded: Vec<(&Registration, Icd)> = (registered.iter())
        .filter_map(|one| Some((one, Icd::already_loaded(&one.library)?)))
        .collect();
    let bases: Vec<_> = loaded.iter().map(|(_, icd)| library_base(icd.address())).collect();
    let mut listed: Option<Vec<Vec<Handle>>> = None;

    let mut drivers = Vec::new();
    for (position, platform) in live.platforms.iter().enumerate() {
        let mut owners = Vec::new();
        if !loaded.is_empty() && platform.handle != Handle::NULL {
            // SAFETY: a library that has loaded registered drivers is an ICD loader.
            let marks = unsafe { icd::marks(platform.handle) }.map(library_base);
            let holds_a_mark = |at: &usize| bases[*at].is_some() && marks.contains(&bases[*at]);
            owners.extend((0..loaded.len()).filter(holds_a_mark));
            if owners.is_empty() {
                // The library is a front for another. Asking comes last, since a driver that
                // declined may take its time to decline again.
                let ask = |(_, icd): &(_, Icd)| icd.handles().unwrap_or_default();
                let listed = listed.get_or_insert_with(|| loaded.iter().map(ask).collect());
                owners
                    .extend((0..loaded.len()).filter(|at| listed[*at].contains(&platform.handle)));
            }
        }
        // ocl-icd lists a platform once for each file that names its library.
        let earlier = live.platforms[..position].iter().filter(|p| p.handle == platform.handle);
        let owner = owners.get(earlier.count()).or(owners.first());
        drivers.push(owner.map(|at| loaded[*at].0.driver()));
    }
    drivers
}

/// Where the library that holds `address` starts.
#[cfg(unix)]
fn library_base(address: *const c_void) -> Option<usize> {
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: the address is only compared, and zeroes are a valid `Dl_info`.
    unsafe {
        (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init().dli_fbase.addr())
    }
}

#[cfg(not(unix))]
fn library_base(_: *const c_void) -> Option<usize> {
    None
}
