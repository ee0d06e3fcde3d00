//! The contexts and queues that are alive, with their reference counts.
//!
//! As with devices, a handle is the address of an object, and one that a program passes in is only
//! looked up. Nothing about such an object changes, so its answers are made when it is.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::machine::{self, Device, Header};
use crate::abi::{self, Code, Handle, Result};

const CONTEXT_REFERENCE_COUNT: u32 = 0x1080;
const QUEUE_REFERENCE_COUNT: u32 = 0x1092;

static OBJECTS: Mutex<Objects> = Mutex::new(Objects(BTreeMap::new()));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Context,
    Queue,
}

impl Kind {
    /// The error for a handle that is not of this kind.
    fn invalid(self) -> Code {
        match self {
            Self::Context => abi::INVALID_CONTEXT,
            Self::Queue => abi::INVALID_COMMAND_QUEUE,
        }
    }

    fn reference_count_query(self) -> u32 {
        match self {
            Self::Context => CONTEXT_REFERENCE_COUNT,
            Self::Queue => QUEUE_REFERENCE_COUNT,
        }
    }
}

struct Object {
    /// What the handle points to. The box keeps it in place while the map moves its values.
    _header: Box<Header>,
    kind: Kind,
    references: u32,
    /// The context that a queue keeps alive.
    context: Option<Handle>,
    answers: BTreeMap<u32, Vec<u8>>,
}

pub(super) struct Objects(BTreeMap<Handle, Object>);

pub(super) fn all() -> MutexGuard<'static, Objects> {
    OBJECTS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Objects {
    /// A queue of `context`, or with `None` a context. The loader dispatches it as it does `device`.
    pub(super) fn create(
        &mut self,
        device: &Device,
        context: Option<Handle>,
        answers: BTreeMap<u32, Vec<u8>>,
    ) -> Result<Handle> {
        let mut kind = Kind::Context;
        if let Some(context) = context {
            self.retain(Kind::Context, context)?;
            kind = Kind::Queue;
        }
        let header = Box::new(Header {
            table: device.header.table,
            dispatch_data: AtomicUsize::new(device.header.dispatch_data.load(SeqCst)),
        });
        let handle = machine::handle(&*header);
        self.0.insert(handle, Object { _header: header, kind, references: 1, context, answers });
        Ok(handle)
    }

    pub(super) fn check(&mut self, kind: Kind, handle: Handle) -> Result {
        self.find(kind, handle).map(drop)
    }

    pub(super) fn retain(&mut self, kind: Kind, handle: Handle) -> Result {
        let object = self.find(kind, handle)?;
        object.references = object.references.saturating_add(1);
        Ok(())
    }

    pub(super) fn release(&mut self, kind: Kind, handle: Handle) -> Result {
        let object = self.find(kind, handle)?;
        object.references -= 1;
        if object.references > 0 {
            return Ok(());
        }
        match self.0.remove(&handle).and_then(|object| object.context) {
            Some(context) => self.release(Kind::Context, context),
            None => Ok(()),
        }
    }

    pub(super) fn answer(&mut self, kind: Kind, handle: Handle, id: u32) -> Result<Vec<u8>> {
        let object = self.find(kind, handle)?;
        if id == kind.reference_count_query() {
            return Ok(object.references.to_ne_bytes().into());
        }
        object.answers.get(&id).cloned().ok_or(abi::INVALID_VALUE)
    }

    fn find(&mut self, kind: Kind, handle: Handle) -> Result<&mut Object> {
        self.0.get_mut(&handle).filter(|object| object.kind == kind).ok_or(kind.invalid())
    }
}
