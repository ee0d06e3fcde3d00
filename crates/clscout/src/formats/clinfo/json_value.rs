//! A JSON value whose objects may repeat a key.
//!
//! clinfo lists the versions of the language as one object with the key `OpenCL C` for each, so a
//! map such as `serde_json`'s would keep only one of them.

use serde::{Serialize, Serializer};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum JsonValue {
    Bool(bool),
    Number(i128),
    Text(String),
    List(Vec<JsonValue>),
    Object(Vec<(String, JsonValue)>),
}

impl JsonValue {
    #[cfg(feature = "clinfo")]
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, JsonValue)>) -> Self {
        Self::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// A member of an object. Spaces around a key are ignored, because clinfo writes `" raw "`
    /// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L1706>).
    #[cfg(feature = "snapshot-files")]
    pub fn member(&self, key: &str) -> Option<&JsonValue> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(name, _)| name.trim() == key).map(|(_, value)| value)
    }
}

impl Serialize for JsonValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(yes) => serializer.serialize_bool(*yes),
            Self::Number(number) => serializer.serialize_i128(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(k, v)| (k, v))),
        }
    }
}
