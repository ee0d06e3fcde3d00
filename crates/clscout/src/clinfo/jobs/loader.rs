//! What the loader says of itself, and what it does when a program names no platform.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::{mem, ptr};

use serde::{Deserialize, Serialize};

use crate::catalog::{Object, property::platform};
use crate::clinfo::table::{LOADER_ROWS, words};
use crate::discover::Options;
use crate::error::{Code, Error, Query, Result};
use crate::machine::{Device, Discovery, Platform};
use crate::opencl::loader::{self, Loader};
use crate::opencl::{Api, Handle, RawHandle, query};
use crate::record::Answer;

const CONTEXT_DEVICES: u32 = 0x1081;

/// For each version of OpenCL, a function that it added.
const ADDED: [(&str, &[u8]); 6] = [
    ("1.1", b"clCreateSubBuffer\0"),
    ("1.2", b"clCreateImage\0"),
    ("2.0", b"clSVMAlloc\0"),
    ("2.1", b"clGetHostTimer\0"),
    ("2.2", b"clSetProgramSpecializationConstant\0"),
    ("3.0", b"clSetContextDestructorCallback\0"),
];

/// A status code other than success.
type Outcome<T> = Result<T, i32>;
/// The platform of a context, and the names of its devices.
type Members = (Named, Vec<String>);

#[derive(Serialize, Deserialize)]
pub(crate) struct LoaderJob {
    pub(in crate::clinfo) null_platform: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LoaderAnswers {
    /// One for each of [`LOADER_ROWS`], or none if the loader does not describe itself.
    pub(in crate::clinfo) rows: Vec<Outcome<String>>,
    /// The newest version of OpenCL whose functions it exports.
    pub(in crate::clinfo) exports: String,
    pub(in crate::clinfo) null_platform: Option<NullAnswers>,
}

/// The results of calls that leave the platform out.
#[derive(Serialize, Deserialize)]
pub(in crate::clinfo) struct NullAnswers {
    pub name: Outcome<String>,
    /// The platform whose devices are listed.
    pub listed: Outcome<Named>,
    /// A context on the first device of that platform.
    pub context: Outcome<Named>,
    /// A context on a device of another platform, where that is worth trying.
    pub other_context: Option<Outcome<Named>>,
    /// For each type's raw name, what a context of that type holds.
    pub by_type: Vec<(String, Outcome<Members>)>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::clinfo) struct Named {
    pub name: String,
    pub suffix: String,
}

impl LoaderJob {
    pub(crate) fn needs_drivers(&self) -> bool {
        self.null_platform
    }

    /// Does the work in this process.
    pub(crate) fn run(self, options: &Options) -> LoaderAnswers {
        let Ok(loader) = loader::load(options.loader.as_deref()) else {
            return LoaderAnswers::default();
        };
        let found = self.null_platform.then(|| options.discover_in_process());
        let found = found.filter(|found| found.platforms().len() > 0);
        LoaderAnswers {
            null_platform: found.map(|found| Null { api: &loader.api, found }.ask()),
            rows: description(&loader.api).unwrap_or_default(),
            exports: exports(loader).to_owned(),
        }
    }
}

fn description(api: &Api) -> Option<Vec<Outcome<String>>> {
    type Describe = unsafe extern "system" fn(u32, usize, *mut c_void, *mut usize) -> i32;
    let find = api.clGetExtensionFunctionAddress().ok()?;
    // SAFETY: the name is a C string. Where a loader has this function, that is its signature
    // (cl_loader_info), and null becomes `None`.
    let describe = unsafe {
        mem::transmute::<*mut c_void, Option<Describe>>(find(c"clGetICDLoaderInfoOCLICD".as_ptr()))
    }?;
    // SAFETY: `fetch` passes a buffer with the room that it states.
    let ask = |id| query::fetch(|room, value, size| unsafe { describe(id, room, value, size) });
    Some(LOADER_ROWS.iter().map(|(id, _)| text(ask(*id))).collect())
}

fn exports(loader: &Loader) -> &'static str {
    // It is loaded already and stays so: this only gives a second handle.
    let library = loader::open_library(loader.path.as_os_str());
    let has = |name| library.as_ref().is_ok_and(|it| !loader::symbol(it, name).is_null());
    ADDED.iter().take_while(|(_, name)| has(name)).last().map_or("1.0", |(version, _)| version)
}

fn text(answer: Answer) -> Outcome<String> {
    let bytes = answer.bytes(Query::new(Object::Platform, 0)).map_err(number)?;
    Ok(String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into())
}

/// A function that the loader lacks, or an answer past the limit, has no code of its own.
fn number(error: Error) -> i32 {
    error.code().unwrap_or(Code::INVALID_OPERATION).number()
}

fn check(status: i32) -> Outcome<()> {
    if status == 0 { Ok(()) } else { Err(status) }
}

fn named(platform: &Platform) -> Named {
    let suffix = platform.get(platform::ICD_SUFFIX_KHR);
    let suffix = suffix.unwrap_or_else(|_| format!("P{}", platform.index()));
    Named { name: platform.name().unwrap_or_default(), suffix }
}

struct Null<'a> {
    /// The loader that listed `found`.
    api: &'a Api,
    found: Discovery,
}

impl Null<'_> {
    fn ask(&self) -> NullAnswers {
        let default = self.first_device();
        let index = default.as_ref().ok().map(|device| device.platform().index());
        let other = self.found.devices().find(|device| Some(device.platform().index()) != index);
        let other_context = (index.is_none() || self.found.platforms().len() > 1)
            .then(|| self.context(&other.ok_or(Code::DEVICE_NOT_FOUND.number())?));
        let types = &words::DEVICE_TYPES;
        let by_type = types.all.iter().rev().map(|word| {
            // The last word stands for every type, whatever bit clinfo prints it for.
            let bits = if word.value == 1 << 5 { 0xFFFF_FFFF } else { word.value };
            (types.raw(word).unwrap_or_default().to_owned(), self.context_of_type(bits))
        });
        NullAnswers {
            name: self.name(),
            listed: default.clone().map(|device| named(device.platform())),
            context: default.and_then(|device| self.context(&device)),
            other_context,
            by_type: by_type.collect(),
        }
    }

    fn name(&self) -> Outcome<String> {
        let (call, id) =
            (self.api.clGetPlatformInfo().map_err(number)?, platform::NAME.property().id());
        // SAFETY: the specification allows a null platform; `fetch` states its buffer's room.
        text(query::fetch(|room, value, size| unsafe {
            call(ptr::null_mut(), id, room, value, size)
        }))
    }

    fn first_device(&self) -> Outcome<Device> {
        let (call, mut device) = (self.api.clGetDeviceIDs().map_err(number)?, ptr::null_mut());
        // SAFETY: the specification allows a null platform, and there is room for one device.
        check(unsafe { call(ptr::null_mut(), 0xFFFF_FFFF, 1, &mut device, ptr::null_mut()) })?;
        self.listed(device)
    }

    fn listed(&self, handle: RawHandle) -> Outcome<Device> {
        let found = self.found.devices().find(|device| device.raw() == Some(handle));
        found.ok_or(Code::INVALID_DEVICE.number())
    }

    fn context(&self, device: &Device) -> Outcome<Named> {
        let (call, mut status) = (self.api.clCreateContext().map_err(number)?, 0);
        let handle = device.raw().ok_or(Code::INVALID_DEVICE.number())?;
        // SAFETY: this loader listed the device; the properties and the callback may be null.
        let context =
            unsafe { call(ptr::null(), 1, &handle, ptr::null(), ptr::null_mut(), &mut status) };
        check(status)?;
        // SAFETY: the context was just made.
        unsafe { self.release(Handle(context)) };
        Ok(named(device.platform()))
    }

    fn context_of_type(&self, bits: u64) -> Outcome<Members> {
        let (call, mut status) = (self.api.clCreateContextFromType().map_err(number)?, 0);
        let info = self.api.clGetContextInfo().map_err(number)?;
        // SAFETY: the properties and the callback may be null.
        let context = unsafe { call(ptr::null(), bits, ptr::null(), ptr::null_mut(), &mut status) };
        check(status)?;
        // SAFETY: the context was just made; `fetch` states its buffer's room.
        let ask = |room, value, size| unsafe { info(context, CONTEXT_DEVICES, room, value, size) };
        let answer = query::fetch(ask);
        // SAFETY: the context was just made, and is not used again.
        unsafe { self.release(Handle(context)) };
        let bytes = answer.bytes(Query::new(Object::Context, CONTEXT_DEVICES)).map_err(number)?;
        let handles = bytes.as_chunks().0.iter().map(|it| usize::from_ne_bytes(*it) as RawHandle);
        let devices = handles.map(|handle| self.listed(handle)).collect::<Outcome<Vec<_>>>()?;
        let platform = devices.first().ok_or(Code::DEVICE_NOT_FOUND.number())?.platform();
        Ok((named(platform), devices.iter().map(|it| it.name().unwrap_or_default()).collect()))
    }

    /// # Safety
    ///
    /// `context` is null, or a context of this loader that the caller gives up.
    unsafe fn release(&self, context: Handle) {
        if let Ok(release) = self.api.clReleaseContext()
            && context != Handle::NULL
        {
            // SAFETY: passed on from the caller.
            unsafe { release(context.0) };
        }
    }
}
