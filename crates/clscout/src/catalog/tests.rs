//! What only the crate can reach: other machines' layouts, encoding, handles and suggestions.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Key, Kind, Property, nearest, property};
use crate::value::{
    FromValue, Layout, UNLISTED_HANDLE, Value, Version, device_handle, platform_handle,
};

const LITTLE_64: Layout = Layout { pointer_bytes: 8, big_endian: false };
const BIG_32: Layout = Layout { pointer_bytes: 4, big_endian: true };

fn typed<T: FromValue>(key: Key<T>, bytes: &[u8], layout: Layout) -> Option<T> {
    T::from_value(key.property().decode_with(bytes, layout).ok()?)
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

/// Decoding depends only on the kind, so one row of each stands for all.
fn one_row_of_each_kind() -> Vec<&'static Property> {
    let mut rows: Vec<&Property> = Vec::new();
    for row in Property::all() {
        if rows.iter().all(|seen| seen.kind() != row.kind()) {
            rows.push(row);
        }
    }
    rows
}

/// Roughly the memory that a value holds: its parts and their bytes.
fn weight(value: &Value) -> usize {
    1 + match value {
        Value::Text(text) => text.len(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Fields(fields) => fields.iter().map(|(_, value)| weight(value)).sum(),
        _ => 0,
    }
}

/// Mostly the lengths that some type has, and the bytes that mean something to some decoder.
fn answers(byte: impl Strategy<Value = u8> + Clone) -> impl Strategy<Value = Vec<u8>> {
    let length = prop_oneof![
        3 => prop::sample::select(vec![0_usize, 1, 4, 8, 12, 16, 24, 68, 88, 136, 176]),
        1 => 0_usize..300,
    ];
    let byte = prop_oneof![2 => byte, 1 => prop::sample::select(&b"\0\0\0\x01 ;\n"[..])];
    length.prop_flat_map(move |length| prop::collection::vec(byte.clone(), length))
}

fn layouts() -> impl Strategy<Value = Layout> {
    (prop_oneof![Just(4), Just(8), any::<u8>()], any::<bool>())
        .prop_map(|(pointer_bytes, big_endian)| Layout { pointer_bytes, big_endian })
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(0x00C1_5C07),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn no_answer_panics_or_outgrows_its_bytes(bytes in answers(any::<u8>()), layout in layouts()) {
        for row in one_row_of_each_kind() {
            if let Ok(value) = row.decode_with(&bytes, layout) {
                // A byte that is not UTF-8 becomes a character of three.
                prop_assert!(weight(&value) <= 4 * bytes.len() + 1, "{row}: {value:?}");
                prop_assert!(row.format(&value).len() <= 1024 * (bytes.len() + 1));
                prop_assert!(value.to_string().len() <= 1024 * (bytes.len() + 1));
            }
        }
    }

    #[test]
    fn decoding_undoes_encoding(
        ascii in answers(0..0x80_u8),
        any in answers(any::<u8>()),
        layout in layouts(),
    ) {
        for row in one_row_of_each_kind() {
            // Replacement characters could outgrow a name field of fixed size.
            let has_name_field = matches!(row.kind(), Kind::NameVersions | Kind::QueueFamilies);
            for bytes in [&ascii, if has_name_field { &ascii } else { &any }] {
                let Ok(value) = row.decode_with(bytes, layout) else { continue };
                let again = row.encode(&value, layout).map(|it| row.decode_with(&it, layout));
                prop_assert_eq!(again, Some(Ok(value)), "{}", row);
            }
        }
    }

    #[test]
    fn a_value_of_the_wrong_kind_causes_no_panic(bytes in answers(any::<u8>()), at in 0_usize..99) {
        let rows = one_row_of_each_kind();
        if let Ok(value) = rows[at % rows.len()].decode_with(&bytes, LITTLE_64) {
            for row in rows {
                row.format(&value);
                if let Some(encoded) = row.encode(&value, BIG_32) {
                    prop_assert!(row.decode_with(&encoded, BIG_32).is_ok(), "{row}: {value:?}");
                }
            }
        }
    }
}

#[test]
fn another_machines_layout_is_honoured() {
    let bytes = [0, 0, 4, 0, 0, 0, 0, 64];
    assert_eq!(typed(property::MAX_WORK_ITEM_SIZES, &bytes, BIG_32), Some(vec![1024, 64]));
    assert_eq!(typed(property::GLOBAL_MEM_SIZE, &bytes, BIG_32), Some(1024 << 32 | 64));

    let size = property::MAX_WORK_GROUP_SIZE.property();
    assert_eq!(size.encode(&Value::Integer(1024), BIG_32), Some(vec![0, 0, 4, 0]));
    assert_eq!(size.encode(&Value::Integer(1024), LITTLE_64), Some(vec![0, 4, 0, 0, 0, 0, 0, 0]));
    assert_eq!(size.encode(&Value::Integer(1 << 32), BIG_32), None);
    assert_eq!(size.encode(&Value::Integer(-1), LITTLE_64), None);
}

#[test]
fn an_odd_number_of_narrow_sizes_is_read_unless_it_looks_cut_short() {
    fn sizes(words: [u32; 3]) -> Option<Vec<usize>> {
        typed(property::MAX_WORK_ITEM_SIZES, &words.map(u32::to_le_bytes).concat(), LITTLE_64)
    }
    assert_eq!(sizes([1024, 1024, 64]), Some(vec![1024, 1024, 64]));
    assert_eq!(sizes([1024, 0, 1024]), None);
}

#[test]
fn handles_become_indices() {
    fn index(key: Key<Option<String>>, handle: u64) -> Option<String> {
        typed(key, &handle.to_le_bytes(), LITTLE_64).unwrap()
    }
    assert_eq!(index(property::PLATFORM, platform_handle(255)).as_deref(), Some("255"));
    assert_eq!(index(property::PARENT_DEVICE, device_handle(0, 4095)).as_deref(), Some("0:4095"));
    assert_eq!(index(property::PARENT_DEVICE, 0), None);
    for unlisted in [UNLISTED_HANDLE, 0x7f12_3456_7890, device_handle(0, 1 << 20)] {
        assert_eq!(index(property::PARENT_DEVICE, unlisted).as_deref(), Some("?"));
        assert_eq!(index(property::PLATFORM, unlisted).as_deref(), Some("?"));
    }

    let peers = [0, 1, 0, 2, 0xff, 0xff, 0xff, 0xff];
    assert_eq!(typed(property::P2P_DEVICES_AMD, &peers, BIG_32).unwrap(), ["0:1", "?"]);
    assert_eq!(property::PLATFORM.property().encode(&text("0:1"), BIG_32), None);
    assert_eq!(property::PARENT_DEVICE.property().encode(&text("0"), BIG_32), None);
}

#[test]
fn serialized_forms_are_encoded_too() {
    fn shown(row: &Property, value: Value) -> Option<String> {
        row.normalize(&value).map(|value| value.to_string())
    }
    let kind = property::TYPE.property();
    let names = Value::List(vec![text("CL_DEVICE_TYPE_GPU"), text("default"), text("0x100")]);
    assert_eq!(kind.normalize(&names).and_then(|flags| flags.as_u64()), Some(0x105));
    assert_eq!(shown(kind, Value::List(vec![text("tpu")])), None);
    assert_eq!(shown(kind, Value::Integer(2)).unwrap(), "CL_DEVICE_TYPE_CPU");
    assert_eq!(shown(property::LOCAL_MEM_TYPE.property(), text("Global")).unwrap(), "CL_GLOBAL");
    assert_eq!(shown(property::NUMERIC_VERSION.property(), text("3.0.1")).unwrap(), "3.0.1");
    assert_eq!(shown(property::NUMERIC_VERSION.property(), text("1024.0")), None);
    assert_eq!(shown(property::LUID.property(), text("00ff")), None);

    let dot_product = property::INTEGER_DOT_PRODUCT_CAPABILITIES.property();
    assert_eq!(
        dot_product
            .kind()
            .constants()
            .unwrap()
            .value("CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR"),
        Some(2)
    );
}

#[test]
fn a_luid_depends_on_its_flag() {
    let flag = Some(property::LUID_VALID.property());
    assert_eq!(property::LUID.property().valid_if(), flag);
    assert_eq!(property::NODE_MASK.property().valid_if(), flag);
    assert_eq!(property::UUID.property().valid_if(), None);
}

#[test]
fn versions_are_read_only_from_the_specified_form() {
    for (text, version) in [
        ("OpenCL 3.0 CUDA 13.0.100", Some((3, 0))),
        ("OpenCL C 1.2 ", Some((1, 2))),
        (" OpenCL 2.1AMD-APP (3513.0)", Some((2, 1))),
        ("OpenCL 1.2.7 build 9", Some((1, 2))),
        ("sdk-1.5.0-RC1", None),
        ("OpenCL", None),
        ("OpenCL for FPGA 20.3", None),
        ("OpenCL 99999999999.0", None),
        ("", None),
    ] {
        let version = version.map(|(major, minor)| Version::new(major, minor));
        assert_eq!(Version::from_text(text), version, "{text}");
    }
}

#[test]
fn suggestions_are_near_or_absent() {
    fn suggest(word: &str) -> Vec<String> {
        nearest(word, Property::all().map(|row| row.name().to_owned()))
    }
    assert_eq!(suggest("CL_DEVICE_GLOBAL_MEM_SIEZ")[0], "CL_DEVICE_GLOBAL_MEM_SIZE");
    assert_eq!(suggest("max-compute-unit")[0], "CL_DEVICE_MAX_COMPUTE_UNITS");
    assert_eq!(suggest("clock")[0], "CL_DEVICE_MAX_CLOCK_FREQUENCY");
    assert_eq!(suggest("vector_width").len(), 3);
    for hopeless in ["", "zebra", "___", &"é".repeat(32 * 1024)] {
        assert_eq!(suggest(hopeless), [""; 0], "{hopeless:.20}");
    }
    let words = ["gpu", "cpu", "memory", "name"].map(String::from);
    assert_eq!(nearest("memroy", words.iter().cloned()), ["memory"]);
    assert_eq!(nearest("GUP", words.iter().cloned()), ["gpu"]);
}
