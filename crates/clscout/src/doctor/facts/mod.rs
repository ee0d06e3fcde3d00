//! Everything that the checks look at, gathered once.

mod driver;
mod hardware;
mod icd_text;
mod library;
mod loaders;
mod root;
mod spare;
mod system;
mod workers;

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};

pub(super) use driver::{Layer, Registered};
pub(super) use hardware::{Gpu, Node, maker_of};
pub(super) use icd_text::Flaw;
pub(super) use library::{FileFault, Library};
pub(super) use loaders::Folder;
pub(super) use root::Root;
pub(super) use spare::{Reason, Spare};
pub(super) use system::System;
pub(super) use workers::{Trial, Workers};

use super::known::Maker;
use crate::install::{Linker, LoaderFile};
use crate::machine::{Device, Discovery};
use crate::problem::Severity;

pub(super) struct Facts {
    /// What the loader lists, and what went wrong meanwhile.
    pub found: Discovery,
    pub loader: Option<LoaderFile>,
    pub other_loaders: Vec<LoaderFile>,
    /// The vendors folder, unless the loader reads none.
    pub folder: Option<Folder>,
    pub drivers: Vec<Registered>,
    pub spares: Vec<Spare>,
    pub layers: Vec<Layer>,
    pub gpus: Vec<Gpu>,
    pub nodes: Vec<Node>,
    pub system: System,
    pub trials: Vec<(Device, Trial)>,
    /// The environment, less the variables whose names are not text.
    pub variables: BTreeMap<String, OsString>,
}

impl Facts {
    /// Reads the files, and no driver runs. [`Workers::complete`] adds what drivers say.
    pub(super) fn read(found: Discovery, root: &Root) -> Self {
        let named = |(name, value): (OsString, _)| Some((name.into_string().ok()?, value));
        let variables: BTreeMap<_, _> = env::vars_os().filter_map(named).collect();
        let lookup = |name: &str| variables.get(name).cloned();
        let linker = Linker::new();

        let loader = found.loader().and_then(|name| LoaderFile::find(Some(name.as_ref())));
        let (mut folder, mut drivers, mut spares, mut layers) = (None, vec![], vec![], vec![]);
        if let Some(loader) = &loader {
            let entries;
            (folder, entries) = loaders::follow(loader, &lookup);
            let examine = |entry| Registered::examine(entry, loader, &found, root, &linker);
            drivers = entries.into_iter().map(examine).collect();
            let search = spare::Search { loader, lookup: &lookup, root, linker: &linker };
            spares = search.spares(folder.as_ref(), &drivers);
            let layer = |entry| Layer::examine(entry, &linker);
            layers = loader.layer_entries(&lookup).into_iter().map(layer).collect();
        }
        Self {
            other_loaders: loaders::others(loader.as_ref(), &lookup, root, &linker),
            gpus: hardware::gpus(root, &found),
            nodes: hardware::nodes(root),
            system: System::read(root),
            trials: Vec::new(),
            found,
            loader,
            folder,
            drivers,
            spares,
            layers,
            variables,
        }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(name).map(OsString::as_os_str)
    }

    pub(super) fn has_devices(&self) -> bool {
        self.found.devices().next().is_some()
    }

    /// Another entry, through which the loader has listed this one's library already. The Khronos
    /// loader then passes over this one.
    pub(super) fn stand_in(&self, driver: &Registered) -> Option<&Registered> {
        let file = &driver.library.as_ref().filter(|_| driver.platforms.is_empty())?.file;
        let mut listed = self.drivers.iter().filter(|other| !other.platforms.is_empty());
        listed.find(|other| other.library.as_ref().is_some_and(|library| library.file == *file))
    }

    /// How much a device matters that may be missing: much, where there is no other.
    pub(super) fn loss(&self) -> Severity {
        if self.has_devices() { Severity::Warning } else { Severity::Error }
    }

    /// Whether OpenCL lists a GPU of this maker.
    pub(super) fn lists(&self, maker: Maker) -> bool {
        self.found.devices().any(|device| maker_of(&device) == Some(maker))
    }

    /// Whether the machine has a GPU of this maker, and OpenCL lists none. Sandboxes may show a
    /// device node and no PCI bus.
    pub(super) fn misses(&self, maker: Maker) -> bool {
        let mut on_bus = self.gpus.iter().filter(|gpu| gpu.maker == maker).peekable();
        let present = match on_bus.peek() {
            Some(_) => on_bus.all(|gpu| gpu.device.is_none()),
            None => self.nodes.iter().any(|node| node.maker == Some(maker)),
        };
        present && !self.lists(maker)
    }
}
