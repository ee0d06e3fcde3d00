//! The sections after the last device: the NULL platform's, and the loader's.

use super::human::below;
use super::text::line;
use crate::catalog::Object;
use crate::clinfo::jobs::{Named, NullAnswers};
use crate::clinfo::table::{NULL_HEADING, rows_of};
use crate::error::Code;
use crate::text::escape;

/// The misspelling is clinfo's.
const NO_OTHER: &str = "<error: no devices in non-default plaforms>";

pub(super) fn section(null: &NullAnswers) -> String {
    let success = |result: &Result<Named, i32>| {
        result.as_ref().map_or_else(failure, |it| format!("Success [{}]", escape(&it.suffix)))
    };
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
    for (kind, result) in &null.by_type {
        let value = result.as_ref().map_or_else(failure, |(platform, devices)| {
            let head =
                format!("Success ({})", devices.len()) + &named(Object::Platform, &platform.name);
            devices.iter().fold(head, |text, name| text + &named(Object::Device, name))
        });
        lines.push(line(&format!("clCreateContextFromType(NULL, {kind})"), &value));
    }
    lines.join("\n") + "\n"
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
