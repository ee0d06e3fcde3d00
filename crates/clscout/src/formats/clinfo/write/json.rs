//! The JSON form: clinfo's keys and values, in a document that always parses.

use super::Multiple;
use super::plan::{DevicePlan, PlatformPlan, ReportPlan};
use super::raw::{self, dotted, each, field, packed};
use super::recorded::RecordedAnswers;
use super::trailer::loader_value;
use crate::catalog::{Kind, Object, property};
use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::table::{LOADER_ROWS, Notation, Row, spellings};
use crate::machine::Result;
use crate::text::escape;
use crate::value::{Value, Version};

pub(super) fn write(plan: &ReportPlan) -> String {
    let names_only = plan.report.names_only;
    let platform = |it: &PlatformPlan| match names_only {
        true => JsonValue::Text(it.name().unwrap_or_default()),
        false => members(plan, &it.recorded, None),
    };
    let device = |it: &DevicePlan| match names_only {
        true => {
            JsonValue::Text(it.recorded.text(property::NAME.property()).unwrap_or_default().into())
        }
        false => members(plan, &it.recorded, it.multiple.as_ref()),
    };
    let online = |it: &PlatformPlan| {
        JsonValue::object([("online", JsonValue::List(it.devices.iter().map(device).collect()))])
    };
    let mut document =
        vec![("platforms", JsonValue::List(plan.platforms.iter().map(platform).collect()))];
    if !plan.platforms.is_empty() || plan.report.device.is_some() {
        document.push(("devices", JsonValue::List(plan.platforms.iter().map(online).collect())));
    }
    if !plan.loader.rows.is_empty() {
        let rows = LOADER_ROWS.iter().map(|(_, label)| label.raw).zip(&plan.loader.rows);
        let rows = rows.filter(|(name, _)| plan.report.wants(name));
        let rows = rows.map(|(name, value)| (name, JsonValue::Text(loader_value(name, value))));
        let exports = ("_detected_version", JsonValue::Text(plan.loader.exports.clone()));
        document.push(("icd_loader", JsonValue::object(rows.chain([exports]))));
    }
    // Every key is a string, so this cannot fail.
    let text = serde_json::to_string_pretty(&JsonValue::object(document)).unwrap_or_default();
    without_controls(&text) + "\n"
}

/// JSON allows DEL, C1 codes and direction overrides as they are; a terminal should not get them.
fn without_controls(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        if c < '\x7f' || escape(c.encode_utf8(&mut [0; 4])).starts_with(c) {
            safe.push(c);
        } else {
            safe += &format!("\\u{:04x}", u32::from(c));
        }
    }
    safe
}

fn members(
    plan: &ReportPlan,
    recorded: &RecordedAnswers,
    multiple: Option<&Multiple>,
) -> JsonValue {
    let rows = plan.printed_rows(recorded, multiple, |row| node(row, recorded), number);
    JsonValue::object(
        rows.into_iter().map(|(row, it)| (row.name(), it.unwrap_or_else(JsonValue::Text))),
    )
}

fn node(row: &Row, recorded: &RecordedAnswers) -> Result<JsonValue> {
    let text = || raw::text(row, recorded).map(JsonValue::Text);
    let Some(property) = row.property else { return text() };
    let value = recorded.value(property)?;
    let names = || raw::names(row, recorded, &value, false);
    Ok(match (property.kind(), &value) {
        // clinfo pads this key for devices, and scripts have had to as well.
        (_, Value::Version(it)) if recorded.object == Object::Device => version(" raw ", *it),
        (_, Value::Version(it)) => version("raw", *it),
        (_, Value::Flags(it)) => flags(
            it.bits(),
            row.value_names().map_or("capabilities", |words| words.json_key),
            names(),
        ),
        (Kind::Enums(_), _) => texts(names()),
        (Kind::NameVersions, _) => {
            let pairs = raw::versions(&value);
            JsonValue::Object(
                pairs.map(|it| (it.name().into(), version("raw", it.version()))).collect(),
            )
        }
        (Kind::QueueFamilies, _) => JsonValue::Object(each(&value, family)),
        (Kind::Words | Kind::Semicolons | Kind::Text | Kind::Enum(_), _) => text()?,
        (Kind::Luid | Kind::PciBusInfo | Kind::Topology, _) => text()?,
        _ if matches!(row.notation, Notation::Interops) => text()?,
        _ => plain(&value),
    })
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

fn family(family: &Value) -> (String, JsonValue) {
    let [properties, capabilities] = raw::family_flags(family, false);
    let members = JsonValue::object([
        ("count", plain(field(family, "count"))),
        (spellings::FAMILY_KEYS[0], flags(properties.0, "properties", properties.1)),
        (spellings::FAMILY_KEYS[1], flags(capabilities.0, "capabilities", capabilities.1)),
    ]);
    (field(family, "name").to_string(), members)
}
