//! The work-group multiple of a trivial kernel, which takes a context and a build.

use std::thread;

use serde::{Deserialize, Serialize};

use crate::catalog::property::kernel;
use crate::discover::Options;
use crate::error::{Code, Error};
use crate::job::Job;
use crate::machine::Device;
use crate::problem::{Problem, ProblemKind};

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

/// The multiple of each device, in order. A driver that crashes or hangs adds a problem, and one
/// that has hung is not asked again.
pub(in crate::clinfo) fn multiples(
    options: &Options,
    devices: &[Device],
    problems: &mut Vec<Problem>,
) -> Vec<Multiple> {
    let (mut multiples, mut hung) = (Vec::with_capacity(devices.len()), Vec::new());
    for batch in devices.chunks(AT_ONCE) {
        let ask = |device: &Device| match hung.contains(&device.platform().index()) {
            true => Ok(Err(unanswered(&ProblemKind::Hang))),
            false => options.run_job(device, ClinfoJob, &mut |()| ()),
        };
        for (device, result) in batch.iter().zip(side_by_side(batch, &ask)) {
            multiples.push(result.unwrap_or_else(|problem| {
                hung.extend((problem.kind == ProblemKind::Hang).then(|| device.platform().index()));
                let text = unanswered(problem.kind());
                problems.push(problem);
                Err(text)
            }));
        }
    }
    multiples
}

fn unanswered(kind: &ProblemKind) -> String {
    format!("<getWGsizes: no answer : {kind}>")
}

fn side_by_side<T: Send>(devices: &[Device], ask: &(impl Fn(&Device) -> T + Sync)) -> Vec<T> {
    thread::scope(|scope| {
        let start = |device| thread::Builder::new().spawn_scoped(scope, move || ask(device));
        let threads: Vec<_> = devices.iter().map(start).collect();
        let joined = threads.into_iter().map(|thread| thread.ok()?.join().ok());
        // Where no thread could be started, this one asks.
        joined.zip(devices).map(|(result, device)| result.unwrap_or_else(|| ask(device))).collect()
    })
}
