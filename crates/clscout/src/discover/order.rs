//! Moves platforms between one list for the machine and one for each driver.
//!
//! Some answers are handles, which are stored as the position of a platform or device in its list.
//! So whenever a platform moves to another list, those answers are renumbered.

use std::cmp::Reverse;
use std::mem;

use super::driver_state::DriverState;
use super::list::Listed;
use crate::catalog::{Kind, Object, Property};
use crate::record::{Answer, PlatformRecord};
use crate::value::{UNLISTED_HANDLE, device_handle, platform_handle};

/// Where a platform is: the position of its driver's state, and its own position in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub state: usize,
    pub platform: usize,
}

/// Deals the platforms of `joint` out to the states of their drivers, and returns where each went.
pub(super) fn split(joint: &mut DriverState, states: &mut [DriverState]) -> Vec<Position> {
    let listed = joint.listing.as_mut().map(|it| mem::take(&mut it.platforms)).unwrap_or_default();
    let mut order = Vec::new();
    for (platform, listed) in mem::take(&mut joint.platforms).into_iter().zip(listed) {
        let state =
            states.iter().position(|it| it.driver() == platform.driver.as_ref()).unwrap_or(0);
        let owner = &mut states[state];
        order.push(Position { state, platform: owner.platforms.len() });
        owner.platforms.push(platform);
        owner.listing.get_or_insert_with(Listed::default).platforms.push(listed);
    }
    for own in &order {
        renumber(&mut states[own.state].platforms[own.platform], |index| {
            // ocl-icd lists a library twice if two files name it, and both lists name the first.
            let in_this_state = order.get(index).filter(|other| other.state == own.state);
            Some(in_this_state.unwrap_or(own).platform)
        });
    }
    order
}

/// The order in which the loader would list these platforms, had it only their drivers.
///
/// ocl-icd sorts by the numbers of GPUs, CPUs and devices, in `_cmp_platforms` of
/// <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>. Where the devices were
/// not counted, platforms keep the order in which their drivers are registered.
pub(super) fn as_the_loader_would(states: &[DriverState]) -> Vec<Position> {
    let mut counted = Vec::new();
    for (state, listing) in states.iter().map(|it| &it.listing).enumerate() {
        let listed = listing.iter().flat_map(|listing| &listing.platforms).enumerate();
        counted.extend(listed.map(|(platform, it)| (Position { state, platform }, it.type_counts)));
    }
    counted.sort_by_key(|(_, counts)| Reverse(*counts));
    counted.into_iter().map(|(position, _)| position).collect()
}

/// Takes the platforms out of the states, in this order.
pub(super) fn merge(states: &mut [DriverState], order: &[Position]) -> Vec<PlatformRecord> {
    let mut platforms = Vec::new();
    for (index, &Position { state, platform }) in order.iter().enumerate() {
        let mut record = mem::take(&mut states[state].platforms[platform]);
        if states.len() > 1 {
            renumber(&mut record, |platform| {
                order.iter().position(|other| *other == Position { state, platform })
            });
        }
        platforms.push(PlatformRecord { index, ..record });
    }
    platforms
}

/// Changes the number of the platform, by `new`, in every handle that the devices answered.
fn renumber(platform: &mut PlatformRecord, new: impl Fn(usize) -> Option<usize>) {
    for row in Property::all().filter(|row| holds_handles(row)) {
        for device in &mut platform.devices {
            let Some(Answer::Bytes(bytes)) = device.answers.get_mut(&row.id()) else { continue };
            for handle in bytes.as_chunks_mut().0 {
                let old = usize::from_ne_bytes(*handle);
                if old != 0 && old != UNLISTED_HANDLE as usize {
                    let moved = move_handle(row.kind(), old, &new).unwrap_or(UNLISTED_HANDLE);
                    *handle = (moved as usize).to_ne_bytes();
                }
            }
        }
    }
}

fn holds_handles(row: &Property) -> bool {
    row.object() == Object::Device
        && matches!(row.kind(), Kind::Platform | Kind::Device | Kind::Devices)
}

/// Handles count from 1, and a device's has its platform above bit 16.
fn move_handle(kind: Kind, handle: usize, new: impl Fn(usize) -> Option<usize>) -> Option<u64> {
    if kind == Kind::Platform {
        return new(handle.checked_sub(1)?).map(platform_handle);
    }
    Some(device_handle(new((handle >> 16).checked_sub(1)?)?, (handle & 0xFFFF).checked_sub(1)?))
}
