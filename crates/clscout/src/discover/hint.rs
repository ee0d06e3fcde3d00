//! Finds a remembered device again by loading only its driver.
//!
//! That driver has to enter the caller's process, and it may have broken since the device was
//! chosen. So where there are workers, one follows the hint first, asks every query and opens the
//! device. Only if it survives all that does the caller follow the hint itself.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::list::{Asks, ask, variable_value};
use crate::exec::{Executor, Listener, Step, Task, TaskContext};
use crate::install::{LoaderFile, Registration};
use crate::machine::{Device, Discovery, Pinned, precedence, start_driver};
use crate::opencl::{Icd, Listing, Live, Loader};
use crate::problem::{Problem, Severity};
use crate::record::{Allowance, Driver};
use crate::sys;

/// A device's id, and the driver to look for it under.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hint {
    pub id: String,
    /// The name, with no folder, of the driver's `.icd` file or else its library; escaped.
    pub driver: Option<String>,
    /// How many devices of other drivers share the id, and have a lower number after it.
    pub elsewhere: usize,
}

impl Hint {
    pub(crate) fn of(device: &Device) -> Self {
        let id = device.id().to_owned();
        let Some(driver) = device.platform().driver() else {
            return Self { id, driver: None, elsewhere: 0 };
        };
        let (stem, number) = split_number(&id);
        // Not by their numbers: an opened device keeps its id, and those beside it do not.
        let rank = (precedence(device), device.positions());
        let earlier_twins = (device.discovery().devices())
            .filter(|it| it.platform().driver() == Some(driver) && split_number(it.id()).0 == stem)
            .filter(|it| (precedence(it), it.positions()) < rank)
            .count();
        let elsewhere = number.saturating_sub(earlier_twins + 1);
        Self { id, driver: Some(stored_name(driver)), elsewhere }
    }

    /// The device, live in this process, if the hint leads to it. The problem says how its driver
    /// failed in a worker.
    pub(crate) fn follow(&self, executor: &Executor) -> Result<Option<Device>, Problem> {
        // Its variables could name any library, and a loader would not heed them either.
        if self.driver.is_none() || sys::is_privileged() {
            return Ok(None);
        }
        if executor.is_isolated() && !self.holds_in_a_worker(executor)? {
            return Ok(None);
        }
        let Ok(loader) = Loader::load(executor.loader.as_deref()) else { return Ok(None) };
        Ok(self.registrations(loader).iter().find_map(|registration| {
            let listing = start_driver(&registration.driver(), &registration.library).ok()?;
            self.find_in(listing, &loader.path)
        }))
    }

    fn holds_in_a_worker(&self, executor: &Executor) -> Result<bool, Problem> {
        let who = format!("the driver {}", self.driver.as_deref().unwrap_or_default());
        let mut listener = HintListener { who, device_opened: false };
        // A driver that fails as it unloads still serves its device.
        let mut budget = executor.discovery_budget().without_unloading();
        match executor.run(HintTask(self.clone()), &mut budget, &mut listener).fault {
            Some(fault) => Err(fault.problem(&listener.who, Severity::Error)),
            None => Ok(listener.device_opened),
        }
    }

    /// The drivers of the hinted name that this loader would load. There are none where layers are
    /// in use, since a layer may hide the device.
    fn registrations(&self, loader: &Loader) -> Vec<Registration> {
        let Some(file) = LoaderFile::read(&loader.path) else { return Vec::new() };
        if file.layer_entries(&variable_value).iter().any(|layer| layer.library.is_some()) {
            return Vec::new();
        }
        let mut registered = file.registrations();
        registered.retain(|it| Some(stored_name(&it.driver())) == self.driver);
        registered
    }

    /// The device among those of one driver, which are numbered as they are on the whole machine.
    fn find_in(&self, listing: Listing, loader: &Path) -> Option<Device> {
        let loader = loader.to_string_lossy();
        let alone = Discovery::live(Some(&loader), listing.clone(), Vec::new());
        if self.elsewhere == 0 {
            return self.find_by_id(&alone);
        }
        let mut pinned = Vec::new();
        for device in alone.devices() {
            let (stem, number) = split_number(device.id());
            if stem == split_number(&self.id).0 {
                let id = format!("{stem}.{}", number.saturating_add(self.elsewhere));
                pinned.push(Pinned {
                    positions: device.positions(),
                    id,
                    index: device.index().device(),
                });
            }
        }
        self.find_by_id(&Discovery::live(Some(&loader), listing, pinned))
    }

    pub(crate) fn find_by_id(&self, found: &Discovery) -> Option<Device> {
        let positions = found.devices().next()?.identities().find(&self.id)?;
        found.devices().find(|device| device.positions() == positions)
    }
}

/// Takes off the `.2` that tells equal ids apart. The first of them has none.
fn split_number(id: &str) -> (&str, usize) {
    let numbered =
        id.rsplit_once('.').and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
    numbered.unwrap_or((id, 1))
}

/// What a hint calls a driver. Users store it, so the result may never change.
fn stored_name(driver: &Driver) -> String {
    let file_name = driver.name().rsplit(std::path::is_separator).next().unwrap_or_default();
    let mut name = String::new();
    for byte in file_name.bytes() {
        if byte.is_ascii_alphanumeric() || b".-_".contains(&byte) {
            name.push(byte.into());
        } else {
            name += &format!("%{byte:02X}");
        }
    }
    name
}

/// Does all that the caller is about to do: follows a hint, asks the device, and opens it.
#[derive(Serialize, Deserialize)]
pub(crate) struct HintTask(Hint);

/// The device was found, and its driver survived an attempt to open it.
#[derive(Serialize, Deserialize)]
pub(crate) struct DeviceOpened;

impl Task for HintTask {
    const NAME: &'static str = "hint";
    type Message = DeviceOpened;

    fn run(self, context: &mut TaskContext<'_, DeviceOpened>) {
        let Ok(loader) = context.load_loader() else { return };
        for registration in self.0.registrations(loader) {
            context.announce(Step::LoadDriver);
            let Ok(icd) = Icd::load_like(loader, &registration.library) else { continue };
            context.announce(Step::ListPlatforms);
            let Ok(platforms) = icd.platforms() else { continue };
            let listing = context.list_devices(platforms.all_of(&registration.driver()));
            let live = Live { platforms: listing.platforms.clone() };
            ask(&live, Asks::Everything, Allowance::FULL, context);
            context.announce(Step::FindDevice);
            if let Some(device) = self.0.find_in(listing, &loader.path) {
                context.announce(Step::UseDevice);
                // An error does no harm, and the caller will get it from its own attempt.
                drop(device.open());
                return context.send(DeviceOpened);
            }
        }
    }
}

struct HintListener {
    who: String,
    device_opened: bool,
}

impl Listener<DeviceOpened> for HintListener {
    fn on_message(&mut self, _: DeviceOpened) {
        self.device_opened = true;
    }

    fn waiting_for(&self) -> String {
        self.who.clone()
    }
}
