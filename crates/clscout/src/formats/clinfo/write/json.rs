//! The JSON form: clinfo's keys and values, in a document that always parses.

use super::Multiple;
use super::plan::{DevicePlan, PlatformPlan, ReportPlan};
use super::raw::{self, dotted, field, map_items, packed};
use super::recorded::RecordedAnswers;
use super::trailer::loader_value;
use crate::catalog::{Kind, Object, property};
use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::table::{Dialect, LOADER_ROWS, Notation, Row, spellings};
use crate::machine::Result;
use crate::text::escape_json;
use crate::value::{Value, Version};

pub(super) fn write(plan: &ReportPlan) -> String {
    let platforms = plan.platforms.iter().map(|it| platform(plan, it)).collect();
    let mut document = vec![("platforms", JsonValue::List(platforms))];
    if !plan.platforms.is_empty() || plan.report.device.is_some() {
        let devices = plan.platforms.iter().map(|it| devices_of(plan, it)).collect();
        document.push(("devices", JsonValue::List(devices)));
    }
    if !plan.loader.rows.is_empty() {
        document.push(("icd_loader", loader(plan)));
    }
    // Every key is a string, so this cannot fail.
    let text = serde_json::to_string_pretty(&JsonValue::object(document)).unwrap_or_default();
    format!("{}\n", escape_json(&text))
}

fn platform(plan: &ReportPlan, platform: &PlatformPlan) -> JsonValue {
    if plan.report.names_only {
        return JsonValue::Text(platform.name().unwrap_or_default());
    }
    rows(plan, &platform.recorded, None)
}

fn devices_of(plan: &ReportPlan, platform: &PlatformPlan) -> JsonValue {
    let devices = platform.devices.iter().map(|it| device(plan, it)).collect();
    JsonValue::object([("online", JsonValue::List(devices))])
}

fn device(plan: &ReportPlan, device: &DevicePlan) -> JsonValue {
    if plan.report.names_only {
        let name = device.recorded.text(property::NAME.property()).unwrap_or_default();
        return JsonValue::Text(name.into());
    }
    rows(plan, &device.recorded, device.multiple.as_ref())
}

fn loader(plan: &ReportPlan) -> JsonValue {
    let mut members = Vec::new();
    for (row, answer) in LOADER_ROWS.iter().zip(&plan.loader.rows) {
        let name = row.label.raw;
        if plan.report.matches_filter(name) {
            members.push((name, JsonValue::Text(loader_value(name, answer))));
        }
    }
    members.push(("_detected_version", JsonValue::Text(plan.loader.exports.clone())));
    JsonValue::object(members)
}

/// The rows of a platform or device as one object. A failure is a string in place of the value.
fn rows(plan: &ReportPlan, recorded: &RecordedAnswers, multiple: Option<&Multiple>) -> JsonValue {
    let rows = plan.printed_rows(recorded, multiple, |row| row_value(row, recorded), number);
    JsonValue::object(
        rows.into_iter().map(|it| (it.row.name(), it.value.unwrap_or_else(JsonValue::Text))),
    )
}

fn row_value(row: &Row, recorded: &RecordedAnswers) -> Result<JsonValue> {
    let Some(property) = row.property else { return raw_text(row, recorded) };
    let value = recorded.value(property)?;
    Ok(match (property.kind(), &value) {
        // clinfo pads this key for devices, so scripts look it up with the spaces
        // (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L1706>).
        (_, Value::Version(it)) if recorded.object == Object::Device => version(" raw ", *it),
        (_, Value::Version(it)) => version("raw", *it),
        (_, Value::Flags(it)) => {
            let key = row.value_names().map_or("capabilities", |names| names.json_key);
            flags(it.bits(), key, raw::names(row, recorded, &value, Dialect::Raw))
        }
        (Kind::Enums(_), _) => texts(raw::names(row, recorded, &value, Dialect::Raw)),
        (Kind::NameVersions, _) => {
            let pairs = raw::versions(&value);
            JsonValue::Object(
                pairs.map(|it| (it.name().into(), version("raw", it.version()))).collect(),
            )
        }
        (Kind::QueueFamilies, _) => JsonValue::Object(map_items(&value, queue_family)),
        (Kind::Words | Kind::Semicolons | Kind::Text | Kind::Enum(_), _) => {
            raw_text(row, recorded)?
        }
        (Kind::Luid | Kind::PciBusInfo | Kind::Topology, _) => raw_text(row, recorded)?,
        _ if matches!(row.notation, Notation::Interops) => raw_text(row, recorded)?,
        _ => plain(&value),
    })
}

fn raw_text(row: &Row, recorded: &RecordedAnswers) -> Result<JsonValue> {
    raw::text(row, recorded).map(JsonValue::Text)
}

fn plain(value: &Value) -> JsonValue {
    match value {
        Value::Bool(yes) => JsonValue::Bool(*yes),
        Value::Integer(number) => JsonValue::Number(*number),
        Value::List(items) => JsonValue::List(items.iter().map(plain).collect()),
        Value::Fields(fields) => {
            JsonValue::object(fields.iter().map(|(name, it)| (*name, plain(it))))
        }
        Value::Flags(it) => flags(it.bits(), "capabilities", it.names().map(Into::into).collect()),
        _ => JsonValue::Text(value.to_string()),
    }
}

fn number(number: u64) -> JsonValue {
    JsonValue::Number(number.into())
}

fn texts(names: Vec<String>) -> JsonValue {
    JsonValue::List(names.into_iter().map(JsonValue::Text).collect())
}

fn version(key: &str, version: Version) -> JsonValue {
    JsonValue::object([
        (key, number(packed(version))),
        ("version", JsonValue::Text(dotted(version))),
    ])
}

fn flags(bits: u64, key: &str, names: Vec<String>) -> JsonValue {
    JsonValue::object([("raw", number(bits)), (key, texts(names))])
}

/// A queue family as a member of an object, with its name as the key.
fn queue_family(family: &Value) -> (String, JsonValue) {
    let properties = raw::family_properties(family, Dialect::Raw);
    let capabilities = raw::family_capabilities(family, Dialect::Raw);
    let members = JsonValue::object([
        ("count", plain(field(family, "count"))),
        (spellings::FAMILY_PROPERTIES_KEY, flags(properties.bits, "properties", properties.names)),
        (
            spellings::FAMILY_CAPABILITIES_KEY,
            flags(capabilities.bits, "capabilities", capabilities.names),
        ),
    ]);
    (field(family, "name").to_string(), members)
}
