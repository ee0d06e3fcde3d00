//! Everything that the checks look at, gathered once.
//!
//! The doctor's checks are pure functions, so all that they need from outside is collected here, in
//! three steps. [`Facts::read`] looks only at files: the loader, its `.icd` files and their
//! libraries, the PCI bus and the device nodes, or on Windows the registry. [`Facts::ask_drivers`]
//! starts each driver alone in a worker, and tries a kernel on each device.
//! [`Facts::make_attempts`] tries remedies.
//!
//! The facts are plain data, and a bug report stores them as they are (`stored`). So their keys are
//! part of snapshot format 1: none may change its meaning, and a new one needs a default.

mod attempts;
mod dll;
mod driver;
mod gpus;
mod holders;
mod icd_text;
mod layer;
mod library;
mod loaders;
mod nodes;
mod sandbox;
mod skipped;
mod stored;
mod surroundings;
mod system;
mod unregistered;
mod variables;
mod workers;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::time::Duration;

pub(crate) use attempts::{Attempt, Change, Outcome, Seen};
pub(crate) use driver::RegisteredDriver;
pub(crate) use gpus::{Gpu, maker_of};
pub(crate) use holders::Holders;
#[cfg(feature = "nvml")]
pub(crate) use holders::HoldersTask;
pub(crate) use icd_text::Flaw;
pub(crate) use layer::Layer;
pub(crate) use library::{FileFault, LibraryFile};
pub(crate) use loaders::{Unlisted, VendorsFolder};
pub(crate) use nodes::DeviceNode;
pub(crate) use sandbox::Sandbox;
use serde::{Deserialize, Serialize};
pub(crate) use skipped::SkippedDriver;
pub(crate) use stored::Absence;
pub(crate) use surroundings::{Cache, Limit, StartupFile, Surroundings};
pub(crate) use system::System;
pub(crate) use unregistered::{Omission, UnregisteredDriver};
pub(crate) use variables::{NVIDIA_CAPABILITIES, UPSETTING, meant_by};
pub(crate) use workers::{Trial, TrialResult};

pub(crate) use crate::discover::Probe;
use crate::exec::Executor;
use crate::hardware::Vendor;
use crate::install::{Linker, LoaderFile, Registry, RegistryParts, as_text};
use crate::machine::{Device, Discovery, Platform};
use crate::problem::stored::Incident;
use crate::problem::{Problem, Severity};
pub(crate) use crate::sys::{FolderFault, Resource};
use crate::system::Root;
pub(crate) use crate::system::Unread;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// What the loader lists. A file has it in the rest of the snapshot.
    #[serde(skip, default = "stored::no_machine")]
    pub found: Discovery,
    /// Why there is nothing but `found`, if so.
    #[serde(skip)]
    pub absence: Option<Absence>,
    /// The version of clscout that gathered them.
    pub clscout: String,
    /// How long a driver could stay silent.
    pub timeout: Duration,
    /// What went wrong while the devices were listed.
    pub incidents: Vec<Incident>,
    /// Whether the program has named a loader, in place of the system's.
    pub loader_is_chosen: bool,
    pub loader: Option<LoaderFile>,
    pub other_loaders: Vec<LoaderFile>,
    /// The vendors folder, unless the loader reads none.
    pub folder: Option<VendorsFolder>,
    /// What Windows has in place of that folder.
    #[serde(default, skip_serializing_if = "Registry::is_empty")]
    pub registry: Registry,
    pub drivers: Vec<RegisteredDriver>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<SkippedDriver>,
    pub unregistered: Vec<UnregisteredDriver>,
    pub layers: Vec<Layer>,
    pub gpus: Vec<Gpu>,
    pub nodes: Vec<DeviceNode>,
    pub system: System,
    pub surroundings: Surroundings,
    /// Those of the environment that bear on OpenCL.
    #[serde(with = "as_text")]
    pub variables: BTreeMap<String, OsString>,
    pub trials: Vec<Trial>,
    /// The remedies that were tried, with `None` for one that could not be.
    pub attempts: Vec<(Attempt, Option<Outcome>)>,
}

impl Facts {
    /// Reads the files, and no driver runs. [`ask_drivers`](Self::ask_drivers) adds what drivers say.
    pub(crate) fn read(found: Discovery, root: &Root, executor: &Executor) -> Self {
        let lookup = |name: &str| std::env::var_os(name);
        let loader = found.loader().and_then(|name| LoaderFile::find(Some(name.as_ref())));
        let mut linker = Linker::new();
        let mut facts = Self {
            clscout: env!("CARGO_PKG_VERSION").to_owned(),
            timeout: executor.timeouts.call,
            loader_is_chosen: executor.loader.is_some(),
            other_loaders: loaders::others(loader.as_ref(), &lookup, root, &linker),
            system: System::read(root),
            variables: variables::relevant(),
            ..Self::of_machine(found)
        };
        if cfg!(windows) {
            facts.registry = Registry::read(RegistryParts::ALL);
            facts.gpus = gpus::of_adapters(&facts.registry.adapters);
        } else {
            facts.nodes = nodes::all(root);
            facts.surroundings = Surroundings::read(root);
            facts.gpus = gpus::all(root, &facts);
        }
        if let Some(loader) = &loader {
            linker = linker.with_run_path(&loader.run_path);
            let linker = &linker;
            let (folder, entries) = loaders::follow(loader, &lookup);
            let examine = |entry| RegisteredDriver::examine(entry, loader, root, linker);
            facts.drivers = entries.into_iter().map(examine).collect();
            let search = unregistered::Search { loader, lookup: &lookup, root, linker };
            facts.unregistered = search.unregistered(folder.as_ref(), &facts.drivers);
            let layers = loader.layer_entries(&lookup).into_iter();
            facts.layers = layers.map(|entry| Layer::examine(entry, linker)).collect();
            facts.folder = folder;
        }
        let facts = Self { loader, ..facts }.linked();
        Self { skipped: facts.find_skipped(&linker), ..facts }
    }

    /// What a discovery alone tells.
    fn of_machine(found: Discovery) -> Self {
        Self {
            absence: None,
            clscout: String::new(),
            timeout: Duration::ZERO,
            incidents: found.problems().iter().cloned().map(Into::into).collect(),
            loader_is_chosen: false,
            loader: None,
            other_loaders: Vec::new(),
            folder: None,
            registry: Registry::default(),
            drivers: Vec::new(),
            skipped: Vec::new(),
            unregistered: Vec::new(),
            layers: Vec::new(),
            gpus: Vec::new(),
            nodes: Vec::new(),
            system: System::default(),
            surroundings: Surroundings::default(),
            variables: BTreeMap::new(),
            trials: Vec::new(),
            attempts: Vec::new(),
            found,
        }
    }

    /// Gives each driver its platforms, and each GPU its device.
    fn linked(mut self) -> Self {
        self.drivers.iter_mut().for_each(|driver| driver.find_platforms(&self.found));
        gpus::find_devices(&mut self.gpus, &self.found);
        self
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(name).map(OsString::as_os_str)
    }

    pub(crate) fn has_devices(&self) -> bool {
        self.found.devices().next().is_some()
    }

    /// The entry through which the loader lists this platform.
    pub(crate) fn driver_of(&self, platform: &Platform) -> Option<&RegisteredDriver> {
        self.drivers.iter().find(|driver| driver.platforms.contains(platform))
    }

    /// What discovery saw go wrong, with no fixes.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.incidents.iter().map(Incident::problem)
    }

    /// What discovery has held against this driver.
    pub(crate) fn problems_of(&self, driver: &RegisteredDriver) -> impl Iterator<Item = &Problem> {
        let name = driver.name();
        self.problems().filter(move |problem| problem.driver() == Some(&name))
    }

    pub(crate) fn trial_of(&self, device: &Device) -> Option<&TrialResult> {
        let position = self.trials.binary_search_by_key(&device.index(), |trial| trial.device);
        Some(&self.trials[position.ok()?].result)
    }

    /// Another entry, through which the loader has listed this one's library already. The Khronos
    /// loader then passes over this one, in `khrIcdVendorAdd`:
    /// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd.c>
    pub(crate) fn loaded_duplicate(&self, driver: &RegisteredDriver) -> Option<&RegisteredDriver> {
        let file = &driver.library.as_ref().filter(|_| driver.platforms.is_empty())?.file;
        let mut listed = self.drivers.iter().filter(|other| !other.platforms.is_empty());
        listed.find(|other| other.library.as_ref().is_some_and(|library| library.file == *file))
    }

    /// How much a device matters that may be missing: much, where there is no other.
    pub(crate) fn severity_of_missing_device(&self) -> Severity {
        if self.has_devices() { Severity::Warning } else { Severity::Error }
    }

    /// Whether OpenCL lists a GPU of this maker.
    pub(crate) fn lists(&self, maker: Vendor) -> bool {
        self.found.devices().any(|device| maker_of(&device) == Some(maker))
    }

    /// A GPU of this maker that has no device, and is not set aside for a virtual machine.
    pub(crate) fn missing_gpu(&self, maker: Vendor) -> Option<&Gpu> {
        self.gpus.iter().find(|gpu| gpu.maker == maker && gpu.is_missing())
    }
}
