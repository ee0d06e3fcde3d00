//! JSON as clinfo has it: an object may hold a key more than once, as `OpenCL C` for each version.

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
        Self::Object(members.into_iter().map(|(key, node)| (key.to_owned(), node)).collect())
    }

    /// A member of an object. clinfo pads some keys with spaces.
    #[cfg(feature = "snapshot-files")]
    pub fn member(&self, key: &str) -> Option<&JsonValue> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(name, _)| name.trim() == key).map(|(_, node)| node)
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
