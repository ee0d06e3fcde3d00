//! What Windows says of itself, of its memory and of this process.

use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

/// The bytes of physical memory: all, and those that can be used without writing any to disk.
/// <https://github.com/MicrosoftDocs/sdk-api/blob/0797841e/sdk-api-src/content/sysinfoapi/ns-sysinfoapi-memorystatusex.md>
pub(crate) fn memory() -> Option<(u64, u64)> {
    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..Default::default() };
    // SAFETY: the structure states its size.
    let is_known = unsafe { GlobalMemoryStatusEx(&mut status) } != 0;
    is_known.then_some((status.ullTotalPhys, status.ullAvailPhys))
}

/// Such as `10.0.22631`.
/// <https://github.com/MicrosoftDocs/windows-driver-docs-ddi/blob/01bf9f23/wdk-ddi-src/content/wdm/nf-wdm-rtlgetversion.md>
#[cfg(feature = "doctor")]
pub(crate) fn version() -> String {
    use windows_sys::Wdk::System::SystemServices::RtlGetVersion;
    use windows_sys::Win32::System::SystemInformation::OSVERSIONINFOW;

    let size = size_of::<OSVERSIONINFOW>() as u32;
    let mut version = OSVERSIONINFOW { dwOSVersionInfoSize: size, ..Default::default() };
    // SAFETY: the structure states its size.
    unsafe { RtlGetVersion(&mut version) };
    format!("{}.{}.{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber)
}

/// Whether this is a 32-bit program on 64-bit Windows.
#[cfg(feature = "isolate")]
pub(crate) fn is_wow64() -> bool {
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, IsWow64Process};

    let mut is_wow64 = 0;
    // SAFETY: the call only writes the flag.
    unsafe { IsWow64Process(GetCurrentProcess(), &mut is_wow64) };
    cfg!(target_pointer_width = "32") && is_wow64 != 0
}

/// Whether this process has more than the medium integrity level, which is the loader's test:
/// <https://github.com/KhronosGroup/OpenCL-ICD-Loader/blob/45cdbda4/loader/windows/icd_windows_envvars.c>
#[cfg(feature = "isolate")]
pub(crate) fn is_elevated() -> bool {
    use std::os::windows::io::{AsRawHandle as _, FromRawHandle as _, OwnedHandle};

    use windows_sys::Win32::Security::{
        GetSidSubAuthority, GetSidSubAuthorityCount, GetTokenInformation, TOKEN_MANDATORY_LABEL,
        TOKEN_QUERY, TokenIntegrityLevel,
    };
    use windows_sys::Win32::System::SystemServices::SECURITY_MANDATORY_MEDIUM_RID;
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

    // The label points to a SID, which is put after it.
    let mut buffer = [TOKEN_MANDATORY_LABEL::default(); 16];
    let (mut token, mut size) = (std::ptr::null_mut(), size_of_val(&buffer) as u32);
    // SAFETY: the token is ours to close, and the buffer has the room that is stated. After the
    // second call it holds a SID, whose last part is the level.
    unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token) == 0 {
            return false;
        }
        let (token, label) = (OwnedHandle::from_raw_handle(token), buffer.as_mut_ptr());
        let class = TokenIntegrityLevel;
        if GetTokenInformation(token.as_raw_handle(), class, label.cast(), size, &mut size) == 0 {
            return false;
        }
        let sid = (*label).Label.Sid;
        let last = u32::from(*GetSidSubAuthorityCount(sid)) - 1;
        *GetSidSubAuthority(sid, last) > SECURITY_MANDATORY_MEDIUM_RID.cast_unsigned()
    }
}
