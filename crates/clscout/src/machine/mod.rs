//! A machine's platforms and devices, with the same queries whether live or recorded.
//!
//! Identity, selection and [`Error`] are part of this module because the public API ties them
//! together: a device has an id, a discovery selects, and an error lists the rejected devices.

mod answer;
#[cfg(feature = "snapshot-files")]
mod deep;
mod device;
mod discovery;
mod error;
mod extensions;
mod field;
mod gate;
mod hardware;
mod identity;
#[cfg(feature = "serde")]
mod json;
mod listing;
#[cfg(feature = "isolate")]
mod locator;
mod platform;
mod raw;
#[cfg(any(feature = "clinfo", feature = "run", feature = "snapshot-files"))]
mod recording;
mod select;
mod summary;
mod uuid;

use std::borrow::Cow;
use std::sync::OnceLock;

pub(crate) use answer::typed;
#[cfg(feature = "snapshot-files")]
pub use deep::Deep;
pub use device::Device;
pub use discovery::Discovery;
pub use error::{Error, Result};
pub use field::Field;
pub(crate) use field::property_named;
use field::{FieldKind, ValueType};
pub use hardware::{AmdFreeMemory, AmdTopology, DeviceType};
pub use identity::DeviceClass;
use identity::Identities;
pub(crate) use identity::Identity;
#[cfg(feature = "isolate")]
pub(crate) use identity::precedence;
#[cfg(feature = "isolate")]
pub(crate) use listing::{Pinned, explain_gaps};
#[cfg(feature = "isolate")]
pub(crate) use locator::{Locator, start_driver};
pub use platform::Platform;
pub use select::{Reason, ReasonKind, Rejection, Selection, Selector, SelectorError};
pub use summary::Summary;
pub use uuid::Uuid;

use crate::opencl::Live;
use crate::record::{Answer, Answers, Record, Silence};
use gate::Gate;

/// What the platforms and devices of one discovery share.
#[derive(Debug)]
struct Machine {
    /// Holds no answers where the machine is live.
    record: Record,
    live: Option<Live>,
    /// One for each platform.
    gates: Vec<Gates>,
    identities: OnceLock<Identities>,
}

/// The gate of a platform and those of its devices, each made when it is first needed.
#[derive(Debug)]
struct Gates {
    platform: OnceLock<Gate>,
    devices: Vec<OnceLock<Gate>>,
}

impl Machine {
    fn new(record: Record, live: Option<Live>) -> Self {
        let gates = (record.platforms.iter())
            .map(|platform| Gates {
                platform: OnceLock::new(),
                devices: vec![OnceLock::new(); platform.devices.len()],
            })
            .collect();
        Self { record, live, gates, identities: OnceLock::new() }
    }
}

fn recorded(answers: &Answers, id: u32) -> Cow<'_, Answer> {
    answers.get(&id).map_or(Cow::Owned(Answer::Silent(Silence::NotRecorded)), Cow::Borrowed)
}
