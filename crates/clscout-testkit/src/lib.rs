//! Made-up machines and real drivers for clscout's tests, on Linux and under Wine.
//!
//! A [`Machine`] is a temporary vendors folder, or on Windows a registry, that the real loader
//! reads. It holds any mix of made-up [`Driver`]s and [`Real`] ones, and is deleted when it is dropped. Nothing here skips:
//! what is missing panics, and names the package to install. A test whose machine lives for over ten
//! minutes has hung: its processes are killed, and it fails.
//!
//! # Running a program
//!
//! ```
//! use clscout_testkit::{Device, Driver, Machine, Platform, Real, id, stdout};
//!
//! let machine = Machine::builder()
//!     .driver(Driver::new("amd").platform(Platform::amd().devices([
//!         Device::amd(0x03),
//!         Device::amd(0x86).name("gfx90a").memory(64 << 30).without(id::BOARD_NAME_AMD),
//!     ])))
//!     .driver(Real::pocl())
//!     .build();
//! assert!(stdout(machine.command("clinfo").arg("-l")).contains("Device #1: gfx90a"));
//!
//! // One driver with one platform:
//! let machine = Machine::with_devices([Device::gpu("Big"), Device::cpu("Small")]);
//! ```
//!
//! Any answer is set by id: [`Device::set`] takes `u32`, `u64`, `usize`, `bool`, `&str`, raw bytes
//! and the other [`Answer`] types; [`Device::error`] and [`Device::without`] make a query fail.
//! Indices follow the loader: ocl-icd puts the platforms with most GPUs first, then most CPUs, and
//! otherwise keeps the order in which the drivers were added ([`Builder::unsorted`] and Windows always do).
//!
//! # Faults
//!
//! A [`Fault`] plays at a [`Stage`], for a whole driver, one platform or one device.
//!
//! ```
//! use clscout_testkit::{Device, Driver, Fault, Machine, Stage, id};
//!
//! let liar = Device::gpu("Liar")
//!     .fault(Stage::DeviceQuery(id::EXTENSIONS), Fault::ClaimSize(1 << 42))
//!     .failing_build("error: no such luck");
//! let bad = Driver::with_devices("bad", [liar])
//!     .fault(Stage::PlatformList, Fault::Stderr("last words\n".into()))
//!     .fault(Stage::PlatformList, Fault::Abort);
//! let machine = Machine::builder().driver(bad).build();
//!
//! assert!(!machine.command("clinfo").output().unwrap().status.success());
//! assert_eq!(machine.loads("bad"), 1);
//! assert!(machine.icd("bad").to_str().unwrap().ends_with("bad.icd"));
//! ```
//!
//! Made-up devices open, build any source, and hold buffers. Their kernels compute nothing.
//!
//! # Testing the library
//!
//! A loader reads its variables once in a process, so [`in_child`] runs the calling test again in
//! a process of its own:
//!
//! ```no_run
//! use clscout_testkit::{Device, Machine, in_child};
//!
//! // In a #[test] function:
//! in_child(|| Machine::with_devices([Device::gpu("Big")]), || {
//!     // Calls to the library see that machine, and a panic here fails the test.
//! });
//! ```

mod answer;
mod builder;
mod child;
mod device;
mod driver;
pub mod id;
mod machine;
pub mod names;
mod nvml;
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(windows), path = "linux/mod.rs")]
mod os;
mod platform;
mod presets;
#[cfg(windows)]
#[path = "windows/pretend.rs"]
pub mod pretend;
mod real;
mod recording;
pub mod system;
mod watchdog;

pub use answer::{Answer, DeviceHandle, NameVersion, version};
pub use builder::{AnyDriver, Builder};
pub use child::{compile_c, in_child, in_program, is_loaded, stdout};
pub use clscout_shim::faults::{Fault, Icd, Stage};
pub use device::Device;
pub use driver::Driver;
pub use machine::{Call, Machine};
pub use nvml::Nvml;
pub use platform::Platform;
pub use real::{Real, conda_prefix};
pub use recording::recording_path;

/// Whether the tests run under Wine or qemu, where a process takes some 30 times as long to start.
pub const IS_SLOW: bool = cfg!(any(windows, not(target_arch = "x86_64")));

/// The seconds of `--timeout` for runs that meet a hang. A healthy driver needs less, even under load.
pub const TIMEOUT: &str = if IS_SLOW { "5" } else { "2" };

/// [`TIMEOUT`], for the library.
pub fn timeout() -> std::time::Duration {
    std::time::Duration::from_secs(TIMEOUT.parse().expect("it is a number"))
}
