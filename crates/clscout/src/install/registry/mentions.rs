//! Follows the loader through the registry: which libraries it meets, and which of them it tries.
//!
//! The rules are those of `khrIcdOsVendorsEnumerate`, and of the functions that it calls, in
//! <https://github.com/KhronosGroup/OpenCL-ICD-Loader/tree/45cdbda4/loader/windows>. The loader
//! also asks the graphics kernel for each adapter's value, and puts those adapters first that DXGI
//! prefers. This has the same libraries, in the order of the adapters.

use super::{Adapter, DISABLED, DriverKey, KeyValue, Registry, RegistryParts};

/// One place that names a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mention<'a> {
    pub library: &'a str,
    pub place: Place,
    /// Why the loader does not try it.
    pub skip: Option<Skip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The key of this number, which belongs to the adapter at this position.
    Adapter {
        adapter: usize,
        number: u32,
    },
    /// The same for one of that adapter's software components.
    Component {
        adapter: usize,
        number: u32,
    },
    Package,
    Vendors,
    Layers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skip {
    SwitchedOff,
    WrongType,
    /// The loader fails to read this value, and takes that for the end of the key.
    EndsList,
    /// It comes after such a value.
    PastEnd,
    NeedsRestart,
    /// The adapter, or an earlier component of it, names a library.
    Shadowed,
    /// This loader does not look there.
    NotRead,
}

impl Mention<'_> {
    /// Whether it names this library. Windows ignores case.
    pub(crate) fn names(&self, library: &str) -> bool {
        self.library.eq_ignore_ascii_case(library)
    }
}

impl Registry {
    /// Every mention of a driver, and then of a layer.
    pub(crate) fn mentions(&self, parts: RegistryParts) -> Vec<Mention<'_>> {
        [self.driver_mentions(parts), self.layer_mentions(parts)].concat()
    }

    /// Every mention of a driver, for a loader that reads these parts.
    pub(crate) fn driver_mentions(&self, parts: RegistryParts) -> Vec<Mention<'_>> {
        let mut mentions = Vec::new();
        for (position, adapter) in self.adapters.iter().enumerate() {
            mentions.extend(of_adapter(position, adapter));
        }
        if let Some(package) = &self.package {
            mentions.push(Mention { library: &package.library, place: Place::Package, skip: None });
        }
        mentions.extend(of_values(&self.vendors, Place::Vendors));
        read_by(mentions, parts)
    }

    /// Every mention of a layer. The loader starts the lowest number first.
    pub(crate) fn layer_mentions(&self, parts: RegistryParts) -> Vec<Mention<'_>> {
        let mut mentions = of_values(&self.layers, Place::Layers);
        mentions.sort_by_cached_key(|mention| {
            self.layers.iter().find(|value| value.name == mention.library).map(|it| it.dword)
        });
        read_by(mentions, parts)
    }
}

/// The libraries that the loader tries. Two cards of one maker name the same, and it is loaded once.
pub(in crate::install) fn tried<'a>(mentions: &[Mention<'a>]) -> Vec<&'a str> {
    let mut libraries = Vec::new();
    for mention in mentions.iter().filter(|it| it.skip.is_none() && !it.library.is_empty()) {
        if !libraries.iter().any(|library: &&str| mention.names(library)) {
            libraries.push(mention.library);
        }
    }
    libraries
}

fn read_by(mut mentions: Vec<Mention<'_>>, parts: RegistryParts) -> Vec<Mention<'_>> {
    for mention in &mut mentions {
        let is_read = match mention.place {
            Place::Adapter { .. } | Place::Component { .. } => parts.adapters,
            Place::Package => parts.package,
            Place::Vendors => parts.vendors,
            Place::Layers => parts.layers,
        };
        if !is_read {
            mention.skip.get_or_insert(Skip::NotRead);
        }
    }
    mentions
}

/// Components count only where the adapter's own key names no library, and then only the first that
/// does. A device that waits for a restart is passed over, except that the graphics kernel still
/// gives the value of an adapter that is running.
fn of_adapter(adapter: usize, device: &Adapter) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    let needs_restart = device.key.as_ref().is_some_and(|key| key.needs_restart);
    if let Some(key) = &device.key {
        let skip = (needs_restart && device.problem.is_some()).then_some(Skip::NeedsRestart);
        mentions.extend(of_key(key, Place::Adapter { adapter, number: key.number }, skip));
    }
    for key in &device.components {
        let skip = if mentions.iter().any(|earlier| earlier.skip.is_none()) {
            Some(Skip::Shadowed)
        } else {
            (needs_restart || key.needs_restart).then_some(Skip::NeedsRestart)
        };
        mentions.extend(of_key(key, Place::Component { adapter, number: key.number }, skip));
    }
    mentions
}

fn of_key(key: &DriverKey, place: Place, skip: Option<Skip>) -> Option<Mention<'_>> {
    let (library, skip) = match &key.library {
        Some(library) if key.has_wrong_type => (library, Some(Skip::WrongType)),
        Some(library) => (library, skip),
        None => (key.disabled_library.as_ref()?, Some(Skip::SwitchedOff)),
    };
    Some(Mention { library, place, skip })
}

/// A driver's number must be 0. A layer's is its priority, so a fix disables one by its name, under
/// which the loader then finds no file.
fn of_values(values: &[KeyValue], place: Place) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    let mut has_ended = false;
    for value in values {
        let skip = match value.dword {
            _ if value.ends_list => Some(Skip::EndsList),
            None => Some(Skip::WrongType),
            Some(1..) if place == Place::Vendors => Some(Skip::SwitchedOff),
            _ if place == Place::Layers && value.name.ends_with(DISABLED) => {
                Some(Skip::SwitchedOff)
            }
            _ => has_ended.then_some(Skip::PastEnd),
        };
        has_ended |= value.ends_list;
        mentions.push(Mention { library: &value.name, place, skip });
    }
    mentions
}
