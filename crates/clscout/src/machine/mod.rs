//! A machine's platforms and devices, with the same queries whether live or recorded.

mod device;
mod discovery;
mod extensions;
mod field;
mod gate;
mod hardware;
mod index;
#[cfg(feature = "serde")]
mod json;
mod pci;
mod platform;
mod raw;
mod summary;
mod uuid;
mod vendor;

use std::borrow::Cow;
use std::sync::OnceLock;

pub use device::Device;
pub use discovery::Discovery;
pub use field::Field;
pub(crate) use field::{Shape, Source, property_named};
pub use hardware::{AmdFreeMemory, AmdTopology, DeviceType};
pub use index::DeviceIndex;
pub use pci::PciAddress;
pub use platform::Platform;
pub use summary::Summary;
pub use uuid::Uuid;
pub(crate) use vendor::Vendor;

use crate::error::Silence;
use crate::identity::Identities;
use crate::opencl::Live;
use crate::record::{Answer, Answers, Record};
use gate::Gate;

/// What the platforms and devices of one discovery share.
#[derive(Debug)]
struct Machine {
    /// Holds no answers where the machine is live.
    record: Record,
    live: Option<Live>,
    /// For each platform, its own gate and its devices'.
    gates: Vec<(OnceLock<Gate>, Vec<OnceLock<Gate>>)>,
    identities: OnceLock<Identities>,
}

impl Machine {
    fn new(record: Record, live: Option<Live>) -> Self {
        let gates = (record.platforms.iter())
            .map(|platform| (OnceLock::new(), vec![OnceLock::new(); platform.devices.len()]))
            .collect();
        Self { record, live, gates, identities: OnceLock::new() }
    }
}

fn recorded(answers: &Answers, id: u32) -> Cow<'_, Answer> {
    answers.get(&id).map_or(Cow::Owned(Answer::Silent(Silence::NotRecorded)), Cow::Borrowed)
}
