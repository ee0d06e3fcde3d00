//! The JSON form: clinfo's keys and values, in a document that always parses.

use super::Multiple;
use super::cell::{self, dotted, each, field, packed};
use super::null::loader_value;
use super::plan::{DevicePlan, Plan, PlatformPlan};
use super::recorded::Recorded;
use crate::catalog::{Kind, Object, property};
use crate::formats::clinfo::node::Node;
use crate::formats::clinfo::table::{LOADER_ROWS, Row, Shape, spellings};
use crate::machine::Result;
use crate::text::escape;
use crate::value::{Value, Version};

pub(super) fn write(plan: &Plan) -> String {
    let names_only = plan.report.names_only;
    let platform = |it: &PlatformPlan| match names_only {
        true => Node::Text(it.name().unwrap_or_default()),
        false => members(plan, &it.recorded, None),
    };
    let device = |it: &DevicePlan| match names_only {
        true => Node::Text(it.recorded.text(property::NAME.property()).unwrap_or_default().into()),
        false => members(plan, &it.recorded, it.multiple.as_ref()),
    };
    let online = |it: &PlatformPlan| {
        Node::object([("online", Node::List(it.devices.iter().map(device).collect()))])
    };
    let mut document =
        vec![("platforms", Node::List(plan.platforms.iter().map(platform).collect()))];
    if !plan.platforms.is_empty() || plan.report.device.is_some() {
        document.push(("devices", Node::List(plan.platforms.iter().map(online).collect())));
    }
    if !plan.loader.rows.is_empty() {
        let rows = LOADER_ROWS.iter().map(|(_, label)| label.raw).zip(&plan.loader.rows);
        let rows = rows.filter(|(name, _)| plan.report.wants(name));
        let rows = rows.map(|(name, value)| (name, Node::Text(loader_value(name, value))));
        let exports = ("_detected_version", Node::Text(plan.loader.exports.clone()));
        document.push(("icd_loader", Node::object(rows.chain([exports]))));
    }
    // Every key is a string, so this cannot fail.
    let text = serde_json::to_string_pretty(&Node::object(document)).unwrap_or_default();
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

fn members(plan: &Plan, recorded: &Recorded, multiple: Option<&Multiple>) -> Node {
    let rows = plan.printed_rows(recorded, multiple, |row| node(row, recorded), number);
    Node::object(rows.into_iter().map(|(row, it)| (row.name(), it.unwrap_or_else(Node::Text))))
}

fn node(row: &Row, recorded: &Recorded) -> Result<Node> {
    let text = || cell::raw(row, recorded).map(Node::Text);
    let Some(property) = row.property else { return text() };
    let value = recorded.value(property)?;
    let names = || cell::names(row, recorded, &value, false);
    Ok(match (property.kind(), &value) {
        // clinfo pads this key for devices, and scripts have had to as well.
        (_, Value::Version(it)) if recorded.object == Object::Device => version(" raw ", *it),
        (_, Value::Version(it)) => version("raw", *it),
        (_, Value::Flags(it)) => {
            flags(it.bits(), row.words().map_or("capabilities", |words| words.member), names())
        }
        (Kind::Enums(_), _) => texts(names()),
        (Kind::NameVersions, _) => {
            let pairs = cell::versions(&value);
            Node::Object(pairs.map(|it| (it.name().into(), version("raw", it.version()))).collect())
        }
        (Kind::QueueFamilies, _) => Node::Object(each(&value, family)),
        (Kind::Words | Kind::Semicolons | Kind::Text | Kind::Enum(_), _) => text()?,
        (Kind::Luid | Kind::PciBusInfo | Kind::Topology, _) => text()?,
        _ if matches!(row.shape, Shape::Interops) => text()?,
        _ => plain(&value),
    })
}

fn plain(value: &Value) -> Node {
    match value {
        Value::Bool(yes) => Node::Bool(*yes),
        Value::Integer(number) => Node::Number(*number),
        Value::List(items) => Node::List(items.iter().map(plain).collect()),
        Value::Fields(fields) => Node::object(fields.iter().map(|(name, it)| (*name, plain(it)))),
        Value::Flags(it) => flags(it.bits(), "capabilities", it.names().map(Into::into).collect()),
        _ => Node::Text(value.to_string()),
    }
}

fn number(number: u64) -> Node {
    Node::Number(number.into())
}

fn texts(names: Vec<String>) -> Node {
    Node::List(names.into_iter().map(Node::Text).collect())
}

fn version(key: &str, version: Version) -> Node {
    Node::object([(key, number(packed(version))), ("version", Node::Text(dotted(version)))])
}

fn flags(bits: u64, key: &str, names: Vec<String>) -> Node {
    Node::object([("raw", number(bits)), (key, texts(names))])
}

fn family(family: &Value) -> (String, Node) {
    let [properties, capabilities] = cell::family_flags(family, false);
    let members = Node::object([
        ("count", plain(field(family, "count"))),
        (spellings::FAMILY_KEYS[0], flags(properties.0, "properties", properties.1)),
        (spellings::FAMILY_KEYS[1], flags(capabilities.0, "capabilities", capabilities.1)),
    ]);
    (field(family, "name").to_string(), members)
}
