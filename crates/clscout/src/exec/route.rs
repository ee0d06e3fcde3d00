//! Which drivers a task loads, and how.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Step, TaskContext};
use crate::catalog::property::platform::{EXTENSIONS, ICD_SUFFIX_KHR};
use crate::install::{Restriction, Variables, library_name};
use crate::opencl::{Icd, Listing, Loader, Refusal};
use crate::record::{Driver, MAX_ANSWER};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Route {
    /// Every driver, through the loader.
    All,
    /// One driver through the loader, so that the loader's rules and its layers apply.
    Restricted(Solo, Restriction),
    /// One driver, called directly.
    Direct(Solo),
}

/// A driver that is to be loaded with no other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Solo {
    pub driver: Driver,
    /// Its library's name to the byte, which `driver` has only if that is UTF-8.
    pub library: OsString,
}

impl Solo {
    /// A driver that this loader has registered.
    pub(crate) fn of(driver: &Driver, loader: Option<&Path>) -> Self {
        Self { driver: driver.clone(), library: library_name(driver, loader) }
    }
}

impl Route {
    /// One driver: through the loader if that can be restricted to it, and otherwise directly.
    pub(crate) fn alone(solo: Solo, restriction: Restriction) -> Self {
        match restriction.to(Some(&solo.library)) {
            Some(_) => Self::Restricted(solo, restriction),
            None => Self::Direct(solo),
        }
    }

    pub(crate) fn solo(&self) -> Option<&Solo> {
        match self {
            Self::All => None,
            Self::Restricted(solo, _) | Self::Direct(solo) => Some(solo),
        }
    }

    /// The variables that a worker needs for this route.
    pub(crate) fn variables(&self) -> Variables {
        match self {
            Self::Restricted(solo, how) => how.to(Some(&solo.library)).unwrap_or_default(),
            Self::All | Self::Direct(_) => Variables::new(),
        }
    }

    /// Loads the route's drivers, and lists their platforms.
    pub(crate) fn platforms<M>(
        &self,
        loader: &'static Loader,
        context: &mut TaskContext<'_, M>,
    ) -> Result<Listing, Refusal> {
        let Some(solo) = self.solo() else {
            context.announce(Step::ListPlatforms);
            return Ok(loader.platforms());
        };
        // A loader would load it within its first call, where the two could not be told apart.
        context.announce(Step::LoadDriver);
        let icd = Icd::load_like(loader, &solo.library)?;
        context.announce(Step::ListPlatforms);
        let listing = match self {
            Self::Direct(_) => icd.platforms().inspect(ask_as_loaders_do)?,
            _ => loader.platforms(),
        };
        Ok(listing.all_of(&solo.driver))
    }
}

/// A loader asks each platform these before it lists it, so a fault there ends every program, and
/// costs more than a property. See `khrIcdVendorAdd` in
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd.c>.
fn ask_as_loaders_do(listing: &Listing) {
    for platform in &listing.platforms {
        for id in [EXTENSIONS.property().id(), ICD_SUFFIX_KHR.property().id()] {
            platform.ask(id, MAX_ANSWER);
        }
    }
}

impl<M> TaskContext<'_, M> {
    /// Lists the devices of each platform, as a step of its own.
    pub(crate) fn list_devices(&mut self, platforms: Listing) -> Listing {
        platforms.with_devices(|| self.announce(Step::ListDevices))
    }
}
