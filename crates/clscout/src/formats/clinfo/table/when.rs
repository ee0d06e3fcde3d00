//! The conditions under which clinfo shows a row. They are its own, and not always the
//! specification's: scripts expect the same lines from us.

use crate::catalog::Property;

/// A condition on a platform or device. Where the record lacks the answer that would decide it, it
/// counts as met, so that a partial record shows everything that it has.
#[derive(Clone, Copy, Debug)]
pub(in crate::formats::clinfo) enum When {
    Always,
    /// The OpenCL version is at least this major and minor version.
    Since(u32, u32),
    Before(u32, u32),
    /// Like `Since`, but for the version of the device's platform.
    PlatformSince(u32, u32),
    /// An extension is listed by exactly this name.
    Has(&'static str),
    /// This text is anywhere in the list of extensions, even as part of a longer name.
    Mentions(&'static str),
    /// The answer is yes, or a number other than 0.
    Set(&'static Property),
    /// The answer has one of these bits.
    Bit(&'static Property, u64),
    /// The version or an extension provides this query, according to the catalogue.
    Provided(&'static Property),
    All(&'static [When]),
    Any(&'static [When]),
}
