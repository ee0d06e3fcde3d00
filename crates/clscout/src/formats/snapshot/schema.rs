//! The JSON Schema, from the document's types and the catalogue.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, json};

use super::document::Document;
use super::value::Integer;
use crate::catalog::{Kind, Object, Property};

/// The JSON Schema (draft 2020-12) of the snapshots that this version writes.
///
/// ```
/// assert!(clscout::snapshot::schema().contains("CL_DEVICE_GLOBAL_MEM_SIZE"));
/// ```
pub fn schema() -> String {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Document>().as_value())
}

pub(super) fn properties(object: Object, generator: &mut SchemaGenerator) -> Schema {
    let integer = generator.subschema_for::<Integer>();
    let mut properties = Map::new();
    for property in Property::all().filter(|property| property.object() == object) {
        let mut schema = value_schema(property.kind(), &integer);
        let (label, id, c_type) = (property.label(), property.id(), property.c_type());
        schema.insert("description".to_owned(), format!("{label} (0x{id:04X}, {c_type})").into());
        properties.insert(property.name().to_owned(), schema.into());
    }
    json_schema!({
        "description": "The values of the provided queries, by registry name, in the driver's units.",
        "type": "object",
        "properties": properties,
    })
}

fn value_schema(kind: Kind, integer: &Schema) -> Schema {
    use Kind::*;

    let text = json!({ "type": "string" });
    let structure = json!({ "type": "object", "required": kind.fields() });
    match kind {
        Bool => json_schema!({ "type": "boolean" }),
        Int | Uint | Ulong | Size | Handle => integer.clone(),
        Ints | Uints | Sizes | PointerProperties | UlongProperties => list(json!(integer)),
        Text | Log | Version | Enum(_) | Uuid | Luid | Bytes => json_schema!({ "type": "string" }),
        Words | Semicolons | CStrings | Flags(_) | Enums(_) | Devices => list(text),
        FlagsArray(_) => list(list(text).into()),
        Platform | Device => json_schema!({ "type": ["string", "array"], "maxItems": 0 }),
        PciBusInfo | Topology | DotProduct => {
            json_schema!({ "type": "object", "required": kind.fields() })
        }
        NameVersions | QueueFamilies => list(structure),
    }
}

fn list(items: serde_json::Value) -> Schema {
    json_schema!({ "type": "array", "items": items })
}
