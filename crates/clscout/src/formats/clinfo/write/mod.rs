//! Writes a machine in clinfo's forms.
//!
//! A few lines need more than the record: a kernel's work-group multiple, and what the loader says.
//! [`Report::needs`] says which of them a report shows, the caller collects those, and
//! [`Report::write`] makes the text.
//!
//! `plan` picks the platforms, devices and rows. `text` and `json` lay them out, and `human` and
//! `raw` write single values.

mod condition;
mod human;
mod json;
mod kernel_multiple;
mod plan;
mod raw;
mod recorded;
mod text;
mod trailer;

use std::collections::HashMap;

use crate::collect::loader::{LoaderAnswers, LoaderQuestions};
use crate::formats::clinfo::table::LOADER_ROWS;
use crate::record::Record;
use crate::value::DeviceIndex;
pub(crate) use kernel_multiple::Multiple;
use plan::ReportPlan;

/// The three ways in which clinfo writes a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Labels and units for people.
    #[default]
    Human,
    /// One line for each query, under its C name: `--raw`.
    Raw,
    /// One JSON document: `--json`.
    Json,
}

/// Which queries a report shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coverage {
    /// Those that the version or an extension provides.
    #[default]
    Provided,
    /// Those, and any other that the driver answers: `-a`.
    Answered,
    /// Every one, with the error where it fails: `-A`.
    All,
}

/// A report in one of clinfo's forms, for programs that read them.
///
/// ```
/// use clscout::clinfo::{Format, Report};
///
/// let options = clscout::Options::new();
/// let report = Report::new().format(Format::Raw).property("max_compute_units");
/// let printout = report.render(&options.discover(), &options);
/// assert!(printout.text().lines().all(|line| line.contains("CL_DEVICE_MAX_COMPUTE_UNITS")));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Report {
    format: Format,
    coverage: Coverage,
    names_only: bool,
    device: Option<DeviceIndex>,
    property: Option<String>,
}

/// What has to be asked before a report of this machine can be written.
pub(crate) struct Needs {
    /// The devices whose kernel multiple is shown, and is not in the record.
    pub multiples: Vec<DeviceIndex>,
    pub loader: Option<LoaderQuestions>,
}

/// The answers to [`Needs`]. What is missing here is left out of the report.
#[derive(Default)]
pub(crate) struct Collected {
    pub multiples: HashMap<DeviceIndex, Multiple>,
    pub loader: LoaderAnswers,
}

impl Report {
    /// The whole report for people, as clinfo prints it with no flag.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the form.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Chooses which queries are shown.
    #[must_use]
    pub fn coverage(mut self, coverage: Coverage) -> Self {
        self.coverage = coverage;
        self
    }

    /// Lists only the names of platforms and devices: `-l`.
    #[must_use]
    pub fn names_only(mut self, names_only: bool) -> Self {
        self.names_only = names_only;
        self
    }

    /// Shows only this device: `-d`.
    #[must_use]
    pub fn device(mut self, index: DeviceIndex) -> Self {
        self.device = Some(index);
        self
    }

    /// Shows only the queries whose C name contains `part`, in any case and with `-` for `_`:
    /// `--prop`. A report in the human form is then written in the raw one.
    #[must_use]
    pub fn property(mut self, part: &str) -> Self {
        self.property = Some(part.to_ascii_uppercase().replace('-', "_"));
        self
    }

    pub(crate) fn needs(&self, record: &Record) -> Needs {
        let report = self.as_written();
        let multiples = ReportPlan::new(&report, record, &Collected::default()).missing_multiples();
        let null_platform = (report.format == Format::Human).then(trailer::device_type_bits);
        let ids = LOADER_ROWS.iter().map(|row| row.id).collect();
        let loader = report.shows_loader().then_some(LoaderQuestions { ids, null_platform });
        Needs { multiples, loader }
    }

    pub(crate) fn write(&self, record: &Record, collected: &Collected) -> String {
        let report = self.as_written();
        let plan = ReportPlan::new(&report, record, collected);
        if report.format == Format::Json { json::write(&plan) } else { text::write(&plan) }
    }

    /// This report in the form that it is written in: `--prop` turns the human form into the raw
    /// one.
    fn as_written(&self) -> Self {
        let is_raw = self.format == Format::Human && self.property.is_some();
        Self { format: if is_raw { Format::Raw } else { self.format }, ..self.clone() }
    }

    fn shows_loader(&self) -> bool {
        if self.property.is_none() {
            return self.is_unfiltered();
        }
        self.format == Format::Json
            || LOADER_ROWS.iter().any(|row| self.matches_filter(row.label.raw))
    }

    /// Whether no option narrows the report. Only then does it have the counts and blank lines.
    fn is_unfiltered(&self) -> bool {
        !self.names_only && self.device.is_none() && self.property.is_none()
    }

    /// Whether `--prop` lets the query called `name` through.
    fn matches_filter(&self, name: &str) -> bool {
        self.property.as_ref().is_none_or(|part| name.to_ascii_uppercase().contains(part))
    }
}
