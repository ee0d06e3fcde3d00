//! Remembers a device, and finds it again by loading only its driver.

use std::path::Path;
use std::str::FromStr;
use std::{env, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::target::start_driver;
use crate::discover::{Options, outline};
use crate::error::{Error, Result};
use crate::identity::precedence;
use crate::install::{Entry, LoaderFile, Registration};
use crate::machine::{Device, Discovery};
use crate::opencl::{Live, loader};
use crate::record::{Driver, Origin, PlatformRecord, Record};
use crate::value::ParseError;

/// A device to come back to: its [id](Device::id), and a hint of its driver.
///
/// Store it as text, such as `pocl-cpu@pocl.icd`, or through serde, which uses the same text. Every
/// later version reads it. A bare id is a choice too, with no hint.
///
/// ```
/// use clscout::isolate::Choice;
///
/// # let Some(device) = clscout::discover().devices().next() else { return Ok(()) };
/// let saved = Choice::of(&device).to_string();
///
/// // In a later run:
/// let compute = saved.parse::<Choice>()?.find()?.open()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    id: String,
    /// The name, with no folder, of the driver's `.icd` file or else its library; escaped.
    hint: Option<String>,
    /// How many devices of other drivers share the id, and have a lower number after it.
    elsewhere: usize,
}

impl Choice {
    /// Remembers `device`.
    pub fn of(device: &Device) -> Self {
        let driver = device.platform().driver();
        let (stem, number) = split_number(device.id());
        // Not by their numbers: an opened device keeps its id, and those beside it do not.
        let place = |twin: &Device| (precedence(twin), twin.positions());
        let ours = place(device);
        let own = (device.discovery().devices())
            .filter(|other| other.platform().driver() == driver)
            .filter(|other| split_number(other.id()).0 == stem && place(other) < ours)
            .count();
        let hint = driver.map(hint);
        let elsewhere = if hint.is_some() { number.saturating_sub(own + 1) } else { 0 };
        Self { id: device.id().to_owned(), hint, elsewhere }
    }

    /// The device's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Finds the device; see [`find_with`](Self::find_with).
    ///
    /// # Errors
    ///
    /// [`Error::Unreachable`] if no device has the id.
    pub fn find(&self) -> Result<Device> {
        self.find_with(&Options::new())
    }

    /// Finds the device, and loads no other driver if the hint still holds.
    ///
    /// The hinted driver is loaded into this process, as opening the device would do anyway, but
    /// only if the loader would load it too. The other drivers stay unseen, so the device's index
    /// counts the platforms of its own driver only.
    ///
    /// Where the hint is stale, or layers are in use that could hide the device, this is a full
    /// [discovery](Options::discover), isolated if [`init`](super::init) was called.
    ///
    /// # Errors
    ///
    /// [`Error::Unreachable`] if no device has the id.
    pub fn find_with(&self, options: &Options) -> Result<Device> {
        if let Some(device) = self.follow_hint(options) {
            return Ok(device);
        }
        tracing::debug!(id = self.id, "the hint does not lead to the device; asking every driver");
        let found = options.discover();
        by_id(&found, &self.id).ok_or_else(|| {
            let mut reason = format!("no device has the id {}", self.id);
            found.problems().iter().for_each(|problem| reason += &format!("; {}", problem.message));
            Error::Unreachable { reason }
        })
    }

    fn follow_hint(&self, options: &Options) -> Option<Device> {
        let wanted = self.hint.as_ref()?;
        let loader = LoaderFile::read(&loader::load(options.loader.as_deref()).ok()?.path)?;
        let layers = loader.layer_entries(&|name| env::var_os(name));
        if layers.iter().any(|layer| Entry::registration(layer).is_some()) {
            return None;
        }
        let registered = loader.registrations();
        let mut hinted = registered.iter().filter(|one| hint(&one.driver()) == *wanted);
        hinted.find_map(|registration| self.find_under(registration, &loader.path))
    }

    fn find_under(&self, registration: &Registration, loader: &Path) -> Option<Device> {
        let platforms = start_driver(&registration.library).ok()?;
        let mut record = Record::new(Origin::Host);
        record.loader = Some(loader.to_string_lossy().into_owned());
        let listed = |one| PlatformRecord { driver: Some(registration.driver()), ..outline(one) };
        record.platforms = platforms.iter().map(listed).collect();
        let machine = |record| Discovery::from_live(record, Live { platforms: platforms.clone() });

        let alone = machine(record.clone());
        if self.elsewhere == 0 {
            return by_id(&alone, &self.id);
        }
        // Number the devices as they are numbered on the whole machine.
        for device in alone.devices() {
            let ((stem, number), (platform, position)) =
                (split_number(device.id()), device.positions());
            if stem == split_number(&self.id).0 {
                let id = format!("{stem}.{}", number.saturating_add(self.elsewhere));
                record.platforms[platform].devices[position].id = Some(id);
            }
        }
        by_id(&machine(record), &self.id)
    }
}

fn by_id(found: &Discovery, id: &str) -> Option<Device> {
    let positions = found.devices().next()?.identities().find(id)?;
    found.devices().find(|device| device.positions() == positions)
}

/// Takes off the `.2` that tells equal ids apart. The first of them has none.
fn split_number(id: &str) -> (&str, usize) {
    let numbered =
        id.rsplit_once('.').and_then(|(stem, number)| Some((stem, number.parse().ok()?)));
    numbered.unwrap_or((id, 1))
}

/// Stored by users, so the result may never change.
fn hint(driver: &Driver) -> String {
    let name = driver.name().rsplit(std::path::is_separator).next().unwrap_or_default();
    let escaped = |byte: u8| match byte {
        b'.' | b'-' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    name.bytes().map(escaped).collect()
}

/// `ID`, `ID@HINT` or `ID@HINT+NUMBER`, with no space in it.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.hint, self.elsewhere) {
            (None, _) => f.write_str(&self.id),
            (Some(hint), 0) => write!(f, "{}@{hint}", self.id),
            (Some(hint), elsewhere) => write!(f, "{}@{hint}+{elsewhere}", self.id),
        }
    }
}

/// White space around the text is ignored. So is a hint that cannot be read, as a stale one is.
impl FromStr for Choice {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_word = |text: &str, marks: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let text = text.trim_start_matches('\u{feff}').trim();
        let (id, hint) = text.split_once('@').unwrap_or((text, ""));
        if !is_word(id, ".-_") {
            let expected = "a device's id and its driver, such as pocl-cpu@pocl.icd";
            return Err(ParseError { expected });
        }
        let (hint, elsewhere) = hint.split_once('+').unwrap_or((hint, "0"));
        let id = id.to_ascii_lowercase();
        Ok(match elsewhere.parse() {
            Ok(elsewhere) if is_word(hint, ".-_%") => {
                Self { id, hint: Some(hint.into()), elsewhere }
            }
            _ => Self { id, hint: None, elsewhere: 0 },
        })
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
