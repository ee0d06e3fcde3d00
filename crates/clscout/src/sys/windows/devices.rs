//! The devices that Device Manager shows, from the Plug and Play configuration manager.
//!
//! The calls are those of
//! <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/windows/icd_windows_hkr.c>,
//! and the properties are described in
//! <https://github.com/MicrosoftDocs/windows-driver-docs-ddi/blob/0a0a9e7c/wdk-ddi-src/content/wdm/nf-wdm-iogetdeviceproperty.md>.

use std::{iter, ptr};

use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_DRP_ADDRESS, CM_DRP_BUSNUMBER, CM_DRP_DEVICEDESC, CM_DRP_DRIVER, CM_DRP_HARDWAREID,
    CM_GETIDLIST_FILTER_CLASS, CM_GETIDLIST_FILTER_PRESENT, CM_Get_Child,
    CM_Get_DevNode_Registry_PropertyW, CM_Get_DevNode_Status, CM_Get_Device_ID_List_SizeW,
    CM_Get_Device_ID_ListW, CM_Get_Sibling, CM_Locate_DevNodeW, CM_PROB_NEED_RESTART,
    CR_BUFFER_SMALL, CR_SUCCESS, DN_HAS_PROBLEM, DN_NEED_RESTART,
};

/// One device, by its handle. That needs no closing.
#[derive(Clone, Copy)]
pub(crate) struct PnpDevice(u32);

pub(crate) struct Status {
    /// The code that Device Manager shows.
    pub problem: Option<u32>,
    pub needs_restart: bool,
}

impl PnpDevice {
    /// The devices that are present, of the class with this GUID.
    pub(crate) fn present(class: &str) -> Vec<Self> {
        let ids = present_ids(class);
        let ids = ids.split_inclusive(|unit| *unit == 0).filter(|id| matches!(id, [_, .., 0]));
        let mut devices = Vec::new();
        for id in ids {
            let mut handle = 0;
            // SAFETY: the id ends with a NUL.
            if unsafe { CM_Locate_DevNodeW(&mut handle, id.as_ptr(), 0) } == CR_SUCCESS {
                devices.push(Self(handle));
            }
        }
        devices
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        let mut first = 0;
        // SAFETY: the call only writes the handle.
        let has_child = unsafe { CM_Get_Child(&mut first, self.0, 0) } == CR_SUCCESS;
        iter::successors(has_child.then_some(Self(first)), |child| {
            let mut next = 0;
            // SAFETY: as above.
            (unsafe { CM_Get_Sibling(&mut next, child.0, 0) } == CR_SUCCESS).then_some(Self(next))
        })
    }

    pub(crate) fn status(self) -> Option<Status> {
        let (mut flags, mut code) = (0, 0);
        // SAFETY: the call only writes the two numbers.
        if unsafe { CM_Get_DevNode_Status(&mut flags, &mut code, self.0, 0) } != CR_SUCCESS {
            return None;
        }
        let problem = (flags & DN_HAS_PROBLEM != 0).then_some(code);
        let needs_restart = flags & DN_NEED_RESTART != 0 || problem == Some(CM_PROB_NEED_RESTART);
        Some(Status { problem, needs_restart })
    }

    pub(crate) fn description(self) -> Option<String> {
        self.text(CM_DRP_DEVICEDESC)
    }

    /// The first and most exact of its hardware ids.
    pub(crate) fn hardware_id(self) -> Option<String> {
        self.text(CM_DRP_HARDWAREID)
    }

    /// The name of its driver's key: its class, a backslash and a number.
    pub(crate) fn driver_key(self) -> Option<String> {
        self.text(CM_DRP_DRIVER)
    }

    /// The number of its bus, and its address there.
    pub(crate) fn place(self) -> Option<(u32, u32)> {
        self.number(CM_DRP_BUSNUMBER).zip(self.number(CM_DRP_ADDRESS))
    }

    fn text(self, property: u32) -> Option<String> {
        let units = self.property(property)?;
        Some(String::from_utf16_lossy(units.split(|unit| *unit == 0).next()?))
    }

    fn number(self, property: u32) -> Option<u32> {
        let [low, high] = self.property(property)?[..] else { return None };
        Some(u32::from(high) << 16 | u32::from(low))
    }

    fn property(self, property: u32) -> Option<Vec<u16>> {
        let mut units = vec![0_u16; 4096];
        let mut size = size_of_val(&units[..]) as u32;
        let (buffer, no_type) = (units.as_mut_ptr().cast(), ptr::null_mut());
        // SAFETY: the buffer has the room that is stated.
        let status = unsafe {
            CM_Get_DevNode_Registry_PropertyW(self.0, property, no_type, buffer, &mut size, 0)
        };
        units.truncate(size as usize / 2);
        (status == CR_SUCCESS).then_some(units)
    }
}

/// Each id ends with a NUL.
fn present_ids(class: &str) -> Vec<u16> {
    let class: Vec<u16> = class.encode_utf16().chain([0]).collect();
    let flags = CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT;
    loop {
        let mut length = 0;
        // SAFETY: the class ends with a NUL.
        if unsafe { CM_Get_Device_ID_List_SizeW(&mut length, class.as_ptr(), flags) } != CR_SUCCESS
        {
            return Vec::new();
        }
        let mut ids = vec![0; length as usize + 1];
        // SAFETY: the buffer has the room that is stated.
        match unsafe { CM_Get_Device_ID_ListW(class.as_ptr(), ids.as_mut_ptr(), length + 1, flags) }
        {
            CR_SUCCESS => return ids,
            // A device has arrived between the calls.
            CR_BUFFER_SMALL => {}
            _ => return Vec::new(),
        }
    }
}
