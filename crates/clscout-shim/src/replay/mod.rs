//! The replay driver: answers questions about a recorded machine, and runs nothing.

pub(crate) mod calls;
mod contexts;
pub(crate) mod machine;
mod objects;
mod refusals;

use std::sync::LazyLock;
use std::{env, fs};

use crate::dispatch::{self, EntryPoint};
use crate::{CONTEXTS_VARIABLE, answers, linker};
use machine::Machine;

static HAS_CONTEXTS: LazyLock<bool> =
    LazyLock::new(|| env::var_os(CONTEXTS_VARIABLE).is_some_and(|value| value == "1"));

pub(crate) static ENTRIES: LazyLock<Vec<EntryPoint>> = LazyLock::new(|| {
    let mut entries = calls::entries();
    if *HAS_CONTEXTS {
        entries.extend(contexts::entries());
        entries.extend(refusals::entries());
    }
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
