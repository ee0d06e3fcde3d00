//! The conditions under which clinfo shows a row. They are its own, and not always the
//! specification's: scripts expect the same lines from us.

use crate::catalog::Property;
use crate::clinfo::subject::Subject;
use crate::value::Version;

/// A condition on a platform or device. What a report does not say counts as met, so that all
/// that it does say is shown.
#[derive(Clone, Copy, Debug)]
pub(in crate::clinfo) enum When {
    Always,
    Since(u32, u32),
    Before(u32, u32),
    PlatformSince(u32, u32),
    /// An extension is listed by exactly this name.
    Has(&'static str),
    /// This is anywhere in the list of extensions.
    Mentions(&'static str),
    /// The answer is yes, or a number other than 0.
    Set(&'static Property),
    /// The answer has one of these bits.
    Bit(&'static Property, u64),
    /// The catalogue's own condition.
    Provided(&'static Property),
    All(&'static [When]),
    Any(&'static [When]),
}

impl When {
    pub fn holds(self, subject: &Subject) -> bool {
        let bits = |property, mask| {
            let value = || subject.value(property).ok();
            let number = value().and_then(|it| it.as_u64().or(it.as_bool().map(u64::from)));
            !subject.knows(property) || number.is_some_and(|number| number & mask != 0)
        };
        let since = |version: Option<Version>, wanted| version.is_none_or(|it| it >= wanted);
        let has = |name| subject.extensions().is_none_or(|all| all.split(' ').any(|it| it == name));
        match self {
            Self::Always => true,
            Self::Since(major, minor) => since(subject.version(), Version::new(major, minor)),
            Self::Before(major, minor) => !Self::Since(major, minor).holds(subject),
            Self::PlatformSince(major, minor) => {
                since(subject.platform_version(), Version::new(major, minor))
            }
            Self::Has(name) => has(name),
            Self::Mentions(name) => subject.extensions().is_none_or(|all| all.contains(name)),
            Self::Set(property) => bits(property, u64::MAX),
            Self::Bit(property, mask) => bits(property, mask),
            Self::Provided(property) => {
                property.since().is_some_and(|wanted| since(subject.version(), wanted))
                    || property.extensions().iter().copied().any(has)
            }
            Self::All(all) => all.iter().all(|when| when.holds(subject)),
            Self::Any(any) => any.iter().any(|when| when.holds(subject)),
        }
    }

    /// The extension that meets the condition, or `core` where something else does.
    pub fn provider(self, subject: &Subject) -> Option<&'static str> {
        match self {
            Self::Any(any) => any.iter().find_map(|when| when.provider(subject)),
            Self::Has(name) => self.holds(subject).then_some(name),
            _ => self.holds(subject).then_some("core"),
        }
    }
}
