//! Whatever a driver answers comes back from a snapshot, byte for byte.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::catalog::{Object, Property};
use crate::machine::Discovery;
use crate::record::{
    Answer, Answers, DeepRecord, DeviceRecord, FormatRecord, Origin, PlatformRecord, Record,
    Silence,
};
use crate::snapshot::{Snapshot, read_from};
use crate::value::{Code, Layout};

/// Sizes that real types have, filled so that many of them decode.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    const LIKELY: &[u8] = b"\0\0\0\0\0\0\x01\x02\xff\xffab; \n\x1b\x7f\"\\\xc2\x9b";
    let sizes = select(vec![0_usize, 1, 3, 4, 4, 4, 8, 8, 8, 12, 16, 24, 68, 88, 136]);
    sizes.prop_perturb(|size, mut random| {
        fn byte([choice, any, ..]: [u8; 4]) -> u8 {
            *LIKELY.get(usize::from(choice % 24)).unwrap_or(&any)
        }
        (0..size).map(|_| byte(random.next_u32().to_le_bytes())).collect()
    })
}

fn answers(object: Object) -> impl Strategy<Value = Answers> {
    let known: Vec<_> =
        Property::all().filter(|p| p.object() == object).map(Property::id).collect();
    let answer = prop_oneof![
        16 => bytes().prop_map(Answer::Bytes),
        2 => select(vec![-30, -33, -9999, 7, i32::MIN]).prop_map(|c| Answer::Failed(Code::new(c))),
        1 => any::<u64>().prop_map(Answer::TooLarge),
        1 => select(vec![Silence::Crashed, Silence::Hung, Silence::NotAsked]).prop_map(Answer::Silent),
    ];
    btree_map(prop_oneof![20 => select(known), 1 => any::<u32>()], answer, 0..120)
}

fn deep() -> impl Strategy<Value = DeepRecord> {
    let format = (0x10B0..0x10C8_u32, 0x10D0..0x10F0_u32, [0..64_u8, 0..64, 0..64, 0..64]);
    let format = format.prop_map(|(channel_order, channel_type, support)| FormatRecord {
        channel_order,
        channel_type,
        support,
    });
    (any::<Option<u64>>(), proptest::option::of(vec(format, 0..6)), vec(".{0,9}", 0..2)).prop_map(
        |(kernel_multiple, formats, errors)| DeepRecord {
            kernel_multiple,
            image_formats: formats.map(|formats| crate::record::merged(formats.into_iter())),
            errors,
        },
    )
}

fn record() -> impl Strategy<Value = Record> {
    let devices = btree_map(0..4096_usize, (answers(Object::Device), deep()), 0..3);
    let platforms = btree_map(0..256_usize, (answers(Object::Platform), devices), 0..3);
    (platforms, select(vec![4_u8, 8]), any::<bool>()).prop_map(
        |(platforms, pointer_bytes, big_endian)| {
            let mut record = Record::new(Origin::File("file".to_owned()));
            record.layout = Layout { pointer_bytes, big_endian };
            for (index, (answers, devices)) in platforms {
                let devices = devices
                    .into_iter()
                    .map(|(index, (answers, deep))| DeviceRecord {
                        index,
                        answers,
                        deep,
                        ..Default::default()
                    })
                    .collect();
                record.platforms.push(PlatformRecord {
                    index,
                    answers,
                    devices,
                    ..Default::default()
                });
            }
            record
        },
    )
}

/// As a tool would write it that holds numbers as doubles and sorts keys.
fn through_jq(json: &str) -> String {
    fn round(value: &mut serde_json::Value) {
        use serde_json::Value::{Array, Number, Object};
        match value {
            Number(number) if number.as_u64() > Some(1 << 53) => *value = number.as_f64().into(),
            Array(items) => items.iter_mut().for_each(round),
            Object(map) => map.values_mut().for_each(round),
            _ => {}
        }
    }
    let mut document = serde_json::from_str(json).unwrap();
    round(&mut document);
    document.sort_all_objects();
    document.to_string()
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn nothing_is_lost(record in record()) {
        let json = Snapshot::new(&Discovery::from_record(record.clone())).to_string();
        prop_assert_eq!(crate::text::escape_lines(&json), json.as_str());
        for text in [through_jq(&json), json] {
            let read = read_from(text.as_bytes(), "file").unwrap();
            prop_assert_eq!(&*read.record(), &record);
        }
    }

    #[test]
    fn a_machine_does_not_differ_from_itself_or_its_redacted_copy(record in record()) {
        let machine = Discovery::from_record(record);
        let json = Snapshot::new(&machine).redacted().to_string();
        for copy in [machine.clone(), read_from(json.as_bytes(), "copy").unwrap()] {
            let diff = crate::diff::Diff::new(&machine, &copy);
            prop_assert!(diff.is_empty(), "{diff:?}");
        }
    }
}
