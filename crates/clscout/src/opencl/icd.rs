//! Loads one driver without a loader, as cl_khr_icd 1 and 2 describe.

use std::ffi::{CStr, CString, OsStr, OsString, c_char, c_void};
use std::sync::{Mutex, PoisonError};
use std::{fmt, mem, ptr};

use libloading::Library;
use serde::{Deserialize, Serialize};

use super::list::{self, ListError};
use super::loader::{open_library, symbol};
use super::{Api, Handle, LivePlatform, RawHandle, slots};
use crate::catalog::{Object, property};
use crate::error::{Code, Query};
use crate::value::{Layout, Version};

/// `CL_ICD2_TAG_KHR`.
#[cfg(target_pointer_width = "64")]
const TAG: usize = 0x4F50_454E_434C_3331;
#[cfg(target_pointer_width = "32")]
const TAG: usize = 0x434C_3331;

/// Room for functions that OpenCL has yet to get, so that a later loader finds null, not junk.
const TABLE_ROOM: usize = 256;

type Address = *const c_void;
type FindFunction = unsafe extern "system" fn(*const c_char) -> Address;
type FindForPlatform = unsafe extern "system" fn(RawHandle, *const c_char) -> Address;
type SetDispatchData = unsafe extern "system" fn(RawHandle, *const Address) -> i32;

/// How every object of a driver starts. Only version 2 has the second field.
#[repr(C)]
struct Header {
    table: *const Address,
    dispatch_data: Address,
}

/// Why a library gives no platform. Loaders pass over such a library without a word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    /// The dynamic linker's reason.
    Unloadable(String),
    /// It lacks the entry points of cl_khr_icd.
    NotADriver,
    /// What `clIcdGetPlatformIDsKHR` returned.
    Declined(#[serde(with = "code")] Code),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unloadable(reason) => write!(f, "cannot be loaded: {reason}"),
            Self::NotADriver => f.write_str("is not an OpenCL driver"),
            Self::Declined(code) => write!(f, "lists no platform: {code}"),
        }
    }
}

mod code {
    use super::{Code, Deserialize};

    pub(super) fn serialize<S: serde::Serializer>(code: &Code, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_i32(code.number())
    }

    pub(super) fn deserialize<'d, D: serde::Deserializer<'d>>(from: D) -> Result<Code, D::Error> {
        i32::deserialize(from).map(Code::new)
    }
}

/// A driver's library, which stays loaded for good.
#[derive(Clone, Copy)]
pub(crate) struct Icd {
    find_function: FindFunction,
    /// ocl-icd also takes this one as an exported symbol.
    exported_list: Option<list::PlatformIds>,
}

impl Icd {
    /// Loads the library, which runs its initialisers but does not start the driver.
    pub(crate) fn load(name: &OsStr) -> Result<Self, Refusal> {
        tracing::debug!(?name, "loading one driver");
        Self::keep(open_library(name).map_err(Refusal::Unloadable)?)
    }

    /// The driver of this name, if a loader has loaded it into this process.
    pub(super) fn already_loaded(name: &OsStr) -> Option<Self> {
        #[cfg(unix)]
        // SAFETY: with this flag nothing is loaded, so no initialiser runs.
        let library = unsafe {
            libloading::os::unix::Library::open(Some(name), libc::RTLD_LAZY | libc::RTLD_NOLOAD)
        };
        #[cfg(windows)]
        let library = libloading::os::windows::Library::open_already_loaded(name);
        Self::keep(library.ok()?.into()).ok()
    }

    fn keep(library: Library) -> Result<Self, Refusal> {
        // Its threads would not survive an unload.
        let library = mem::ManuallyDrop::new(library);
        let find = symbol(&library, b"clGetExtensionFunctionAddress\0");
        let list = symbol(&library, b"clIcdGetPlatformIDsKHR\0");
        // SAFETY: the specification gives both names these types, and null becomes `None`.
        let (find, list) = unsafe { (function::<FindFunction>(find), function(list)) };
        Ok(Self { find_function: find.ok_or(Refusal::NotADriver)?, exported_list: list })
    }

    /// An address inside the library.
    pub(super) fn address(self) -> Address {
        self.find_function as Address
    }

    /// # Safety
    ///
    /// `F` is the type of the function called `name`.
    unsafe fn find<F: Copy>(self, name: &CStr) -> Option<F> {
        // SAFETY: the name is a C string, and the caller vouches for the type.
        unsafe { function((self.find_function)(name.as_ptr())) }
    }

    /// Starts the driver, and returns the handles of its platforms.
    pub(super) fn handles(self) -> Result<Vec<Handle>, Refusal> {
        // SAFETY: the function has the type of `clGetPlatformIDs`.
        let call = unsafe { self.find(c"clIcdGetPlatformIDsKHR") };
        let code = match list::platforms_by(call.or(self.exported_list).ok_or(Refusal::NotADriver)?)
        {
            Ok(handles) if !handles.is_empty() => return Ok(handles),
            Ok(_) => None,
            Err(ListError::Failed(error)) => error.code(),
            Err(ListError::TooMany { .. }) => Some(Code::OUT_OF_HOST_MEMORY),
        };
        Err(Refusal::Declined(code.unwrap_or(Code::PLATFORM_NOT_FOUND_KHR)))
    }

    /// Starts the driver, and returns its platforms with no devices yet.
    pub(crate) fn platforms(self) -> Result<Vec<LivePlatform>, Refusal> {
        // A table is made once for each platform, and dispatch data is set once.
        static TABLES: Mutex<Vec<(Handle, &'static Api)>> = Mutex::new(Vec::new());
        let handles = self.handles()?;
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        let mut platforms = Vec::new();
        for handle in handles {
            let known = tables.iter().find(|(known, _)| *known == handle).map(|(_, api)| *api);
            // SAFETY: this driver has just listed the platform.
            let Some(api) = known.or_else(|| unsafe { self.table(handle) }) else { continue };
            tables.extend(known.is_none().then_some((handle, api)));
            platforms.push(LivePlatform::new(api, handle, platforms.len()));
        }
        if platforms.is_empty() { Err(Refusal::NotADriver) } else { Ok(platforms) }
    }

    /// The entry points of a platform, unless it breaks the rules of the extension.
    ///
    /// # Safety
    ///
    /// `platform` is one of this driver's.
    unsafe fn table(self, platform: Handle) -> Option<&'static Api> {
        // SAFETY: every platform starts with a pointer to its table.
        let table = unsafe { (*platform.0.cast::<Header>()).table };
        if table.is_null() {
            return None;
        }
        // SAFETY: both slots are in the table of OpenCL 1.0.
        let api = match slots::TAGGED.map(|slot| unsafe { *table.add(slot) }.addr() == TAG) {
            // SAFETY: without tags the table holds the functions.
            [false, false] => unsafe { version_1(platform, table) },
            // SAFETY: the tags promise version 2.
            [true, true] => unsafe { self.version_2(platform) }?,
            _ => return None,
        };
        Some(Box::leak(Box::new(api)))
    }

    /// # Safety
    ///
    /// `platform` is one of this driver's, and has both tags.
    unsafe fn version_2(self, platform: Handle) -> Option<Api> {
        // SAFETY: the specification gives these functions their types, and a tagged platform the
        // whole header. The table that is handed over is never freed.
        unsafe {
            let find: FindForPlatform = self.find(c"clIcdGetFunctionAddressForPlatformKHR")?;
            let set: SetDispatchData = self.find(c"clIcdSetPlatformDispatchDataKHR")?;
            // The driver copies the data into each object, and a loader that gets such an object
            // calls through it. So it is the table that loaders use, and is never replaced.
            if (*platform.0.cast::<Header>()).dispatch_data.is_null() {
                let names = slots::NAMES.split(' ').filter_map(|name| CString::new(name).ok());
                let mut table: Vec<_> = names.map(|name| find(platform.0, name.as_ptr())).collect();
                table.resize(TABLE_ROOM, ptr::null());
                set(platform.0, table.leak().as_ptr());
            }
            Some(Api::resolve(|name, _| find(platform.0, name.as_ptr())))
        }
    }
}

/// An older driver's table is shorter, so its version says how much may be read.
///
/// # Safety
///
/// `table` is the dispatch table of `platform`, and has no tag.
unsafe fn version_1(platform: Handle, table: *const Address) -> Api {
    // SAFETY: each slot below the length holds null or the function of that slot.
    let up_to = |length| unsafe {
        Api::resolve(|_, slot| if slot < length { *table.add(slot) } else { ptr::null() })
    };
    let id = property::platform::VERSION.property().id();
    let text = super::live::ask_platform(&up_to(slots::PLATFORM_INFO + 1), platform, id);
    let text = text.decode(Query::new(Object::Platform, id), Layout::HOST).ok();
    let version = text.and_then(|text| Version::from_text(text.as_str()?));
    // With no version, only the table of the oldest driver is sure to be there.
    let version = version.map_or((1, 0), |version| (version.major(), version.minor()).max((1, 0)));
    up_to(slots::LENGTHS.iter().find(|(since, _)| version >= *since).map_or(0, |(_, slots)| *slots))
}

/// The addresses that show which library a platform of a loader is from: its table, and the first
/// function in there.
///
/// # Safety
///
/// `platform` was listed by an ICD loader.
pub(super) unsafe fn marks(platform: Handle) -> [Address; 2] {
    // SAFETY: loaders list only platforms that start with a pointer to a table.
    unsafe {
        let table = (*platform.0.cast::<Header>()).table;
        [table.cast(), *table.add(slots::PLATFORM_INFO)]
    }
}

/// The name by which to load a driver. Where it is not UTF-8, the record has lost some bytes.
pub(crate) fn library_name(driver: &crate::Driver, loader: Option<&std::path::Path>) -> OsString {
    let exact = || {
        let mut registered = crate::install::registrations(loader).into_iter();
        Some(registered.find(|registered| registered.driver() == *driver)?.library)
    };
    let lossy = driver.library.contains(char::REPLACEMENT_CHARACTER);
    lossy.then(exact).flatten().unwrap_or_else(|| driver.library.clone().into())
}

/// # Safety
///
/// `F` is a function pointer, and `address` is null or the address of such a function.
unsafe fn function<F: Copy>(address: Address) -> Option<F> {
    // SAFETY: passed on from the caller.
    (!address.is_null()).then(|| unsafe { mem::transmute_copy(&address) })
}
