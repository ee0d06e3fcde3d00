//! The platforms and devices that the program may see.

use std::cell::{Cell, LazyCell};
use std::fs;
use std::sync::OnceLock;

use super::next::Table;
use crate::abi::{self, Handle, Result};
use crate::filter::{self, Shown};
use crate::{device_type, location};

pub(super) struct View(Vec<Platform>);

pub(super) struct Platform {
    pub(super) handle: Handle,
    /// Each with its type.
    devices: Vec<(Handle, u64)>,
}

impl View {
    /// Worked out at the first call: while it starts its layers, a loader cannot be called yet.
    pub(super) fn get(next: &Table) -> &'static Self {
        static VIEW: OnceLock<View> = OnceLock::new();
        static NOTHING: View = View(Vec::new());
        thread_local!(static ASKING: Cell<bool> = const { Cell::new(false) });

        // A driver that calls the loader while it is being asked would wait here for itself.
        if ASKING.replace(true) {
            return &NOTHING;
        }
        let view = VIEW.get_or_init(|| {
            let read =
                || filter::read(&fs::read_to_string(filter::path(&location::library()?)).ok()?);
            Self::new(next, &read().unwrap_or_default())
        });
        ASKING.set(false);
        view
    }

    /// Asks nothing of a hidden device, and only the name of a platform that is not wanted: they
    /// may be hidden because they crash.
    fn new(next: &Table, filter: &[Shown]) -> Self {
        let describe = |platform| {
            (platform, next.platform_name(platform), LazyCell::new(move || next.devices(platform)))
        };
        let listed: Vec<_> = next.platforms().into_iter().map(describe).collect();
        let find = |shown: &Shown| {
            let mut twins = listed.iter().filter(|(_, name, devices)| {
                filter::name(name) == shown.name && devices.len() == shown.device_count
            });
            let (platform, _, devices) = twins.nth(shown.twin)?;
            // The default device is the best one, whichever the driver would have chosen.
            let typed = |&device| (device, next.device_type(device) & !device_type::DEFAULT);
            let visible = shown.devices.iter().filter_map(|&index| devices.get(index)).map(typed);
            let devices = visible.map(|(device, kind)| (device.handle(), kind)).collect();
            Some(Platform { handle: platform.handle(), devices })
        };
        Self(filter.iter().filter_map(find).collect())
    }

    pub(super) fn platforms(&self) -> Vec<Handle> {
        self.0.iter().map(|platform| platform.handle).collect()
    }

    /// `NULL` is the first visible platform.
    pub(super) fn platform(&self, handle: Handle) -> Result<&Platform> {
        let found = self.0.iter().find(|platform| handle == 0 || platform.handle == handle);
        found.ok_or(abi::INVALID_PLATFORM)
    }
}

impl Platform {
    pub(super) fn devices(&self, wanted: u64) -> Result<Vec<Handle>> {
        device_type::matching(&self.devices, wanted)
    }
}
