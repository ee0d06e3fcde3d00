//! How a raw answer becomes a value, or the error that says why there is none.

use super::{Error, Result};
use crate::catalog::{Key, Query};
use crate::record::Answer;
use crate::value::{FromValue, Layout, Value};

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
