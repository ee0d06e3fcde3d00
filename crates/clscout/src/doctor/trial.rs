//! Builds and runs a tiny kernel on one device, and checks what it computes.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::catalog::property;
use crate::error::Error;
use crate::job::Job;
use crate::machine::{Device, DeviceType};
use crate::problem::Severity;

/// OpenCL C 1.0 with integers alone, which every profile has.
const SOURCE: &str = "\
__kernel void trial(__global uint *values) {
    uint index = (uint)get_global_id(0);
    values[index] = values[index] * 3u + index;
}";
const ITEMS: u32 = 64;
/// The first input. With it, no result equals its input or zero.
const FIRST: u32 = 1000;

#[derive(Serialize, Deserialize)]
pub(crate) struct TrialJob;

/// What a device could not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Step {
    Open,
    Build,
    Run,
    Compute,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open => "cannot be opened",
            Self::Build => "cannot build a tiny kernel",
            Self::Run => "cannot run a tiny kernel",
            Self::Compute => "gives a wrong result for a tiny kernel",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub step: Step,
    pub cause: String,
    /// What the compiler said.
    pub log: String,
}

impl Failure {
    /// The specification asks no compiler of custom devices, nor of the embedded profile.
    pub(super) fn severity(&self, device: &Device) -> Severity {
        let embedded = device.get(property::PROFILE).is_ok_and(|it| it.contains("EMBEDDED"));
        let excused = device.device_type() == Some(DeviceType::Custom)
            || (embedded && device.get(property::COMPILER_AVAILABLE).is_ok_and(|has| !has));
        if excused && self.step == Step::Build { Severity::Note } else { Severity::Error }
    }
}

impl Step {
    fn failed(self) -> impl Fn(Error) -> Failure {
        move |error| match error {
            Error::Build { code, log, .. } => Failure { step: self, cause: code.to_string(), log },
            error => Failure { step: self, cause: error.to_string(), log: String::new() },
        }
    }
}

impl Job for TrialJob {
    const NAME: &'static str = "trial";
    type Progress = ();
    type Output = Result<(), Failure>;

    #[allow(unsafe_code)]
    fn run(self, device: &Device, progress: &mut dyn FnMut(())) -> Self::Output {
        let compute = device.open().map_err(Step::Open.failed())?;
        progress(());
        let program = compute.program(SOURCE).build().map_err(Step::Build.failed())?;
        let kernel = program.kernel("trial").map_err(Step::Build.failed())?;
        progress(());
        let inputs: Vec<u32> = (FIRST..FIRST + ITEMS).collect();
        let values = compute.buffer_from(&inputs).map_err(Step::Run.failed())?;
        // SAFETY: the argument is that of `trial`, and each work-item has its own element.
        unsafe { kernel.enqueue(values.len(), (&values,)) }.map_err(Step::Run.failed())?;
        progress(());
        let results = values.to_vec().map_err(Step::Run.failed())?;

        let expected = (0..ITEMS).map(|index| (FIRST + index) * 3 + index);
        match results.into_iter().zip(expected).enumerate().find(|(_, (got, right))| got != right) {
            None => Ok(()),
            Some((index, (got, right))) => Err(Failure {
                step: Step::Compute,
                cause: format!("item {index} is {got}, not {right}"),
                log: String::new(),
            }),
        }
    }
}
