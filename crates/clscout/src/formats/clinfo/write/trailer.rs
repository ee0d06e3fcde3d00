//! The sections after the last device: the NULL platform's, and the loader's.

use super::human::below;
use super::text::line;
use crate::catalog::Object;
use crate::collect::loader::{NullAnswers, PlatformName, Reply};
use crate::formats::clinfo::table::{NULL_HEADING, rows_of, spellings::DEVICE_TYPES};
use crate::text::escape;
use crate::value::Code;

/// The misspelling is clinfo's.
const NO_OTHER: &str = "<error: no devices in non-default plaforms>";

/// The types of device that a context is tried for, in the order of their lines.
pub(super) fn device_type_bits() -> Vec<u64> {
    // The word for every type has this bit in clinfo's table, and all of them in a call.
    const ALL: u64 = 1 << 5;
    let bits = DEVICE_TYPES.all.iter().rev().map(|word| word.value);
    bits.map(|bits| if bits == ALL { 0xFFFF_FFFF } else { bits }).collect()
}

pub(super) fn section(null: &NullAnswers) -> String {
    let name = null.name.as_ref().map_or_else(failure, |name| escape(name).into_owned());
    let mut lines = vec![
        NULL_HEADING.to_owned(),
        line("clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)", &name),
        line("clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)", &success(&null.listed)),
        line("clCreateContext(NULL, ...) [default]", &success(&null.context)),
    ];
    let other = null.other_context.as_ref().map(|other| match other {
        Err(code) if Code::new(*code) == Code::DEVICE_NOT_FOUND => NO_OTHER.to_owned(),
        other => success(other),
    });
    lines.extend(other.map(|value| line("clCreateContext(NULL, ...) [other]", &value)));
    for (word, result) in DEVICE_TYPES.all.iter().rev().zip(&null.by_type) {
        let kind = DEVICE_TYPES.raw(word).unwrap_or_default();
        let value =
            result.as_ref().map_or_else(failure, |(platform, names)| members(platform, names));
        lines.push(line(&format!("clCreateContextFromType(NULL, {kind})"), &value));
    }
    lines.join("\n") + "\n"
}

fn success(result: &Reply<PlatformName>) -> String {
    result
        .as_ref()
        .map_or_else(failure, |platform| format!("Success [{}]", escape(&platform.suffix)))
}

/// What a context holds, with a line for its platform and one for each device.
fn members(platform: &PlatformName, devices: &[String]) -> String {
    let mut text =
        format!("Success ({})", devices.len()) + &named(Object::Platform, &platform.name);
    text.extend(devices.iter().map(|name| named(Object::Device, name)));
    text
}

/// The name is the first row of a platform and of a device.
fn named(object: Object, name: &str) -> String {
    below(rows_of(object).first().map_or("", |row| row.label), &escape(name))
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
