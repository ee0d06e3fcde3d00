//! Lays out the human and raw forms, and their lists.

use super::plan::{DevicePlan, PlatformPlan, PrintedRow, ReportPlan};
use super::recorded::RecordedAnswers;
use super::{Format, Multiple, human, raw, trailer};
use crate::catalog::{Kind, Object, property::platform};
use crate::formats::clinfo::table::{
    DEVICE_COUNT, LOADER_HEADING, LOADER_ROWS, LabelPair, PLATFORM_COUNT, Row, VALUE_COLUMN,
    rows_of, spellings,
};
use crate::machine::Result;
use crate::text::escape;

/// What the raw form has before each of the loader's rows.
const LOADER_TAG: &str = "[OCLICD/*] ";

pub(super) fn write(plan: &ReportPlan) -> String {
    let report = plan.report;
    let human = report.format == Format::Human;
    let tag_width = if human { 0 } else { tag_width(plan) };
    let mut writer = TextWriter { plan, human, tag_width, text: String::new() };
    if report.is_unfiltered() {
        writer.count("", PLATFORM_COUNT, plan.platforms.len());
    }
    for platform in &plan.platforms {
        writer.rows("", &platform.recorded, None);
        writer.separator();
    }
    for platform in &plan.platforms {
        if report.names_only { writer.list(platform) } else { writer.devices(platform) }
    }
    if let Some(answers) = &plan.loader.null_platform {
        writer.text += &trailer::null_platform_section(answers);
    }
    writer.loader();
    writer.text
}

/// The width to which the raw form pads its tags.
fn tag_width(plan: &ReportPlan) -> usize {
    let most_devices = plan.platforms.iter().map(|it| it.count).max().unwrap_or_default();
    let widest_suffix = plan.platforms.iter().map(|it| escape(&it.suffix()).len()).max();
    widest_suffix.unwrap_or_default() + format!("[/{most_devices}]  ").len()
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

    /// Adds the blank line between two platforms or devices, which a filtered report does not have.
    fn separator(&mut self) {
        if self.plan.report.is_unfiltered() {
            self.text.push('\n');
        }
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

    /// The padded tag that starts a line of the raw form, such as `[NV/0]`.
    fn tag(&self, platform: &PlatformPlan, device: &str) -> String {
        if self.human {
            return String::new();
        }
        let tag = format!("[{}/{device}]", escape(&platform.suffix()));
        format!("{tag:0$}", self.tag_width)
    }

    fn printed_rows(
        &self,
        recorded: &RecordedAnswers,
        multiple: Option<&Multiple>,
    ) -> Vec<PrintedRow<String>> {
        self.plan.printed_rows(
            recorded,
            multiple,
            |row| self.value(row, recorded),
            |number| number.to_string(),
        )
    }

    /// The value of a row, with control characters escaped.
    fn value(&self, row: &Row, recorded: &RecordedAnswers) -> Result<String> {
        if !self.human {
            return Ok(escape(&raw::text(row, recorded)?).into_owned());
        }
        let text = human::text(row, recorded)?;
        let stays_empty =
            recorded.object == Object::Platform || matches!(row.kind(), None | Some(Kind::Words));
        Ok(if text.is_empty() && !stays_empty { spellings::EMPTY.to_owned() } else { text })
    }

    fn rows(&mut self, tag: &str, recorded: &RecordedAnswers, multiple: Option<&Multiple>) {
        for printed in self.printed_rows(recorded, multiple) {
            let (Ok(text) | Err(text)) = &printed.value;
            self.push(tag, &line(self.label(printed.row), text));
        }
    }

    fn devices(&mut self, platform: &PlatformPlan) {
        let (report, tag) = (self.plan.report, self.tag(platform, "*"));
        let name_row = rows_of(Object::Platform).iter().find(|it| it.is(platform::NAME.property()));
        if let (None, Some(row), Some(name)) = (&report.property, name_row, platform.name()) {
            self.push(&tag, &line(self.label(row), &escape(&name)));
        }
        if report.is_unfiltered() {
            self.count(&tag, DEVICE_COUNT, platform.count);
        }
        let separated = self.separated_devices(platform);
        for (position, device) in platform.devices.iter().enumerate() {
            let tag = self.tag(platform, &device.index.to_string());
            self.rows(&tag, &device.recorded, device.multiple.as_ref());
            if position < separated {
                self.separator();
            }
        }
        self.separator();
    }

    /// How many of a platform's devices, from the first, have a blank line after them.
    ///
    /// clinfo means all but the last. But it applies the platform's index twice, and so takes the
    /// device count of platform 2p for that of platform p
    /// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3873>).
    /// Where there is no such platform it reads past its array, and mostly gives every device one.
    fn separated_devices(&self, platform: &PlatformPlan) -> usize {
        match self.plan.platforms.iter().find(|it| it.index == 2 * platform.index) {
            Some(other) if other.count > 0 => other.count - 1,
            _ => usize::MAX,
        }
    }

    fn list(&mut self, platform: &PlatformPlan) {
        let (index, human) = (platform.index, self.human);
        let shows_all = self.plan.report.property.is_none();
        if shows_all {
            let tag = if human { format!("Platform #{index}: ") } else { format!("{index}: ") };
            self.push(&tag, &escape(platform.name().as_deref().unwrap_or(spellings::EMPTY)));
        }
        for device in &platform.devices {
            let tag = self.list_tag(platform, device);
            match self.printed_rows(&device.recorded, None).first() {
                Some(PrintedRow { value: Ok(name) | Err(name), .. }) => self.push(&tag, name),
                None if shows_all => self.push(&tag, spellings::EMPTY),
                None => {}
            }
        }
    }

    /// What precedes the name of a device in a list.
    fn list_tag(&self, platform: &PlatformPlan, device: &DevicePlan) -> String {
        match (self.human, device.is_last) {
            (true, true) => format!(" `-- Device #{}: ", device.index),
            (true, false) => format!(" +-- Device #{}: ", device.index),
            (false, _) => format!("{}.{}: ", platform.index, device.index),
        }
    }

    fn loader(&mut self) {
        let plan = self.plan;
        if self.human && !plan.loader.rows.is_empty() {
            self.push("\n", LOADER_HEADING);
        }
        let tag = if self.human { "" } else { LOADER_TAG };
        for (row, answer) in LOADER_ROWS.iter().zip(&plan.loader.rows) {
            if plan.report.matches_filter(row.label.raw) {
                let value = trailer::loader_value(row.label.raw, answer);
                self.push(tag, &line(self.pick(row.label), &escape(value.trim_start())));
            }
        }
    }
}
