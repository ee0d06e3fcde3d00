//! From the value of a JSON member to what it says of its row.

use crate::catalog::Kind;
use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::read::notation::{self, RowAnswers};
use crate::formats::clinfo::read::run::RowValue;
use crate::formats::clinfo::read::value;
use crate::formats::clinfo::table::{Row, spellings};
use crate::value::Value;

pub(super) fn said(row: &Row, node: &JsonValue) -> Option<RowValue> {
    let (property, text) = match (row.property, node) {
        (None, JsonValue::Number(number)) => {
            return Some(RowValue::Multiple((*number).try_into().ok()?));
        }
        (None, _) => return Some(RowValue::Answers(RowAnswers::new())),
        (Some(property), JsonValue::Text(text)) => (property, Some(text.trim())),
        (Some(property), _) => (property, None),
    };
    let facts = match text {
        Some(text) => notation::facts(row, text)?,
        None => {
            vec![(property.id(), value::answer(property, &value_of(row, property.kind(), node)?)?)]
        }
    };
    Some(RowValue::Answers(facts))
}

fn value_of(row: &Row, kind: Kind, node: &JsonValue) -> Option<Value> {
    let members = |item: &dyn Fn(&str, &JsonValue) -> Option<Value>| match node {
        JsonValue::Object(members) => {
            members.iter().map(|(key, it)| item(key, it)).collect::<Option<_>>().map(Value::List)
        }
        _ => None,
    };
    match (kind, node) {
        (Kind::NameVersions, _) => members(&|name, it| Some(value::name_version(name, plain(it)?))),
        (Kind::QueueFamilies, _) => members(&|name, it| {
            let [properties, capabilities] =
                [spellings::FAMILY_PROPERTIES_KEY, spellings::FAMILY_CAPABILITIES_KEY]
                    .map(|key| plain(it.member(key)?));
            let properties = properties.or_else(|| plain(it.member("properties")?))?;
            Some(value::family(name, plain(it.member("count")?)?, properties, capabilities))
        }),
        (Kind::Enums(_) | Kind::Devices, JsonValue::List(items)) => {
            let texts = items.iter().map(|item| Some(plain(item)?.to_string()));
            value::parse(
                row.property?,
                row.value_names(),
                &texts.collect::<Option<Vec<_>>>()?.join("|"),
            )
        }
        (Kind::DotProduct, _) => {
            let member = |name: &&'static str| Some((*name, plain(node.member(name)?)?));
            kind.fields().iter().map(member).collect::<Option<_>>().map(Value::Fields)
        }
        _ => plain(node),
    }
}

/// Flags and versions are objects that hold their number.
fn plain(node: &JsonValue) -> Option<Value> {
    match node {
        JsonValue::Bool(yes) => Some(Value::Bool(*yes)),
        JsonValue::Number(number) => Some(Value::Integer(*number)),
        JsonValue::Text(text) => Some(Value::Text(text.clone())),
        JsonValue::List(items) => items.iter().map(plain).collect::<Option<_>>().map(Value::List),
        JsonValue::Object(_) => plain(node.member("raw")?),
    }
}
