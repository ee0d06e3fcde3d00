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
        let is_secret = |row: &&Property| {
            row.object() == Object::Device && matches!(row.kind(), Kind::Uuid | Kind::Luid)
        };
        let queries: Vec<_> = Property::all().filter(is_secret).collect();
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
        super::replace(text, |at| {
            let rest = &text[at..];
            let as_bytes = || rest.get(..UUID_BYTES).filter(|bytes| self.0.contains(*bytes));
            let as_hex = |size: usize| {
                let digits =
                    rest.get(..2 * size).filter(|it| it.iter().all(u8::is_ascii_hexdigit))?;
                self.0.contains(&from_hex(digits)?).then_some(digits)
            };
            let found = (rest.get(..UUID_PATTERN.len()).filter(|text| looks_like_uuid(text)))
                .or_else(|| [UUID_BYTES, LUID_BYTES, HASH_BYTES].into_iter().find_map(as_hex))
                .or_else(as_bytes)?;
            Some((at..at + found.len(), "redacted"))
        })
    }
}

fn looks_like_uuid(text: &[u8]) -> bool {
    let fits =
        |(c, model): (&u8, &u8)| if *model == b'-' { c == model } else { c.is_ascii_hexdigit() };
    text.iter().zip(UUID_PATTERN).all(fits)
}
