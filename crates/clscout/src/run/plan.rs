//! Decides how to hide the devices that were not chosen.
//!
//! There are three means. Giving the loader only some drivers hides whole platforms, and keeps the
//! other drivers out of the program. Our layer hides and reorders anything, but needs a loader that
//! has layers, and is used only where the first means is not enough. Without layers,
//! `CUDA_VISIBLE_DEVICES` can still choose among NVIDIA's devices. Whatever none of them can do is
//! an error, so a program never sees more than was chosen.

use std::ffi::OsString;
use std::path::{self, Path};

use clscout_shim::filter::{self, Shown};

use super::Error;
use super::view::{View, VisiblePlatform};
use crate::catalog::property;
use crate::install::{Linker, LoaderFile, LoaderKind, library_name, variable};
use crate::machine::{Device, Platform};
use crate::record::{Answer, Driver};

const DEVICE_TYPE_DEFAULT: u64 = 1;

/// The means to use, each `None` where it is not needed.
pub(super) struct Plan {
    /// The only drivers to load, in order.
    pub libraries: Option<Vec<OsString>>,
    /// What the layer is to show.
    pub filter: Option<Vec<Shown>>,
    /// The value of `CUDA_VISIBLE_DEVICES`.
    pub cuda_devices: Option<String>,
}

impl Plan {
    /// `filtered` says that the layer of an enclosing run is in force, and sets its own order.
    pub(super) fn new(view: &View, loader: &LoaderFile, filtered: bool) -> Result<Self, Error> {
        let drivers = view.drivers().filter(|_| loader.reads(variable::VENDORS));
        let loaded = Loaded::new(view, drivers.as_deref(), loader);
        let libraries = drivers.map(|all| all.iter().map(|one| library(one, loader)).collect());
        let mut plan = Self { libraries, filter: None, cuda_devices: None };
        if loader.reads(variable::LAYERS) {
            let fits = loaded.extra(view).is_some_and(<[Platform]>::is_empty);
            if filtered || !fits || !view.platforms.iter().all(is_as_listed) {
                let shown = view.platforms.iter().map(|chosen| loaded.describe(chosen, loader));
                plan.filter = Some(shown.collect());
            }
            return Ok(plan);
        }

        if !loaded.extra(view).is_some_and(|extra| extra.iter().all(is_empty)) {
            return Err(no_layers(loader, "hide or reorder the platforms of a driver".to_owned()));
        }
        // NVIDIA's variable applies to every platform of that driver alike.
        let one_cuda = loaded.platforms.iter().filter(|platform| is_cuda(platform)).count() == 1;
        for chosen in view.platforms.iter().filter(|chosen| !chosen.is_whole()) {
            let uuids = cuda_devices(chosen).filter(|_| one_cuda && is_cuda(&chosen.platform));
            if uuids.is_none() {
                let task = format!("hide or reorder the devices of platform {}", chosen.platform);
                return Err(no_layers(loader, task));
            }
            plan.cuda_devices = uuids;
        }
        Ok(plan)
    }
}

fn no_layers(loader: &LoaderFile, task: String) -> Error {
    Error::NoLayers { loader: loader.path.clone(), task }
}

/// Whether the driver itself shows the platform's devices as they were chosen.
fn is_as_listed(chosen: &VisiblePlatform) -> bool {
    chosen.is_whole() && defaults_to_first(chosen)
}

fn is_empty(platform: &Platform) -> bool {
    platform.devices().len() == 0
}

/// The platforms that the program's loader will list if no layer steps in.
struct Loaded {
    platforms: Vec<Platform>,
    /// Whether the loader is given its drivers. If not, it lists what it listed for discovery.
    by_driver: bool,
    /// ocl-icd sorted the platforms for discovery, which hides their order within one driver.
    order_is_known: bool,
}

impl Loaded {
    fn new(view: &View, drivers: Option<&[&Driver]>, loader: &LoaderFile) -> Self {
        let Some(drivers) = drivers else {
            let platforms = view.machine.platforms().collect();
            return Self { platforms, by_driver: false, order_is_known: true };
        };
        let mut platforms = Vec::new();
        for &driver in drivers {
            platforms.extend(view.machine.platforms().filter(|it| it.driver() == Some(driver)));
        }
        let order_is_known = loader.kind != LoaderKind::OclIcd || platforms.len() == drivers.len();
        Self { platforms, by_driver: true, order_is_known }
    }

    /// The platforms after the chosen ones, or `None` unless those come first and in their order.
    fn extra(&self, view: &View) -> Option<&[Platform]> {
        let (first, extra) = self.platforms.split_at_checked(view.platforms.len())?;
        let chosen = view.platforms.iter().map(|chosen| chosen.platform.index());
        (self.order_is_known && first.iter().map(Platform::index).eq(chosen)).then_some(extra)
    }

    fn describe(
        &self,
        VisiblePlatform { platform, devices }: &VisiblePlatform,
        loader: &LoaderFile,
    ) -> Shown {
        let driver = platform.driver().filter(|_| self.by_driver);
        let (own_name, own_types) = (name(platform), types(platform));
        let twin = (self.platforms.iter())
            .take_while(|other| other.index() != platform.index())
            .filter(|other| driver.is_none() || other.driver() == driver)
            .filter(|other| name(other) == own_name && types(other) == own_types)
            .count();
        let library = driver.map(|driver| library(driver, loader)).unwrap_or_default();
        Shown {
            library: library.into_encoded_bytes(),
            name: own_name,
            types: own_types,
            twin,
            devices: devices.iter().map(|device| device.index().device()).collect(),
        }
    }
}

/// The name by which a program loads a driver, wherever its working folder is by then.
fn library(driver: &Driver, loader: &LoaderFile) -> OsString {
    let name = library_name(driver, Some(&loader.path));
    if Linker::is_path(&name) && Path::new(&name).is_relative() {
        return path::absolute(&name).map_or(name, Into::into);
    }
    name
}

fn name(platform: &Platform) -> Vec<u8> {
    match &*platform.answer(property::platform::NAME.property().id()) {
        Answer::Bytes(bytes) => filter::name(bytes).to_vec(),
        _ => Vec::new(),
    }
}

fn types(platform: &Platform) -> Vec<u64> {
    platform.devices().map(|device| type_bits(&device)).collect()
}

fn type_bits(device: &Device) -> u64 {
    match &*device.answer(property::TYPE.property().id()) {
        Answer::Bytes(bytes) => filter::device_type(bytes),
        _ => 0,
    }
}

/// A driver's default device is its first, unless a later one says so in its type.
fn defaults_to_first(chosen: &VisiblePlatform) -> bool {
    types(&chosen.platform).iter().skip(1).all(|bits| bits & DEVICE_TYPE_DEFAULT == 0)
}

/// NVIDIA's own driver. Other drivers list its cards too, and do not read its variable.
fn is_cuda(platform: &Platform) -> bool {
    platform.name().as_deref() == Some("NVIDIA CUDA")
}

/// The devices as `CUDA_VISIBLE_DEVICES` names them, if each has a UUID of its own.
fn cuda_devices(chosen: &VisiblePlatform) -> Option<String> {
    let all: Vec<_> = chosen.platform.devices().filter_map(|device| device.uuid()).collect();
    let mut names = Vec::new();
    for device in &chosen.devices {
        let uuid = device.uuid()?;
        if all.iter().filter(|other| **other == uuid).count() != 1 {
            return None;
        }
        names.push(format!("GPU-{uuid}"));
    }
    Some(names.join(","))
}
