//! The platforms and devices that the program may see.
//!
//! The filter file was written by another process, whose handles and numbers mean nothing here. So
//! each platform is found again by its driver, its name and the types of its devices. Filters apply
//! in turn, each to what the one before it left. If the file cannot be read, nothing is shown,
//! which is safer than showing everything.

use std::cell::{Cell, OnceCell};
use std::fs;
use std::sync::OnceLock;

use super::next::{self, Listed, Table};
use crate::abi::{self, Handle, Result};
use crate::filter::{self, Shown};
use crate::{device_type, linker};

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
        let view = VIEW.get_or_init(|| Self::new(next).unwrap_or(Self(Vec::new())));
        ASKING.set(false);
        view
    }

    fn new(next: &Table) -> Option<Self> {
        let filters = filter::read(&fs::read_to_string(filter::path(&linker::library()?)).ok()?)?;
        let mut platforms = Vec::new();
        for handle in next.platforms() {
            platforms.push(Candidate { next, handle, devices: OnceCell::new() });
        }
        for filter in filters {
            platforms = filter.iter().filter_map(|shown| narrow(&platforms, shown)).collect();
        }
        Some(Self(platforms.iter().map(Candidate::finish).collect()))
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

/// A platform that no filter has hidden so far.
struct Candidate<'a> {
    next: &'a Table,
    handle: Listed,
    devices: OnceCell<Vec<Listed>>,
}

impl Candidate<'_> {
    fn devices(&self) -> &[Listed] {
        self.devices.get_or_init(|| self.next.devices(self.handle))
    }

    fn types(&self) -> impl Iterator<Item = u64> {
        self.devices().iter().map(|&device| self.next.device_type(device))
    }

    fn finish(&self) -> Platform {
        let handles = self.devices().iter().map(|device| device.handle());
        // The default device is the best one, whichever the driver would have chosen.
        let types = self.types().map(|kind| kind & !device_type::DEFAULT);
        Platform { handle: self.handle.handle(), devices: handles.zip(types).collect() }
    }
}

/// The platform that `shown` describes, with only its visible devices.
///
/// It asks no more than it takes to tell platforms apart: what is hidden may crash when asked.
fn narrow<'a>(platforms: &[Candidate<'a>], shown: &Shown) -> Option<Candidate<'a>> {
    let own = (!shown.library.is_empty()).then(|| next::platforms_of(&shown.library));
    let mut alike: Vec<_> = (platforms.iter())
        .filter(|platform| own.as_ref().is_none_or(|own| own.contains(&platform.handle)))
        .filter(|platform| {
            filter::name(&platform.next.platform_name(platform.handle)) == shown.name
        })
        .filter(|platform| platform.devices().len() == shown.types.len())
        .collect();
    if alike.len() > 1 {
        alike.retain(|platform| platform.types().eq(shown.types.iter().copied()));
    }
    let found = alike.get(shown.twin)?;
    let devices = shown.devices.iter().filter_map(|&index| found.devices().get(index).copied());
    Some(Candidate {
        next: found.next,
        handle: found.handle,
        devices: Vec::from_iter(devices).into(),
    })
}
