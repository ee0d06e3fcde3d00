//! What is known of makers, drivers and packages, as tables. Nothing here looks at the machine.

#[cfg(feature = "doctor")]
mod drivers;
pub(crate) mod loaders;
#[cfg(feature = "doctor")]
mod packages;
mod vendor;

#[cfg(feature = "doctor")]
pub(crate) use drivers::{KNOWN_DRIVERS, KnownDriver, RUSTICL, RUSTICL_ENABLE, mesa_driver, stem};
#[cfg(feature = "doctor")]
pub(crate) use packages::{Distribution, Package};
pub(crate) use vendor::Vendor;
