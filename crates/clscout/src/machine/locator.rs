//! Finds a device again, in another process than the one that listed it.
//!
//! Handles mean nothing outside their process, and a driver may list its devices in another order
//! the next time. So a [`Locator`] holds the device's fingerprint, and takes its old position only
//! to tell twins apart. It also holds the queries that a worker did not survive, so that they are
//! never asked where the device is opened.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Device, Discovery, Error, Pinned, Platform, Result};
use crate::install::library_name;
use crate::opencl::{Icd, Listing, Loader, Refusal};
use crate::record::{Answer, Answers, Driver, Silence};

/// All that it takes to find one device again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Locator {
    loader: Option<String>,
    /// The loader's number for the platform.
    platform_index: usize,
    /// How many platforms of the same name the driver lists before this one.
    namesakes: usize,
    /// The platform's number for the device.
    position: usize,
    id: String,
    fingerprint: Fingerprint,
    /// What is not to be asked of this platform or its devices.
    lost: Vec<LostQuery>,
    /// The ids that are not to be asked of any platform or device until the right one is found.
    risky: BTreeSet<u32>,
}

/// A query that a worker got no answer to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct LostQuery {
    /// `None` for the platform itself.
    device: Option<usize>,
    id: u32,
    #[serde(with = "SilenceOnTheWire")]
    why: Silence,
}

/// Keeps serde's traits off the public type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Silence")]
enum SilenceOnTheWire {
    NotRecorded,
    Crashed,
    Hung,
    NotAsked,
}

/// What tells a device from the others of its driver, as far as each part is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fingerprint {
    platform: Option<String>,
    name: Option<String>,
    pci: Option<String>,
    uuid: Option<String>,
}

impl Fingerprint {
    fn of(device: &Device) -> Self {
        Self {
            platform: device.platform().name(),
            name: device.name(),
            pci: device.pci_address().map(|address| address.to_string()),
            uuid: device.uuid().map(|uuid| uuid.to_string()),
        }
    }

    fn fits(&self, other: &Self) -> bool {
        agree(&self.platform, &other.platform)
            && agree(&self.name, &other.name)
            && agree(&self.pci, &other.pci)
            && agree(&self.uuid, &other.uuid)
    }
}

/// What is unknown agrees with anything.
fn agree(ours: &Option<String>, theirs: &Option<String>) -> bool {
    ours.is_none() || theirs.is_none() || ours == theirs
}

/// The same device, live in this process, for which only its own driver is loaded.
pub(super) fn attach(device: &Device) -> Result<Device> {
    let found = device.discovery();
    let listing = match device.platform().driver() {
        Some(driver) => start_driver(driver, &library_name(driver, found.loader().map(Path::new)))
            .map_err(|refusal| format!("is gone: its driver {} {refusal}", driver.name())),
        // An implementation that is its own loader, as Apple's is.
        None => Loader::load(found.loader().map(Path::new))
            .map(|loader| loader.platforms().with_devices(|| {}))
            .map_err(|problem| format!("is gone: {}", problem.message())),
    };
    let attached = listing.and_then(|listing| {
        Locator::of(device).find(listing).ok_or("is no longer listed by its driver".to_owned())
    });
    attached
        .map_err(|why| Error::Unreachable { reason: format!("device {} {why}", device.index()) })
}

/// Loads one driver into this process, and lists its platforms and devices.
pub(crate) fn start_driver(driver: &Driver, library: &OsStr) -> Result<Listing, Refusal> {
    Ok(Icd::load(library)?.platforms()?.all_of(driver).with_devices(|| {}))
}

impl Locator {
    pub(crate) fn of(device: &Device) -> Self {
        let (platform, machine) = (device.platform(), device.discovery());
        let siblings: Vec<_> =
            machine.platforms().filter(|other| other.driver() == platform.driver()).collect();
        let earlier = siblings.iter().take_while(|other| other.index() != platform.index());
        Self {
            loader: machine.loader().map(str::to_owned),
            platform_index: platform.index(),
            namesakes: earlier.filter(|other| other.name() == platform.name()).count(),
            position: device.index().device(),
            id: device.id().to_owned(),
            fingerprint: Fingerprint::of(device),
            lost: lost_queries(platform),
            risky: siblings.iter().flat_map(lost_queries).map(|lost| lost.id).collect(),
        }
    }

    /// The device in `listing`, under the index and the id that it had.
    pub(crate) fn find(&self, mut listing: Listing) -> Option<Device> {
        let (platform, position) = self.locate(listing.clone())?;
        let mut platform = listing.platforms.swap_remove(platform);
        platform.index = self.platform_index;
        for lost in &self.lost {
            let device =
                if lost.device == Some(self.position) { Some(position) } else { lost.device };
            platform.withhold(device, lost.id, lost.why);
        }
        listing.platforms = vec![platform];
        let pinned = Pinned { positions: (0, position), id: self.id.clone(), index: self.position };
        Discovery::live(self.loader.as_deref(), listing, vec![pinned]).devices().nth(position)
    }

    /// The positions of the device that fits. Of several, the one that is where it was.
    fn locate(&self, mut listing: Listing) -> Option<(usize, usize)> {
        for platform in &mut listing.platforms {
            let objects = (0..platform.device_count()).map(Some).chain([None]);
            for object in objects {
                self.risky.iter().for_each(|id| platform.withhold(object, *id, Silence::NotAsked));
            }
        }
        let mut named: Vec<Platform> = (Discovery::live(None, listing, Vec::new()).platforms())
            .filter(|platform| agree(&platform.name(), &self.fingerprint.platform))
            .collect();
        // The platform that is where it was is searched first.
        if self.namesakes < named.len() {
            named[..=self.namesakes].rotate_right(1);
        }
        let in_place = named.first().and_then(|platform| platform.devices().nth(self.position));
        let mut candidates = in_place.into_iter().chain(named.iter().flat_map(Platform::devices));
        Some(candidates.find(|it| Fingerprint::of(it).fits(&self.fingerprint))?.positions())
    }
}

/// The queries of a platform and its devices that the worker got no answer to.
fn lost_queries(platform: &Platform) -> Vec<LostQuery> {
    let record = platform.record();
    let of_devices = record.devices.iter().flat_map(|it| lost_among(Some(it.index), &it.answers));
    lost_among(None, &record.answers).chain(of_devices).collect()
}

fn lost_among(device: Option<usize>, answers: &Answers) -> impl Iterator<Item = LostQuery> {
    answers.iter().filter_map(move |(&id, answer)| match *answer {
        Answer::Silent(why) => Some(LostQuery { device, id, why }),
        _ => None,
    })
}
