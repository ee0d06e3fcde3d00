//! Lays out the human and raw forms, and their lists.

use super::plan::{DevicePlan, PlatformPlan, ReportPlan};
use super::recorded::RecordedAnswers;
use super::{Format, Multiple, human, raw, trailer};
use crate::catalog::{Kind, Object, property::platform};
use crate::formats::clinfo::table::{
    DEVICE_COUNT, LOADER_HEADING, LOADER_ROWS, LabelPair, PLATFORM_COUNT, Row, VALUE_COLUMN,
    rows_of, spellings,
};
use crate::text::escape;

/// What the raw form has before each of the loader's rows.
const LOADER_TAG: &str = "[OCLICD/*] ";

pub(super) fn write(plan: &ReportPlan) -> String {
    let (human, whole) = (plan.report.format == Format::Human, plan.report.is_whole());
    let mut page = TextWriter { plan, human, tag_width: 0, text: String::new() };
    if whole {
        page.count("", PLATFORM_COUNT, plan.platforms.len());
    }
    for platform in &plan.platforms {
        page.rows("", &platform.recorded, None);
        page.gap(whole);
    }
    if !human {
        let most = plan.platforms.iter().map(|it| it.count).max().unwrap_or_default();
        let widest = plan.platforms.iter().map(|it| escape(&it.suffix()).len()).max();
        page.tag_width = widest.unwrap_or_default() + format!("[/{most}]  ").len();
    }
    for platform in &plan.platforms {
        if plan.report.names_only { page.list(platform) } else { page.devices(platform) }
    }
    page.text.extend(plan.loader.null_platform.as_ref().map(trailer::section));
    page.loader();
    page.text
}

/// One line of a report, without a tag or a line end.
pub(super) fn line(label: &str, value: &str) -> String {
    format!("  {label:<0$}  {value}", VALUE_COLUMN - 4)
}

struct TextWriter<'a> {
    plan: &'a ReportPlan<'a>,
    human: bool,
    tag_width: usize,
    text: String,
}

impl TextWriter<'_> {
    fn push(&mut self, tag: &str, line: &str) {
        self.text.extend([tag, line, "\n"]);
    }

    fn gap(&mut self, wanted: bool) {
        self.text.extend(wanted.then_some('\n'));
    }

    fn pick(&self, pair: LabelPair) -> &'static str {
        if self.human { pair.human } else { pair.raw }
    }

    fn label(&self, row: &Row) -> &'static str {
        self.pick(LabelPair { human: row.label, raw: row.name() })
    }

    fn count(&mut self, tag: &str, label: LabelPair, count: usize) {
        self.push(tag, &format!("{:<1$}  {count}", self.pick(label), VALUE_COLUMN - 2));
    }

    /// `[NV/0]`, padded.
    fn tag(&self, platform: &PlatformPlan, device: &str) -> String {
        let tag = || format!("[{}/{device}]", escape(&platform.suffix()));
        if self.human { String::new() } else { format!("{:1$}", tag(), self.tag_width) }
    }

    /// The label and the printable value of each row.
    fn values(
        &self,
        recorded: &RecordedAnswers,
        multiple: Option<&Multiple>,
    ) -> Vec<(&'static str, String)> {
        let value = |row: &Row| {
            if !self.human {
                return raw::text(row, recorded).map(|text| escape(&text).into_owned());
            }
            let (text, kind) = (human::text(row, recorded)?, row.property.map(|it| it.kind()));
            let stays_empty =
                recorded.object == Object::Platform || matches!(kind, None | Some(Kind::Words));
            Ok(if text.is_empty() && !stays_empty { spellings::EMPTY.to_owned() } else { text })
        };
        let rows = self.plan.printed_rows(recorded, multiple, value, |number| number.to_string());
        let rows = rows.into_iter();
        rows.map(|(row, value)| (self.label(row), value.unwrap_or_else(|error| error))).collect()
    }

    fn rows(&mut self, tag: &str, recorded: &RecordedAnswers, multiple: Option<&Multiple>) {
        for (label, value) in self.values(recorded, multiple) {
            self.push(tag, &line(label, &value));
        }
    }

    fn devices(&mut self, platform: &PlatformPlan) {
        let (report, tag) = (self.plan.report, self.tag(platform, "*"));
        let name_row = rows_of(Object::Platform).iter().find(|it| it.is(platform::NAME.property()));
        if let (None, Some(row), Some(name)) = (&report.property, name_row, platform.name()) {
            self.push(&tag, &line(self.label(row), &escape(&name)));
        }
        if report.is_whole() {
            self.count(&tag, DEVICE_COUNT, platform.count);
        }
        // clinfo means "after all but the last device", but takes the count of platform 2p for that
        // of platform p. Past the end of its array it mostly finds a number that spares no device.
        let twice = self.plan.platforms.iter().find(|it| it.index == 2 * platform.index);
        let spaced = twice.and_then(|it| it.count.checked_sub(1)).unwrap_or(usize::MAX);
        for (position, device) in platform.devices.iter().enumerate() {
            let tag = self.tag(platform, &device.index.to_string());
            self.rows(&tag, &device.recorded, device.multiple.as_ref());
            self.gap(report.is_whole() && position < spaced);
        }
        self.gap(report.is_whole());
    }

    fn list(&mut self, platform: &PlatformPlan) {
        let (index, human) = (platform.index, self.human);
        if self.plan.report.property.is_none() {
            let tag = if human { format!("Platform #{index}: ") } else { format!("{index}: ") };
            self.push(&tag, &escape(platform.name().as_deref().unwrap_or(spellings::EMPTY)));
        }
        let tag = |device: &DevicePlan| match (human, device.is_last) {
            (true, true) => format!(" `-- Device #{}: ", device.index),
            (true, false) => format!(" +-- Device #{}: ", device.index),
            (false, _) => format!("{index}.{}: ", device.index),
        };
        for device in &platform.devices {
            match self.values(&device.recorded, None).first() {
                Some((_, name)) => self.push(&tag(device), name),
                None if self.plan.report.property.is_none() => {
                    self.push(&tag(device), spellings::EMPTY)
                }
                None => {}
            }
        }
    }

    fn loader(&mut self) {
        let plan = self.plan;
        if self.human && !plan.loader.rows.is_empty() {
            self.push("\n", LOADER_HEADING);
        }
        let rows = LOADER_ROWS.iter().zip(&plan.loader.rows);
        for ((_, label), value) in rows.filter(|((_, label), _)| plan.report.wants(label.raw)) {
            let value = trailer::loader_value(label.raw, value);
            let tag = if self.human { "" } else { LOADER_TAG };
            self.push(tag, &line(self.pick(*label), &escape(value.trim_start())));
        }
    }
}
