//! Turns the value of a JSON member into the answers of its row.

use crate::catalog::Kind;
use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::read::run::RowValue;
use crate::formats::clinfo::read::{notation, value};
use crate::formats::clinfo::table::{Row, spellings};
use crate::value::Value;

/// Returns `None` if `row` cannot have such a value.
pub(super) fn row_value(row: &Row, json: &JsonValue) -> Option<RowValue> {
    // The only member without a query is the kernel's multiple.
    let Some(property) = row.property else {
        let JsonValue::Number(number) = json else { return Some(RowValue::EMPTY) };
        return Some(RowValue::KernelMultiple((*number).try_into().ok()?));
    };
    // A string holds the text of the raw form, or an error message.
    if let JsonValue::Text(text) = json {
        return notation::parse(row, text.trim()).map(RowValue::Answers);
    }
    let answer = value::encode(property, &structured(row, property.kind(), json)?)?;
    Some(RowValue::Answers(vec![(property.id(), answer)]))
}

fn structured(row: &Row, kind: Kind, json: &JsonValue) -> Option<Value> {
    match (kind, json) {
        (Kind::NameVersions, _) => list_of_members(json, name_version),
        (Kind::QueueFamilies, _) => list_of_members(json, queue_family),
        // The items are spelled as in the raw form, so they are joined and parsed as that.
        (Kind::Enums(_) | Kind::Devices, JsonValue::List(items)) => {
            let mut texts = Vec::new();
            for item in items {
                texts.push(plain(item)?.to_string());
            }
            value::parse(row.property?, row.value_names(), &texts.join("|"))
        }
        (Kind::DotProduct, _) => {
            let mut fields = Vec::new();
            for name in kind.fields() {
                fields.push((*name, plain_member(json, name)?));
            }
            Some(Value::Fields(fields))
        }
        _ => plain(json),
    }
}

/// Reads an object that stands for a list, with the name of each item as its key.
fn list_of_members(json: &JsonValue, item: fn(&str, &JsonValue) -> Option<Value>) -> Option<Value> {
    let JsonValue::Object(members) = json else { return None };
    members.iter().map(|(name, value)| item(name, value)).collect::<Option<_>>().map(Value::List)
}

fn name_version(name: &str, version: &JsonValue) -> Option<Value> {
    Some(value::name_version(name, plain(version)?))
}

fn queue_family(name: &str, family: &JsonValue) -> Option<Value> {
    // clinfo misspells this key, and the right spelling is accepted too.
    let properties = plain_member(family, spellings::FAMILY_PROPERTIES_KEY)
        .or_else(|| plain_member(family, "properties"))?;
    let capabilities = plain_member(family, spellings::FAMILY_CAPABILITIES_KEY);
    Some(value::queue_family(name, plain_member(family, "count")?, properties, capabilities))
}

fn plain_member(object: &JsonValue, key: &str) -> Option<Value> {
    plain(object.member(key)?)
}

fn plain(json: &JsonValue) -> Option<Value> {
    match json {
        JsonValue::Bool(yes) => Some(Value::Bool(*yes)),
        JsonValue::Number(number) => Some(Value::Integer(*number)),
        JsonValue::Text(text) => Some(Value::Text(text.clone())),
        JsonValue::List(items) => items.iter().map(plain).collect::<Option<_>>().map(Value::List),
        // Flags and versions are objects that hold their number.
        JsonValue::Object(_) => plain_member(json, "raw"),
    }
}
