//! The conditions under which clinfo shows a row. They are its own, and not always the
//! specification's: scripts expect the same lines from us.

use crate::catalog::Property;

/// A condition on a platform or device. What a report does not say counts as met, so that all
/// that it does say is shown.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) enum When {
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
