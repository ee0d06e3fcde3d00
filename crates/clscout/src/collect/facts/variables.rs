//! The variables that bear on OpenCL. No other is kept, since an environment holds secrets.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;

use crate::hardware::loaders::VARIABLE;
use crate::hardware::{KNOWN_DRIVERS, ROC_ENABLE_PRE_VEGA};
use crate::install::variable;

/// Which of the host's libraries NVIDIA's toolkit puts into a container.
pub(crate) const NVIDIA_CAPABILITIES: &str = "NVIDIA_DRIVER_CAPABILITIES";
/// Variables that are meant for other programs, and can upset any driver.
pub(crate) const UPSETTING: [&str; 3] = ["LD_PRELOAD", "LD_LIBRARY_PATH", "TMPDIR"];

/// Two edits apart, as `OCL_ICD_VENDOR` or `OPENCL_VENDORS_PATH` are from the real names.
const NEAR: usize = 2;

pub(super) fn relevant() -> BTreeMap<String, OsString> {
    let all = env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    if cfg!(windows) {
        // Case does not count there, and the variables of Unix's linker mean nothing.
        let all = all.map(|(name, value)| (name.to_ascii_uppercase(), value));
        return all
            .filter(|(name, _)| is_relevant(name) && !UPSETTING.contains(&&**name))
            .collect();
    }
    all.filter(|(name, _)| is_relevant(name)).collect()
}

/// Whether a variable is kept. Its name is then one plain word, which a command can have.
pub(super) fn is_relevant(name: &str) -> bool {
    let is_known = KNOWN_DRIVERS.iter().any(|driver| driver.reads(name))
        || [VARIABLE, ROC_ENABLE_PRE_VEGA, NVIDIA_CAPABILITIES].contains(&name)
        || UPSETTING.contains(&name)
        || meant_by(name).is_some();
    is_known && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The loaders' variable that this one is, or is nearly.
pub(crate) fn meant_by(name: &str) -> Option<variable::Name> {
    let upper = name.to_ascii_uppercase();
    let mut near =
        variable::ALL.into_iter().filter(|right| right.len().abs_diff(name.len()) <= NEAR);
    near.find(|right| strsim::levenshtein(right, &upper) <= NEAR)
}
