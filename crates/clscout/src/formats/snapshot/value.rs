//! Decoded values in JSON: as `clscout get --json` prints them, but for very large integers.

use std::cell::Cell;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, DeserializeSeed, Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::section::{QueryKey, Read, SectionValue};
use crate::catalog::{Kind, Object, Property, Query};
use crate::value::{Layout, Value};

/// JavaScript and `jq` round larger numbers, so those are written as decimal strings.
const MAX_EXACT: u64 = (1 << 53) - 1;
/// The most list items in one value. A longer answer is written as bytes, which take less memory.
const MAX_ITEMS: usize = 1 << 20;
/// Holds any value. The file's own layout may be stated only after its values.
const WIDE: Layout = Layout { pointer_bytes: 8, big_endian: false };

/// A value, as the bytes that a well-behaved driver would give for it in the [`WIDE`] layout.
#[derive(Clone, PartialEq)]
pub(super) struct Stored(Vec<u8>);

impl Stored {
    /// The value of a driver's answer, if it has one that a file can hold.
    pub(super) fn of(property: &Property, bytes: &[u8], layout: Layout) -> Option<Self> {
        // No list has more items than bytes.
        if bytes.len() > MAX_ITEMS && property.kind() != Kind::Text {
            return None;
        }
        property.encode(&property.decode_with(bytes, layout).ok()?, WIDE).map(Self)
    }

    /// The bytes in a machine's layout, unless the value is too large for it.
    pub(super) fn into_bytes(self, query: Query, layout: Layout) -> Option<Vec<u8>> {
        if layout == WIDE {
            return Some(self.0);
        }
        let property = query.property()?;
        property.encode(&property.decode_with(&self.0, WIDE).ok()?, layout)
    }
}

impl SectionValue for Stored {
    const SECTION: &'static str = "properties";

    fn read<'de, A: MapAccess<'de>>(key: QueryKey, map: &mut A) -> Result<Read<Self>, A::Error> {
        let Some(property) = key.property else { return map.next_value().map(Read::Foreign) };
        let (name, kind) = (property.name(), property.kind());
        let reader = ValueReader { name, kind, room: &Cell::new(MAX_ITEMS) };
        let Some(value) = map.next_value_seed(reader)? else { return Ok(Read::Null) };
        match property.encode(&value, WIDE) {
            Some(bytes) => Ok(Read::Known(Self(bytes))),
            None if may_name_later_constant(kind, &value) => {
                serde_json::value::to_raw_value(&value).map(Read::Foreign).map_err(A::Error::custom)
            }
            None => Err(A::Error::custom(format!(
                "the value of {name} is not a valid {}",
                property.c_type()
            ))),
        }
    }

    fn write(&self, query: Query) -> impl Serialize {
        let value = query.property().and_then(|row| row.decode_with(&self.0, WIDE).ok());
        value.map(exact)
    }

    fn schema(object: Object, generator: &mut SchemaGenerator) -> Schema {
        super::schema::properties(object, generator)
    }
}

fn may_name_later_constant(kind: Kind, value: &Value) -> bool {
    fn names_one(value: &Value) -> bool {
        match value {
            Value::Text(name) => name.starts_with("CL_"),
            Value::List(items) => items.iter().any(names_one),
            Value::Fields(fields) => fields.iter().any(|(_, value)| names_one(value)),
            _ => false,
        }
    }
    (kind.constants().is_some() || kind == Kind::QueueFamilies) && names_one(value)
}

fn exact(value: Value) -> Value {
    match value {
        Value::Integer(number) if number > MAX_EXACT.into() => Value::Text(number.to_string()),
        Value::List(items) => Value::List(items.into_iter().map(exact).collect()),
        value => value,
    }
}

/// Reads any JSON as the value that [`Property::encode`] takes. Null is `None`.
#[derive(Clone, Copy)]
struct ValueReader<'a> {
    name: &'static str,
    kind: Kind,
    /// How many more list items the value may have.
    room: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for ValueReader<'_> {
    type Value = Option<Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueReader<'_> {
    type Value = Option<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a value of {}", self.name)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_bool<E>(self, yes: bool) -> Result<Self::Value, E> {
        Ok(Some(Value::Bool(yes)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Some(Value::Integer(number.into())))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(Value::Integer(number.into())))
    }

    /// People and `jq` write `8e9` for a whole number.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        if number.fract() != 0.0 || number.abs() > MAX_EXACT as f64 {
            return Err(E::invalid_value(de::Unexpected::Float(number), &self));
        }
        Ok(Some(Value::Integer(number as i128)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        if is_numeric(self.kind)
            && let Ok(number) = text.parse()
        {
            return Ok(Some(Value::Integer(number)));
        }
        Ok(Some(Value::Text(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            self.room.set(self.room.get().checked_sub(1).ok_or_else(|| {
                A::Error::custom(format!("{} is past the limit of {MAX_ITEMS} items", self.name))
            })?);
            items.push(item.ok_or_else(|| A::Error::invalid_type(de::Unexpected::Unit, &self))?);
        }
        Ok(Some(Value::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some(key) = map.next_key::<String>()? {
            match self.kind.fields().iter().find(|name| **name == key) {
                Some(name) => {
                    fields.retain(|(earlier, _)| earlier != name);
                    if let Some(value) = map.next_value_seed(self)? {
                        fields.push((*name, value));
                    }
                }
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Some(Value::Fields(fields)))
    }
}

fn is_numeric(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Int | Uint | Ulong | Size | Handle)
        || matches!(kind, Ints | Uints | Sizes | PointerProperties | UlongProperties)
}

/// A whole number. From 2^53 on it is a decimal string, which `jq` cannot round.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(extend("type" = ["integer", "string"], "pattern" = "^[0-9]+$"))]
pub(super) struct Integer(#[schemars(with = "serde_json::Value")] pub u64);

impl Serialize for Integer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        exact(Value::Integer(self.0.into())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Integer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let reader = ValueReader { name: "a size", kind: Kind::Ulong, room: &Cell::new(1) };
        let number = reader.deserialize(deserializer)?.and_then(|value| value.as_u64());
        number.map(Self).ok_or_else(|| D::Error::custom("expected a whole number"))
    }
}
