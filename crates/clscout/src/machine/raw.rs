//! Devices to and from the raw handles that other OpenCL code uses.

#![allow(unsafe_code)]

use std::sync::Arc;

use super::{Device, Discovery, Platform};
use crate::catalog::Object;
use crate::discover::Options;
use crate::error::{Code, Error, Query, Result};
use crate::opencl::{Handle, Live, LiveDevice, RawHandle, query};
use crate::record::Answer;

const QUEUE_DEVICE: u32 = 0x1091;

impl Device {
    /// The `cl_device_id`, if the device was found in this process.
    ///
    /// Other OpenCL crates can use it as their own. A device that a worker found has none, but the
    /// device of the context that [`open`](Self::open) makes from it does.
    pub fn raw(&self) -> Option<RawHandle> {
        Some(self.live()?.handle.0)
    }

    /// The device behind a `cl_device_id`.
    ///
    /// A sub-device is retained, and answers for itself under the index and id of its root.
    ///
    /// # Safety
    ///
    /// `device` is null or a valid device of the system's OpenCL loader.
    pub unsafe fn from_raw(device: RawHandle) -> Result<Self> {
        // SAFETY: passed on from the caller.
        unsafe { Options::new().discover_in_process().device_from_raw(device) }
    }

    /// The device that a `cl_command_queue` runs on.
    ///
    /// # Safety
    ///
    /// `queue` is null or a valid command queue of the system's OpenCL loader.
    #[doc(alias = "CL_QUEUE_DEVICE")]
    pub unsafe fn from_raw_queue(queue: RawHandle) -> Result<Self> {
        let asked = Query::new(Object::Queue, QUEUE_DEVICE);
        let failed = |code| Error::Call { call: asked.call(), query: Some(asked), code };
        if queue.is_null() {
            return Err(failed(Code::INVALID_COMMAND_QUEUE));
        }
        let found = Options::new().discover_in_process();
        let platform = found.live()?.platforms.first().ok_or_else(|| found.nothing_listed())?;
        let call = platform.api.clGetCommandQueueInfo()?;
        // SAFETY: the caller vouches for the queue, and the answer is one handle.
        let ask = |room, value, size| unsafe { call(queue, QUEUE_DEVICE, room, value, size) };
        let device = query::fixed(Handle::NULL, ask).map_err(failed)?;
        // SAFETY: the queue keeps its device valid.
        unsafe { found.device_from_raw(device.0) }
    }

    /// The handles of a device that was found in this process.
    pub(crate) fn live(&self) -> Option<LiveDevice> {
        let listed = self.platform.live()?.device(self.position)?;
        Some(self.part.as_ref().map_or(listed, |part| LiveDevice { handle: part.handle, ..listed }))
    }

    /// This device with a raw handle, ready to be opened. For one that a worker found, its driver
    /// is loaded into this process, and no other.
    pub(crate) fn attach(&self) -> Result<(Self, LiveDevice)> {
        let device = match self.live() {
            #[cfg(feature = "isolate")]
            None if self.source().is_none() => crate::isolate::attach(self)?,
            _ => self.clone(),
        };
        let live = device.live().ok_or_else(|| {
            let source = self.source().unwrap_or("a worker");
            let reason = format!("device {} is only a record, from {source}", self.index());
            Error::Unreachable { reason }
        })?;
        Ok((device, live))
    }

    /// Puts the handles in the answer of one of this device's objects into portable form.
    pub(crate) fn portable(&self, query: Query, answer: Answer) -> Answer {
        match &self.platform.machine.live {
            Some(live) => live.portable(query, answer),
            None => answer,
        }
    }
}

impl Discovery {
    /// # Safety
    ///
    /// `device` is null or a valid device of the loader that made this discovery.
    pub(crate) unsafe fn device_from_raw(&self, device: RawHandle) -> Result<Device> {
        if device.is_null() {
            let code = Code::INVALID_DEVICE;
            return Err(Error::Call { call: "clGetDeviceInfo", query: None, code });
        }
        let live = self.live()?;
        let ((platform, position), part) = match live.position(Handle(device)) {
            Some(positions) => (positions, None),
            None => {
                // SAFETY: passed on from the caller.
                let (root, part) = unsafe { live.adopt(Handle(device)) }?;
                (root, Some(Arc::new(part)))
            }
        };
        let platform = Platform { machine: Arc::clone(&self.machine), position: platform };
        Ok(Device { platform, position, part })
    }

    fn live(&self) -> Result<&Live> {
        let listed = self.machine.live.as_ref().filter(|live| !live.platforms.is_empty());
        listed.ok_or_else(|| self.nothing_listed())
    }

    fn nothing_listed(&self) -> Error {
        let cause = self.problems().first().map_or("no platform is listed", |p| p.message());
        Error::Unreachable { reason: cause.to_owned() }
    }
}
