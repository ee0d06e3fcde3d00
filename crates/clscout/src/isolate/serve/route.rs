//! Loads the drivers of a route, and lists their platforms and devices.

use std::env;
use std::ffi::OsStr;

use super::{Runner, tell};
use crate::install::{Entry, Flavour, LoaderFile, Registration, split_list, variable};
use crate::isolate::Refusal;
use crate::isolate::wire::{Message, Route, Setup, Step};
use crate::opencl::icd::{self, Icd};
use crate::opencl::loader::{self, Loader};
use crate::opencl::{Live, owner};
use crate::record::Driver;

pub(super) struct Opened {
    pub live: Live,
    /// The driver of each platform.
    pub drivers: Vec<Option<Driver>>,
    /// Why no platform is listed, if that is an error.
    pub error: Option<String>,
    /// Whether the system's loader sorts platforms.
    pub sorts: bool,
}

impl Runner {
    /// `None` where there is no loader, or the one driver refuses. The caller has been told which.
    pub(super) fn open(&self, route: &Route) -> Option<Opened> {
        let (loader, file) = self.load_loader()?;
        let sorts = file.as_ref().is_some_and(|file| file.flavour == Flavour::OclIcd)
            && env::var_os(variable::PLATFORM_SORT).is_none_or(|order| order != "none");
        let Some(driver) = route.driver() else {
            return Some(self.open_all(loader, file.as_ref(), sorts));
        };

        let library = icd::library_name(driver, Some(&loader.path));
        let narrowed = matches!(route, Route::Only(_))
            && file.is_some_and(|file| narrow(&file, Some(&library)));
        tell::step(Step::LoadDriver);
        let listed = Icd::load(&library).and_then(|icd| {
            Ok(if narrowed { self.list(loader) } else { (self.start(icd)?, None) })
        });
        let (live, error) =
            listed.map_err(|refusal| tell::send(&Message::Refused(refusal))).ok()?;
        Some(Opened {
            drivers: vec![Some(driver.clone()); live.platforms.len()],
            live,
            error,
            sorts,
        })
    }

    /// Loads the loader, which loads no driver before its first call.
    pub(super) fn load_loader(&self) -> Option<(&'static Loader, Option<LoaderFile>)> {
        tell::step(Step::LoadLoader);
        let loaded = loader::load(self.options.loader.as_deref());
        let loader = loaded.map_err(|problem| tell::send(&Message::NoLoader(problem))).ok()?;
        Some((loader, LoaderFile::read(&loader.path)))
    }

    fn open_all(&self, loader: &'static Loader, file: Option<&LoaderFile>, sorts: bool) -> Opened {
        let lookup = |name: &str| env::var_os(name);
        let entries = file.map(|file| file.entries(&lookup)).unwrap_or_default();
        let layers = file.map(|file| file.layer_entries(&lookup)).unwrap_or_default();
        let registered: Vec<_> = entries.iter().filter_map(Entry::registration).collect();
        let pipe = entries.iter().find(|entry| file.is_some_and(|file| file.blocks_at(entry)));
        let sole = entries.len() == 1 && registered.len() == 1 && layers.is_empty();
        tell::send(&Message::Loader(Setup {
            path: loader.path.to_string_lossy().into_owned(),
            drivers: registered.iter().map(Registration::driver).collect(),
            layers: layers
                .iter()
                .filter_map(|layer| Some(layer.registration()?.driver().library))
                .collect(),
            pipe: pipe.and_then(Entry::file).map(|path| path.to_string_lossy().into_owned()),
            sole,
            sorts,
            repeats: file.is_some_and(|file| file.flavour == Flavour::OclIcd),
        }));
        if sole {
            // The loader would do this within its first call, where it could not be told apart.
            tell::step(Step::LoadDriver);
            let _ = Icd::load(&registered[0].library);
        }
        let (live, error) = self.list(loader);
        Opened { drivers: owner::drivers(&live, &registered), live, error, sorts }
    }

    fn list(&self, loader: &'static Loader) -> (Live, Option<String>) {
        tell::step(Step::Platforms);
        Live::list(&loader.api, &mut || tell::step(Step::Devices))
    }

    /// Starts a driver with no loader.
    pub(super) fn start(&self, icd: Icd) -> Result<Live, Refusal> {
        tell::step(Step::Platforms);
        let mut platforms = icd.platforms()?;
        for platform in &mut platforms {
            tell::step(Step::Devices);
            platform.list_devices();
        }
        Ok(Live { platforms })
    }
}

/// Tells the loader to load this library and no other, or none at all. False if it cannot be told.
#[allow(unsafe_code)]
pub(super) fn narrow(loader: &LoaderFile, library: Option<&OsStr>) -> bool {
    // Neither a folder nor a library.
    let nothing = OsStr::new("/dev/null");
    let fits_a_list = library.is_none_or(|library| split_list(library).eq([library]));
    let (vendors, filenames) = match loader.flavour {
        Flavour::OclIcd => (library.unwrap_or(nothing), None),
        Flavour::Khronos if cfg!(unix) && fits_a_list && loader.reads(variable::VENDORS) => {
            (nothing, library)
        }
        _ => return false,
    };
    // SAFETY: the runner has started no thread and no driver.
    unsafe {
        env::set_var(variable::VENDORS, vendors);
        match filenames {
            Some(library) => env::set_var(variable::FILENAMES, library),
            None => env::remove_var(variable::FILENAMES),
        }
    }
    true
}
