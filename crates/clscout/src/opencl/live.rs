//! The platforms and devices that this process holds handles to, and their raw answers.

use std::collections::HashMap;

use super::{Api, Handle, RawHandle, foreign, list, query};
use crate::catalog::{Kind, Object};
use crate::error::{Code, Error, Query, Result, Silence};
use crate::record::{Answer, MAX_DEVICES};
use crate::value::{UNLISTED_HANDLE, device_handle, platform_handle};

const PARENT_DEVICE: u32 = 0x1042;
const GLOBAL_FREE_MEMORY_AMD: u32 = 0x4039;
const NUM_P2P_DEVICES_AMD: u32 = 0x4088;
const P2P_DEVICES_AMD: u32 = 0x4089;

/// Sub-devices nest a few levels deep; a longer chain of parents is a loop.
const MAX_NESTING: usize = 64;

/// The handles of a machine, in the order of its record.
#[derive(Debug, Default)]
pub(crate) struct Live {
    pub platforms: Vec<LivePlatform>,
}

/// A platform and its devices. Whoever builds one vouches that `api` listed these handles.
#[derive(Clone, Debug)]
pub(crate) struct LivePlatform {
    pub api: &'static Api,
    /// Null where an implementation lists no platform and serves the default one.
    pub handle: Handle,
    /// The loader's number for it.
    pub index: usize,
    pub devices: Vec<Handle>,
    /// Why it has no devices, if listing them failed.
    pub error: Option<String>,
    /// The queries of this platform and its devices that a worker did not survive. They are
    /// never asked here.
    pub withheld: HashMap<(Handle, u32), Silence>,
}

/// What it takes to call OpenCL on one device.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LiveDevice {
    pub api: &'static Api,
    pub platform: Handle,
    pub handle: Handle,
}

/// `platform` is null or one that `api` serves.
pub(super) fn ask_platform(api: &Api, platform: Handle, id: u32) -> Answer {
    let Ok(call) = api.clGetPlatformInfo() else {
        return Answer::Failed(Code::INVALID_OPERATION);
    };
    // SAFETY: the handle belongs to this table, and `fetch` passes valid pointers.
    query::fetch(|room, value, size| unsafe { call(platform.0, id, room, value, size) })
}

impl LivePlatform {
    /// A platform whose devices are yet to be listed.
    pub(super) fn new(api: &'static Api, handle: Handle, index: usize) -> Self {
        Self { api, handle, index, devices: Vec::new(), error: None, withheld: HashMap::new() }
    }

    /// Lists the devices. If that fails, the platform stays empty and keeps the error.
    pub(crate) fn list_devices(&mut self) {
        // SAFETY: the handle belongs to this table.
        match unsafe { list::devices(self.api, self.handle) } {
            Ok(devices) => self.devices = devices,
            Err(cause) => self.error = Some(cause.to_string()),
        }
    }

    /// What ocl-icd sorts platforms by, largest first.
    #[cfg(feature = "isolate")]
    pub(crate) fn weight(&self) -> [u32; 3] {
        // SAFETY: the handle belongs to this table.
        unsafe { list::counts(self.api, self.handle) }
    }

    pub(crate) fn ask(&self, id: u32) -> Answer {
        self.withholds(self.handle, id).unwrap_or_else(|| ask_platform(self.api, self.handle, id))
    }

    fn withholds(&self, object: Handle, id: u32) -> Option<Answer> {
        self.withheld.get(&(object, id)).copied().map(Answer::Silent)
    }

    pub(crate) fn device(&self, position: usize) -> Option<LiveDevice> {
        let handle = *self.devices.get(position)?;
        Some(LiveDevice { api: self.api, platform: self.handle, handle })
    }
}

impl LiveDevice {
    /// The answer as the driver gives it, addresses included.
    fn ask(self, id: u32) -> Answer {
        let Ok(call) = self.api.clGetDeviceInfo() else {
            return Answer::Failed(Code::INVALID_OPERATION);
        };
        let ask = |id| {
            // SAFETY: the handle belongs to this table, and `query` passes valid pointers.
            move |room, value, size| unsafe { call(self.handle.0, id, room, value, size) }
        };
        let size = match id {
            // AMD announces one word, and gives the largest free block too if there is room.
            GLOBAL_FREE_MEMORY_AMD => {
                query::size(ask(id)).map(|size| size.max(2 * size_of::<usize>()))
            }
            // AMD refuses the size call for this list.
            P2P_DEVICES_AMD => query::size(ask(id)).or_else(|refusal| {
                let count = query::fixed(0_u32, ask(NUM_P2P_DEVICES_AMD)).map_err(|_| refusal)?;
                Ok((count as usize).saturating_mul(size_of::<RawHandle>()))
            }),
            _ => query::size(ask(id)),
        };
        size.map_or_else(Answer::Failed, |size| query::fetch_sized(size, ask(id)))
    }

    fn parent(self) -> Option<Self> {
        let Answer::Bytes(bytes) = self.ask(PARENT_DEVICE) else { return None };
        let address = usize::from_ne_bytes(bytes.try_into().ok()?);
        let handle = Handle(std::ptr::with_exposed_provenance_mut(address));
        (address != 0).then_some(Self { handle, ..self })
    }
}

impl Live {
    /// Lists what a loader has, and says why it lists no platform if that is an error.
    /// `before_devices` is called before the devices of each platform are listed.
    pub(crate) fn list(
        api: &'static Api,
        before_devices: &mut dyn FnMut(),
    ) -> (Self, Option<String>) {
        let (handles, error) = match list::platforms(api) {
            Ok(handles) => (handles, None),
            Err(cause) => (Vec::new(), Some(cause.to_string())),
        };
        let mut list = |(index, handle)| {
            let mut platform = LivePlatform::new(api, handle, index);
            before_devices();
            platform.list_devices();
            platform
        };
        let mut platforms: Vec<_> = handles.into_iter().enumerate().map(&mut list).collect();
        if platforms.is_empty() {
            tracing::debug!("no platform is listed; trying the NULL platform");
            platforms.extend(Some(list((0, Handle::NULL))).filter(|null| !null.devices.is_empty()));
        }
        (Self { platforms }, error)
    }

    /// A device's answer, with handles and string pointers in portable form.
    pub(crate) fn ask_device(&self, device: LiveDevice, id: u32) -> Answer {
        let withheld = self.platforms.iter().find_map(|one| one.withholds(device.handle, id));
        withheld.unwrap_or_else(|| self.portable(Query::new(Object::Device, id), device.ask(id)))
    }

    /// Replaces what only means something in this process.
    pub(crate) fn portable(&self, query: Query, answer: Answer) -> Answer {
        let (Some(property), Answer::Bytes(bytes)) = (query.property(), &answer) else {
            return answer;
        };
        match property.kind() {
            Kind::Platform => replace_handles(bytes, |handle| {
                let find = |wanted| self.platforms.iter().find(|p| p.handle == wanted);
                Some(platform_handle(find(handle).or_else(|| find(Handle::NULL))?.index))
            }),
            Kind::Device | Kind::Devices => replace_handles(bytes, |handle| {
                let (platform, device) = self.position(handle)?;
                Some(device_handle(self.platforms[platform].index, device))
            }),
            // SAFETY: the specification makes this answer an array of C strings.
            Kind::CStrings => unsafe { foreign::copy_strings(bytes) },
            _ => answer,
        }
    }

    /// The platform and device positions of a listed device.
    pub(crate) fn position(&self, device: Handle) -> Option<(usize, usize)> {
        self.platforms.iter().enumerate().find_map(|(position, platform)| {
            Some((position, platform.devices.iter().position(|listed| *listed == device)?))
        })
    }

    /// The position of the listed device that `device` was partitioned from, and a reference
    /// that keeps `device` alive.
    ///
    /// # Safety
    ///
    /// `device` is a valid device of the loader that listed these platforms.
    pub(crate) unsafe fn adopt(&self, device: Handle) -> Result<((usize, usize), SubDevice)> {
        let unlisted = || Error::Unreachable {
            reason: "the OpenCL loader does not list this device or its parent".to_owned(),
        };
        let api = self.platforms.first().ok_or_else(unlisted)?.api;
        let device = LiveDevice { api, platform: Handle::NULL, handle: device };
        let root = std::iter::successors(device.parent(), |ancestor| ancestor.parent())
            .take(MAX_NESTING)
            .find_map(|ancestor| self.position(ancestor.handle))
            .ok_or_else(unlisted)?;
        // SAFETY: the caller vouches for the device, and only OpenCL 1.2 gives one a parent.
        Error::check("clRetainDevice", unsafe { api.clRetainDevice()?(device.handle.0) })?;
        Ok((root, SubDevice { api, handle: device.handle }))
    }
}

fn replace_handles(bytes: &[u8], find: impl Fn(Handle) -> Option<u64>) -> Answer {
    let (handles, rest) = bytes.as_chunks();
    let mut portable = Vec::with_capacity(bytes.len());
    for (count, handle) in handles.iter().enumerate() {
        let replacement = match usize::from_ne_bytes(*handle) {
            0 => 0,
            // No platform has this many peers, and each one costs a search.
            _ if count >= MAX_DEVICES => UNLISTED_HANDLE,
            address => find(Handle(std::ptr::with_exposed_provenance_mut(address)))
                .unwrap_or(UNLISTED_HANDLE),
        };
        portable.extend((replacement as usize).to_ne_bytes());
    }
    portable.extend(rest);
    Answer::Bytes(portable)
}

/// One reference to a sub-device. Unlike a listed device, it goes when its last reference does.
#[derive(Debug)]
pub(crate) struct SubDevice {
    api: &'static Api,
    pub handle: Handle,
}

impl Drop for SubDevice {
    fn drop(&mut self) {
        if let Ok(release) = self.api.clReleaseDevice() {
            // SAFETY: this releases the reference that `adopt` took.
            unsafe { release(self.handle.0) };
        }
    }
}
