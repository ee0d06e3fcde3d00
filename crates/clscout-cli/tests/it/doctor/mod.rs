//! `clscout doctor`, through the real binary and the real loader. What is about Windows alone is in
//! `windows_chain`.

pub mod bug_report;
mod devices;
mod from_windows;
#[cfg(target_os = "linux")]
mod hardware;
#[cfg(target_os = "linux")]
mod icd_files;
#[cfg(target_os = "linux")]
mod khronos;
#[cfg(target_os = "linux")]
mod libraries;
#[cfg(target_os = "linux")]
mod loaders;
pub mod patient;
#[cfg(target_os = "linux")]
mod permissions;
#[cfg(target_os = "linux")]
mod random_machines;
mod report;
#[cfg(target_os = "linux")]
mod rusticl;
#[cfg(target_os = "linux")]
mod sandboxes;
#[cfg(target_os = "linux")]
mod surroundings;
mod untrusted;
mod verdict;
