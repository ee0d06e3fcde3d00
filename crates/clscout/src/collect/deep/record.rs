//! Adds the deep facts of some devices to the record of their machine.

use super::{DeepFacts, DeepJob, Stage};
use crate::exec::{Batch, Executor};
use crate::machine::{Device, Discovery};
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::DeepRecord;

/// `devices` are those of `machine`, which is this machine.
pub(crate) fn deepen(executor: Executor, machine: &Discovery, devices: &[Device]) -> Discovery {
    let mut record = machine.record().into_owned();
    for result in Batch::new(executor).run_all(DeepJob::Everything, devices) {
        let device = &result.device;
        let deep = match result.output {
            Ok(facts) => {
                let deep = deep_record(facts);
                record.problems.extend(deep.errors.iter().map(|why| missing_fact(device, why)));
                deep
            }
            Err(problem) => {
                let mut deep = deep_record(result.last_progress.unwrap_or_default());
                deep.errors.push(problem.message().to_owned());
                record.problems.push(problem);
                deep
            }
        };
        let (platform, position) = device.positions();
        record.platforms[platform].devices[position].deep = deep;
    }
    Discovery::from_record(record)
}

fn deep_record(facts: DeepFacts) -> DeepRecord {
    let mut deep = DeepRecord::default();
    match facts.image_formats.transpose() {
        Ok(formats) => deep.image_formats = formats,
        Err(failure) => deep.errors.push(format!("no image formats: {}", failure.cause)),
    }
    match facts.multiple.transpose() {
        Ok(multiple) => deep.kernel_multiple = multiple,
        Err(failure) if failure.stage == Stage::Open => {
            deep.errors.push(format!("no context: {}", failure.cause));
        }
        Err(failure) => {
            deep.errors.push(format!("no kernel work-group multiple: {}", failure.cause))
        }
    }
    deep
}

fn missing_fact(device: &Device, why: &str) -> Problem {
    let message = format!("device {}: {why}", device.index());
    Problem::new(ProblemKind::DriverError, Severity::Warning, message).on_device(device)
}
