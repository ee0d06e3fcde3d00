//! Moves platforms between one list for the machine and one for each driver.

use std::cmp::Reverse;
use std::mem;

use super::sheet::Sheet;
use crate::catalog::{Kind, Object, Property};
use crate::isolate::wire::Listing;
use crate::record::{Answer, MAX_PLATFORMS, PlatformRecord};
use crate::value::{UNLISTED_HANDLE, device_handle, platform_handle};

/// The position of a sheet, and of a platform on it.
pub(super) type Place = (usize, usize);

/// Deals the platforms of `joint` out to the sheets of their drivers, and returns where each went.
pub(super) fn split(joint: &mut Sheet, sheets: &mut [Sheet]) -> Vec<Place> {
    let listed = joint.listing.take().unwrap_or_default().platforms;
    let mut places = Vec::new();
    for (platform, listed) in mem::take(&mut joint.platforms).into_iter().zip(listed) {
        let owner =
            sheets.iter().position(|sheet| sheet.route.driver() == platform.driver.as_ref());
        let owner = owner.unwrap_or(0);
        places.push((owner, sheets[owner].platforms.len()));
        sheets[owner].platforms.push(platform);
        sheets[owner].listing.get_or_insert_with(Listing::default).platforms.push(listed);
    }
    for &(owner, position) in &places {
        let on_sheet = |index: usize| places.get(index).filter(|to| to.0 == owner).map(|to| to.1);
        // ocl-icd lists a library twice if two files name it, and both lists name the first.
        renumber(&mut sheets[owner].platforms[position], |at| on_sheet(at).or(Some(position)));
    }
    places
}

/// The order in which the loader would list the sheets' platforms, had it only those drivers.
pub(super) fn as_the_loader_would(sheets: &[Sheet], sorts: bool) -> Vec<Place> {
    let mut weighed = Vec::new();
    for (owner, sheet) in sheets.iter().enumerate() {
        let listed = sheet.listing.iter().flat_map(|listing| &listing.platforms);
        let listed = listed.take(sheet.platforms.len()).enumerate();
        weighed.extend(listed.map(|(position, one)| ((owner, position), one.weight)));
    }
    if sorts {
        weighed.sort_by_key(|(_, weight)| Reverse(*weight));
    }
    weighed.into_iter().map(|(place, _)| place).take(MAX_PLATFORMS).collect()
}

/// Takes the platforms out of the sheets, in this order.
pub(super) fn merge(sheets: &mut [Sheet], places: &[Place]) -> Vec<PlatformRecord> {
    let take = |(index, &(owner, position)): (usize, &Place)| {
        let mut platform = mem::take(&mut sheets[owner].platforms[position]);
        if sheets.len() > 1 {
            renumber(&mut platform, |at| places.iter().position(|place| *place == (owner, at)));
        }
        PlatformRecord { index, ..platform }
    };
    places.iter().enumerate().map(take).collect()
}

/// Changes the number of the platform in every handle that the devices answered.
fn renumber(platform: &mut PlatformRecord, new: impl Fn(usize) -> Option<usize>) {
    // Handles count from 1, and a device's has its platform above bit 16.
    let moved = |kind, handle: u64| match kind {
        Kind::Platform => new(usize::try_from(handle).ok()?.checked_sub(1)?).map(platform_handle),
        _ => {
            let platform = new(usize::try_from(handle >> 16).ok()?.checked_sub(1)?)?;
            Some(device_handle(platform, (handle as usize & 0xFFFF).checked_sub(1)?))
        }
    };
    let holds_handles = |row: &&Property| {
        row.object() == Object::Device
            && matches!(row.kind(), Kind::Platform | Kind::Device | Kind::Devices)
    };
    for row in Property::all().filter(holds_handles) {
        for device in &mut platform.devices {
            let Some(Answer::Bytes(bytes)) = device.answers.get_mut(&row.id()) else { continue };
            for handle in bytes.as_chunks_mut().0 {
                let old = usize::from_ne_bytes(*handle);
                if old != 0 && old != UNLISTED_HANDLE as usize {
                    let new = moved(row.kind(), old as u64).unwrap_or(UNLISTED_HANDLE);
                    *handle = (new as usize).to_ne_bytes();
                }
            }
        }
    }
}
