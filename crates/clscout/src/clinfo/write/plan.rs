//! Decides which platforms, devices and rows a report shows, and gathers what they need.

use super::{Coverage, Format, Report};
use crate::catalog::{Kind, Object, Property, property, property::platform};
use crate::clinfo::jobs::{self, LoaderAnswers, LoaderJob, Multiple};
use crate::clinfo::subject::Subject;
use crate::clinfo::table::{Dialect, LOADER_ROWS, Row, Shape, rows_of};
use crate::discover::Options;
use crate::error::{Error, Result, Silence};
use crate::machine::{DeviceIndex, Discovery};
use crate::problem::Problem;
use crate::record::Record;

pub(super) struct Plan<'a> {
    pub report: &'a Report,
    pub platforms: Vec<PlatformPlan<'a>>,
    pub loader: LoaderAnswers,
}

pub(super) struct PlatformPlan<'a> {
    pub index: usize,
    pub subject: Subject<'a>,
    /// How many devices it has, shown or not.
    pub count: usize,
    pub devices: Vec<DevicePlan<'a>>,
}

pub(super) struct DevicePlan<'a> {
    pub index: usize,
    pub is_last: bool,
    pub subject: Subject<'a>,
    pub multiple: Option<Multiple>,
}

/// A row to print, with its value or else clinfo's words for the failure.
pub(super) type Entry<T> = (&'static Row, Result<T, String>);

impl<'a> Plan<'a> {
    pub fn new(
        report: &'a Report,
        found: &Discovery,
        record: &'a Record,
        options: &Options,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let platforms = chosen(report.device, record);
        let mut plan = Self { report, platforms, loader: LoaderAnswers::default() };
        if found.source().is_none() {
            plan.ask_multiples(found, options, problems);
            let asked =
                report.property.is_some() && LOADER_ROWS.iter().any(|it| report.wants(it.1.raw));
            let in_json = report.property.is_some() && report.format == Format::Json;
            if report.is_whole() || asked || in_json {
                let job = LoaderJob { null_platform: report.format == Format::Human };
                plan.loader = ask_loader(found, options, job, problems);
            }
        }
        plan
    }

    fn ask_multiples(&mut self, found: &Discovery, options: &Options, problems: &mut Vec<Problem>) {
        let report = self.report;
        let mut rows = rows_of(Object::Device).iter();
        let row = rows.find(|row| matches!(row.shape, Shape::KernelMultiple));
        let Some(row) = row.filter(|row| !report.names_only && report.wants(row.name())) else {
            return;
        };
        let (mut devices, mut places) = (Vec::new(), Vec::new());
        for platform in &mut self.platforms {
            for device in platform.devices.iter_mut().filter(|it| it.multiple.is_none()) {
                if (report.coverage != Coverage::Provided || row.when.holds(&device.subject))
                    && let Some(found) =
                        found.device(DeviceIndex::new(platform.index, device.index))
                {
                    devices.push(found);
                    places.push(&mut device.multiple);
                }
            }
        }
        let multiples = jobs::multiples(options, &devices, problems);
        places.into_iter().zip(multiples).for_each(|(place, multiple)| *place = Some(multiple));
    }

    /// The rows of a platform or device, each with what `value` makes of it. The kernel's multiple
    /// goes through `number`.
    pub fn entries<T>(
        &self,
        subject: &Subject,
        multiple: Option<&Multiple>,
        value: impl Fn(&Row) -> Result<T>,
        number: impl Fn(u64) -> T,
    ) -> Vec<Entry<T>> {
        let report = self.report;
        let dialect = if report.format == Format::Human { Dialect::Human } else { Dialect::Raw };
        let mut entries = Vec::new();
        for (position, row) in rows_of(subject.object).iter().enumerate() {
            if !row.is_in(dialect) || !self.shows(subject.object, row) {
                continue;
            }
            let provided = row.when.holds(subject);
            if !provided && report.coverage == Coverage::Provided {
                continue;
            }
            let result = match (row.shape, multiple) {
                (Shape::KernelMultiple, None) => continue,
                (Shape::KernelMultiple, Some(multiple)) => multiple.clone().map(&number),
                _ => match value(row) {
                    Err(Error::Unanswered { reason: Silence::NotRecorded, .. }) => continue,
                    result => {
                        result.map_err(|error| failure(subject.object, position, row, &error))
                    }
                },
            };
            // Drivers that predate a newer query list its extension all the same.
            if result.is_ok() || report.coverage == Coverage::All || (provided && !row.newer) {
                entries.push((row, result));
            }
        }
        let long = [property::EXTENSIONS.property(), property::EXTENSIONS_WITH_VERSION.property()];
        entries.sort_by_key(|(row, _)| long.iter().any(|property| row.is(property)));
        entries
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

impl PlatformPlan<'_> {
    pub fn name(&self) -> Option<String> {
        self.subject.text(platform::NAME.property()).ok().map(Into::into)
    }

    /// What the raw form calls it at the start of each line.
    pub fn suffix(&self) -> String {
        let listed = self.subject.extensions().is_none_or(|all| all.contains("cl_khr_icd"));
        let suffix = self.subject.text(platform::ICD_SUFFIX_KHR.property()).ok().filter(|_| listed);
        suffix.map_or_else(|| format!("P{}", self.index), Into::into)
    }
}

fn chosen(only: Option<DeviceIndex>, record: &Record) -> Vec<PlatformPlan<'_>> {
    let platforms = record.platforms.iter();
    let platforms = platforms.filter(|it| only.is_none_or(|only| only.platform() == it.index));
    platforms
        .map(|platform| {
            let subject = Subject::platform(&platform.answers, record.layout);
            let count = platform.devices.len();
            let devices = (platform.devices.iter().enumerate())
                .filter(|(_, device)| only.is_none_or(|only| only.device() == device.index))
                .map(|(position, device)| DevicePlan {
                    index: device.index,
                    is_last: position + 1 == count,
                    subject: subject.device(&device.answers),
                    multiple: device.deep.kernel_multiple.map(Ok),
                })
                .collect();
            PlatformPlan { index: platform.index, subject, count, devices }
        })
        .collect()
}

/// Drivers that crash together over the NULL platform cost that section, and not the loader's.
fn ask_loader(
    found: &Discovery,
    options: &Options,
    job: LoaderJob,
    problems: &mut Vec<Problem>,
) -> LoaderAnswers {
    let with_drivers = job.needs_drivers();
    options.run_loader_job(found, job).unwrap_or_else(|problem| {
        problems.push(problem);
        let alone = || ask_loader(found, options, LoaderJob { null_platform: false }, problems);
        with_drivers.then(alone).unwrap_or_default()
    })
}

/// `<printDeviceInfo:105: get number of CL_DEVICE_SEMAPHORE_TYPES_KHR : error -30>`
fn failure(object: Object, position: usize, row: &Row, error: &Error) -> String {
    let part = match error {
        Error::Call { query: Some(query), .. } => query.property().filter(|it| !row.is(it)),
        _ => None,
    };
    let name = part.map_or(row.name(), Property::name);
    let kind = row.property.map(Property::kind).filter(|_| !matches!(row.shape, Shape::FreeMemory));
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
