//! What one run of clinfo printed, in the order in which it did: first a description of each
//! platform, then for each a section with its devices.

use super::ReportError;
use super::notation::RowAnswers;
use crate::catalog::{property, property::platform};
use crate::record::{Answer, Answers, DeviceRecord, MAX_DEVICES, MAX_PLATFORMS};

/// A device with no more rows than this may be all that a filter left of it.
const PICKED_BY_GREP: usize = 8;

#[derive(Debug, Default)]
pub(super) struct ClinfoRun {
    pub first_line: usize,
    /// Its start was seen, so the first platform in it is platform 0.
    pub has_start: bool,
    /// What follows the last device was seen.
    pub has_end: bool,
    /// It is a list of names, and lacks no other value.
    pub is_list: bool,
    /// The number of platforms that it announces.
    pub declared: Option<usize>,
    pub descriptions: Vec<Answers>,
    pub sections: Vec<DeviceSection>,
    /// What its reader found to be missing.
    pub gaps: Vec<String>,
    /// The number of its last line, if that was believed though it has no line end.
    pub open_line: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct DeviceSection {
    pub name: Option<Answer>,
    /// The platform's number, where the form gives it.
    pub index: Option<usize>,
    /// What the raw form calls the platform.
    pub suffix: Option<String>,
    /// The number of devices that it announces.
    pub declared: Option<usize>,
    pub devices: Vec<DeviceRecord>,
}

/// What a row says.
#[derive(Debug)]
pub(super) enum RowValue {
    Answers(RowAnswers),
    Multiple(u64),
}

impl ClinfoRun {
    pub fn new(first_line: usize) -> Self {
        Self { first_line, ..Self::default() }
    }

    /// Adds to the last description, or to a new one if `opens` or if the last has that already.
    pub fn describe(
        &mut self,
        facts: RowAnswers,
        opens: bool,
        line: usize,
    ) -> Result<(), ReportError> {
        let has = |answers: &Answers| facts.iter().any(|(id, _)| answers.contains_key(id));
        match self.descriptions.last_mut().filter(|answers| !opens && !has(answers)) {
            Some(answers) => answers.extend(facts),
            None if facts.is_empty() => {}
            None => self.descriptions.push(facts.into_iter().collect()),
        }
        check_platforms(self.descriptions.len(), line)
    }

    pub fn open(&mut self, section: DeviceSection, line: usize) -> Result<(), ReportError> {
        self.sections.push(section);
        check_platforms(self.sections.len(), line)
    }

    /// Adds to the last device, or to a new one if `opens` or if it cannot be the last one's.
    /// `index` is the device's number, where the form gives it.
    pub fn add(
        &mut self,
        said: RowValue,
        opens: bool,
        index: Option<usize>,
        line: usize,
    ) -> Result<(), ReportError> {
        if !opens && matches!(&said, RowValue::Answers(facts) if facts.is_empty()) {
            return Ok(());
        }
        let last = self.last_device();
        let is_new = last.is_none_or(|last| {
            opens || index.is_some_and(|index| index != last.index) || contradicts(last, &said)
        });
        let starts_over =
            is_new && last.zip(index).is_some_and(|(last, index)| index <= last.index);
        if self.sections.is_empty() || starts_over {
            let suffix = self.sections.last().and_then(|section| section.suffix.clone());
            self.open(DeviceSection { suffix, ..DeviceSection::default() }, line)?;
        }
        let Some(DeviceSection { devices, .. }) = self.sections.last_mut() else { return Ok(()) };
        if is_new {
            let index = index.unwrap_or_else(|| devices.last().map_or(0, |last| last.index + 1));
            check_devices(index.saturating_add(1), line)?;
            devices.push(DeviceRecord { index, ..DeviceRecord::default() });
        }
        match (devices.last_mut(), said) {
            (Some(device), RowValue::Answers(facts)) => device.answers.extend(facts),
            (Some(device), RowValue::Multiple(multiple)) => {
                device.deep.kernel_multiple = Some(multiple)
            }
            (None, _) => {}
        }
        Ok(())
    }

    pub fn last_device(&self) -> Option<&DeviceRecord> {
        self.sections.last()?.devices.last()
    }

    /// Whether every platform and device that it announces is there, to the last one's end.
    pub fn is_complete(&self) -> bool {
        let is_full = |it: &DeviceSection| {
            it.declared == Some(it.devices.len()) && it.devices.last().is_none_or(is_finished)
        };
        self.declared == Some(self.sections.len())
            && self.descriptions.len() <= self.sections.len()
            && self.sections.last().is_none_or(is_full)
    }

    pub fn names_a_platform(&self) -> bool {
        self.descriptions.iter().any(|answers| name_of(answers).is_some())
            || self.sections.iter().any(|section| section.name.is_some())
    }
}

pub(super) fn name_of(description: &Answers) -> Option<&Answer> {
    description.get(&platform::NAME.property().id())
}

/// Whether the versions of a device's extensions follow them, as they do for its built-in kernels.
pub(super) fn has_versions(device: &Answers) -> bool {
    device.contains_key(&property::BUILT_IN_KERNELS_WITH_VERSION.property().id())
}

/// Every form has the extensions last.
pub(super) fn is_finished(device: &DeviceRecord) -> bool {
    device.answers.contains_key(&property::EXTENSIONS.property().id())
}

/// Whether `said` must be of another device. In the middle of a device, the same value again is an
/// overlap in the paste, or the query that `-a` prints under two names.
fn contradicts(device: &DeviceRecord, said: &RowValue) -> bool {
    let twice = property::QUEUE_PROPERTIES.property().id();
    let is_midway = device.answers.len() > PICKED_BY_GREP && !is_finished(device);
    match said {
        RowValue::Multiple(multiple) => {
            device.deep.kernel_multiple.is_some_and(|known| known != *multiple || !is_midway)
        }
        RowValue::Answers(facts) => facts.iter().any(|(id, answer)| {
            device
                .answers
                .get(id)
                .is_some_and(|known| known != answer || !(is_midway || *id == twice))
        }),
    }
}

pub(super) fn check_platforms(count: usize, line: usize) -> Result<(), ReportError> {
    if count > MAX_PLATFORMS { Err(ReportError::TooManyPlatforms { line }) } else { Ok(()) }
}

pub(super) fn check_devices(count: usize, line: usize) -> Result<(), ReportError> {
    if count > MAX_DEVICES { Err(ReportError::TooManyDevices { line }) } else { Ok(()) }
}

/// The runs of a text, of which only the last is kept.
#[derive(Debug, Default)]
pub(super) struct FoundRuns {
    last: Option<ClinfoRun>,
    count: usize,
    /// Lines that grep picked, or a scrap from the middle: read only if there is nothing better.
    excerpt: Option<ClinfoRun>,
}

impl FoundRuns {
    pub fn push(&mut self, run: ClinfoRun) {
        self.merge(Self { last: Some(run), count: 1, excerpt: None });
    }

    pub fn push_excerpt(&mut self, run: ClinfoRun) {
        self.excerpt.get_or_insert(run);
    }

    pub fn merge(&mut self, other: Self) {
        self.last = self.last.take().into_iter().chain(other.last).max_by_key(|run| run.first_line);
        self.count += other.count;
        self.excerpt = self.excerpt.take().or(other.excerpt);
    }

    /// The run to read, and how many there were.
    pub fn last(self) -> Option<(ClinfoRun, usize)> {
        Some((self.last.or(self.excerpt)?, self.count))
    }
}
