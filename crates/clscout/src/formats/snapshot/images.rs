//! Image formats in JSON.

use std::fmt;

use schemars::JsonSchema;
use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::record::{CHANNEL_ORDER, CHANNEL_TYPE, FormatRecord, ImageType};
use crate::value::{Constants, Enum};

/// One `cl_image_format`, and for each kind of access the types of image that can have it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ImageFormat")]
pub(super) struct FormatEntry {
    /// A name such as `CL_RGBA`, or a number such as `0x10c4`. Names are those of format 1.
    #[serde(serialize_with = "write_order", deserialize_with = "read_order")]
    #[schemars(with = "String")]
    channel_order: u32,
    /// A name such as `CL_FLOAT`, or a number.
    #[serde(serialize_with = "write_type", deserialize_with = "read_type")]
    #[schemars(with = "String")]
    channel_type: u32,
    /// `CL_MEM_READ_ONLY`
    #[serde(default)]
    read_only: Images,
    /// `CL_MEM_WRITE_ONLY`
    #[serde(default)]
    write_only: Images,
    /// `CL_MEM_READ_WRITE`
    #[serde(default)]
    read_write: Images,
    /// `CL_MEM_KERNEL_READ_AND_WRITE`
    #[serde(default)]
    kernel_read_and_write: Images,
}

impl From<&FormatRecord> for FormatEntry {
    fn from(&FormatRecord { channel_order, channel_type, support }: &FormatRecord) -> Self {
        let [read_only, write_only, read_write, kernel_read_and_write] = support.map(Images);
        Self {
            channel_order,
            channel_type,
            read_only,
            write_only,
            read_write,
            kernel_read_and_write,
        }
    }
}

impl From<FormatEntry> for FormatRecord {
    fn from(entry: FormatEntry) -> Self {
        let FormatEntry { channel_order, channel_type, .. } = entry;
        let support =
            [entry.read_only, entry.write_only, entry.read_write, entry.kernel_read_and_write];
        Self { channel_order, channel_type, support: support.map(|images| images.0) }
    }
}

fn write_order<S: Serializer>(order: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    Enum::new((*order).into(), &CHANNEL_ORDER).serialize(serializer)
}

fn write_type<S: Serializer>(data_type: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    Enum::new((*data_type).into(), &CHANNEL_TYPE).serialize(serializer)
}

fn read_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    read_constant(&CHANNEL_ORDER, deserializer)
}

fn read_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    read_constant(&CHANNEL_TYPE, deserializer)
}

fn read_constant<'de, D: Deserializer<'de>>(
    names: &Constants,
    deserializer: D,
) -> Result<u32, D::Error> {
    let text = String::deserialize(deserializer)?;
    let named = names.entries.iter().find(|(_, name)| *name == text);
    (named.and_then(|(value, _)| u32::try_from(*value).ok()))
        .or_else(|| u32::from_str_radix(text.strip_prefix("0x")?, 16).ok())
        .ok_or_else(|| D::Error::custom(format!("`{text}` is not a {}", names.c_type)))
}

/// Any of `1d`, `1d_buffer`, `1d_array`, `2d`, `2d_array` and `3d`.
#[derive(Default, JsonSchema)]
#[schemars(rename = "ImageTypes")]
struct Images(#[schemars(with = "Vec<String>")] u8);

impl Serialize for Images {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(ImageType::among(self.0).map(ImageType::as_str))
    }
}

impl<'de> Deserialize<'de> for Images {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(0))
    }
}

impl<'de> Visitor<'de> for Images {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of image types")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(name) = list.next_element::<&str>()? {
            let known = ImageType::ALL.iter().find(|image| image.as_str() == name);
            self.0 |= known.map_or(0, |image| image.bit());
        }
        Ok(self)
    }
}
