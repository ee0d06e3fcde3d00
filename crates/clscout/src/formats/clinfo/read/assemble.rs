//! Turns a run into a record, by pairing each platform's description with its section of devices.
//!
//! In a complete run they pair up in order. Where parts are missing, they are matched by the
//! platform's name, then by its ICD suffix, and by position only if the order can be trusted. Two
//! platforms may have the same name, so no match goes back to an earlier description.

use std::collections::VecDeque;
use std::mem;

use super::problems::{self, DeviceCount};
use super::run::{ClinfoRun, DeviceSection, check_platform_count, has_last_row, platform_name};
use super::{ReportError, value};
use crate::catalog::property::platform;
use crate::record::{Answer, Answers, Origin, PlatformRecord, Record};

/// What a run has of one platform.
struct PlatformParts {
    description: Option<Answers>,
    section: Option<DeviceSection>,
}

/// The record of `run`, which is the last of `run_count` in its file.
pub(super) fn record(
    mut run: ClinfoRun,
    run_count: usize,
    source: &str,
) -> Result<Record, ReportError> {
    drop_repeated_platforms(&mut run);
    drop_quoted_devices(&mut run);
    let mut record = Record::new(Origin::File(source.to_owned()));
    record.layout = value::LAYOUT;
    record.history.from_report = true;
    let mut counts = Vec::new();
    for PlatformParts { description, section } in take_platforms(&mut run) {
        counts.push(match &section {
            Some(section) => {
                section.declared_devices.map_or(DeviceCount::Undeclared, DeviceCount::Declared)
            }
            None => DeviceCount::NoSection,
        });
        let mut answers = description.unwrap_or_default();
        let section = section.unwrap_or_default();
        if let Some(name) = section.platform_name {
            answers.insert(platform::NAME.property().id(), name);
        }
        let next = record.platforms.last().map_or(0, |last| last.index + 1);
        let index = section.platform_index.map_or(next, |index| index.max(next));
        check_platform_count(index + 1, run.first_line)?;
        let devices = section.devices;
        record.platforms.push(PlatformRecord { index, answers, devices, ..Default::default() });
    }
    record.problems = problems::of_run(&run, run_count, &record.platforms, &counts);
    Ok(record)
}

/// Drops the platforms past the last that only repeat an earlier one. They come from the names in
/// the trailer where grep has removed its heading, from `--null-platform`, and from quotations.
fn drop_repeated_platforms(run: &mut ClinfoRun) {
    let count = match run.declared_platforms {
        Some(declared) => declared,
        // Descriptions of one answer each are the names that grep picked.
        None if run.descriptions.iter().all(|answers| answers.len() == 1) => run.descriptions.len(),
        None => return,
    };
    let known: Vec<Answer> =
        run.descriptions.iter().take(count).filter_map(platform_name).cloned().collect();
    while run.descriptions.len() > count
        && last_description_name(run).is_some_and(|name| known.contains(name))
    {
        run.descriptions.pop();
    }
    let is_declared = run.declared_platforms.is_some();
    while run.sections.len() > count
        && last_section_name(run).map_or(is_declared, |name| known.contains(name))
    {
        run.sections.pop();
    }
}

/// Drops the scraps of devices past the last that the report declares, as a reply quotes them.
fn drop_quoted_devices(run: &mut ClinfoRun) {
    let has_all_sections = run.declared_platforms == Some(run.sections.len());
    if let Some(section) = run.sections.last_mut().filter(|_| has_all_sections)
        && let Some(declared) = section.declared_devices
        && !section.devices.iter().skip(declared).any(has_last_row)
    {
        section.devices.truncate(declared);
    }
}

fn last_description_name(run: &ClinfoRun) -> Option<&Answer> {
    platform_name(run.descriptions.last()?)
}

fn last_section_name(run: &ClinfoRun) -> Option<&Answer> {
    run.sections.last()?.platform_name.as_ref()
}

/// Moves the descriptions and sections out of `run`, and pairs them.
fn take_platforms(run: &mut ClinfoRun) -> Vec<PlatformParts> {
    let lost = lost_descriptions(run);
    let sections = mem::take(&mut run.sections);
    let mut descriptions = VecDeque::from(mem::take(&mut run.descriptions));
    let has_equal_counts = sections.len() == descriptions.len();
    let is_complete = has_equal_counts && run.declared_platforms == Some(sections.len());
    let trusts_order = run.has_start || lost.is_some() || has_equal_counts;

    let mut platforms = Vec::new();
    for (at, section) in sections.into_iter().enumerate() {
        let position = if is_complete {
            Some(0)
        } else if at < lost.unwrap_or(0) {
            None
        } else {
            find_description(&descriptions, &section, trusts_order)
        };
        let mut description = None;
        if let Some(position) = position {
            for skipped in descriptions.drain(..position) {
                if platform_name(&skipped).is_some() {
                    platforms.push(PlatformParts { description: Some(skipped), section: None });
                }
            }
            description = descriptions.pop_front();
        }
        platforms.push(PlatformParts { description, section: Some(section) });
    }
    // Without the run's start, a description with no name may be the end of one whose section is
    // already in the list.
    let keeps_nameless = run.has_start || platforms.is_empty();
    for description in descriptions {
        if keeps_nameless || platform_name(&description).is_some() {
            platforms.push(PlatformParts { description: Some(description), section: None });
        }
    }
    platforms
}

/// How many descriptions were lost with the start of the run. That is known if the last description
/// and the last section are of the same platform.
fn lost_descriptions(run: &ClinfoRun) -> Option<usize> {
    let ends_agree = match (last_description_name(run), last_section_name(run)) {
        (Some(described), Some(listed)) => described == listed,
        _ => run.has_end,
    };
    if run.has_start || !ends_agree {
        return None;
    }
    run.sections.len().checked_sub(run.descriptions.len())
}

/// The position of the first description that fits `section`.
fn find_description(
    descriptions: &VecDeque<Answers>,
    section: &DeviceSection,
    trusts_order: bool,
) -> Option<usize> {
    for (position, description) in descriptions.iter().enumerate() {
        let fits = match (platform_name(description), &section.platform_name) {
            (Some(described), Some(listed)) => described == listed,
            _ => has_same_suffix(description, section).unwrap_or(trusts_order && position == 0),
        };
        if fits {
            return Some(position);
        }
    }
    None
}

/// Compares the ICD suffixes, or returns `None` if either is unknown.
fn has_same_suffix(description: &Answers, section: &DeviceSection) -> Option<bool> {
    let Answer::Bytes(described) = description.get(&platform::ICD_SUFFIX_KHR.property().id())?
    else {
        return None;
    };
    Some(described.strip_suffix(&[0])? == section.suffix.as_ref()?.as_bytes())
}
