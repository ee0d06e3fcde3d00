//! A second build of the library, for tests, that misbehaves as a [`Script`] tells it to.
//!
//! It also has contexts, queues, programs, kernels and buffers. They compile and compute nothing.

#[cfg(any(target_os = "linux", windows))]
pub(crate) mod play;
mod script;

use std::path::{Path, PathBuf};

pub use script::{Icd, Rule, Script};

/// The bytes of the shared library that plays faults. It exists for Linux and Windows.
#[cfg(not(shared_library))]
pub fn library() -> Option<&'static [u8]> {
    #[cfg(any(target_os = "linux", windows))]
    return Some(include_bytes!(concat!(env!("OUT_DIR"), "/faulty.so")));
    #[cfg(not(any(target_os = "linux", windows)))]
    None
}

/// Where the copy at `library` appends a line of `PID STAGE` for each stage that it reaches.
pub fn log_path(library: &Path) -> PathBuf {
    crate::beside(library, "log")
}

/// A moment in a driver's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// While `dlopen` runs the library's constructors, or `LoadLibrary` its `DllMain`.
    Load,
    /// `clIcdGetPlatformIDsKHR`, or `clGetPlatformIDs` where the library is the loader.
    PlatformList,
    /// `clGetPlatformInfo` with this id. Loaders themselves ask for the extensions and the suffix,
    /// and ocl-icd for the profile, version, name and vendor too.
    PlatformQuery(u32),
    /// `clGetDeviceIDs`. With several platforms, ocl-icd itself calls it to sort them.
    DeviceList,
    /// `clGetDeviceInfo` with this id.
    DeviceQuery(u32),
    /// `clGetDeviceInfo` with any id.
    EveryDeviceQuery,
    /// `clCreateContext` and `clCreateContextFromType`.
    Context,
    /// `clCreateCommandQueue` and `clCreateCommandQueueWithProperties`.
    Queue,
    /// `clBuildProgram`.
    Build,
    /// `clEnqueueNDRangeKernel`.
    Launch,
    /// While `dlclose` or `exit` runs the library's destructors.
    Unload,
}

/// What a driver does wrong. The faults of one stage play in order, so it can print and then abort.
///
/// Whatever hangs or lingers ends once the driver's files are deleted, so that a failed test
/// leaves no process behind. Those that fork or touch descriptors do nothing on Windows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Dies of `SIGSEGV`, or on Windows of an access violation.
    Crash,
    /// Returns, and leaves a thread that dies of `SIGSEGV` this many milliseconds later.
    CrashLater(u64),
    /// Dies of `SIGABRT`, or on Windows of a fast fail.
    Abort,
    /// On Windows, raises an exception with this code.
    Raise(u32),
    /// Aborts if the driver of this name is in the same process, as drivers with two LLVMs do.
    AbortBeside(String),
    /// Calls `exit` with this status.
    Exit(i32),
    /// Never returns.
    Hang,
    /// Never returns, and ignores every signal that can be ignored.
    HangIgnoringSignals,
    /// Takes this many milliseconds, each time.
    Sleep(u64),
    /// Writes this to standard output.
    Stdout(Vec<u8>),
    /// Writes this to standard error.
    Stderr(Vec<u8>),
    /// Installs handlers that swallow `SIGHUP`, `SIGINT`, `SIGPIPE`, `SIGALRM`, `SIGTERM` and more.
    ChangeSignalHandlers,
    /// Forks, once, a child that keeps every descriptor open.
    ForkChild,
    /// Forks, once, and both processes return from the call.
    ForkAndReturn,
    /// Closes the descriptors below 1024, the standard streams too.
    CloseDescriptors,
    /// Writes junk to each descriptor below 1024.
    WriteOnDescriptors,
    /// Returns this code and leaves the outputs unset. At [`Stage::PlatformList`], the driver
    /// declines to load.
    Fail(i32),
    /// Returns this code and leaves junk in the size or the count.
    FailWithJunk(i32),
    /// Takes a while over the first call, and returns -1 to other threads meanwhile.
    FailSecondThread,
    /// The size call says this, whatever the answer's size; a fetch needs room for the real answer.
    /// For a list, it is the count.
    ClaimSize(usize),
    /// The size call says 0, and a fetch fails with `CL_INVALID_VALUE`.
    EmptyThenFail,
    /// The size call fails with `CL_INVALID_VALUE`, and a fetch works.
    RefuseSizeCall,
    /// The first 64-bit number of the answer is this much smaller at each fetch after the first.
    Shrink(u64),
    /// At [`Stage::Build`], leaves this log. Add `Fail(-11)` for a build that fails.
    BuildLog(Vec<u8>),
    /// Plays the fault only where the environment has `NAME`, or with `NAME=PART` a value that
    /// holds that part. After a `!`, only where it does not.
    When(String, Box<Fault>),
}
