//! Gives replayed answers what loaders and programs count on, and a record may lack.

use clscout_shim::answers::{self, Answers};

use crate::catalog::{Object, Property};
use crate::machine::Device;

const PLATFORM_EXTENSIONS: u32 = 0x0904;
const PLATFORM_ICD_SUFFIX: u32 = 0x0920;
const PLATFORM_UNLOADABLE: u32 = 0x0921;
const PARENT_DEVICE: u32 = 0x1042;
const PARTITION_TYPE: u32 = 0x1046;
const REFERENCE_COUNT: u32 = 0x1047;

/// The versions of a platform, a device and its OpenCL C, as text.
const VERSIONS: [u32; 3] = [0x0901, 0x102F, 0x103D];

/// The queries that list other devices, each after the one that counts them: those that command
/// buffers can synchronise with, and AMD's peers.
const PEER_LISTS: [(u32, u32); 2] = [(0x12AB, 0x12AC), (0x4088, 0x4089)];

/// A report loses the space that the specification puts after the number in a version, and
/// programs look for it
/// (<https://github.com/KhronosGroup/OpenCL-Docs/blob/1fb076bc/api/opencl_platform_layer.asciidoc#L204>).
pub(super) fn end_versions(answers: &mut Answers) {
    for id in VERSIONS {
        let Some(Ok(bytes)) = answers.get_mut(&id) else { continue };
        let text = str::from_utf8(bytes).ok().and_then(|text| text.strip_suffix('\0'));
        let rest = text.and_then(|text| text.strip_prefix("OpenCL "));
        if rest.is_some_and(|rest| is_number(rest.strip_prefix("C ").unwrap_or(rest))) {
            bytes.insert(bytes.len() - 1, b' ');
        }
    }
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// Reports leave out what the specification fixes for every device that is not a sub-device, and
/// bindings ask it before they retain one.
pub(super) fn add_fixed_answers(device: &Device, answers: &mut Answers) {
    let (none, one) = (0_usize.to_ne_bytes(), 1_u32.to_ne_bytes());
    for (id, bytes) in [(PARENT_DEVICE, &none[..]), (PARTITION_TYPE, &[]), (REFERENCE_COUNT, &one)]
    {
        if Property::by_id(Object::Device, id).is_some_and(|property| device.provides(property)) {
            answers.entry(id).or_insert_with(|| Ok(bytes.to_vec()));
        }
    }
}

/// Programs size a list of peers by its count, and hidden peers have left the list.
pub(super) fn count_visible_peers(answers: &mut Answers) {
    for (count, list) in PEER_LISTS {
        let Some(Ok(peers)) = answers.get(&list) else { continue };
        let visible = (peers.len() / size_of::<usize>()) as u32;
        if let Some(Ok(count)) = answers.get_mut(&count) {
            *count = visible.to_ne_bytes().into();
        }
    }
}

/// Loaders drop a platform that does not answer these, and read past text that has no end.
/// A report from macOS, or one that was cut short, lacks them. See `khrIcdVendorAdd` in
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/icd.c> and
/// `_find_and_check_platforms` in
/// <https://github.com/OCL-dev/ocl-icd/blob/2faf7063/ocl_icd_loader.c>.
pub(super) fn make_loadable(answers: &mut Answers) {
    for (id, stand_in) in [(PLATFORM_EXTENSIONS, "cl_khr_icd"), (PLATFORM_ICD_SUFFIX, "REPLAY")] {
        let mut text = answers.remove(&id).and_then(Result::ok).unwrap_or_else(|| stand_in.into());
        if !text.contains(&0) {
            text.push(0);
        }
        answers.insert(id, Ok(text));
    }
    let answered = matches!(answers.get(&PLATFORM_UNLOADABLE), Some(Ok(_)));
    if lists(answers, "cl_khr_icd_unloadable") && !answered {
        answers.insert(PLATFORM_UNLOADABLE, Ok(0_u32.to_ne_bytes().into()));
    }
}

pub(super) fn lists_icd_extension(platform: &answers::Platform) -> bool {
    lists(&platform.answers, "cl_khr_icd")
}

/// Looks for an extension as loaders do: anywhere in the platform's list, up to the first NUL.
fn lists(answers: &Answers, extension: &str) -> bool {
    let Some(Ok(text)) = answers.get(&PLATFORM_EXTENSIONS) else { return false };
    String::from_utf8_lossy(text).split('\0').next().is_some_and(|list| list.contains(extension))
}
