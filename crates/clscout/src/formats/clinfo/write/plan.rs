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

/// A row to print, with its value or else clinfo's words for the failure.
pub(super) type PrintedRow<T> = (&'static Row, Result<T, String>);

impl<'a> ReportPlan<'a> {
    pub fn new(report: &'a Report, record: &'a Record, collected: &'a Collected) -> Self {
        let only = report.device;
        let platforms = (record.platforms.iter())
            .filter(|platform| only.is_none_or(|only| only.platform() == platform.index))
            .map(|platform| PlatformPlan::new(platform, record.layout, only, collected));
        Self { report, platforms: platforms.collect(), loader: &collected.loader }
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

    /// The rows of a platform or device, each with what `value` makes of it. The kernel's multiple
    /// goes through `number`.
    pub fn printed_rows<T>(
        &self,
        recorded: &RecordedAnswers,
        multiple: Option<&Multiple>,
        value: impl Fn(&Row) -> Result<T>,
        number: impl Fn(u64) -> T,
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
                (Notation::KernelMultiple, Some(multiple)) => multiple.value().map(&number),
                _ => match value(row) {
                    Err(Error::Unanswered { reason: Silence::NotRecorded, .. }) => continue,
                    result => {
                        result.map_err(|error| failure(recorded.object, position, row, &error))
                    }
                },
            };
            // Drivers that predate a newer query list its extension all the same.
            if result.is_ok() || report.coverage == Coverage::All || (provided && !row.newer) {
                printed.push((row, result));
            }
        }
        let long = [property::EXTENSIONS.property(), property::EXTENSIONS_WITH_VERSION.property()];
        printed.sort_by_key(|(row, _)| long.iter().any(|property| row.is(property)));
        printed
    }

    fn shows(&self, object: Object, row: &Row) -> bool {
        let report = self.report;
        let aliases = row.property.filter(|_| row.newer).into_iter().flat_map(Property::names);
        aliases.chain([row.name()]).any(|name| report.wants(name))
            && match object {
                Object::Platform => report.is_whole() || report.property.is_some(),
                _ => !report.names_only || row.is(property::NAME.property()),
            }
    }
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

    /// What the raw form calls it at the start of each line.
    pub fn suffix(&self) -> String {
        let listed = self.recorded.extensions().is_none_or(|all| all.contains("cl_khr_icd"));
        let suffix =
            self.recorded.text(platform::ICD_SUFFIX_KHR.property()).ok().filter(|_| listed);
        suffix.map_or_else(|| format!("P{}", self.index), Into::into)
    }
}

/// `<printDeviceInfo:105: get number of CL_DEVICE_SEMAPHORE_TYPES_KHR : error -30>`
fn failure(object: Object, position: usize, row: &Row, error: &Error) -> String {
    let part = match error {
        Error::Call { query: Some(query), .. } => query.property().filter(|it| !row.is(it)),
        _ => None,
    };
    let name = part.map_or(row.name(), Property::name);
    let kind =
        row.property.map(Property::kind).filter(|_| !matches!(row.notation, Notation::FreeMemory));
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
