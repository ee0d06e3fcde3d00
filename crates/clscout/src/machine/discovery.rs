//! The result of looking at one machine.

use std::fmt;
use std::sync::Arc;

use super::{Device, DeviceType, Machine, Platform};
use crate::problem::{Problem, ProblemKind};
use crate::record::{Origin, Record};
use crate::value::DeviceIndex;

/// The platforms and devices of one machine, and the problems met while finding them.
///
/// It comes from [`discover`](crate::discover) or from a file, and works alike either way. Clones
/// are cheap.
#[derive(Clone)]
pub struct Discovery {
    pub(super) machine: Arc<Machine>,
}

impl Discovery {
    pub(crate) fn from_record(record: Record) -> Self {
        Self { machine: Arc::new(Machine::new(record, None)) }
    }

    /// The record of a machine that is not live. It is copied only if something else holds it.
    #[cfg(feature = "isolate")]
    pub(crate) fn into_record(self) -> Record {
        Arc::try_unwrap(self.machine).map_or_else(|it| it.record.clone(), |it| it.record)
    }

    /// Whether its drivers are in this process.
    #[cfg(feature = "isolate")]
    pub(crate) fn is_live(&self) -> bool {
        self.machine.live.is_some()
    }

    /// Every platform in the loader's order, empty ones too.
    pub fn platforms(&self) -> impl ExactSizeIterator<Item = Platform> + use<> {
        let machine = Arc::clone(&self.machine);
        (0..machine.record.platforms.len())
            .map(move |position| Platform { machine: Arc::clone(&machine), position })
    }

    /// Every device, in the order of their indices.
    pub fn devices(&self) -> impl Iterator<Item = Device> + use<> {
        self.platforms().flat_map(|platform| platform.devices())
    }

    /// The devices whose [`device_type`](Device::device_type) is `wanted`.
    pub fn devices_of_type(&self, wanted: DeviceType) -> impl Iterator<Item = Device> + use<> {
        self.platforms().flat_map(move |platform| platform.devices_of_type(wanted))
    }

    /// The device with this index.
    pub fn device(&self, index: DeviceIndex) -> Option<Device> {
        let platform = self.platforms().find(|platform| platform.index() == index.platform())?;
        platform.devices().find(|device| device.index() == index)
    }

    /// What went wrong. Where a live machine has no device, there is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.machine.record.problems
    }

    /// Why there is no machine here at all, where this stands for a file or a node of a fleet that
    /// could not be read.
    pub fn read_error(&self) -> Option<&Problem> {
        let problem = self.problems().iter().find(|it| *it.kind() == ProblemKind::UnreadableFile);
        problem.filter(|_| self.platforms().len() == 0)
    }

    /// The OpenCL library that listed the platforms, where that is known.
    pub fn loader(&self) -> Option<&str> {
        self.machine.record.loader.as_deref()
    }

    /// The file that the machine was read from, or `None` for this machine.
    pub fn source(&self) -> Option<&str> {
        self.machine.source()
    }
}

impl Machine {
    pub(super) fn source(&self) -> Option<&str> {
        match &self.record.origin {
            Origin::Host => None,
            Origin::File(name) => Some(name),
        }
    }
}

impl fmt::Debug for Discovery {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Discovery")
            .field("platforms", &self.platforms().collect::<Vec<_>>())
            .field("problems", &self.problems())
            .finish()
    }
}
