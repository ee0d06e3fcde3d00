//! Reads the lists of names that `-l` (on the left) and `--raw -l` print
//! (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3842-L3858>).
//!
//! ```text
//! Platform #0: NVIDIA CUDA              0: NVIDIA CUDA
//!  +-- Device #0: NVIDIA H200           0.0: NVIDIA H200
//!  `-- Device #1: NVIDIA H200           0.1: NVIDIA H200
//! ```
//!
//! A list declares no counts, so they are taken from the indices. Any text can have a line such as
//! `3: x`, so a raw list must number its platforms without holes, and must have a device.

use super::ReportError;
use super::lines::Line;
use super::run::{ClinfoRun, DeviceSection, FoundRuns, RowValue, check_platform_count};
use super::value::{self, Placeholder};
use crate::catalog::property;
use crate::record::{Answer, MAX_PLATFORMS};
use crate::value::Value;

#[derive(Default)]
pub(super) struct ListReader {
    runs: FoundRuns,
    /// The list in the human form that is being read.
    human: Option<ClinfoRun>,
    /// The list in the raw form that is being read.
    raw: Option<ClinfoRun>,
}

/// What the text before the colon says.
enum ListLine {
    Platform(usize),
    Device {
        /// The platform's index, which only the raw form repeats here.
        platform: Option<usize>,
        index: usize,
        /// Whether the platform's devices may end here. The raw form does not say, so they may.
        may_be_last: bool,
    },
}

impl ListReader {
    /// Reads `line` if it is from a list, and returns whether it is.
    pub fn accept(&mut self, line: &Line) -> Result<bool, ReportError> {
        let Some((head, name)) = line.text.split_once(':') else { return Ok(false) };
        if !name.is_empty() && !name.starts_with([' ', '\t']) {
            return Ok(false);
        }
        let (parsed, is_raw) = match (parse_human(head), parse_raw(head)) {
            (Some(parsed), _) => (parsed, false),
            (_, Some(parsed)) => (parsed, true),
            _ => return Ok(false),
        };
        let has_original_spacing =
            !head.contains("  ") && !name.starts_with("  ") && !line.text.contains('\t');
        let name =
            if has_original_spacing { name.trim().to_owned() } else { value::single_spaced(name) };
        let current = if is_raw { &mut self.raw } else { &mut self.human };
        let last_platform = current.as_ref().and_then(|run| run.sections.last()?.platform_index);
        let run = match parsed {
            ListLine::Platform(index) => {
                let continues_list = match last_platform {
                    Some(last) if is_raw => index == last + 1,
                    Some(last) => index > last,
                    None => true,
                };
                let is_plausible = index == 0 || (continues_list && index < MAX_PLATFORMS);
                if is_raw && !is_plausible {
                    return Ok(false);
                }
                check_platform_count(index.saturating_add(1), line.number)?;
                if !continues_list {
                    store(&mut self.runs, current.take(), is_raw);
                }
                let run = current.get_or_insert_with(|| new_list(line));
                run.declared_platforms = Some(index + 1);
                let section = DeviceSection {
                    platform_name: name_answer(&name),
                    platform_index: Some(index),
                    declared_devices: Some(0),
                    ..DeviceSection::default()
                };
                run.add_section(section, line.number)?;
                run
            }
            ListLine::Device { platform: Some(platform), .. }
                if last_platform != Some(platform) =>
            {
                return Ok(false);
            }
            ListLine::Device { index, may_be_last, .. } => {
                let run = current.get_or_insert_with(|| new_list(line));
                let value = match name_answer(&name) {
                    Some(name) => RowValue::Answers(vec![(property::NAME.property().id(), name)]),
                    None => RowValue::EMPTY,
                };
                run.add_to_device(value, true, Some(index), line.number)?;
                if let Some(section) = run.sections.last_mut() {
                    section.declared_devices = may_be_last.then_some(index + 1);
                }
                run
            }
        };
        run.unterminated_line = if line.is_terminated { None } else { Some(line.number) };
        Ok(true)
    }

    pub fn finish(mut self) -> FoundRuns {
        store(&mut self.runs, self.human, false);
        store(&mut self.runs, self.raw, true);
        self.runs
    }
}

fn new_list(line: &Line) -> ClinfoRun {
    ClinfoRun { first_line: line.number, is_list: true, has_start: true, ..ClinfoRun::default() }
}

fn store(runs: &mut FoundRuns, run: Option<ClinfoRun>, is_raw: bool) {
    let Some(run) = run else { return };
    if is_raw && run.sections.iter().all(|section| section.devices.is_empty()) {
        return;
    }
    if run.declared_platforms.is_some() {
        runs.push(run);
    } else {
        runs.push_excerpt(ClinfoRun { has_start: false, ..run });
    }
}

/// The name of a platform or device as an answer, or `None` if the list does not give it.
fn name_answer(text: &str) -> Option<Answer> {
    let property = property::NAME.property();
    match value::placeholder(Some(property), text) {
        Some(Placeholder::Error(code)) => Some(Answer::Failed(code)),
        Some(Placeholder::Other) => None,
        None => match value::parse(property, None, text)? {
            Value::Text(name) if name.is_empty() => None,
            name => value::encode(property, &name),
        },
    }
}

/// Reads `Platform #0`, or `Device #0` after the branch of a tree.
fn parse_human(head: &str) -> Option<ListLine> {
    let (words, number) = head.split_once('#')?;
    let (words, index) = (words.trim_end(), number.parse().ok()?);
    if words == "Platform" {
        return Some(ListLine::Platform(index));
    }
    let branch = words.strip_suffix("Device")?.trim_end();
    // Editors turn two hyphens into a dash.
    if !branch.ends_with(['-', '–', '—', '─']) {
        return None;
    }
    Some(ListLine::Device { platform: None, index, may_be_last: !branch.contains(['+', '├']) })
}

/// Reads `0` for a platform, or `0.1` for a device.
fn parse_raw(head: &str) -> Option<ListLine> {
    Some(match head.split_once('.') {
        None => ListLine::Platform(parse_index(head)?),
        Some((platform, device)) => ListLine::Device {
            platform: Some(parse_index(platform)?),
            index: parse_index(device)?,
            may_be_last: true,
        },
    })
}

/// Reads a number that has no sign and no leading zero.
fn parse_index(text: &str) -> Option<usize> {
    text.parse().ok().filter(|index: &usize| index.to_string() == text)
}
