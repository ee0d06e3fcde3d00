//! Why a device was not chosen.

use std::fmt;

use crate::machine::Device;
use crate::text::escape;

/// A device that was not chosen, and why. It prints as its index and name, then one reason a line.
#[derive(Clone, Debug)]
pub struct Rejection {
    pub(super) device: Device,
    pub(super) reasons: Vec<Reason>,
}

impl Rejection {
    /// The device.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The reasons, of which there is at least one.
    pub fn reasons(&self) -> &[Reason] {
        &self.reasons
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.device)?;
        self.reasons.iter().try_for_each(|reason| write!(f, "\n    {reason}"))
    }
}

/// The kinds of [`Reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReasonKind {
    /// The device's value does not meet a condition.
    Mismatch,
    /// The device does not tell a value that a condition needs.
    Unknown,
    /// The driver says that the device is not available.
    Unavailable,
    /// The program's own filter refused it.
    Filtered,
    /// It matches, but another device ranks higher.
    Outranked,
    /// It is a chosen device again, under a lesser driver.
    SameHardware,
    /// Its driver has just crashed, exited or hung, alone or beside that of a better device.
    FaultyDriver,
    /// It was to run a tiny kernel, and did not.
    NotWorking,
}

/// One reason against a device. It prints as, say, "memory is 2 GB, needs at least 4 GB".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    kind: ReasonKind,
    field: Option<String>,
    actual: Option<String>,
    needed: Option<String>,
    text: String,
}

impl Reason {
    /// What kind of reason it is.
    pub fn kind(&self) -> ReasonKind {
        self.kind
    }

    /// What the condition is about, such as `memory`, `fp64` or an extension's name.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// What the device has, such as `2 GB`, where that is known.
    pub fn actual(&self) -> Option<&str> {
        self.actual.as_deref()
    }

    /// What the condition needs, such as `at least 4 GB`.
    pub fn needed(&self) -> Option<&str> {
        self.needed.as_deref()
    }

    pub(crate) fn new(kind: ReasonKind, text: impl Into<String>) -> Self {
        Self { kind, field: None, actual: None, needed: None, text: text.into() }
    }

    /// The sentence, not escaped.
    #[cfg(feature = "check")]
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn unavailable() -> Self {
        Self::new(ReasonKind::Unavailable, "is not available, its driver says")
    }

    pub(super) fn unmet(field: &str, actual: Option<String>, needed: String) -> Self {
        let text = format!("{field} is {}, needs {needed}", actual.as_deref().unwrap_or("unknown"));
        let kind = if actual.is_some() { ReasonKind::Mismatch } else { ReasonKind::Unknown };
        Self { kind, field: Some(field.to_owned()), actual, needed: Some(needed), text }
    }

    /// For something that a device has or lacks.
    pub(super) fn support(feature: &str, has: Option<bool>, needed: bool) -> Self {
        let text = match has {
            Some(true) => format!("has {feature}, which is not wanted"),
            Some(false) => format!("lacks {feature}"),
            None => format!("support for {feature} is unknown"),
        };
        Self { text, ..Self::unmet(feature, has.map(yes_or_no), yes_or_no(needed)) }
    }

    /// For a device that the program's own filter refuses.
    pub(crate) fn filtered() -> Self {
        Self::new(ReasonKind::Filtered, "does not pass the filter")
    }

    pub(super) fn excluded() -> Self {
        Self::new(ReasonKind::Mismatch, "`not any` matches no device")
    }
}

fn yes_or_no(yes: bool) -> String {
    if yes { "yes" } else { "no" }.to_owned()
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape(&self.text))
    }
}

/// The device's keys, and `reasons`: a list of sentences.
#[cfg(feature = "serde")]
impl serde::Serialize for Rejection {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            device: &'a Device,
            reasons: Vec<&'a str>,
        }
        let reasons = self.reasons.iter().map(|reason| reason.text.as_str()).collect();
        Json { device: &self.device, reasons }.serialize(serializer)
    }
}
