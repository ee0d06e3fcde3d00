//! Reads the lists of names that `-l` and `--raw -l` print.

use super::ReportError;
use super::lines::Line;
use super::run::{ClinfoRun, DeviceSection, FoundRuns, RowValue, check_platforms};
use super::value;
use crate::catalog::property;
use crate::record::Answer;
use crate::value::Value;

#[derive(Default)]
pub(super) struct ListReader {
    runs: FoundRuns,
    /// The human form's run, then the raw form's.
    open: [Option<ClinfoRun>; 2],
}

enum ListLine {
    Platform(usize),
    /// The raw form numbers its platform; the human form marks the platform's last device.
    Device {
        platform: Option<usize>,
        index: usize,
        is_last: bool,
    },
}

impl ListReader {
    pub fn take(&mut self, line: &Line) -> Result<bool, ReportError> {
        let Some((head, name)) = line.text.split_once(':') else { return Ok(false) };
        if !name.is_empty() && !name.starts_with([' ', '\t']) {
            return Ok(false);
        }
        let (item, is_raw) = match (human(head), raw(head)) {
            (Some(item), _) => (item, false),
            (_, Some(item)) => (item, true),
            _ => return Ok(false),
        };
        let is_as_printed =
            !head.contains("  ") && !name.starts_with("  ") && !line.text.contains('\t');
        let name = if is_as_printed { name.trim().to_owned() } else { value::single_spaced(name) };
        let open = &mut self.open[usize::from(is_raw)];
        let last = open.as_ref().and_then(|run| run.sections.last()?.index);
        let run = match item {
            ListLine::Platform(index) => {
                // Any text can have a line such as `3: x`, so the raw form must count properly.
                let is_next =
                    last.is_none_or(|last| index == last + 1 || (index > last && !is_raw));
                if is_raw
                    && ((!is_next && index != 0)
                        || check_platforms(index.saturating_add(1), 0).is_err())
                {
                    return Ok(false);
                }
                check_platforms(index.saturating_add(1), line.number)?;
                if !is_next {
                    close(&mut self.runs, open.take(), is_raw);
                }
                let run = open.get_or_insert_with(|| start(line));
                run.declared = Some(index + 1);
                let (name, index) = (answer(&name), Some(index));
                run.open(
                    DeviceSection { name, index, declared: Some(0), ..DeviceSection::default() },
                    line.number,
                )?;
                run
            }
            ListLine::Device { platform: Some(platform), .. } if last != Some(platform) => {
                return Ok(false);
            }
            ListLine::Device { index, is_last, .. } => {
                let run = open.get_or_insert_with(|| start(line));
                let facts = answer(&name).map(|name| (property::NAME.property().id(), name));
                run.add(
                    RowValue::Answers(facts.into_iter().collect()),
                    true,
                    Some(index),
                    line.number,
                )?;
                if let Some(section) = run.sections.last_mut() {
                    section.declared = is_last.then_some(index + 1);
                }
                run
            }
        };
        run.open_line = (!line.terminated).then_some(line.number);
        Ok(true)
    }

    pub fn finish(mut self) -> FoundRuns {
        let [human, raw] = self.open;
        close(&mut self.runs, human, false);
        close(&mut self.runs, raw, true);
        self.runs
    }
}

fn start(line: &Line) -> ClinfoRun {
    ClinfoRun { is_list: true, has_start: true, ..ClinfoRun::new(line.number) }
}

fn close(runs: &mut FoundRuns, run: Option<ClinfoRun>, is_raw: bool) {
    match run {
        Some(run) if is_raw && run.sections.iter().all(|it| it.devices.is_empty()) => {}
        Some(run) if run.declared.is_none() => {
            runs.push_excerpt(ClinfoRun { has_start: false, ..run })
        }
        Some(run) => runs.push(run),
        None => {}
    }
}

fn answer(text: &str) -> Option<Answer> {
    let property = property::NAME.property();
    let name = || {
        value::answer(
            property,
            &value::parse(property, None, text).filter(|it| *it != Value::Text(String::new()))?,
        )
    };
    value::failure(Some(property), text).unwrap_or_else(name)
}

/// `Platform #0`, or `Device #0` after the branch of a tree.
fn human(head: &str) -> Option<ListLine> {
    let (words, number) = head.split_once('#')?;
    let (words, index) = (words.trim_end(), number.parse().ok()?);
    if words == "Platform" {
        return Some(ListLine::Platform(index));
    }
    let branch = words.strip_suffix("Device")?.trim_end();
    // Editors turn two hyphens into a dash.
    let is_branch = branch.ends_with(['-', '–', '—', '─']);
    is_branch.then(|| ListLine::Device {
        platform: None,
        index,
        is_last: !branch.contains(['+', '├']),
    })
}

/// `0` or `0.1`.
fn raw(head: &str) -> Option<ListLine> {
    let number = |text: &str| text.parse().ok().filter(|it: &usize| it.to_string() == text);
    Some(match head.split_once('.') {
        None => ListLine::Platform(number(head)?),
        Some((p, d)) => {
            ListLine::Device { platform: Some(number(p)?), index: number(d)?, is_last: true }
        }
    })
}
