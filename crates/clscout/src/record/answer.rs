//! One raw answer, and how it becomes a value.

use std::collections::BTreeMap;

use crate::catalog::Key;
use crate::error::{Code, Error, Query, Result, Silence};
use crate::value::{FromValue, Layout, Value};

/// The largest answer that is fetched or kept, in bytes.
pub(crate) const MAX_ANSWER: usize = 16 << 20;

/// The answers of one platform or device, by query id. An absent id was not recorded.
pub(crate) type Answers = BTreeMap<u32, Answer>;

/// What a driver said to one query.
///
/// Handles and string pointers are in portable form (see [`crate::value::device_handle`]), so the
/// bytes mean the same in any process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Bytes(Vec<u8>),
    Failed(Code),
    /// The size that the driver announced, past [`MAX_ANSWER`].
    TooLarge(u64),
    Silent(Silence),
}

impl Answer {
    /// The bytes, or the reason why there are none.
    pub(crate) fn bytes(&self, query: Query) -> Result<&[u8]> {
        match *self {
            Self::Bytes(ref bytes) => Ok(bytes),
            Self::Failed(code) => Err(Error::Call { call: query.call(), query: Some(query), code }),
            Self::TooLarge(size) => Err(Error::TooLarge { query, size }),
            Self::Silent(reason) => Err(Error::Unanswered { query, reason }),
        }
    }

    /// Decodes by the catalogue. A query that it does not know keeps its bytes.
    pub(crate) fn decode(&self, query: Query, layout: Layout) -> Result<Value> {
        let bytes = self.bytes(query)?;
        match query.property() {
            Some(property) => property
                .decode_with(bytes, layout)
                .map_err(|cause| Error::Malformed { query, cause: Some(cause) }),
            None => Ok(Value::Bytes(bytes.to_vec())),
        }
    }
}

/// Gives a decoded value the type of its key.
pub(crate) fn typed<T: FromValue>(key: Key<T>, value: Value) -> Result<T> {
    T::from_value(value).ok_or(Error::Malformed { query: key.property().into(), cause: None })
}
