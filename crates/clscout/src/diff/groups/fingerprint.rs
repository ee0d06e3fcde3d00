//! Hashes of a machine that spare most comparisons.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use crate::catalog::{Object, Property, property};
use crate::diff::compare::is_comparable;
use crate::diff::importance::Importance;
use crate::machine::{Device, DeviceType, Discovery};
use crate::record::{Answer, Answers, DeviceRecord, Record};

/// The sorted ids of the queries whose answers differ among alike machines.
static UNSTABLE: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let asked =
        Property::all().filter(|it| matches!(it.object(), Object::Platform | Object::Device));
    let unstable =
        asked.filter(|it| !is_comparable(it) || Importance::of_property(it) == Importance::Uuid);
    let mut ids: Vec<u32> = unstable.map(Property::id).collect();
    ids.sort_unstable();
    ids
});

/// The answers that vary a little among alike machines. They are hashed only roughly.
const SIZES: [&Property; 2] =
    [property::GLOBAL_MEM_SIZE.property(), property::MAX_MEM_ALLOC_SIZE.property()];
const CLOCK: &Property = property::MAX_CLOCK_FREQUENCY.property();
/// Sizes that have this many leading bits in common are well within 1% of each other.
const SIZE_BITS: u32 = 10;

/// Machines for which this is equal are alike. It covers the chosen devices and their platforms,
/// in any order, and without a selector the empty platforms too.
pub(super) fn answers(machine: &Discovery, chosen: &[Device], is_whole: bool) -> u64 {
    hash_machine(&machine.record(), chosen, is_whole, rough_values, |id, answer, hasher| {
        if id != CLOCK.id() && SIZES.iter().all(|size| size.id() != id) {
            answer.hash(hasher);
        }
    })
}

fn rough_values(device: &Device) -> u64 {
    let number = |property| device.value(property).ok().and_then(|value| value.as_u64());
    let rounded = |size: u64| {
        let dropped = (u64::BITS - size.leading_zeros()).saturating_sub(SIZE_BITS);
        size >> dropped << dropped
    };
    let clock = number(CLOCK).filter(|_| device.device_type() != Some(DeviceType::Cpu));
    hash((SIZES.map(|it| number(it).map(rounded)), clock))
}

/// Machines for which this is equal were recorded in the same way, and so know the same things.
pub(super) fn coverage(machine: &Discovery, chosen: &[Device]) -> u64 {
    hash_machine(
        &machine.record(),
        chosen,
        false,
        |_| 0,
        |_, answer, hasher| {
            matches!(answer, Answer::Bytes(_)).hash(hasher);
        },
    )
}

/// Machines for which this differs are not alike.
pub(super) fn models(chosen: &[Device]) -> u64 {
    let words = |text: Option<String>| text.map(|it| it.split_whitespace().collect::<String>());
    in_any_order(chosen.iter().map(|it| hash((words(it.name()), words(it.driver_version())))))
}

fn hash_machine(
    record: &Record,
    chosen: &[Device],
    with_empty_platforms: bool,
    hash_device: fn(&Device) -> u64,
    hash_answer: fn(u32, &Answer, &mut DefaultHasher),
) -> u64 {
    let hash_answers = |answers: &Answers| {
        let mut hasher = DefaultHasher::new();
        for (id, answer) in answers.iter().filter(|(id, _)| UNSTABLE.binary_search(id).is_err()) {
            id.hash(&mut hasher);
            hash_answer(*id, answer, &mut hasher);
        }
        hasher.finish()
    };
    let mut devices = vec![Vec::new(); record.platforms.len()];
    for device in chosen {
        let (platform, position) = device.positions();
        let DeviceRecord { answers, deep, .. } = &record.platforms[platform].devices[position];
        let deep = (deep.kernel_multiple, &deep.image_formats);
        devices[platform].push(hash((hash_answers(answers), deep, hash_device(device))));
    }
    let platforms = (record.platforms.iter().zip(devices))
        .filter(|(_, devices)| with_empty_platforms || !devices.is_empty())
        .map(|(platform, devices)| hash((hash_answers(&platform.answers), in_any_order(devices))));
    hash((in_any_order(platforms), record.history.from_report))
}

fn in_any_order(hashes: impl IntoIterator<Item = u64>) -> u64 {
    let mut hashes = Vec::from_iter(hashes);
    hashes.sort_unstable();
    hash(hashes)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
