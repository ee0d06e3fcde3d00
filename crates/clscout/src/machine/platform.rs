//! One platform and its queries.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::gate::Gate;
use super::{Device, DeviceType, Machine, field, recorded};
use crate::catalog::{Key, Object, Property, Query, property::platform as key};
use crate::hardware::Vendor;
use crate::machine::{Error, Result, typed};
use crate::opencl::{LivePlatform, RawHandle};
use crate::record::{Answer, Driver, MAX_ANSWER, PlatformRecord};
use crate::text::escape;
use crate::value::{FromValue, Value, Version};

/// An OpenCL platform: one driver's view of the machine. Clones are cheap.
///
/// ```
/// use clscout::property;
///
/// for platform in clscout::discover().platforms() {
///     let profile: String = platform.get(property::platform::PROFILE)?;
///     println!("{platform}: {profile}, {} devices", platform.devices().len());
/// }
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "cl_platform_id")]
pub struct Platform {
    pub(super) machine: Arc<Machine>,
    pub(super) position: usize,
}

impl Platform {
    /// The loader's number for this platform, from 0.
    pub fn index(&self) -> usize {
        self.record().index
    }

    /// The platform's devices, in its order.
    pub fn devices(&self) -> impl ExactSizeIterator<Item = Device> + use<> {
        let platform = self.clone();
        (0..self.record().devices.len())
            .map(move |position| Device::new(platform.clone(), position))
    }

    /// The devices whose [`device_type`](Device::device_type) is `wanted`.
    pub fn devices_of_type(&self, wanted: DeviceType) -> impl Iterator<Item = Device> + use<> {
        self.devices().filter(move |device| device.device_type() == Some(wanted))
    }

    /// Reads a property by one of the keys in [`property::platform`](crate::property::platform).
    #[doc(alias = "clGetPlatformInfo")]
    pub fn get<T: FromValue>(&self, key: Key<T>) -> Result<T> {
        typed(key, self.value(key.property())?)
    }

    /// Reads a property by name, in any letter case and with or without `CL_PLATFORM_`.
    pub fn query(&self, name: &str) -> Result<Value> {
        self.value(field::property_named(&[Object::Platform], name)?)
    }

    /// Reads a property by its id. One that the catalogue does not know gives [`Value::Bytes`].
    pub fn query_id(&self, id: u32) -> Result<Value> {
        match Property::by_id(Object::Platform, id) {
            Some(property) => self.value(property),
            None => self.ungated(id),
        }
    }

    /// Reads the property of a catalogue row.
    pub fn value(&self, property: &Property) -> Result<Value> {
        if property.object() != Object::Platform || !self.gate().provides(property) {
            return Err(Error::Unsupported { query: property.into() });
        }
        self.ungated(property.id())
    }

    /// The platform's name, unless the driver gives none.
    #[doc(alias = "CL_PLATFORM_NAME")]
    pub fn name(&self) -> Option<String> {
        self.text(key::NAME)
    }

    /// Who made the driver.
    #[doc(alias = "CL_PLATFORM_VENDOR")]
    pub fn vendor(&self) -> Option<String> {
        self.text(key::VENDOR)
    }

    /// The OpenCL version that the platform implements, where its version text names one.
    #[doc(alias = "CL_PLATFORM_VERSION")]
    pub fn opencl_version(&self) -> Option<Version> {
        Version::from_text(&self.text(key::VERSION)?)
    }

    /// Whether the platform lists an extension of exactly this name.
    pub fn has_extension(&self, name: &str) -> bool {
        self.gate().lists(name)
    }

    /// The files behind the platform. Isolated discovery finds them out, and snapshots keep them.
    pub fn driver(&self) -> Option<&Driver> {
        self.record().driver.as_ref()
    }

    /// The file that the platform was read from, or `None` on this machine.
    pub fn source(&self) -> Option<&str> {
        self.machine.source()
    }

    /// The `cl_platform_id`, if the platform was found in this process.
    pub fn raw(&self) -> Option<RawHandle> {
        Some(self.live()?.raw())
    }

    /// The raw answer to any id, whether or not the platform provides it.
    pub(crate) fn answer(&self, id: u32) -> Cow<'_, Answer> {
        match self.live() {
            Some(live) => Cow::Owned(live.ask(id, MAX_ANSWER)),
            None => recorded(&self.record().answers, id),
        }
    }

    /// The decoded answer to any id, whether or not the platform provides it.
    pub(crate) fn ungated(&self, id: u32) -> Result<Value> {
        self.answer(id).decode(Query::new(Object::Platform, id), self.machine.record.layout)
    }

    pub(crate) fn record(&self) -> &PlatformRecord {
        &self.machine.record.platforms[self.position]
    }

    pub(super) fn live(&self) -> Option<&LivePlatform> {
        self.machine.live.as_ref()?.platforms.get(self.position)
    }

    /// Reads a property that every platform has, so without the cost of the gate.
    fn basic<T: FromValue>(&self, key: Key<T>) -> Option<T> {
        T::from_value(self.ungated(key.property().id()).ok()?)
    }

    pub(super) fn text(&self, key: Key<String>) -> Option<String> {
        self.basic(key).filter(|text| !text.is_empty())
    }

    fn gate(&self) -> &Gate {
        self.machine.gates[self.position].platform.get_or_init(|| {
            let version = self.ungated(key::VERSION.property().id());
            Gate::new(
                version,
                || None,
                &self.answer(key::EXTENSIONS.property().id()),
                Vendor::Other,
            )
        })
    }
}

/// Platforms are equal if they are the same platform of the same discovery.
impl PartialEq for Platform {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.machine, &other.machine) && self.position == other.position
    }
}

impl Eq for Platform {}

impl Hash for Platform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

/// The index and the name, with control characters escaped.
impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.index(), escape(self.name().as_deref().unwrap_or("(unnamed)")))
    }
}

impl fmt::Debug for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Platform")
            .field("index", &self.index())
            .field("name", &self.name())
            .field("devices", &self.devices().collect::<Vec<_>>())
            .finish()
    }
}
