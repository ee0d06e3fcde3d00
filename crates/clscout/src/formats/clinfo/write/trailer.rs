//! Writes the two sections after the last device. The first shows what the loader does with calls
//! that name no platform (the NULL platform), and the second is the loader's account of itself.

use super::human::sub_line;
use super::text::line;
use crate::catalog::Object;
use crate::collect::loader::{NullAnswers, PlatformName, Reply};
use crate::formats::clinfo::table::{NULL_HEADING, rows_of, spellings::DEVICE_TYPES};
use crate::text::escape;
use crate::value::Code;

/// The misspelling is clinfo's
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L4298>).
const NO_OTHER: &str = "<error: no devices in non-default plaforms>";

/// The types of device that a context is tried for, in the order of their lines.
pub(super) fn device_type_bits() -> Vec<u64> {
    // `DEVICE_TYPES` gives `CL_DEVICE_TYPE_ALL` this one bit, but a call needs its real value.
    const ALL: u64 = 1 << 5;
    let bits = DEVICE_TYPES.all.iter().rev().map(|named| named.value);
    bits.map(|bits| if bits == ALL { 0xFFFF_FFFF } else { bits }).collect()
}

pub(super) fn null_platform_section(null: &NullAnswers) -> String {
    let name = null.name.as_ref().map_or_else(failure, |name| escape(name).into_owned());
    let mut lines = vec![
        NULL_HEADING.to_owned(),
        line("clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)", &name),
        line("clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)", &outcome(&null.listed)),
        line("clCreateContext(NULL, ...) [default]", &outcome(&null.context)),
    ];
    if let Some(reply) = &null.other_context {
        let value = match reply {
            Err(code) if Code::new(*code) == Code::DEVICE_NOT_FOUND => NO_OTHER.to_owned(),
            _ => outcome(reply),
        };
        lines.push(line("clCreateContext(NULL, ...) [other]", &value));
    }
    for (device_type, reply) in DEVICE_TYPES.all.iter().rev().zip(&null.by_type) {
        let type_name = DEVICE_TYPES.raw(device_type).unwrap_or_default();
        let value = match reply {
            Ok((platform, devices)) => context_contents(platform, devices),
            Err(code) => failure(code),
        };
        lines.push(line(&format!("clCreateContextFromType(NULL, {type_name})"), &value));
    }
    lines.join("\n") + "\n"
}

fn outcome(reply: &Reply<PlatformName>) -> String {
    match reply {
        Ok(platform) => format!("Success [{}]", escape(&platform.suffix)),
        Err(code) => failure(code),
    }
}

/// What a context holds, with a line for its platform and one for each device.
fn context_contents(platform: &PlatformName, devices: &[String]) -> String {
    let mut text = format!("Success ({})", devices.len());
    text += &name_line(Object::Platform, &platform.name);
    for device in devices {
        text += &name_line(Object::Device, device);
    }
    text
}

fn name_line(object: Object, name: &str) -> String {
    // The name is the first row of a platform and of a device.
    sub_line(rows_of(object).first().map_or("", |row| row.label), &escape(name))
}

fn failure(code: &i32) -> String {
    match Code::new(*code) {
        Code::INVALID_PLATFORM => "No platform".to_owned(),
        Code::DEVICE_NOT_FOUND => "No devices found in platform".to_owned(),
        Code::DEVICE_NOT_AVAILABLE => "No devices available in platform".to_owned(),
        Code::INVALID_DEVICE_TYPE | Code::INVALID_VALUE => {
            "Invalid device type for platform".to_owned()
        }
        _ => format!("<checkNullBehavior : error {code}>"),
    }
}

pub(super) fn loader_value(name: &str, value: &Result<String, i32>) -> String {
    value.clone().unwrap_or_else(|code| format!("<oclIcdProps: get {name} : error {code}>"))
}
