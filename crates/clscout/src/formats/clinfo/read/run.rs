//! What one run of clinfo printed, whatever its form. Every reader builds a [`ClinfoRun`].
//!
//! clinfo goes through the platforms twice. It first prints a *description* of each, and then for
//! each a *section* with its devices:
//!
//! ```text
//! Number of platforms       1             the declared number of platforms
//!   Platform Name           rusticl       a description
//!   Platform Vendor         Mesa/X.org
//!
//!   Platform Name           rusticl       a section
//! Number of devices         1             its declared number of devices
//!   Device Name             llvmpipe
//!
//! NULL platform behavior                  the trailer, which is not read
//! ```
//!
//! A paste may lack any of these parts, so descriptions and sections are kept apart here, and
//! `assemble` pairs them at the end.

use super::ReportError;
use crate::catalog::{property, property::platform};
use crate::record::{Answer, Answers, DeviceRecord, MAX_DEVICES, MAX_PLATFORMS};

/// A device with no more answers than this may be all that grep left of it.
const MAX_FILTERED_ANSWERS: usize = 8;

#[derive(Debug, Default)]
pub(super) struct ClinfoRun {
    /// The number of its first line, or 0 while it has none.
    pub first_line: usize,
    /// Whether its start was seen, so that the first platform in it is platform 0.
    pub has_start: bool,
    /// Whether what follows the last device was seen.
    pub has_end: bool,
    /// Whether it is the output of `-l`, from which nothing but names is expected.
    pub is_list: bool,
    pub declared_platforms: Option<usize>,
    pub descriptions: Vec<Answers>,
    pub sections: Vec<DeviceSection>,
    /// What its reader found to be missing, as clauses for the user.
    pub gaps: Vec<String>,
    /// The number of its last line, if the value there was kept although it has no line end.
    pub unterminated_line: Option<usize>,
}

/// The devices of one platform.
#[derive(Debug, Default)]
pub(super) struct DeviceSection {
    pub platform_name: Option<Answer>,
    /// The platform's index, which only lists give.
    pub platform_index: Option<usize>,
    /// The platform's ICD suffix, from the tags of the raw form.
    pub suffix: Option<String>,
    pub declared_devices: Option<usize>,
    pub devices: Vec<DeviceRecord>,
}

/// The answers in one row, each with the id of its query. A row may join several queries, and a
/// heading has none.
pub(super) type RowAnswers = Vec<(u32, Answer)>;

/// What one row adds to a platform or device.
#[derive(Debug)]
pub(super) enum RowValue {
    Answers(RowAnswers),
    KernelMultiple(u64),
}

impl RowValue {
    pub const EMPTY: Self = Self::Answers(Vec::new());

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Answers(answers) if answers.is_empty())
    }
}

impl ClinfoRun {
    /// A run that starts at `line` with the number of its platforms.
    pub fn with_platform_count(count: usize, line: usize) -> Self {
        Self {
            first_line: line,
            has_start: true,
            declared_platforms: Some(count),
            ..Self::default()
        }
    }

    /// Notes that `line` belongs to the run.
    pub fn note_line(&mut self, line: usize) {
        if !self.has_lines() {
            self.first_line = line;
        }
    }

    pub fn has_lines(&self) -> bool {
        self.first_line != 0
    }

    pub fn has_content(&self) -> bool {
        !self.descriptions.is_empty() || !self.sections.is_empty()
    }

    /// Adds to the last description. A new one is started if `starts_platform`, or if the last
    /// already answers one of the same queries.
    pub fn add_to_description(
        &mut self,
        answers: RowAnswers,
        starts_platform: bool,
        line: usize,
    ) -> Result<(), ReportError> {
        if !starts_platform
            && let Some(last) = self.descriptions.last_mut()
            && !answers.iter().any(|(id, _)| last.contains_key(id))
        {
            last.extend(answers);
        } else if !answers.is_empty() {
            self.descriptions.push(answers.into_iter().collect());
        }
        check_platform_count(self.descriptions.len(), line)
    }

    pub fn add_section(&mut self, section: DeviceSection, line: usize) -> Result<(), ReportError> {
        self.sections.push(section);
        check_platform_count(self.sections.len(), line)
    }

    /// Adds to the last device. A new one is started if `starts_device`, or if `value` cannot be
    /// the last one's. `index` is the device's index, where the form gives it.
    pub fn add_to_device(
        &mut self,
        value: RowValue,
        starts_device: bool,
        index: Option<usize>,
        line: usize,
    ) -> Result<(), ReportError> {
        if !starts_device && value.is_empty() {
            return Ok(());
        }
        let is_same_device = !starts_device
            && self.last_device().is_some_and(|last| {
                index.is_none_or(|index| index == last.index) && !is_of_next_device(&value, last)
            });
        if !is_same_device {
            self.start_device(index, line)?;
        }
        if let Some(section) = self.sections.last_mut()
            && let Some(device) = section.devices.last_mut()
        {
            match value {
                RowValue::Answers(answers) => device.answers.extend(answers),
                RowValue::KernelMultiple(multiple) => device.deep.kernel_multiple = Some(multiple),
            }
        }
        Ok(())
    }

    fn start_device(&mut self, index: Option<usize>, line: usize) -> Result<(), ReportError> {
        // An index that does not rise is from another platform with the same suffix.
        let starts_over = match (self.last_device(), index) {
            (Some(last), Some(index)) => index <= last.index,
            _ => false,
        };
        if self.sections.is_empty() || starts_over {
            let suffix = self.sections.last().and_then(|section| section.suffix.clone());
            self.add_section(DeviceSection { suffix, ..DeviceSection::default() }, line)?;
        }
        let index = index.unwrap_or(self.last_device().map_or(0, |last| last.index + 1));
        check_device_count(index.saturating_add(1), line)?;
        if let Some(section) = self.sections.last_mut() {
            section.devices.push(DeviceRecord { index, ..DeviceRecord::default() });
        }
        Ok(())
    }

    /// The last device of the last section.
    pub fn last_device(&self) -> Option<&DeviceRecord> {
        self.sections.last()?.devices.last()
    }

    /// Whether the run has reached the end of the last device of the last declared platform.
    pub fn is_complete(&self) -> bool {
        self.declared_platforms == Some(self.sections.len())
            && self.descriptions.len() <= self.sections.len()
            && self.sections.last().is_none_or(DeviceSection::has_declared_devices)
            && self.last_device().is_none_or(has_last_row)
    }

    pub fn names_a_platform(&self) -> bool {
        self.descriptions.iter().any(|answers| platform_name(answers).is_some())
            || self.sections.iter().any(|section| section.platform_name.is_some())
    }
}

impl DeviceSection {
    pub fn has_declared_devices(&self) -> bool {
        self.declared_devices == Some(self.devices.len())
    }
}

pub(super) fn platform_name(description: &Answers) -> Option<&Answer> {
    description.get(&platform::NAME.property().id())
}

/// Whether a list of extensions with versions should follow the plain list. That is so for a device
/// that has listed its built-in kernels with versions.
pub(super) fn expects_extension_versions(device: &Answers) -> bool {
    device.contains_key(&property::BUILT_IN_KERNELS_WITH_VERSION.property().id())
}

/// Whether the device has its extensions. Every form prints them last, but for their versions
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3690-L3716>).
pub(super) fn has_last_row(device: &DeviceRecord) -> bool {
    device.answers.contains_key(&property::EXTENSIONS.property().id())
}

/// Whether `value` answers a query that `device` has already answered, and so is another device's.
///
/// The same answer again is allowed in two cases. In the middle of a long device it is an overlap
/// in the paste, and `-a` prints the queue's properties under two names.
fn is_of_next_device(value: &RowValue, device: &DeviceRecord) -> bool {
    let is_midway = device.answers.len() > MAX_FILTERED_ANSWERS && !has_last_row(device);
    match value {
        RowValue::KernelMultiple(multiple) => {
            device.deep.kernel_multiple.is_some_and(|known| known != *multiple || !is_midway)
        }
        RowValue::Answers(answers) => answers.iter().any(|(id, answer)| {
            let Some(known) = device.answers.get(id) else { return false };
            let may_repeat = is_midway || *id == property::QUEUE_PROPERTIES.property().id();
            known != answer || !may_repeat
        }),
    }
}

pub(super) fn check_platform_count(count: usize, line: usize) -> Result<(), ReportError> {
    match count {
        ..=MAX_PLATFORMS => Ok(()),
        _ => Err(ReportError::past_limit(line, MAX_PLATFORMS, "platforms")),
    }
}

pub(super) fn check_device_count(count: usize, line: usize) -> Result<(), ReportError> {
    match count {
        ..=MAX_DEVICES => Ok(()),
        _ => Err(ReportError::past_limit(line, MAX_DEVICES, "devices on a platform")),
    }
}

/// The runs of a text. All are counted, but only the one that starts last is kept.
#[derive(Debug, Default)]
pub(super) struct FoundRuns {
    last: Option<ClinfoRun>,
    pub count: usize,
    /// The first excerpt: lines that grep picked, or a piece from the middle of a report. It is
    /// used only if there is no run, and is not counted.
    excerpt: Option<ClinfoRun>,
}

impl FoundRuns {
    pub fn push(&mut self, run: ClinfoRun) {
        // A reply often quotes the first lines of the report.
        let has_devices = |run: &ClinfoRun| run.sections.iter().any(|it| !it.devices.is_empty());
        let is_only_a_start = !(has_devices(&run) || run.has_end || run.is_complete());
        if !(is_only_a_start && self.last.as_ref().is_some_and(has_devices)) {
            self.merge(Self { last: Some(run), count: 1, excerpt: None });
        }
    }

    pub fn push_excerpt(&mut self, run: ClinfoRun) {
        self.excerpt.get_or_insert(run);
    }

    pub fn merge(&mut self, other: Self) {
        if let Some(run) = other.last
            && self.last.as_ref().is_none_or(|last| run.first_line >= last.first_line)
        {
            self.last = Some(run);
        }
        self.count += other.count;
        if self.excerpt.is_none() {
            self.excerpt = other.excerpt;
        }
    }

    pub fn into_best(self) -> Option<ClinfoRun> {
        self.last.or(self.excerpt)
    }
}
