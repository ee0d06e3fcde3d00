//! What the user came for: which devices work, which GPUs do not, and what to do first.

use std::fmt;

use serde::Serialize;

use crate::collect::facts::{Facts, Gpu, TrialResult, maker_of};
use crate::machine::{Device, Selector};
use crate::problem::{Problem, Severity};
use crate::text::counted;
use crate::value::DeviceIndex;

/// The short answer of a [`Report`](super::Report).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// One sentence, such as `OpenCL works: 1 device, 2 notes.`
    pub summary: String,
    /// Each device that was asked for, and then each GPU that has none.
    pub findings: Vec<Finding>,
    /// The fix of the first error or warning that has one.
    pub first_fix: Option<String>,
}

/// One line of a [`Verdict`]. Its text may come from a driver or a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it can be used.
    pub health: Health,
    /// The device, or `None` for a GPU that has none.
    pub device: Option<DeviceIndex>,
    /// Its index or its address, and its name.
    pub name: String,
}

/// How a device or a GPU is. In text and JSON each is a word in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Health {
    /// It ran the kernel, or is of a kind that need not.
    Works,
    /// It did not, or its driver brings down the programs that list it.
    Fails,
    /// It is listed, and no trial came to an end.
    Untried,
    /// The system has this GPU, and OpenCL does not.
    Missing,
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Works => "works",
            Self::Fails => "fails",
            Self::Untried => "untried",
            Self::Missing => "missing",
        })
    }
}

impl Verdict {
    pub(super) fn of(facts: &Facts, problems: &[Problem], selector: &Selector) -> Self {
        let chosen = selector.filter(&facts.found);
        let mut findings: Vec<_> = chosen.iter().map(|it| Finding::of_device(facts, it)).collect();
        let missing = facts.gpus.iter().enumerate().filter(|(position, gpu)| {
            let is_meant =
                super::chain::severity_of_gpu(facts, problems, *position) == Severity::Note;
            gpu.is_missing() && !(is_meant && has_gpu_device(facts))
        });
        findings.extend(missing.map(|(_, gpu)| Finding::of_gpu(gpu)));

        let mut counts = vec![(facts.found.devices().count(), "device".to_owned())];
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            let count = problems.iter().filter(|problem| problem.severity() == severity).count();
            counts.push((count, severity.to_string()));
        }
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|(count, noun)| counted(count as u128, &noun)).collect();
        let urgent = problems.iter().filter(|problem| problem.severity() > Severity::Note);
        let headline = headline(facts, problems, &findings, selector);
        Self {
            summary: format!("{headline}: {}.", counts.join(", ")),
            findings,
            first_fix: urgent.filter_map(Problem::fix).next().map(str::to_owned),
        }
    }
}

impl Finding {
    fn of_device(facts: &Facts, device: &Device) -> Self {
        let health = match facts.trial_of(device) {
            _ if super::checks::lacks_name_or_type(device) => Health::Fails,
            Some(result) if result.has_failed(device) => Health::Fails,
            Some(TrialResult::Passed { .. } | TrialResult::Failed(_)) => Health::Works,
            _ => Health::Untried,
        };
        Self { health, device: Some(device.index()), name: super::chain::name_device(device) }
    }

    fn of_gpu(gpu: &Gpu) -> Self {
        Self { health: Health::Missing, device: None, name: super::chain::name_gpu(gpu) }
    }
}

fn headline(facts: &Facts, problems: &[Problem], all: &[Finding], selector: &Selector) -> String {
    let count = |health| all.iter().filter(|finding| finding.health == health).count();
    let devices = all.len() - count(Health::Missing);
    let mut parts = Vec::new();
    if !facts.has_devices() {
        parts.push("there is no OpenCL device".to_owned());
    } else if devices == 0 {
        parts.push(format!("no device matches `{selector}`"));
    }
    match count(Health::Fails) {
        0 => {}
        1 if devices == 1 => parts.push("the device does not work".to_owned()),
        1 => parts.push("1 device does not work".to_owned()),
        failing => parts.push(format!("{failing} devices do not work")),
    }
    match count(Health::Missing) {
        0 => {}
        1 if !has_gpu_device(facts) => parts.push("the GPU has no OpenCL".to_owned()),
        1 => parts.push("1 GPU has no OpenCL".to_owned()),
        missing => parts.push(format!("{missing} GPUs have no OpenCL")),
    }
    if !parts.is_empty() {
        let sentence = parts.join(", and ");
        return sentence[..1].to_uppercase() + &sentence[1..];
    }
    if problems.iter().any(|problem| problem.severity() == Severity::Error) {
        "OpenCL needs fixing".to_owned()
    } else if count(Health::Works) == 0 {
        "OpenCL is there, but no device was tested".to_owned()
    } else {
        "OpenCL works".to_owned()
    }
}

fn has_gpu_device(facts: &Facts) -> bool {
    facts.found.devices().any(|it| maker_of(&it).is_some() && !it.class().is_on_host())
}
