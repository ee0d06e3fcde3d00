//! The replay driver: answers questions about a recorded machine, and runs nothing.

pub(crate) mod calls;
pub(crate) mod machine;

use std::fs;
use std::sync::LazyLock;

use crate::dispatch::{self, EntryPoint};
use crate::{answers, linker};
use machine::Machine;

pub(crate) static ENTRIES: LazyLock<Vec<EntryPoint>> = LazyLock::new(|| {
    let entries = calls::entries();
    #[cfg(feature = "faults")]
    let entries = [entries, crate::faults::play::entries()].concat();
    entries
});

static TABLE: LazyLock<Vec<usize>> = LazyLock::new(|| {
    let table = dispatch::table(&ENTRIES, calls::unsupported as *const () as usize);
    #[cfg(feature = "faults")]
    let table = crate::faults::play::icd2::tag(table);
    table
});

/// A copy of the library with no readable answers beside it is a driver with no platform.
pub(crate) static MACHINE: LazyLock<Machine> = LazyLock::new(|| {
    Machine::new(recorded_platforms().unwrap_or_default(), TABLE.as_ptr().expose_provenance())
});

fn recorded_platforms() -> Option<Vec<answers::Platform>> {
    let file = answers::path(&linker::library()?);
    answers::read(&fs::read_to_string(file).ok()?)
}
