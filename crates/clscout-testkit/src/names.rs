//! What each system calls the things that tests look for in messages.

/// The file name of the loader.
pub const LOADER: &str = crate::os::LOADER;
/// The file name of NVIDIA's management library.
pub const NVML: &str = crate::os::NVML;
/// The call that loads a library.
pub const LOAD: &str = if cfg!(windows) { "LoadLibrary" } else { "dlopen" };
/// What [`Fault::Crash`](crate::Fault::Crash) dies of.
pub const CRASH: &str = if cfg!(windows) { "0xC0000005" } else { "SIGSEGV" };
/// What [`Fault::Abort`](crate::Fault::Abort) dies of.
pub const ABORT: &str = if cfg!(windows) { "0xC0000409" } else { "SIGABRT" };
/// A function that only [`Real::cpu`](crate::Real::cpu) has.
pub const CPU_EXTENSION_FUNCTION: &str =
    if cfg!(windows) { "clHostMemAllocINTEL" } else { "clSetContentSizeBufferPoCL" };

/// The file name of a made-up driver's library.
pub fn library(driver: &str) -> String {
    if cfg!(windows) { format!("{driver}.dll") } else { format!("lib{driver}.so") }
}

/// How the path ends by which problems name a driver: its `.icd` file, or on Windows its library.
pub fn registration(driver: &str) -> String {
    if cfg!(windows) { library(driver) } else { format!("{driver}.icd") }
}
