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

/// The UUIDs, the LUIDs and the hashes in ids, as bytes.
pub(super) struct Uuids(HashSet<Vec<u8>>);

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
        Self(secrets)
    }

    /// Replaces the known secrets, as bytes or in hexadecimal, and all that is written as a UUID.
    pub(super) fn hide(&self, text: &[u8]) -> Vec<u8> {
        super::replace(text, |at| Some((at..at + self.length_of_secret(&text[at..])?, "redacted")))
    }

    /// The length of the secret that `text` starts with, if it starts with one.
    fn length_of_secret(&self, text: &[u8]) -> Option<usize> {
        if text.get(..UUID_PATTERN.len()).is_some_and(looks_like_uuid) {
            return Some(UUID_PATTERN.len());
        }
        for size in [UUID_BYTES, LUID_BYTES, HASH_BYTES] {
            if text.get(..2 * size).is_some_and(|digits| self.has_in_hex(digits)) {
                return Some(2 * size);
            }
        }
        self.0.contains(text.get(..UUID_BYTES)?).then_some(UUID_BYTES)
    }

    fn has_in_hex(&self, digits: &[u8]) -> bool {
        digits.iter().all(u8::is_ascii_hexdigit)
            && from_hex(digits).is_some_and(|bytes| self.0.contains(&bytes))
    }
}

fn is_secret(row: &Property) -> bool {
    row.object() == Object::Device && matches!(row.kind(), Kind::Uuid | Kind::Luid)
}

fn looks_like_uuid(text: &[u8]) -> bool {
    let mut pairs = text.iter().zip(UUID_PATTERN);
    pairs.all(|(c, model)| if *model == b'-' { c == model } else { c.is_ascii_hexdigit() })
}
