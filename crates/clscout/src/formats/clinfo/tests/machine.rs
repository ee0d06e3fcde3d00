//! Random machines.

use proptest::prelude::*;
use proptest::test_runner::TestRng;

use crate::catalog::{Kind, Object, Property, property as p};
use crate::formats::clinfo::table::{Dialect, Notation, Row, rows_of};
use crate::record::{Answer, Answers, DeviceRecord, Origin, PlatformRecord, Record};
use crate::value::{Code, Layout, Value};

pub const LAYOUT: Layout = Layout { pointer_bytes: 8, big_endian: false };

const WORDS: [&str; 8] =
    ["Radeon(TM)", "RTX", "4090", "gfx90a:xnack-", "(LLVM", "15.0,", "x)", "\"Pro\""];
const EXTENSIONS: [&str; 4] = ["cl_khr_icd", "cl_khr_fp64", "cl_khr_fp16", "cl_khr_spir"];

/// One to three platforms. The first has devices, and the others may have none.
pub fn random(rng: &mut TestRng) -> Record {
    let mut record = Record { layout: LAYOUT, ..Record::new(Origin::File("made up".into())) };
    for index in 0..rng.random_range(1..=3) {
        let mut platform =
            PlatformRecord { index, answers: answers(Object::Platform, rng), ..Default::default() };
        for index in 0..rng.random_range(usize::from(index == 0)..=2) {
            let mut device =
                DeviceRecord { index, answers: answers(Object::Device, rng), ..Default::default() };
            device.deep.kernel_multiple = Some(rng.random_range(1..=64));
            platform.devices.push(device);
        }
        record.platforms.push(platform);
    }
    record
}

/// Replaces every answer with bytes of a plausible length.
pub fn scramble(record: &mut Record, rng: &mut TestRng) {
    for platform in &mut record.platforms {
        let devices = platform.devices.iter_mut().flat_map(|device| device.answers.values_mut());
        for answer in devices.chain(platform.answers.values_mut()) {
            let length = [0, 1, 4, 8, 16, 24, 68, 88, 136][rng.random_range(0..9)];
            *answer = Answer::Bytes((0..length).map(|_| rng.random()).collect());
        }
    }
}

fn answers(object: Object, rng: &mut TestRng) -> Answers {
    let rows = rows_of(object).iter().filter(|row| row.is_in(Dialect::Raw));
    let answer = |row: &Row| {
        let property = row.property?;
        // Of the rows that the human form joins, a failure hides the others.
        let may_fail =
            row.is_in(Dialect::Human) && !matches!(property.kind(), Kind::Text | Kind::Words);
        let answer = match may_fail && rng.random_ratio(1, 10) {
            true => Answer::Failed(Code::new(-rng.random_range(1..70))),
            false => Answer::Bytes(bytes(row, property, rng)),
        };
        Some((property.id(), answer))
    };
    rows.filter_map(answer).collect()
}

fn bytes(row: &Row, property: &Property, rng: &mut TestRng) -> Vec<u8> {
    let text = |text: &str| Value::Text(text.to_owned());
    let value = match property.kind() {
        _ if property == p::PCI_SLOT_ID_NV.property() => below(32, rng),
        _ if property == p::PCI_BUS_ID_NV.property() => below(256, rng),
        _ if property == p::PLANAR_YUV_MAX_WIDTH_INTEL.property() => Value::Integer(16_380),
        _ if property == p::platform::ICD_SUFFIX_KHR.property() => {
            text(["NV", "MESA"][rng.random_range(0..2)])
        }
        _ if matches!(row.notation, Notation::Interops) => {
            Value::List([0x2008, 0x4026, 0, 0x4097, 0].map(Value::Integer).into())
        }
        Kind::Text => {
            let words =
                (0..rng.random_range(1..5)).map(|_| WORDS[rng.random_range(0..WORDS.len())]);
            text(&words.collect::<Vec<_>>().join(" "))
        }
        Kind::Words => Value::List(EXTENSIONS.map(text).into()),
        Kind::Semicolons | Kind::CStrings => {
            Value::List(EXTENSIONS[..rng.random_range(0..3)].iter().copied().map(text).collect())
        }
        Kind::Bool => Value::Bool(rng.random()),
        Kind::Int | Kind::Uint | Kind::Version => below(1 << rng.random_range(1..31), rng),
        Kind::Ulong | Kind::Size => below(1 << rng.random_range(1..63), rng),
        Kind::Ints | Kind::Uints | Kind::Sizes | Kind::FlagsArray(_) => {
            Value::List((0..rng.random_range(1..4)).map(|_| below(5000, rng)).collect())
        }
        Kind::Flags(_) => below(1 << rng.random_range(1..40), rng),
        Kind::Enum(_) => below(3, rng),
        Kind::Enums(constants) => {
            let known = constants.entries.iter().map(|(value, _)| *value).chain([0x777]);
            Value::List(
                known.filter(|_| rng.random()).map(|it| Value::Integer(it.into())).collect(),
            )
        }
        Kind::NameVersions => {
            let languages = property == p::OPENCL_C_ALL_VERSIONS.property();
            let names = if languages { ["OpenCL C"; 4] } else { EXTENSIONS }.into_iter();
            let item = |name| {
                Value::Fields(vec![
                    ("name", text(name)),
                    ("version", Value::Integer(rng.random_range(1 << 22..1 << 24))),
                ])
            };
            Value::List(names.map(item).collect())
        }
        Kind::Uuid => return rng.random::<[u8; 16]>().into(),
        Kind::Luid => return rng.random::<[u8; 8]>().into(),
        Kind::Devices => Value::List(
            ["0:0", "0:1"][..rng.random_range(0..3)].iter().copied().map(text).collect(),
        ),
        kind @ Kind::PciBusInfo => fields(kind, [65_536, 256, 32, 8].map(|end| below(end, rng))),
        kind @ Kind::Topology => {
            fields(kind, [Value::Integer(1), below(256, rng), below(32, rng), below(8, rng)])
        }
        kind @ Kind::DotProduct => fields(kind, [(); 6].map(|()| Value::Bool(rng.random()))),
        kind @ Kind::QueueFamilies => {
            let family = |name| {
                fields(kind, [text(name), below(9, rng), below(4, rng), Value::Integer(0x300_0F0F)])
            };
            Value::List(["ccs", "linked bcs"].map(family).into())
        }
        kind => panic!("{property} is of a new kind, {kind:?}: teach the reader and this test"),
    };
    property.encode(&value, LAYOUT).unwrap()
}

fn below(end: u64, rng: &mut TestRng) -> Value {
    Value::Integer(rng.random_range(0..end).into())
}

fn fields<const N: usize>(kind: Kind, values: [Value; N]) -> Value {
    Value::Fields(kind.fields().iter().copied().zip(values).collect())
}
