//! Bounds the memory that one driver's answers may take.
//!
//! Each answer has a limit of its own, but a device has hundreds of queries. Without a limit on
//! their sum, a driver that gives megabytes for each would exhaust both memory and time. Short
//! answers are always fetched, so such a driver's devices keep whatever is sane about them.

use super::{Answer, MAX_ANSWER};

/// How many more bytes of long answers are fetched from one driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "isolate", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Allowance(usize);

impl Allowance {
    /// What a driver starts with.
    pub(crate) const FULL: Self = Self(2 * MAX_ANSWER);

    /// Answers up to this size are short. The longest that drivers give in earnest, their lists of
    /// extensions, have a few KiB.
    const SHORT: usize = 16 << 10;

    /// The size of the largest answer that may still be fetched.
    pub(crate) fn largest(self) -> usize {
        self.0.clamp(Self::SHORT, MAX_ANSWER)
    }

    /// Counts an answer that was fetched.
    pub(crate) fn spend(&mut self, answer: &Answer) {
        if let Answer::Bytes(bytes) = answer
            && bytes.len() > Self::SHORT
        {
            self.0 = self.0.saturating_sub(bytes.len());
        }
    }
}
