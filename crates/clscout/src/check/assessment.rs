//! The result of a check, as data. Its text may come from a driver or a file, and is not escaped.

use std::fmt;

use crate::machine::{Device, Reason, ReasonKind};

/// Whether one machine meets some [`Requirements`](super::Requirements).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// Whether it does.
    pub ok: bool,
    /// How many physical cards have a usable device. The host's processor counts as one.
    pub cards: usize,
    /// How many are needed.
    pub needed: usize,
    /// What is wrong with the machine as a whole, such as too few cards. Empty if it is `ok`.
    pub reasons: Vec<String>,
    /// Every device, in the order of their indices.
    pub devices: Vec<Finding>,
    pub(super) near_misses: Vec<String>,
}

impl Assessment {
    /// The [`reasons`](Self::reasons), and then what the devices miss that came closest to counting.
    /// Devices that miss the same share a sentence. Empty if the machine is `ok`.
    pub fn explanation(&self) -> impl Iterator<Item = &str> {
        self.reasons.iter().chain(&self.near_misses).map(String::as_str)
    }
}

/// What a check found of one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The device.
    pub device: Device,
    /// Whether the program can use it.
    pub fit: Fit,
    /// Why it is refused, or else what is unknown. Empty if it is usable.
    pub reasons: Vec<Miss>,
    /// What is only advised, and a usable device misses or is not known to meet.
    pub advice: Vec<Miss>,
}

impl Finding {
    /// A finding whose `reasons` decide the fit. One that is certain makes the others idle.
    pub(super) fn new(device: Device, mut reasons: Vec<Miss>) -> Self {
        let fit = if reasons.iter().any(|it| it.is_certain) {
            reasons.retain(|it| it.is_certain);
            Fit::Refused
        } else if reasons.is_empty() {
            Fit::Usable
        } else {
            Fit::Unknown
        };
        Self { device, fit, reasons, advice: Vec::new() }
    }

    /// Refuses the device for a reason that is no rule's.
    #[cfg(feature = "isolate")]
    pub(crate) fn refuse(&mut self, reason: &Reason) {
        *self = Self::new(self.device.clone(), vec![Miss::from_reason(reason)]);
    }
}

/// Whether a program can use a device. In text each is a word in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// It meets every requirement.
    Usable,
    /// It misses one.
    Refused,
    /// It misses none for certain, but its driver or the file does not tell all that is asked.
    Unknown,
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Usable => "usable",
            Self::Refused => "refused",
            Self::Unknown => "unknown",
        })
    }
}

/// One thing that a device misses, or is not known to meet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Miss {
    /// The name of the rule, unless it is the caller's selector or a trial that objects.
    pub rule: Option<String>,
    /// The rule's reason, and then what the device has, in parentheses.
    pub text: String,
    pub(super) is_certain: bool,
    /// Whether the device is not even of the type that was asked for.
    pub(super) is_of_type: bool,
}

impl Miss {
    pub(super) fn from_reason(reason: &Reason) -> Self {
        Self {
            rule: None,
            text: reason.text().to_owned(),
            is_certain: reason.kind() != ReasonKind::Unknown,
            is_of_type: is_of_type(reason) || reason.kind() == ReasonKind::Outranked,
        }
    }
}

pub(super) fn is_of_type(reason: &Reason) -> bool {
    reason.kind() == ReasonKind::Mismatch
        && matches!(reason.field(), Some("type" | "class" | "cl_device_type"))
}
