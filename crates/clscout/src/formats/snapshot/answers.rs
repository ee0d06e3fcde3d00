//! Spreads the answers of a platform or device over four sections, and gathers them again.
//!
//! A snapshot has to be readable and to lose nothing. So `properties` holds decoded values, and
//! `raw` holds the bytes only where the value would not give them back. `errors` holds the queries
//! that failed, and `unanswered` those that got neither bytes nor a code. Entries that this version
//! does not understand, called foreign, are kept as text and written again.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Error as _, MapAccess};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::errors::{Errors, Failed};
use super::section::{Owner, QueryKey, Read, Section, SectionValue};
use super::value::{Integer, Stored};
use crate::catalog::{Object, Property, Query};
use crate::record::{Answer, Answers, Foreign, MAX_ANSWER, Silence};
use crate::value::{Code, Layout, Value};

pub(super) struct Sections<O> {
    pub properties: Section<O, Stored>,
    pub raw: Section<O, Raw>,
    pub errors: Errors<O>,
    pub unanswered: Section<O, Unanswered>,
}

impl<O: Owner> Sections<O> {
    /// `provides` tells the queries whose answers mean something.
    pub(super) fn spread(
        answers: &Answers,
        foreign: &Foreign,
        layout: Layout,
        provides: impl Fn(&Property) -> bool,
    ) -> Self {
        let mut sections = Self {
            properties: kept(foreign),
            raw: kept(foreign),
            errors: Errors::default(),
            unanswered: kept(foreign),
        };
        let catalogued = Property::all().filter(|row| row.object() == O::OBJECT).map(Property::id);
        let unknown =
            answers.keys().copied().filter(|id| Property::by_id(O::OBJECT, *id).is_none());
        for (id, answer) in catalogued.chain(unknown).filter_map(|id| Some((id, answers.get(&id)?)))
        {
            let query = Query::new(O::OBJECT, id);
            let provided = query.property().filter(|property| provides(property));
            match answer {
                Answer::Bytes(bytes) => {
                    // A value with a later version's constant in it is written as it was read.
                    let shown = provided
                        .filter(|row| !foreign.contains_key(&(Stored::SECTION, row.to_string())));
                    let value = shown.and_then(|property| Stored::of(property, bytes, layout));
                    let rebuilt = value.clone().and_then(|value| value.into_bytes(query, layout));
                    if rebuilt.as_ref() != Some(bytes) {
                        sections.raw.known.push((id, Raw(bytes.clone())));
                    }
                    if let Some(value) = value {
                        sections.properties.known.push((id, value));
                    }
                }
                Answer::Failed(code) => {
                    let expected = provided.is_none() && *code == Code::INVALID_VALUE;
                    let failed = if expected { Failed::Numbered(id) } else { Failed::Named(id) };
                    sections.errors.add(code.number(), failed);
                }
                _ => {
                    if let Some(why) = Unanswered::of(answer) {
                        sections.unanswered.known.push((id, why));
                    }
                }
            }
        }
        for ((section, name), code) in foreign {
            if let (Errors::<O>::SECTION, Ok(code)) = (*section, code.parse()) {
                sections.errors.add(code, Failed::Foreign(name.clone()));
            }
        }
        sections
    }

    /// Where sections disagree, someone has edited the file, and the value is what they meant.
    pub(super) fn gather(self, layout: Layout) -> Result<(Answers, Foreign), String> {
        let mut foreign = Foreign::new();
        let mut answers = Vec::with_capacity(256);
        for (code, queries) in self.errors.by_code {
            for query in queries {
                match query {
                    Failed::Named(id) | Failed::Numbered(id) => {
                        answers.push((id, Answer::Failed(Code::new(code))));
                    }
                    Failed::Foreign(name) => {
                        foreign.insert((Errors::<O>::SECTION, name), code.to_string());
                    }
                }
            }
        }
        answers.extend(keep(self.unanswered, &mut foreign).map(|(id, why)| (id, why.into())));
        let mut raw: BTreeMap<_, _> = keep(self.raw, &mut foreign).collect();
        for (id, value) in keep(self.properties, &mut foreign) {
            let query = Query::new(O::OBJECT, id);
            let value_of_raw =
                raw.get(&id).and_then(|Raw(bytes)| Stored::of(query.property()?, bytes, layout));
            if value_of_raw.as_ref() != Some(&value) {
                raw.remove(&id);
                let bytes = (value.into_bytes(query, layout))
                    .ok_or_else(|| format!("the value of {query} does not fit in 32 bits"))?;
                answers.push((id, limited(bytes)));
            }
        }
        answers.extend(raw.into_iter().map(|(id, Raw(bytes))| (id, limited(bytes))));
        // Of two answers to one query, a map keeps the later.
        Ok((answers.into_iter().collect(), foreign))
    }
}

fn limited(bytes: Vec<u8>) -> Answer {
    if bytes.len() > MAX_ANSWER {
        Answer::TooLarge(bytes.len() as u64)
    } else {
        Answer::Bytes(bytes)
    }
}

/// Moves a section's foreign entries to `foreign`, and gives the others.
fn keep<O, T: SectionValue>(
    section: Section<O, T>,
    foreign: &mut Foreign,
) -> std::vec::IntoIter<(u32, T)> {
    for (name, json) in section.foreign {
        foreign.insert((T::SECTION, name), Box::<str>::from(json).into_string());
    }
    section.known.into_iter()
}

/// A section with the entries that [`keep`] took from it.
fn kept<O, T: SectionValue>(foreign: &Foreign) -> Section<O, T> {
    let mut section = Section::default();
    section.foreign = (foreign.iter().filter(|((section, _), _)| *section == T::SECTION))
        .filter_map(|((_, name), json)| {
            Some((name.clone(), RawValue::from_string(json.clone()).ok()?))
        })
        .collect();
    section
}

/// A driver's own bytes.
pub(super) struct Raw(Vec<u8>);

impl SectionValue for Raw {
    const SECTION: &'static str = "raw";

    fn read<'de, A: MapAccess<'de>>(_: QueryKey, map: &mut A) -> Result<Read<Self>, A::Error> {
        let Some(text) = map.next_value::<Option<String>>()? else { return Ok(Read::Null) };
        let bytes = from_hex(text.as_bytes());
        let bytes =
            bytes.ok_or_else(|| A::Error::custom("expected pairs of hexadecimal digits"))?;
        Ok(Read::Known(Self(bytes)))
    }

    fn write(&self, _: Query) -> impl Serialize {
        Value::Bytes(self.0.clone())
    }

    fn schema(_: Object, _: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "The driver's bytes in hexadecimal, by registry name or id, wherever \
                            `properties` has no value that gives them back.",
            "type": "object",
            "additionalProperties": { "type": "string", "pattern": "^([0-9a-fA-F]{2})*$" },
        })
    }
}

pub(in crate::formats) fn from_hex(digits: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = digits.as_chunks() else { return None };

    let mut bytes = Vec::with_capacity(pairs.len());
    for &[high, low] in pairs {
        let (high, low) = (char::from(high).to_digit(16)?, char::from(low).to_digit(16)?);
        bytes.push((high << 4 | low) as u8);
    }
    Some(bytes)
}

/// Why a query has neither bytes nor a code.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Unanswered {
    reason: Reason,
    /// The number of bytes that the driver announced, where that was past 16 MiB.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<Integer>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
enum Reason {
    TooLarge,
    Crashed,
    Hung,
    NotAsked,
}

impl Unanswered {
    fn of(answer: &Answer) -> Option<Self> {
        let (reason, size) = match *answer {
            Answer::TooLarge(size) => (Reason::TooLarge, Some(Integer(size))),
            Answer::Silent(Silence::Crashed) => (Reason::Crashed, None),
            Answer::Silent(Silence::Hung) => (Reason::Hung, None),
            Answer::Silent(Silence::NotAsked) => (Reason::NotAsked, None),
            Answer::Silent(Silence::NotRecorded) | Answer::Bytes(_) | Answer::Failed(_) => {
                return None;
            }
        };
        Some(Self { reason, size })
    }
}

impl From<Unanswered> for Answer {
    fn from(Unanswered { reason, size }: Unanswered) -> Self {
        match reason {
            Reason::TooLarge => Self::TooLarge(size.map_or(u64::MAX, |size| size.0)),
            Reason::Crashed => Self::Silent(Silence::Crashed),
            Reason::Hung => Self::Silent(Silence::Hung),
            Reason::NotAsked => Self::Silent(Silence::NotAsked),
        }
    }
}

impl SectionValue for Unanswered {
    const SECTION: &'static str = "unanswered";

    fn read<'de, A: MapAccess<'de>>(_: QueryKey, map: &mut A) -> Result<Read<Self>, A::Error> {
        let json: Box<RawValue> = map.next_value()?;
        Ok(serde_json::from_str(json.get()).map_or(Read::Foreign(json), Read::Known))
    }

    fn write(&self, _: Query) -> impl Serialize {
        self
    }

    fn schema(_: Object, generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<Self>() })
    }
}
