//! Tests the condition of a row on a platform or device.

use super::recorded::RecordedAnswers;
use crate::catalog::Property;
use crate::formats::clinfo::table::When;
use crate::value::Version;

impl When {
    pub(super) fn holds(self, recorded: &RecordedAnswers) -> bool {
        match self {
            Self::Always => true,
            Self::Since(major, minor) => at_least(recorded.version(), Version::new(major, minor)),
            Self::Before(major, minor) => !Self::Since(major, minor).holds(recorded),
            Self::PlatformSince(major, minor) => {
                at_least(recorded.platform_version(), Version::new(major, minor))
            }
            Self::Has(name) => has_extension(recorded, name),
            Self::Mentions(name) => recorded.extensions().is_none_or(|all| all.contains(name)),
            Self::Set(property) => has_bits(recorded, property, u64::MAX),
            Self::Bit(property, mask) => has_bits(recorded, property, mask),
            Self::Provided(property) => {
                property.since().is_some_and(|wanted| at_least(recorded.version(), wanted))
                    || property.extensions().iter().any(|name| has_extension(recorded, name))
            }
            Self::All(all) => all.iter().all(|when| when.holds(recorded)),
            Self::Any(any) => any.iter().any(|when| when.holds(recorded)),
        }
    }

    /// The extension that meets the condition, or `core` where something else does.
    pub(super) fn provider(self, recorded: &RecordedAnswers) -> Option<&'static str> {
        match self {
            Self::Any(any) => any.iter().find_map(|when| when.provider(recorded)),
            Self::Has(name) => self.holds(recorded).then_some(name),
            _ => self.holds(recorded).then_some("core"),
        }
    }
}

fn at_least(version: Option<Version>, wanted: Version) -> bool {
    version.is_none_or(|version| version >= wanted)
}

fn has_extension(recorded: &RecordedAnswers, name: &str) -> bool {
    recorded.extensions().is_none_or(|all| all.split(' ').any(|listed| listed == name))
}

fn has_bits(recorded: &RecordedAnswers, property: &Property, mask: u64) -> bool {
    if !recorded.knows(property) {
        return true;
    }
    let value = recorded.value(property).ok();
    let number = value.and_then(|it| it.as_u64().or(it.as_bool().map(u64::from)));
    number.is_some_and(|number| number & mask != 0)
}
