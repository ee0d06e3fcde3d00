//! Devices to and from the raw handles that other OpenCL code uses.

#![allow(unsafe_code)]

use std::sync::Arc;

use super::{Device, Discovery, Error, Platform, Result};
use crate::catalog::{Object, Query};
use crate::opencl::{CallError, Live, LiveDevice, RawHandle};
use crate::record::Answer;
use crate::value::Code;

const QUEUE_DEVICE: u32 = 0x1091;

impl Device {
    /// The `cl_device_id`, if the device was found in this process.
    ///
    /// Other OpenCL crates can use it as their own. A device that a worker found has none, but the
    /// device of the context that [`open`](Self::open) makes from it does.
    pub fn raw(&self) -> Option<RawHandle> {
        Some(self.live()?.raw())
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
        unsafe { Discovery::in_process(None).device_from_raw(device) }
    }

    /// The device that a `cl_command_queue` runs on.
    ///
    /// # Safety
    ///
    /// `queue` is null or a valid command queue of the system's OpenCL loader.
    #[doc(alias = "CL_QUEUE_DEVICE")]
    pub unsafe fn from_raw_queue(queue: RawHandle) -> Result<Self> {
        if queue.is_null() {
            return Err(queue_refused(Code::INVALID_COMMAND_QUEUE));
        }
        let found = Discovery::in_process(None);
        let platform = found.handles()?.platforms.first().ok_or_else(|| found.nothing_listed())?;
        // SAFETY: the caller vouches for the queue.
        let device = unsafe { platform.device_of_queue(queue) }.map_err(|error| match error {
            CallError::Failed(_, code) => queue_refused(code),
            other => other.into(),
        })?;
        // SAFETY: the queue keeps its device valid.
        unsafe { found.device_from_raw(device) }
    }

    /// The handles of a device that was found in this process.
    pub(crate) fn live(&self) -> Option<LiveDevice> {
        match &self.part {
            Some(part) => Some(part.device()),
            None => self.platform.live()?.device(self.position),
        }
    }

    /// This device with a raw handle, ready to be opened. For one that a worker found, its driver
    /// is loaded into this process, and no other.
    pub(crate) fn attach(&self) -> Result<(Self, LiveDevice)> {
        let device = match self.live() {
            #[cfg(feature = "isolate")]
            None if self.source().is_none() => super::locator::attach(self)?,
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
    unsafe fn device_from_raw(&self, device: RawHandle) -> Result<Device> {
        if device.is_null() {
            let code = Code::INVALID_DEVICE;
            return Err(Error::Call { call: "clGetDeviceInfo", query: None, code });
        }
        let live = self.handles()?;
        let ((platform, position), part) = match live.position(device) {
            Some(positions) => (positions, None),
            None => {
                // SAFETY: passed on from the caller.
                let part = unsafe { live.adopt(device) }?.ok_or_else(|| Error::Unreachable {
                    reason: "the OpenCL loader does not list this device or its parent".to_owned(),
                })?;
                (part.root, Some(Arc::new(part)))
            }
        };
        let platform = Platform { machine: Arc::clone(&self.machine), position: platform };
        Ok(Device { platform, position, part })
    }

    fn handles(&self) -> Result<&Live> {
        let listed = self.machine.live.as_ref().filter(|live| !live.platforms.is_empty());
        listed.ok_or_else(|| self.nothing_listed())
    }

    fn nothing_listed(&self) -> Error {
        let cause = self.problems().first().map_or("no platform is listed", |p| p.message());
        Error::Unreachable { reason: cause.to_owned() }
    }
}

fn queue_refused(code: Code) -> Error {
    let query = Query::new(Object::Queue, QUEUE_DEVICE);
    Error::Call { call: query.call(), query: Some(query), code }
}
