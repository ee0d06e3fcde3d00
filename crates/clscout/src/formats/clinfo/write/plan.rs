//! Decides which platforms, devices and rows a report shows.

use super::recorded::RecordedAnswers;
use super::{Collected, Coverage, Format, Multiple, Report};
use crate::catalog::{Kind, Object, Property, property, property::platform};
use crate::collect::loader::LoaderAnswers;
use crate::formats::clinfo::table::{Dialect, Notation, Row, rows_of};
use crate::machine::{Error, Result};
use crate::record::{PlatformRecord, Record, Silence};
use crate::value::{DeviceIndex, Layout};

pub(super) struct ReportPlan<'a> {
    pub report: &'a Report,
    pub platforms: Vec<PlatformPlan<'a>>,
    pub loader: &'a LoaderAnswers,
}

pub(super) struct PlatformPlan<'a> {
    pub index: usize,
    pub recorded: RecordedAnswers<'a>,
    /// How many devices it has, shown or not.
    pub count: usize,
    pub devices: Vec<DevicePlan<'a>>,
}

pub(super) struct DevicePlan<'a> {
    pub index: usize,
    pub is_last: bool,
    pub recorded: RecordedAnswers<'a>,
    pub multiple: Option<Multiple>,
}

pub(super) struct PrintedRow<T> {
    pub row: &'static Row,
    /// The value, or else clinfo's words for the failure.
    pub value: Result<T, String>,
}

impl<'a> ReportPlan<'a> {
    pub fn new(report: &'a Report, record: &'a Record, collected: &'a Collected) -> Self {
        let only = report.device;
        let mut platforms = Vec::new();
        for platform in &record.platforms {
            if only.is_none_or(|only| only.platform() == platform.index) {
                platforms.push(PlatformPlan::new(platform, record.layout, only, collected));
            }
        }
        Self { report, platforms, loader: &collected.loader }
    }

    /// The devices whose kernel multiple is to be shown, and is not known.
    pub fn missing_multiples(&self) -> Vec<DeviceIndex> {
        let mut rows = rows_of(Object::Device).iter();
        let row = rows.find(|row| matches!(row.notation, Notation::KernelMultiple));
        let Some(row) = row.filter(|row| self.shows(Object::Device, row)) else {
            return Vec::new();
        };
        let mut missing = Vec::new();
        for platform in &self.platforms {
            for device in platform.devices.iter().filter(|device| device.multiple.is_none()) {
                if self.report.coverage != Coverage::Provided || row.when.holds(&device.recorded) {
                    missing.push(DeviceIndex::new(platform.index, device.index));
                }
            }
        }
        missing
    }

    /// The rows that are shown for a platform or device, in order. `write_value` writes the value
    /// of a query, and `write_multiple` writes the kernel's work-group size multiple.
    pub fn printed_rows<T>(
        &self,
        recorded: &RecordedAnswers,
        multiple: Option<&Multiple>,
        write_value: impl Fn(&Row) -> Result<T>,
        write_multiple: impl Fn(u64) -> T,
    ) -> Vec<PrintedRow<T>> {
        let report = self.report;
        let dialect = if report.format == Format::Human { Dialect::Human } else { Dialect::Raw };
        let mut printed = Vec::new();
        for (position, row) in rows_of(recorded.object).iter().enumerate() {
            if !row.is_in(dialect) || !self.shows(recorded.object, row) {
                continue;
            }
            let provided = row.when.holds(recorded);
            if !provided && report.coverage == Coverage::Provided {
                continue;
            }
            let result = match (row.notation, multiple) {
                (Notation::KernelMultiple, None) => continue,
                (Notation::KernelMultiple, Some(multiple)) => multiple.value().map(&write_multiple),
                _ => match write_value(row) {
                    Err(Error::Unanswered { reason: Silence::NotRecorded, .. }) => continue,
                    result => {
                        result.map_err(|error| failure(recorded.object, position, row, &error))
                    }
                },
            };
            // The failure of a newer row is hidden, because a driver that predates the query may
            // list its extension all the same.
            if result.is_ok() || report.coverage == Coverage::All || (provided && !row.newer) {
                printed.push(PrintedRow { row, value: result });
            }
        }
        // clinfo prints the lists of extensions last
        // (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3690-L3716>).
        // The sort is stable, so the rest keep their order.
        printed.sort_by_key(|printed| lists_extensions(printed.row));
        printed
    }

    /// Whether the report's options let `row` through.
    fn shows(&self, object: Object, row: &Row) -> bool {
        let report = self.report;
        let is_wanted = match row.property {
            // clinfo 3.0.23 has no name for a newer row, so any of its names may match.
            Some(property) if row.newer => property.names().any(|name| report.matches_filter(name)),
            _ => report.matches_filter(row.name()),
        };
        is_wanted
            && match object {
                Object::Platform => report.is_unfiltered() || report.property.is_some(),
                _ => !report.names_only || row.is(property::NAME.property()),
            }
    }
}

fn lists_extensions(row: &Row) -> bool {
    row.is(property::EXTENSIONS.property()) || row.is(property::EXTENSIONS_WITH_VERSION.property())
}

impl<'a> PlatformPlan<'a> {
    fn new(
        platform: &'a PlatformRecord,
        layout: Layout,
        only: Option<DeviceIndex>,
        collected: &Collected,
    ) -> Self {
        let recorded = RecordedAnswers::platform(&platform.answers, layout);
        let count = platform.devices.len();
        let mut devices = Vec::new();
        for (position, device) in platform.devices.iter().enumerate() {
            let index = DeviceIndex::new(platform.index, device.index);
            if only.is_some_and(|only| only != index) {
                continue;
            }
            let known = device.deep.kernel_multiple.map(Multiple::Known);
            devices.push(DevicePlan {
                index: device.index,
                is_last: position + 1 == count,
                recorded: recorded.device(&device.answers),
                multiple: known.or_else(|| collected.multiples.get(&index).cloned()),
            });
        }
        Self { index: platform.index, recorded, count, devices }
    }

    pub fn name(&self) -> Option<String> {
        self.recorded.text(platform::NAME.property()).ok().map(Into::into)
    }

    /// The platform's name in the raw form's tags: its ICD suffix, or else `P` and its index.
    pub fn suffix(&self) -> String {
        let has_icd = self.recorded.extensions().is_none_or(|all| all.contains("cl_khr_icd"));
        match self.recorded.text(platform::ICD_SUFFIX_KHR.property()) {
            Ok(suffix) if has_icd => suffix.into(),
            _ => format!("P{}", self.index),
        }
    }
}

/// What clinfo prints in place of a value whose query failed
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/error.h>), such as
/// `<printDeviceInfo:105: get number of CL_DEVICE_SEMAPHORE_TYPES_KHR : error -30>`.
fn failure(object: Object, position: usize, row: &Row, error: &Error) -> String {
    // A row that joins several queries names the one that failed.
    let part = match error {
        Error::Call { query: Some(query), .. } => query.property().filter(|it| !row.is(it)),
        _ => None,
    };
    let name = part.map_or(row.name(), Property::name);
    let kind = if matches!(row.notation, Notation::FreeMemory) { None } else { row.kind() };
    let action = match kind {
        Some(Kind::Text | Kind::Words | Kind::Semicolons) => format!("get {name} size"),
        Some(Kind::NameVersions | Kind::Enums(_)) if object == Object::Platform => {
            format!("get {name} size")
        }
        Some(
            Kind::NameVersions
            | Kind::Enums(_)
            | Kind::Ints
            | Kind::Uints
            | Kind::Sizes
            | Kind::QueueFamilies,
        ) => format!("get number of {name}"),
        _ => format!("get {name}"),
    };
    let cause = match error {
        Error::Call { code, .. } => format!("error {}", code.number()),
        Error::Unanswered { reason, .. } => reason.to_string(),
        _ => "size mismatch".to_owned(),
    };
    let function =
        if object == Object::Platform { "gatherPlatformInfo" } else { "printDeviceInfo" };
    format!("<{function}:{position}: {action} : {cause}>")
}
