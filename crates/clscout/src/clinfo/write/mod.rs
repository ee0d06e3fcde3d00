//! Writes a machine in clinfo's forms.

mod cell;
mod human;
mod json;
mod null;
mod plan;
mod text;

use crate::discover::Options;
use crate::machine::{DeviceIndex, Discovery};
use crate::problem::Problem;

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

/// The text of a [`Report`], and what went wrong while it was made.
#[derive(Clone, Debug)]
pub struct Printout {
    text: String,
    problems: Vec<Problem>,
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
    /// `--prop`. The human form then gives way to the raw one.
    #[must_use]
    pub fn property(mut self, part: &str) -> Self {
        self.property = Some(part.to_ascii_uppercase().replace('-', "_"));
        self
    }

    /// Writes the report of `found`.
    ///
    /// Some lines need a context or the loader itself. On this machine they are asked with
    /// `options`, so in a worker if those isolate, and only if they are shown. For a machine from a
    /// file no driver is loaded, and what the file does not hold is left out.
    pub fn render(&self, found: &Discovery, options: &Options) -> Printout {
        let mut report = self.clone();
        if report.format == Format::Human && report.property.is_some() {
            report.format = Format::Raw;
        }
        let (record, mut problems) = (found.record(), Vec::new());
        let plan = plan::Plan::new(&report, found, &record, options, &mut problems);
        let text =
            if report.format == Format::Json { json::write(&plan) } else { text::write(&plan) };
        Printout { text, problems }
    }

    /// Whether it has the counts and the platforms' own rows.
    fn is_whole(&self) -> bool {
        !self.names_only && self.device.is_none() && self.property.is_none()
    }

    fn wants(&self, name: &str) -> bool {
        self.property.as_ref().is_none_or(|part| name.to_ascii_uppercase().contains(part))
    }
}

impl Printout {
    /// The report. Control characters from drivers are escaped.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Drivers that crashed or hung over a line that needs a context. The machine's own
    /// [`problems`](Discovery::problems) are not repeated.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}
