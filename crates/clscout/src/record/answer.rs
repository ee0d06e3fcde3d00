//! One raw answer of a driver.

use std::collections::BTreeMap;
use std::fmt;

use crate::value::Code;

/// The largest answer that is fetched or kept, in bytes.
pub(crate) const MAX_ANSWER: usize = 16 << 20;

/// The answers of one platform or device, by query id. An absent id was not recorded.
pub(crate) type Answers = BTreeMap<u32, Answer>;

/// What a driver said to one query.
///
/// Handles and string pointers are in portable form (see [`crate::value::device_handle`]), so the
/// bytes mean the same in any process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Answer {
    Bytes(Vec<u8>),
    Failed(Code),
    /// The size that the driver announced: past [`MAX_ANSWER`], or past what was left of the
    /// driver's [`Allowance`](super::Allowance).
    TooLarge(u64),
    Silent(Silence),
}

/// Why a recorded platform or device has no answer to a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Silence {
    /// The file does not say.
    NotRecorded,
    /// The driver crashed or exited when it was asked.
    Crashed,
    /// The driver did not answer in time.
    Hung,
    /// Time ran out before it could be asked, or it had already hung on another device.
    NotAsked,
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotRecorded => "it was not recorded",
            Self::Crashed => "the driver crashed",
            Self::Hung => "the driver hung",
            Self::NotAsked => "it was not asked",
        })
    }
}
