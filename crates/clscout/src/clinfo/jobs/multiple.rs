//! The work-group multiple of a trivial kernel, which takes a context and a build.

use serde::{Deserialize, Serialize};

use crate::catalog::property::kernel;
use crate::discover::Options;
use crate::error::{Code, Error};
use crate::job::{Hangs, Job, side_by_side};
use crate::machine::Device;
use crate::problem::Problem;

/// Drivers choose the multiple by what a kernel does, so this does what clinfo's does: it adds.
const SOURCE: &str =
    "kernel void add(global float *sum, global const float *a, global const float *b)
{ int i = get_global_id(0); sum[i] = a[i] + b[i]; }";

/// Each build starts a compiler, so a large rig is not asked all at once.
const AT_ONCE: usize = 8;

#[derive(Serialize, Deserialize)]
pub(crate) struct ClinfoJob;

/// The multiple, or else clinfo's words for the step that failed.
pub(in crate::clinfo) type Multiple = Result<u64, String>;

impl Job for ClinfoJob {
    const NAME: &'static str = "clinfo";
    type Progress = ();
    type Output = Result<u64, String>;

    fn run(self, device: &Device, _: &mut dyn FnMut(())) -> Self::Output {
        let at = |step: &'static str| {
            move |error: Error| match error.code().map(Code::number) {
                Some(code) => format!("<getWGsizes:{step} : error {code}>"),
                None => format!("<getWGsizes:{step} : no answer>"),
            }
        };
        // The numbers are those that clinfo 3.0.23 prints for each step.
        let compute = device.open().map_err(at("1950: create context"))?;
        let program = compute.program(SOURCE).build().map_err(at("1954: build program"))?;
        let kernel = program.kernel("add").map_err(at("1980: create kernel"))?;
        let multiple = kernel.get(kernel::PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
        Ok(multiple.map_err(at("1983: get kernel info"))? as u64)
    }
}

/// The multiple of each device, in order. A driver that crashes or hangs adds a problem.
pub(in crate::clinfo) fn multiples(
    options: &Options,
    devices: &[Device],
    problems: &mut Vec<Problem>,
) -> Vec<Multiple> {
    let hangs = Hangs::default();
    let ask = |device| hangs.guard(device, || options.run_job(device, ClinfoJob, &mut |()| ()));
    let or_problem = |result: Result<Multiple, Problem>| {
        result.unwrap_or_else(|problem| {
            let text = format!("<getWGsizes: no answer : {}>", problem.kind());
            problems.push(problem);
            Err(text)
        })
    };
    side_by_side(devices.iter(), AT_ONCE, ask).into_iter().map(or_problem).collect()
}
