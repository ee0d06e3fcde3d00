//! Joins a run's descriptions and sections into platforms.

use std::collections::VecDeque;
use std::mem;

use super::problems::{self, DeviceCount};
use super::run::{ClinfoRun, DeviceSection, check_platforms, name_of};
use super::{ReportError, value};
use crate::catalog::property::platform;
use crate::record::{Answer, Answers, Origin, PlatformRecord, Record};

/// The record of `run`, which is the last of `runs` in its file.
pub(super) fn record(mut run: ClinfoRun, runs: usize, source: &str) -> Result<Record, ReportError> {
    drop_repeats(&mut run);
    let mut record = Record::new(Origin::File(source.to_owned()));
    (record.layout, record.history.from_report) = (value::LAYOUT, true);
    let mut counts = Vec::new();
    for (description, section) in pairs(&mut run) {
        let next = record.platforms.last().map_or(0, |last| last.index + 1);
        let count =
            |section: &DeviceSection| section.declared.map_or(DeviceCount::Unsaid, DeviceCount::Is);
        counts.push(section.as_ref().map_or(DeviceCount::Missing, count));
        let (mut answers, section) = (description.unwrap_or_default(), section.unwrap_or_default());
        answers.extend(section.name.map(|name| (platform::NAME.property().id(), name)));
        let index = section.index.map_or(next, |index| index.max(next));
        check_platforms(index + 1, run.first_line)?;
        let devices = section.devices;
        record.platforms.push(PlatformRecord { index, answers, devices, ..Default::default() });
    }
    record.problems = problems::problems(&run, runs, &record.platforms, &counts);
    Ok(record)
}

/// Drops what repeats a platform after the last: the names in the NULL platform's section where
/// grep has taken its heading, and what `--null-platform` adds.
fn drop_repeats(run: &mut ClinfoRun) {
    let count = match run.declared {
        Some(declared) => declared,
        None if run.descriptions.iter().all(|answers| answers.len() == 1) => run.descriptions.len(),
        None => return,
    };
    let known: Vec<Answer> =
        run.descriptions.iter().take(count).filter_map(name_of).cloned().collect();
    let is_repeat = |name: Option<&Answer>| name.is_some_and(|name| known.contains(name));
    while run.descriptions.len() > count && is_repeat(run.descriptions.last().and_then(name_of)) {
        run.descriptions.pop();
    }
    while run.sections.len() > count
        && is_repeat(run.sections.last().and_then(|it| it.name.as_ref()))
    {
        run.sections.pop();
    }
}

/// Each platform's description and section, in order. Either may be missing.
fn pairs(run: &mut ClinfoRun) -> Vec<(Option<Answers>, Option<DeviceSection>)> {
    let sections = mem::take(&mut run.sections);
    let mut described = VecDeque::from(mem::take(&mut run.descriptions));
    if run.declared == Some(sections.len()) && sections.len() == described.len() {
        return described.into_iter().map(Some).zip(sections.into_iter().map(Some)).collect();
    }
    // A run that lacks its start has the last descriptions, and they go with the last sections.
    let names =
        described.back().and_then(name_of).zip(sections.last().and_then(|it| it.name.as_ref()));
    let ends_agree = names.map_or(run.has_end, |(ours, theirs)| ours == theirs);
    let lost = sections.len().checked_sub(described.len()).filter(|_| ends_agree);
    let by_position = run.has_start || lost.is_some() || sections.len() == described.len();
    let lost = if run.has_start { 0 } else { lost.unwrap_or(0) };
    let mut pairs = Vec::new();
    for (at, section) in sections.into_iter().enumerate() {
        let fits = |(position, answers): (usize, &Answers)| match (name_of(answers), &section.name)
        {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => has_suffix(answers, &section).unwrap_or(by_position && position == 0),
        };
        let found = described.iter().enumerate().position(fits).filter(|_| at >= lost);
        let skipped = described.drain(..found.unwrap_or(0));
        pairs.extend(skipped.filter(|it| name_of(it).is_some()).map(|it| (Some(it), None)));
        pairs.push((found.and_then(|_| described.pop_front()), Some(section)));
    }
    // A description with no name may be the end of one whose section is here.
    let is_own =
        |answers: &Answers| run.has_start || pairs.is_empty() || name_of(answers).is_some();
    let rest: Vec<_> = described.into_iter().filter(is_own).map(|it| (Some(it), None)).collect();
    pairs.into_iter().chain(rest).collect()
}

/// Whether the raw form's tag is this platform's, where both are known.
fn has_suffix(description: &Answers, section: &DeviceSection) -> Option<bool> {
    let Answer::Bytes(ours) = description.get(&platform::ICD_SUFFIX_KHR.property().id())? else {
        return None;
    };
    Some(ours.strip_suffix(&[0])? == section.suffix.as_ref()?.as_bytes())
}
