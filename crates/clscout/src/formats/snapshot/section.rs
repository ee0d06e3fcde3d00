//! A JSON object whose keys are queries.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::catalog::{Object, Property, Query};

/// OpenCL has a few hundred queries. The limit keeps a file of tiny entries from filling memory.
const MAX_ENTRIES: usize = 65_536;

/// The kind of object whose queries the keys are.
pub(super) trait Owner {
    const OBJECT: Object;
}

pub(super) struct OfPlatform;
pub(super) struct OfDevice;

impl Owner for OfPlatform {
    const OBJECT: Object = Object::Platform;
}

impl Owner for OfDevice {
    const OBJECT: Object = Object::Device;
}

/// What a section holds for each query.
pub(super) trait SectionValue: Sized {
    /// The section's key.
    const SECTION: &'static str;

    fn read<'de, A: MapAccess<'de>>(query: QueryKey, map: &mut A) -> Result<Read<Self>, A::Error>;
    fn write(&self, query: Query) -> impl Serialize;
    fn schema(object: Object, generator: &mut SchemaGenerator) -> Schema;
}

/// What came of reading an entry.
pub(super) enum Read<T> {
    Known(T),
    /// A later version may have written it.
    Foreign(Box<RawValue>),
    Null,
}

/// A query, by its registry name or its id in hexadecimal.
#[derive(Clone, Copy)]
pub(super) struct QueryKey {
    pub id: u32,
    pub property: Option<&'static Property>,
}

/// Reads a key without copying it, unless it names no query that is known here.
pub(super) struct KeyReader(pub Object);

impl<'de> de::DeserializeSeed<'de> for KeyReader {
    type Value = Result<QueryKey, String>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyReader {
    type Value = Result<QueryKey, String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name or the id of a query")
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        let key = match name.strip_prefix("0x") {
            Some(digits) => (u32::from_str_radix(digits, 16).ok())
                .map(|id| QueryKey { id, property: Property::by_id(self.0, id) }),
            None => (Property::by_name(self.0, name))
                .map(|property| QueryKey { id: property.id(), property: Some(property) }),
        };
        Ok(key.ok_or_else(|| name.to_owned()))
    }
}

pub(super) fn within_limit<E: de::Error>(entries: usize) -> Result<(), E> {
    if entries >= MAX_ENTRIES {
        return Err(E::custom("past the limit of 65,536 queries on a platform or device"));
    }
    Ok(())
}

pub(super) struct Section<O, T> {
    pub known: Vec<(u32, T)>,
    pub foreign: Vec<(String, Box<RawValue>)>,
    owner: PhantomData<O>,
}

impl<O, T> Default for Section<O, T> {
    fn default() -> Self {
        Self { known: Vec::new(), foreign: Vec::new(), owner: PhantomData }
    }
}

impl<O: Owner, T: SectionValue> Serialize for Section<O, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.known.len() + self.foreign.len()))?;
        for (id, entry) in &self.known {
            let query = Query::new(O::OBJECT, *id);
            map.serialize_entry(&query.to_string(), &entry.write(query))?;
        }
        for (name, json) in &self.foreign {
            map.serialize_entry(name, json)?;
        }
        map.end()
    }
}

impl<'de, O: Owner, T: SectionValue> Deserialize<'de> for Section<O, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, O: Owner, T: SectionValue> Visitor<'de> for Section<O, T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` to be an object", T::SECTION)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key_seed(KeyReader(O::OBJECT))? {
            within_limit(self.known.len() + self.foreign.len())?;
            match key {
                Err(name) => self.foreign.push((name, map.next_value()?)),
                Ok(key) => match T::read(key, &mut map)? {
                    Read::Known(entry) => self.known.push((key.id, entry)),
                    Read::Foreign(json) => {
                        self.foreign.push((Query::new(O::OBJECT, key.id).to_string(), json));
                    }
                    Read::Null => {}
                },
            }
        }
        Ok(self)
    }
}

impl<O: Owner, T: SectionValue> JsonSchema for Section<O, T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::SECTION.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::schema(O::OBJECT, generator)
    }
}
