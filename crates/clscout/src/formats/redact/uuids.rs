//! Finds a machine's UUIDs wherever they are repeated.

use std::collections::HashSet;

use crate::catalog::{Kind, Object, Property};
use crate::formats::snapshot::from_hex;
use crate::machine::Discovery;
use crate::record::Answer;

const UUID_BYTES: usize = 16;
const LUID_BYTES: usize = 8;
/// An id holds a UUID as a hash of this many bytes, in hexadecimal.
const HASH_BYTES: usize = 6;
const UUID_PATTERN: &[u8] = b"00000000-0000-0000-0000-000000000000";

/// Fewer digits than this could be anything, unless a label says that they are a UUID's.
const SHORTEST_PART: usize = 6;

pub(super) struct Uuids {
    /// The UUIDs, the LUIDs and the hashes in ids, as bytes.
    whole: HashSet<Vec<u8>>,
    /// Each shortest part of a UUID, in hexadecimal.
    parts: HashSet<Vec<u8>>,
}

impl Uuids {
    pub(super) fn of(machine: &Discovery) -> Self {
        let queries: Vec<_> = Property::all().filter(|row| is_secret(row)).collect();
        let mut secrets = HashSet::new();
        for device in machine.devices() {
            for query in &queries {
                if let Answer::Bytes(bytes) = &*device.answer(query.id()) {
                    secrets.insert(bytes.iter().copied().take(UUID_BYTES).collect::<Vec<_>>());
                }
            }
            let ids = device.identity().former_ids.iter().map(String::as_str).chain([device.id()]);
            let words = ids.flat_map(|id| id.split(['-', '.']));
            let hashes =
                words.filter(|word| device.uuid().is_some() && word.len() == 2 * HASH_BYTES);
            secrets.extend(hashes.filter_map(|hash| from_hex(hash.as_bytes())));
        }
        // Placeholders name nothing, and would be found everywhere.
        secrets.retain(|bytes| [0, 0xFF].iter().all(|fill| bytes.iter().any(|b| b != fill)));
        let parts =
            secrets.iter().filter(|bytes| bytes.len() == UUID_BYTES).flat_map(|it| parts_of(it));
        Self { parts: parts.collect(), whole: secrets }
    }

    /// Replaces the known secrets, as bytes or in hexadecimal, and all that is written as a UUID.
    pub(super) fn hide(&self, text: &[u8]) -> Vec<u8> {
        super::replace(text, |at| {
            // The key of a class of devices has the same name in every Windows registry.
            let is_class = text[..at].ends_with(br"\Control\Class\{");
            let length = self.length_of_secret(&text[at..]).filter(|_| !is_class)?;
            Some((at..at + length, "redacted"))
        })
    }

    /// The length of the secret that `text` starts with, if it starts with one.
    fn length_of_secret(&self, text: &[u8]) -> Option<usize> {
        if text.get(..UUID_PATTERN.len()).is_some_and(looks_like_uuid) {
            return Some(UUID_PATTERN.len());
        }
        if let Some(length) = self.length_of_part(text) {
            return Some(length);
        }
        for size in [UUID_BYTES, LUID_BYTES, HASH_BYTES] {
            if text.get(..2 * size).is_some_and(|digits| self.has_in_hex(digits)) {
                return Some(2 * size);
            }
        }
        self.whole.contains(text.get(..UUID_BYTES)?).then_some(UUID_BYTES)
    }

    /// A part of a UUID is left where a driver dies in mid-sentence, and NVIDIA's variables take
    /// one for the whole.
    fn length_of_part(&self, text: &[u8]) -> Option<usize> {
        let label = [&b"GPU-"[..], b"MIG-"].into_iter().find(|label| text.starts_with(label));
        let start = label.map_or(0, <[u8]>::len);
        let run = text[start..].iter().take(UUID_PATTERN.len());
        let run =
            &text[start..start + run.take_while(|c| c.is_ascii_hexdigit() || **c == b'-').count()];
        let is_word = text.get(start + run.len()).is_none_or(|c| !c.is_ascii_alphanumeric());
        let shortest = if label.is_some() && is_word { 3 } else { SHORTEST_PART };
        if run.len() < shortest || run[0] == b'-' {
            return None;
        }
        let digits = run.iter().filter(|c| **c != b'-').map(u8::to_ascii_lowercase);
        let first: Vec<u8> = digits.take(SHORTEST_PART).collect();
        // ROCm writes `GPU-` and 16 digits.
        let is_long = run.len() > 2 * SHORTEST_PART;
        let is_part = label.is_some() || (is_long && (looks_like_uuid(run) || ends_like_uuid(run)));
        (is_part || self.parts.contains(&first)).then_some(start + run.len())
    }

    fn has_in_hex(&self, digits: &[u8]) -> bool {
        digits.iter().all(u8::is_ascii_hexdigit)
            && from_hex(digits).is_some_and(|bytes| self.whole.contains(&bytes))
    }
}

/// Some drivers' UUIDs are a model's number among zeros, and such parts would be found in addresses.
fn parts_of(uuid: &[u8]) -> Vec<Vec<u8>> {
    let digits: Vec<u8> = uuid.iter().flat_map(|byte| format!("{byte:02x}").into_bytes()).collect();
    let is_random = uuid.iter().filter(|byte| **byte == 0).count() < UUID_BYTES / 4;
    digits.windows(SHORTEST_PART).filter(|_| is_random).map(<[u8]>::to_vec).collect()
}

fn is_secret(row: &Property) -> bool {
    row.object() == Object::Device && matches!(row.kind(), Kind::Uuid | Kind::Luid)
}

/// Whether `text` is a UUID, or the start of one.
fn looks_like_uuid(text: &[u8]) -> bool {
    text.iter().zip(UUID_PATTERN).all(fits)
}

fn ends_like_uuid(text: &[u8]) -> bool {
    text.iter().rev().zip(UUID_PATTERN.iter().rev()).all(fits)
}

fn fits((c, model): (&u8, &u8)) -> bool {
    if *model == b'-' { c == model } else { c.is_ascii_hexdigit() }
}
