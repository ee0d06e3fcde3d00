//! Asks what only a context can tell: a trivial kernel's work-group multiple, and the image formats.

#[cfg(feature = "snapshot")]
mod images;
#[cfg(feature = "snapshot")]
mod record;

use serde::{Deserialize, Serialize};

#[cfg(feature = "snapshot")]
pub(crate) use record::deepen;

use crate::catalog::property;
use crate::compute::Compute;
use crate::exec::{Job, Reporter};
use crate::machine::{Device, Error};
use crate::record::FormatRecord;

/// Drivers choose the multiple by what a kernel does, so this does what clinfo's does: it adds
/// (<https://github.com/Oblomov/clinfo/blob/c57b7e73/src/clinfo.c#L629>).
const KERNEL: &str =
    "kernel void add(global float *sum, global const float *a, global const float *b)
{ int i = get_global_id(0); sum[i] = a[i] + b[i]; }";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum DeepJob {
    /// The multiple alone, whether or not the device says that it has a compiler.
    Multiple,
    /// The image formats, and the multiple if the device has a compiler.
    #[cfg(feature = "snapshot")]
    Everything,
}

/// Each fact is `None` where it was not asked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct DeepFacts {
    pub image_formats: Option<Result<Vec<FormatRecord>, FailedCall>>,
    /// Where the device cannot be opened, that is the failure here.
    pub multiple: Option<Result<u64, FailedCall>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FailedCall {
    pub stage: Stage,
    pub code: Option<i32>,
    /// The first line of the error. A build's log, which may name temporary files, is left to
    /// `clscout doctor`.
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stage {
    Open,
    Build,
    LoadKernel,
    Query,
}

impl Job for DeepJob {
    const NAME: &'static str = "deep";
    /// The facts so far, which a crash in the compiler or in closing the device cannot take away.
    type Progress = DeepFacts;
    type Output = DeepFacts;

    fn run(self, device: &Device, reporter: &Reporter<'_, DeepFacts>) -> DeepFacts {
        let mut facts = DeepFacts::default();
        let compute = match device.open().map_err(Stage::Open.failed()) {
            Ok(compute) => compute,
            Err(failure) => return DeepFacts { multiple: Some(Err(failure)), ..facts },
        };
        #[cfg(feature = "snapshot")]
        if let Self::Everything = self {
            facts.image_formats = Some(images::formats(&compute).map_err(Stage::Query.failed()));
            reporter.progress(facts.clone());
            if !device.get(property::COMPILER_AVAILABLE).unwrap_or(true) {
                return facts;
            }
        }
        facts.multiple = Some(kernel_multiple(&compute, reporter));
        reporter.progress(facts.clone());
        facts
    }
}

fn kernel_multiple(
    compute: &Compute,
    reporter: &Reporter<'_, DeepFacts>,
) -> Result<u64, FailedCall> {
    let program = reporter.compiling(|| compute.program(KERNEL).build());
    let program = program.map_err(Stage::Build.failed())?;
    let kernel = program.kernel("add").map_err(Stage::LoadKernel.failed())?;
    let multiple = kernel.get(property::kernel::PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    Ok(multiple.map_err(Stage::Query.failed())? as u64)
}

impl Stage {
    fn failed(self) -> impl Fn(Error) -> FailedCall {
        move |error| {
            let text = error.to_string();
            let cause = text.lines().next().unwrap_or_default().trim_end_matches(':').to_owned();
            FailedCall { stage: self, code: error.code().map(|code| code.number()), cause }
        }
    }
}
