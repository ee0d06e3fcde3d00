//! Entry points by name and by place in `cl_icd_dispatch`.

use std::ffi::CStr;

/// The places in a driver's table: the 150 of OpenCL 3.1, and room for a newer loader's.
pub(crate) const TABLE_LENGTH: usize = 256;

/// One function of the driver.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint {
    /// Its place in the dispatch table. The functions that loaders ask for by name have none.
    pub(crate) slot: Option<usize>,
    pub(crate) name: &'static str,
    pub(crate) address: usize,
}

/// Makes a list of [`EntryPoint`] from rows of `slot name => function`.
macro_rules! entries {
    (@slot _) => { None };
    (@slot $slot:literal) => { Some($slot) };
    ($($slot:tt $name:ident => $function:expr,)*) => {
        vec![$($crate::dispatch::EntryPoint {
            slot: $crate::dispatch::entries!(@slot $slot),
            name: stringify!($name),
            address: $function as *const () as usize,
        }),*]
    };
}
pub(crate) use entries;

/// A dispatch table with `filler` wherever there is no entry. A later entry replaces an earlier one.
pub(crate) fn table(entries: &[EntryPoint], filler: usize) -> Vec<usize> {
    let mut table = vec![filler; TABLE_LENGTH];
    for entry in entries {
        if let Some(place) = entry.slot.and_then(|slot| table.get_mut(slot)) {
            *place = entry.address;
        }
    }
    table
}

/// The address of the last entry called `name`, or null.
pub(crate) fn address(entries: &[EntryPoint], name: &CStr) -> usize {
    let entry = entries.iter().rfind(|entry| entry.name.as_bytes() == name.to_bytes());
    entry.map_or(0, |entry| entry.address)
}
