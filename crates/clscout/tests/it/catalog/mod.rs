//! The shape of the catalogue, and finding things in it.

mod answers;
mod bindings;
mod docs;
mod recording;
mod registry;

use std::collections::HashSet;

use clscout::{Object, Property, Unit, Version, property};

#[test]
fn every_row_is_found_by_its_id_and_by_every_spelling_of_every_name() {
    for row in Property::all() {
        let found = |name: &str| Property::by_name(row.object(), name).map(Property::name);
        assert_eq!(Property::by_id(row.object(), row.id()).map(Property::name), Some(row.name()));
        for name in row.names() {
            assert_eq!(found(name), Some(row.name()));
            assert_eq!(found(&name.to_lowercase()), Some(row.name()));
            assert_eq!(found(name.trim_start_matches("CL_")), Some(row.name()));
            if let Some(short) = name.strip_prefix("CL_DEVICE_") {
                assert_eq!(found(short), Some(row.name()));
            }
        }
    }
}

#[test]
fn a_name_belongs_to_its_object() {
    let found = |object, name| Property::by_name(object, name).map(Property::name);
    assert_eq!(found(Object::Device, " Name\r"), Some("CL_DEVICE_NAME"));
    assert_eq!(found(Object::Platform, "name"), Some("CL_PLATFORM_NAME"));
    assert_eq!(found(Object::Device, "driver_version"), Some("CL_DRIVER_VERSION"));
    assert_eq!(found(Object::ProgramBuild, "build_log"), Some("CL_PROGRAM_BUILD_LOG"));
    assert_eq!(found(Object::Buffer, "size"), Some("CL_MEM_SIZE"));
    let long = "x".repeat(1 << 16);
    for unknown in ["CL_PLATFORM_NAME", "", "CL_DEVICE_", "nam", "näme", &long] {
        assert_eq!(found(Object::Device, unknown), None);
    }
    assert_eq!(Property::by_id(Object::Platform, property::NAME.property().id()), None);
}

#[test]
fn rows_come_group_by_group_with_distinct_labels() {
    assert!(Property::all().is_sorted_by_key(Property::group));
    let mut labels = HashSet::new();
    for row in Property::all() {
        assert!(labels.insert((row.group(), row.label())), "{row} repeats a label");
        assert!(row.label().len() <= 40, "{row} has a long label");
    }
}

#[test]
fn an_id_that_old_drivers_use_for_something_else_is_gated() {
    // AMD's OpenCL 2.0 devices answer this one with their build number.
    let row = Property::by_id(Object::Device, 0x105E).unwrap();
    assert_eq!(row.since(), Some(Version::new(3, 0)));
    assert_eq!(row.extensions(), ["cl_khr_extended_versioning"]);

    for row in Property::all().filter(|row| row.id() >= 0x2000) {
        assert!(!row.extensions().is_empty(), "{row} would be read on any vendor's device");
    }
}

#[test]
fn sizes_take_the_largest_unit_that_fits() {
    for (bytes, text) in [
        (0, "0 bytes"),
        (1, "1 byte"),
        (1023, "1023 bytes"),
        (1024, "1 KiB"),
        (1536, "1.5 KiB"),
        ((1 << 20) - 1, "1.0 MiB"),
        (4 << 30, "4 GiB"),
        (u64::MAX, "16.0 EiB"),
    ] {
        assert_eq!(Unit::Bytes.format(bytes), text);
    }
    assert_eq!(Unit::KiB.format(u64::MAX), "16384.0 EiB");
}

#[test]
fn versions_parse_strictly_and_compare_by_number() {
    let parse = |text: &str| text.parse::<Version>().ok();
    assert_eq!(parse("3"), Some(Version::new(3, 0)));
    assert_eq!(parse(" 3.0.0 "), Some(Version::new(3, 0)));
    assert_eq!(parse("1.2.3"), Some(Version::new(1, 2).with_patch(3)));
    assert!(parse("2.10") > parse("2.9.9"));
    for bad in ["", "3.", ".1", "+3", "1.2.3.4", "3.x", "4294967296"] {
        assert_eq!(parse(bad), None, "{bad}");
    }
}
