//! Conditions joined by logic with three values, as in SQL: yes, no and unknown.

use std::collections::HashSet;

use super::condition::Condition;
use super::reason::Reason;
use crate::machine::Device;
use crate::value::DeviceIndex;

/// A generated selector can fail in thousands of places, and the first few say enough.
const MAX_REASONS: usize = 16;

#[derive(Clone, Debug)]
pub(super) enum Expr {
    Is(Condition),
    Not(Box<Expr>),
    /// With no parts, it matches every device.
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `actual`, but with a fixed `result` on some devices.
    #[cfg_attr(not(feature = "run"), expect(dead_code))]
    Assumed {
        actual: Box<Expr>,
        devices: HashSet<DeviceIndex>,
        result: bool,
    },
}

impl Expr {
    pub(super) fn matches(&self, device: &Device) -> bool {
        self.test(device) == Some(true)
    }

    /// Whether this only points at devices, so that the user and not the ranking has chosen them.
    pub(super) fn names_devices(&self) -> bool {
        match self {
            Self::Is(condition) => matches!(condition, Condition::Device(_)),
            Self::Or(parts) => parts.iter().all(Self::names_devices),
            Self::Not(_) | Self::And(_) | Self::Assumed { .. } => false,
        }
    }

    /// Whether some part of this singles out `device` by its index, id, address, UUID or name.
    #[cfg(feature = "run")]
    pub(super) fn names(&self, device: &Device) -> bool {
        self.has_part(device, Condition::is_a_name)
    }

    /// Whether some part of this asks for `device` by a name, by its platform or as software.
    pub(super) fn asks_for(&self, device: &Device) -> bool {
        self.has_part(device, Condition::is_a_request)
    }

    pub(super) fn is_any(&self) -> bool {
        matches!(self, Self::And(parts) if parts.is_empty())
    }

    /// Whether `device` meets a condition of this `kind` that is not negated.
    fn has_part(&self, device: &Device, kind: fn(&Condition) -> bool) -> bool {
        match self {
            Self::Is(condition) => kind(condition) && condition.test(device) == Some(true),
            Self::Not(_) | Self::Assumed { .. } => false,
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().any(|part| part.has_part(device, kind))
            }
        }
    }

    #[cfg(feature = "run")]
    pub(super) fn names_an_index(&self) -> bool {
        match self {
            Self::Is(Condition::Device(name)) => {
                matches!(name, super::condition::DeviceName::Index(_))
            }
            Self::Is(Condition::Compare(comparison)) => {
                matches!(comparison.field.name().as_str(), "index" | "same_hardware_as")
            }
            Self::Is(_) | Self::Assumed { .. } => false,
            Self::Not(inner) => inner.names_an_index(),
            Self::And(parts) | Self::Or(parts) => parts.iter().any(Self::names_an_index),
        }
    }

    /// Adds the reasons why the test does not give `needed` on this device, if it does not.
    pub(super) fn explain(&self, device: &Device, needed: bool, reasons: &mut Vec<Reason>) {
        if reasons.len() >= MAX_REASONS || self.test(device) == Some(needed) {
            return;
        }
        match self {
            Self::Is(condition) => {
                let reason = condition.reason(device, needed);
                if !reasons.contains(&reason) {
                    reasons.push(reason);
                }
            }
            Self::Not(inner) => inner.explain(device, !needed, reasons),
            Self::Assumed { actual, .. } => actual.explain(device, needed, reasons),
            Self::And(parts) if parts.is_empty() => reasons.push(Reason::excluded()),
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().for_each(|part| part.explain(device, needed, reasons));
            }
        }
    }

    fn test(&self, device: &Device) -> Option<bool> {
        match self {
            Self::Is(condition) => condition.test(device),
            Self::Not(inner) => inner.test(device).map(|yes| !yes),
            Self::Assumed { devices, result, .. } if devices.contains(&device.index()) => {
                Some(*result)
            }
            Self::Assumed { actual, .. } => actual.test(device),
            Self::And(parts) => test_parts(parts, false, device),
            Self::Or(parts) => test_parts(parts, true, device),
        }
    }
}

/// Joins `parts` by `or` if yes is `decisive`, and by `and` if no is.
pub(super) fn test_parts(parts: &[Expr], decisive: bool, device: &Device) -> Option<bool> {
    let mut result = Some(!decisive);
    for part in parts {
        match part.test(device) {
            Some(yes) if yes == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}
