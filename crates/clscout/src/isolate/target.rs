//! Finds a device again, in another process than the one that listed it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::discover::outline;
use crate::error::{Error, Result, Silence};
use crate::machine::{Device, Discovery, Platform};
use crate::opencl::icd::{self, Icd};
use crate::opencl::{Live, LivePlatform, loader};
use crate::record::{Answer, Answers, Driver, Origin, Record};

/// All that it takes to find one device again.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Target {
    pub driver: Option<Driver>,
    loader: Option<String>,
    /// The loader's number for the platform.
    index: usize,
    /// How many platforms of the same name the driver lists before this one.
    namesakes: usize,
    /// The platform's number for the device.
    position: usize,
    id: String,
    likeness: Likeness,
    /// The queries that are not to be asked of this platform or its devices: the device, the id
    /// and the reason.
    withheld: Vec<(Option<usize>, u32, Lost)>,
    /// The ids that are not to be asked of any platform or device until the right one is found.
    risky: BTreeSet<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Lost {
    Crashed,
    Hung,
    NotAsked,
}

/// The platform's name, then the device's name, address and UUID, where each is known.
#[derive(Debug, Serialize, Deserialize)]
struct Likeness([Option<String>; 4]);

impl Likeness {
    fn of(device: &Device) -> Self {
        let address = device.pci_address().map(|address| address.to_string());
        Self([
            device.platform().name(),
            device.name(),
            address,
            device.uuid().map(|u| u.to_string()),
        ])
    }

    fn fits(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.is_none() || b.is_none() || a == b)
    }
}

/// The same device, live in this process, for which only its own driver is loaded.
pub(crate) fn attach(device: &Device) -> Result<Device> {
    let target = Target::of(device);
    let gone =
        |why: &str| Error::Unreachable { reason: format!("device {} {why}", device.index()) };
    let loader = target.loader.as_deref().map(Path::new);
    let platforms = match &target.driver {
        Some(driver) => start_driver(&icd::library_name(driver, loader))
            .map_err(|refusal| gone(&format!("is gone: its driver {} {refusal}", driver.name())))?,
        // An implementation that is its own loader, as Apple's is.
        None => {
            let loaded = loader::load(loader);
            let loader =
                loaded.map_err(|problem| gone(&format!("is gone: {}", problem.message)))?;
            Live::list(&loader.api, &mut || {}).0.platforms
        }
    };
    target.find(platforms).ok_or_else(|| gone("is no longer listed by its driver"))
}

/// Loads one driver into this process, and lists its platforms and devices.
pub(super) fn start_driver(library: &std::ffi::OsStr) -> Result<Vec<LivePlatform>, super::Refusal> {
    let mut platforms = Icd::load(library)?.platforms()?;
    platforms.iter_mut().for_each(LivePlatform::list_devices);
    Ok(platforms)
}

impl Target {
    pub(super) fn of(device: &Device) -> Self {
        let (platform, machine) = (device.platform(), device.discovery());
        let kin: Vec<_> = machine.platforms().filter(|p| p.driver() == platform.driver()).collect();
        let earlier = kin.iter().take_while(|other| other.index() != platform.index());
        Self {
            driver: platform.driver().cloned(),
            loader: machine.loader().map(str::to_owned),
            index: platform.index(),
            namesakes: earlier.filter(|other| other.name() == platform.name()).count(),
            position: device.index().device(),
            id: device.id().to_owned(),
            likeness: Likeness::of(device),
            withheld: lost_queries(platform).collect(),
            risky: kin.iter().flat_map(lost_queries).map(|(_, id, _)| id).collect(),
        }
    }

    /// The device among `platforms`, under the index and the id that it had.
    pub(super) fn find(&self, mut platforms: Vec<LivePlatform>) -> Option<Device> {
        let (platform, position) = self.locate(&platforms)?;
        let mut platform = platforms.swap_remove(platform);
        platform.index = self.index;
        for &(device, id, lost) in &self.withheld {
            let object = match device {
                None => Some(&platform.handle),
                Some(device) if device == self.position => platform.devices.get(position),
                Some(device) => platform.devices.get(device),
            };
            let silence = match lost {
                Lost::Crashed => Silence::Crashed,
                Lost::Hung => Silence::Hung,
                Lost::NotAsked => Silence::NotAsked,
            };
            platform.withheld.extend(object.map(|object| ((*object, id), silence)));
        }

        let mut record = Record { loader: self.loader.clone(), ..Record::new(Origin::Host) };
        let mut listed = outline(&platform);
        listed.driver.clone_from(&self.driver);
        listed.devices[position].id = Some(self.id.clone());
        listed.devices[position].index = self.position;
        record.platforms.push(listed);
        Discovery::from_live(record, Live { platforms: vec![platform] }).devices().nth(position)
    }

    /// The positions of the device that fits. Of several, the one that is where it was.
    fn locate(&self, platforms: &[LivePlatform]) -> Option<(usize, usize)> {
        let guarded = |platform: &LivePlatform| {
            let objects = platform.devices.iter().chain([&platform.handle]);
            let risky = objects.flat_map(|object| self.risky.iter().map(|id| (*object, *id)));
            let withheld = risky.map(|query| (query, Silence::NotAsked)).collect();
            LivePlatform { withheld, ..platform.clone() }
        };
        let mut record = Record::new(Origin::Host);
        record.platforms = platforms.iter().map(outline).collect();
        let live = Live { platforms: platforms.iter().map(guarded).collect() };

        let name = &self.likeness.0[0];
        let mut named: Vec<Platform> = (Discovery::from_live(record, live).platforms())
            .filter(|platform| name.is_none() || platform.name().is_none_or(|n| Some(n) == *name))
            .collect();
        if self.namesakes < named.len() {
            named[..=self.namesakes].rotate_right(1);
        }
        let in_place = named.first().and_then(|platform| platform.devices().nth(self.position));
        let mut candidates = in_place.into_iter().chain(named.iter().flat_map(Platform::devices));
        Some(candidates.find(|device| Likeness::of(device).fits(&self.likeness))?.positions())
    }
}

/// The queries of a platform and its devices that the worker got no answer to.
fn lost_queries(platform: &Platform) -> impl Iterator<Item = (Option<usize>, u32, Lost)> {
    fn lost(
        device: Option<usize>,
        answers: &Answers,
    ) -> impl Iterator<Item = (Option<usize>, u32, Lost)> {
        answers.iter().filter_map(move |(id, answer)| match answer {
            Answer::Silent(Silence::Crashed) => Some((device, *id, Lost::Crashed)),
            Answer::Silent(Silence::Hung) => Some((device, *id, Lost::Hung)),
            Answer::Silent(_) => Some((device, *id, Lost::NotAsked)),
            _ => None,
        })
    }
    let record = platform.record();
    let of_devices = record.devices.iter().flat_map(|one| lost(Some(one.index), &one.answers));
    lost(None, &record.answers).chain(of_devices)
}
