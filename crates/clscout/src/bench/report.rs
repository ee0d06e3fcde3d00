//! What was measured on one device.

use std::fmt;
use std::time::Duration;

use serde::ser::{Serialize, Serializer};

use super::Figure;
use crate::collect::bench::Measurement;
use crate::machine::Device;
use crate::problem::Problem;

/// The figures of one device, and the reasons for any that are missing.
///
/// It prints as a line for each figure. It serialises as the device does, with `seconds` and each
/// figure's [`key`](Figure::key) added, null where there is no figure.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) device: Device,
    pub(super) measured: Measurement,
}

impl Report {
    /// The device that was measured.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// A figure in its [`unit`](Figure::unit): finite and above zero. It is `None` if it was not
    /// asked for, the device lacks the type, or one of the [`problems`](Self::problems) says why.
    pub fn get(&self, figure: Figure) -> Option<f64> {
        self.measured.figures.get(&figure).copied()
    }

    /// The figures that were measured, in the order of [`Figure::ALL`].
    pub fn figures(&self) -> impl ExactSizeIterator<Item = (Figure, f64)> {
        self.measured.figures.iter().map(|(&figure, &value)| (figure, value))
    }

    /// What kept figures from being measured.
    pub fn problems(&self) -> &[Problem] {
        &self.measured.problems
    }

    /// How long it all took, with opening the device and compiling.
    pub fn duration(&self) -> Duration {
        self.measured.duration
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.device)?;
        for (figure, value) in self.figures() {
            write!(f, "\n  {figure:20}{value:10.2} {}", figure.unit())?;
        }
        self.problems().iter().try_for_each(|problem| write!(f, "\n  {problem}"))
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Flat<'a> {
            #[serde(flatten)]
            device: &'a Device,
            #[serde(flatten)]
            figures: Figures<'a>,
            seconds: f64,
        }

        let seconds = self.duration().as_secs_f64();
        Flat { device: &self.device, figures: Figures(self), seconds }.serialize(serializer)
    }
}

struct Figures<'a>(&'a Report);

impl Serialize for Figures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Figure::ALL.iter().map(|&figure| (figure.key(), self.0.get(figure))))
    }
}
