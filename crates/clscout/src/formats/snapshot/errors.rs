//! The queries that failed, grouped by their code.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::section::{KeyReader, Owner, within_limit};
use crate::catalog::{Object, Query};
use crate::value::Code;

/// The queries that failed with one code.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Error")]
struct ErrorGroup<Queries> {
    /// What the driver returned.
    code: i32,
    /// The code's name in the Khronos registry.
    #[serde(skip_deserializing)]
    name: Option<&'static str>,
    /// Registry names; ids such as `0x4000` for queries that the object does not provide.
    queries: Queries,
}

/// How a failed query is written.
pub(super) enum Failed {
    Named(u32),
    /// Most queries are some other vendor's, and their names would fill half the file.
    Numbered(u32),
    /// A name that this version does not know.
    Foreign(String),
}

impl Failed {
    fn spelling(&self, object: Object) -> String {
        match self {
            Self::Named(id) => Query::new(object, *id).to_string(),
            Self::Numbered(id) => format!("0x{id:04X}"),
            Self::Foreign(name) => name.clone(),
        }
    }
}

pub(super) struct Errors<O> {
    pub by_code: BTreeMap<i32, Vec<Failed>>,
    owner: PhantomData<O>,
}

impl<O> Errors<O> {
    pub(super) const SECTION: &'static str = "errors";

    pub(super) fn add(&mut self, code: i32, query: Failed) {
        self.by_code.entry(code).or_default().push(query);
    }
}

impl<O> Default for Errors<O> {
    fn default() -> Self {
        Self { by_code: BTreeMap::new(), owner: PhantomData }
    }
}

impl<O: Owner> Serialize for Errors<O> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.by_code.iter().map(|(&code, queries)| ErrorGroup {
            code,
            name: Code::new(code).name(),
            queries: queries.iter().map(|query| query.spelling(O::OBJECT)).collect::<Vec<_>>(),
        }))
    }
}

impl<'de, O: Owner> Deserialize<'de> for Errors<O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de, O: Owner> Visitor<'de> for Errors<O> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`errors` to be a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut groups: A) -> Result<Self, A::Error> {
        let mut entries = 0;
        while let Some(ErrorGroup { code, queries, .. }) =
            groups.next_element::<ErrorGroup<Queries<O>>>()?
        {
            entries += queries.0.len().max(1);
            within_limit(entries)?;
            if code == 0 {
                return Err(A::Error::custom("the code of an error cannot be 0"));
            }
            self.by_code.entry(code).or_default().extend(queries.0);
        }
        Ok(self)
    }
}

struct Queries<O>(Vec<Failed>, PhantomData<O>);

impl<'de, O: Owner> Deserialize<'de> for Queries<O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new(), PhantomData))
    }
}

impl<'de, O: Owner> Visitor<'de> for Queries<O> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`queries` to be a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(key) = list.next_element_seed(KeyReader(O::OBJECT))? {
            within_limit(self.0.len())?;
            self.0.push(key.map_or_else(Failed::Foreign, |key| Failed::Named(key.id)));
        }
        Ok(self)
    }
}

impl<O> JsonSchema for Errors<O> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Self::SECTION.into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<ErrorGroup<Vec<String>>>::json_schema(generator)
    }
}
