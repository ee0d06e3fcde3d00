//! The differences as they appear in `clscout diff --json`.

use serde::ser::{Serialize, SerializeStruct as _, Serializer};

use super::{Change, Diff, Differences, Pair};

/// A map of `platforms` and `devices`.
impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_struct("Diff", 2)?;
        map.serialize_field("platforms", self.platforms())?;
        map.serialize_field("devices", self.devices())?;
        map.end()
    }
}

/// A map of `lost`, `gained` and `changed`.
impl<T: Serialize> Serialize for Differences<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_struct("Differences", 3)?;
        map.serialize_field("lost", self.lost())?;
        map.serialize_field("gained", self.gained())?;
        map.serialize_field("changed", &self.changed().collect::<Vec<_>>())?;
        map.end()
    }
}

/// A map of `before`, `after` and `changes`.
impl<T: Serialize> Serialize for Pair<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_struct("Pair", 3)?;
        map.serialize_field("before", self.before())?;
        map.serialize_field("after", self.after())?;
        map.serialize_field("changes", self.changes())?;
        map.end()
    }
}

/// A map of `name`, `label`, `before`, `after`, `added` and `removed`. A set of names is given by
/// what came and went, and not twice in full.
impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_set = self.is_of_sets();
        let mut map = serializer.serialize_struct("Change", 6)?;
        map.serialize_field("name", &self.name())?;
        map.serialize_field("label", &self.label())?;
        map.serialize_field("before", &self.before().filter(|_| !is_set))?;
        map.serialize_field("after", &self.after().filter(|_| !is_set))?;
        map.serialize_field("added", &self.added())?;
        map.serialize_field("removed", &self.removed())?;
        map.end()
    }
}
