//! Turns a machine into the answers that the replay driver serves.
//!
//! The record's bytes are served as they are wherever that is right. But hidden devices change the
//! numbering, so handles are translated, and a record from another kind of machine is encoded again
//! in this host's layout. `fill_in` adds what a record lacks and loaders need.

use std::collections::HashMap;

use clscout_shim::answers::{self, Answers};

use super::fill_in;
use super::view::{View, VisiblePlatform};
use crate::catalog::{Kind, Object, Property};
use crate::machine::Device;
use crate::record::{self, Answer, PlatformRecord, Silence};
use crate::value::{Code, Layout, Width, device_handle};

/// The chosen platforms and devices, numbered from 0 and in this host's layout.
pub(super) fn platforms(view: &View) -> Vec<answers::Platform> {
    let record = view.machine.record();
    let mut handles = HashMap::new();
    for (platform, chosen) in view.platforms.iter().enumerate() {
        for (position, device) in chosen.devices.iter().enumerate() {
            let old = device_handle(device.index().platform(), device.index().device());
            handles.insert(old, answers::device_handle(platform, position));
        }
    }
    let translator =
        Translator { layout: record.layout, from_report: record.history.from_report, handles };
    let mut platforms = Vec::new();
    for chosen in &view.platforms {
        if let Some(recorded) =
            record.platforms.iter().find(|it| it.index == chosen.platform.index())
        {
            platforms.push(translator.platform(chosen, recorded));
        }
    }
    platforms
}

struct Translator {
    /// The layout of the record.
    layout: Layout,
    /// Whether the record was rebuilt from a clinfo report.
    from_report: bool,
    /// The new handle of each device that is shown, by its old one.
    handles: HashMap<u64, usize>,
}

impl Translator {
    fn platform(&self, chosen: &VisiblePlatform, recorded: &PlatformRecord) -> answers::Platform {
        let mut answers = self.answers(Object::Platform, &recorded.answers);
        fill_in::make_loadable(&mut answers);
        if self.from_report {
            fill_in::end_versions(&mut answers);
        }
        let devices = chosen.devices.iter().filter_map(|device| self.device(device, recorded));
        answers::Platform { answers, devices: devices.collect() }
    }

    fn device(&self, device: &Device, platform: &PlatformRecord) -> Option<Answers> {
        let (_, position) = device.positions();
        let mut answers = self.answers(Object::Device, &platform.devices.get(position)?.answers);
        fill_in::add_fixed_answers(device, &mut answers);
        fill_in::count_visible_peers(&mut answers);
        if self.from_report {
            fill_in::end_versions(&mut answers);
        }
        Some(answers)
    }

    /// What the record does not say is left out, and so gets `CL_INVALID_VALUE`: of the errors that
    /// a query may give, only that one means "no such answer".
    fn answers(&self, object: Object, recorded: &record::Answers) -> Answers {
        recorded
            .iter()
            .filter_map(|(&id, answer)| Some((id, self.answer(object, id, answer)?)))
            .collect()
    }

    fn answer(&self, object: Object, id: u32, answer: &Answer) -> Option<Result<Vec<u8>, i32>> {
        Some(match answer {
            Answer::Bytes(bytes) => Ok(self.bytes(Property::by_id(object, id), bytes)?),
            Answer::Failed(code) => Err(code.number()),
            Answer::Silent(Silence::NotRecorded | Silence::NotAsked) => return None,
            // The driver plays no faults: a crash, a hang or a wild size is a plain failure.
            Answer::Silent(_) | Answer::TooLarge(_) => Err(Code::OUT_OF_RESOURCES.number()),
        })
    }

    fn bytes(&self, property: Option<&Property>, bytes: &[u8]) -> Option<Vec<u8>> {
        let Some(property) = property else { return Some(bytes.to_vec()) };
        let handles = bytes.chunks_exact(self.layout.size_of(Width::Pointer));
        let handles = handles.map(|old| self.handles.get(&self.layout.read(old)).copied());
        Some(match property.kind() {
            // Left out, since the driver then answers with the platform's new handle.
            Kind::Platform => return None,
            Kind::Device => handles.flat_map(|new| new.unwrap_or(0).to_ne_bytes()).collect(),
            Kind::Devices => handles.flatten().flat_map(usize::to_ne_bytes).collect(),
            // Text is the same everywhere, and decoding would trim it.
            Kind::Text | Kind::Words | Kind::Semicolons | Kind::CStrings => bytes.to_vec(),
            _ if self.layout == Layout::HOST => bytes.to_vec(),
            _ => (property.decode_with(bytes, self.layout).ok())
                .and_then(|value| property.encode(&value, Layout::HOST))
                .unwrap_or_else(|| bytes.to_vec()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Discovery;
    use crate::record::{DeviceRecord, Origin, Record};

    /// What is served for `id`, where a machine of that layout answered `bytes`.
    fn served(layout: Layout, id: u32, bytes: &[u8]) -> Vec<u8> {
        let answers = record::Answers::from([(id, Answer::Bytes(bytes.to_vec()))]);
        let devices = vec![DeviceRecord { answers, ..DeviceRecord::default() }];
        let mut record = Record::new(Origin::File("test".to_owned()));
        record.layout = layout;
        record.platforms.push(PlatformRecord { devices, ..PlatformRecord::default() });
        let replayed = platforms(&View::everything(&Discovery::from_record(record)));
        replayed[0].devices[0][&id].clone().unwrap()
    }

    #[test]
    fn the_driver_knows_every_query_that_answers_with_pointers() {
        for property in
            Property::all().filter(|p| matches!(p.object(), Object::Platform | Object::Device))
        {
            let is_handle = matches!(
                property.kind(),
                Kind::Platform | Kind::Device | Kind::Devices | Kind::Handle
            );
            let is_strings = property.kind() == Kind::CStrings;
            assert_eq!(answers::HANDLE_QUERIES.contains(&property.id()), is_handle, "{property}");
            assert_eq!(
                answers::STRING_ARRAY_QUERIES.contains(&property.id()),
                is_strings,
                "{property}"
            );
        }
    }

    #[test]
    fn answers_are_served_in_the_layout_of_this_host() {
        fn sizes(sizes: &[usize]) -> Vec<u8> {
            sizes.iter().flat_map(|size| size.to_ne_bytes()).collect()
        }
        let name = [b"cl_khr_a".as_slice(), &[0; 56]].concat();
        for (pointer_bytes, big_endian) in [(4, false), (4, true), (8, false), (8, true)] {
            let layout = Layout { pointer_bytes, big_endian };
            let theirs = |numbers: &[i128], width| {
                let mut bytes = Vec::new();
                numbers.iter().for_each(|&n| layout.write(n, width, &mut bytes).unwrap());
                bytes
            };
            let cases: [(u32, Vec<u8>, Vec<u8>); 9] = [
                (0x1000, theirs(&[4], Width::U64), 4_u64.to_ne_bytes().into()),
                (0x1002, theirs(&[132], Width::U32), 132_u32.to_ne_bytes().into()),
                (0x1004, theirs(&[1024], Width::Pointer), sizes(&[1024])),
                (0x1005, theirs(&[512, 64], Width::Pointer), sizes(&[512, 64])),
                (0x101F, theirs(&[6 << 30], Width::U64), (6_u64 << 30).to_ne_bytes().into()),
                (0x102B, b" padded \0".into(), b" padded \0".into()),
                (0x1044, theirs(&[0x1086], Width::Pointer), sizes(&[0x1086])),
                (
                    0x1060,
                    [theirs(&[1 << 22], Width::U32), name.clone()].concat(),
                    [&(1_u32 << 22).to_ne_bytes(), &name[..]].concat(),
                ),
                (0x4089, theirs(&[0x1_0001], Width::Pointer), sizes(&[0x1_0001])),
            ];
            for (id, recorded, expected) in cases {
                assert_eq!(served(layout, id, &recorded), expected, "{id:#x} from {layout:?}");
            }
        }
    }
}
