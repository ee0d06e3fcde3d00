//! Indexes of the rows, each built on first use. A look-up allocates nothing.

use std::{collections::HashMap, sync::LazyLock};

use super::{Object, Property};

/// Longer than any name in the catalogue.
const LONGEST_NAME: usize = 96;

type Names = HashMap<Box<[u8]>, &'static Property>;

static BY_ID: LazyLock<Vec<(u64, &'static Property)>> = LazyLock::new(|| {
    let mut rows: Vec<_> = Property::all().map(|row| (id_key(row.object, row.id), row)).collect();
    rows.sort_unstable_by_key(|(key, _)| *key);
    rows
});

/// Keyed by the object's discriminant followed by the name in upper case.
static BY_NAME: LazyLock<Names> = LazyLock::new(|| {
    let mut index = Names::new();
    let mut buffer = [0; LONGEST_NAME];
    for row in Property::all() {
        for name in row.names() {
            let spellings = [name, name.trim_start_matches("CL_"), row.object.shorten(name)];
            for spelling in spellings {
                if let Some(key) = name_key(row.object, spelling, &mut buffer) {
                    index.insert(key.into(), row);
                }
            }
        }
    }
    index
});

fn id_key(object: Object, id: u32) -> u64 {
    (object as u64) << 32 | u64::from(id)
}

fn name_key<'a>(object: Object, name: &str, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let key = buffer.get_mut(..=name.len())?;
    let (first, rest) = key.split_first_mut()?;
    *first = object as u8;
    rest.copy_from_slice(name.as_bytes());
    rest.make_ascii_uppercase();
    Some(key)
}

pub(super) fn by_id(object: Object, id: u32) -> Option<&'static Property> {
    let rows = &*BY_ID;
    let at = rows.binary_search_by_key(&id_key(object, id), |(key, _)| *key).ok()?;
    rows.get(at).map(|(_, row)| *row)
}

pub(super) fn by_name(object: Object, name: &str) -> Option<&'static Property> {
    BY_NAME.get(name_key(object, name.trim(), &mut [0; LONGEST_NAME])?).copied()
}
