//! Drivers that the Windows registry names, and that the loader does not try.

use serde::{Deserialize, Serialize};

use super::{Facts, Gpu, LibraryFile};
use crate::discover::Probe;
use crate::install::Linker;
use crate::install::registry::{Mention, RegistryParts, Skip};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SkippedDriver {
    pub library: LibraryFile,
    /// What it does in a process of its own.
    pub probe: Option<Probe>,
}

impl Facts {
    /// The parts of the registry that the loader in use reads. With no loader, those that one would.
    pub(crate) fn registry_parts(&self) -> RegistryParts {
        self.loader.as_ref().map_or(RegistryParts::ALL, |loader| loader.registry)
    }

    /// The mentions of libraries that the loader gets from no other place either.
    pub(crate) fn skipped_mentions(&self) -> Vec<Mention<'_>> {
        let mut mentions = self.registry.driver_mentions(self.registry_parts());
        let names: Vec<_> = self.drivers.iter().map(|driver| driver.name()).collect();
        mentions.retain(|it| it.skip.is_some() && !names.iter().any(|name| it.names(name)));
        mentions
    }

    /// Those that are worth a probe. One that someone has switched off is left alone, unless a
    /// device is missing.
    pub(super) fn find_skipped(&self, linker: &Linker) -> Vec<SkippedDriver> {
        let lacks_device = !self.has_devices() || self.gpus.iter().any(Gpu::is_missing);
        let mut skipped: Vec<SkippedDriver> = Vec::new();
        for mention in self.skipped_mentions() {
            let is_wanted = match mention.skip {
                Some(Skip::SwitchedOff) => lacks_device,
                Some(Skip::WrongType | Skip::EndsList) => true,
                _ => false,
            };
            if is_wanted && skipped.iter().all(|other| other.library.name != mention.library) {
                let library = LibraryFile::examine(mention.library.as_ref(), linker);
                skipped.push(SkippedDriver { library, probe: None });
            }
        }
        skipped
    }
}
