//! How new figures stand against a baseline.

use std::collections::HashSet;

use serde::Serialize;

use super::pair::{MatchedBy, Present, counterparts};
use super::{Baseline, Figure, Model, Report, SavedDevice};
use crate::machine::Discovery;
use crate::value::DeviceIndex;

/// By how much of the baseline a figure may be worse.
const TOLERANCE: f64 = 0.1;

/// The outcome of [`Baseline::compare`]. It serialises as `baseline` in `clscout bench --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The name of the baseline's file.
    pub source: String,
    /// One for each report, in their order.
    pub devices: Vec<DeviceComparison>,
    /// The devices that have figures in the baseline, and no counterpart on this machine.
    pub missing: Vec<MissingDevice>,
}

/// A measured device beside its counterpart in the baseline.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DeviceComparison {
    /// The measured device.
    pub index: DeviceIndex,
    /// The counterpart's id, or `None` if the baseline has none.
    pub baseline_id: Option<String>,
    /// The counterpart's name.
    pub baseline_name: Option<String>,
    /// Why that is the counterpart.
    pub matched_by: Option<MatchedBy>,
    /// The figures that were asked for, and that either side has. With no counterpart there are none.
    pub figures: Vec<FigureComparison>,
}

/// One figure, then and now.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct FigureComparison {
    /// Which figure it is.
    pub figure: Figure,
    /// Its value in the baseline.
    pub baseline: Option<f64>,
    /// Its value now.
    pub now: Option<f64>,
    /// The difference as a part of the baseline: -0.25 where the value is a quarter lower.
    pub change: Option<f64>,
    /// What that comes to.
    pub trend: Trend,
}

/// What has become of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Trend {
    /// It is within a tenth of the baseline.
    Same,
    /// It is more than a tenth better.
    Better,
    /// It is more than a tenth worse: lower or, for a latency, higher.
    Worse,
    /// The baseline has it, and it could not be measured now.
    Lost,
    /// The baseline lacks it.
    New,
}

/// A device of the baseline that this machine lacks.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MissingDevice {
    /// Its id in the baseline.
    pub id: String,
    /// Its name in the baseline.
    pub name: Option<String>,
    /// Whether its absence fails the comparison.
    pub fails: bool,
}

impl Comparison {
    pub(super) fn new(baseline: &Baseline, machine: &Discovery, reports: &[Report]) -> Self {
        // Devices that were not measured take part, so that their counterparts are not missing.
        let measured: HashSet<_> = reports.iter().map(|report| report.device.index()).collect();
        let mut present: Vec<_> =
            reports.iter().map(|report| Present::of(&report.device)).collect();
        let others = machine.devices().filter(|device| !measured.contains(&device.index()));
        present.extend(others.map(|device| Present::of(&device)));
        let pairs = counterparts(&present, &baseline.devices);

        let devices = reports.iter().zip(&pairs).map(|(report, pair)| {
            DeviceComparison::new(report, pair.map(|(at, by)| (&baseline.devices[at], by)))
        });
        let taken: HashSet<usize> = pairs.iter().flatten().map(|(at, _)| *at).collect();
        let (chosen, left_out) = present.split_at(reports.len());
        let mut missing = Vec::new();
        for (at, SavedDevice { id, model, figures }) in baseline.devices.iter().enumerate() {
            if !taken.contains(&at) && !figures.is_empty() {
                let fails = has_model(chosen, model) && !has_model(left_out, model);
                missing.push(MissingDevice { id: id.clone(), name: model.name.clone(), fails });
            }
        }
        Self { source: baseline.source.clone(), devices: devices.collect(), missing }
    }

    /// How many of the baseline's figures were held against this machine.
    pub fn compared(&self) -> usize {
        self.figures().filter(|it| it.baseline.is_some()).count()
    }

    /// How many figures are worse or lost.
    pub fn failures(&self) -> usize {
        self.figures().filter(|it| it.trend.fails()).count()
    }

    /// Whether something was compared, no figure is worse or lost, and no missing device fails.
    pub fn passes(&self) -> bool {
        self.compared() > 0 && self.failures() == 0 && !self.missing.iter().any(|it| it.fails)
    }

    fn figures(&self) -> impl Iterator<Item = &FigureComparison> {
        self.devices.iter().flat_map(|device| &device.figures)
    }
}

fn has_model(devices: &[Present], model: &Model) -> bool {
    devices.iter().any(|device| device.model.is_like(model))
}

impl DeviceComparison {
    fn new(report: &Report, counterpart: Option<(&SavedDevice, MatchedBy)>) -> Self {
        let (saved, matched_by) = counterpart.unzip();
        let asked = Figure::ALL.iter().filter(|figure| report.asked.contains(figure));
        let figures = asked.filter_map(|&figure| {
            FigureComparison::new(figure, saved?.figures.get(&figure).copied(), report.get(figure))
        });
        Self {
            index: report.device.index(),
            baseline_id: saved.map(|saved| saved.id.clone()),
            baseline_name: saved.and_then(|saved| saved.model.name.clone()),
            matched_by,
            figures: figures.collect(),
        }
    }
}

impl FigureComparison {
    fn new(figure: Figure, baseline: Option<f64>, now: Option<f64>) -> Option<Self> {
        let change = baseline.zip(now).map(|(baseline, now)| (now - baseline) / baseline);
        let gain = change.map(|change| if figure.lower_is_better() { -change } else { change });
        let trend = match gain {
            Some(gain) if gain < -TOLERANCE => Trend::Worse,
            Some(gain) if gain > TOLERANCE => Trend::Better,
            Some(_) => Trend::Same,
            None if baseline.is_some() => Trend::Lost,
            None if now.is_some() => Trend::New,
            None => return None,
        };
        Some(Self { figure, baseline, now, change, trend })
    }
}

impl Trend {
    /// Whether it fails a comparison.
    pub fn fails(self) -> bool {
        matches!(self, Self::Worse | Self::Lost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trends<const N: usize>(figure: Figure, now: [f64; N]) -> [Trend; N] {
        now.map(|now| FigureComparison::new(figure, Some(100.0), Some(now)).unwrap().trend)
    }

    #[test]
    fn a_tenth_is_allowed_either_way_and_a_latency_should_be_low() {
        use Trend::{Better, Same, Worse};
        let now = [89.9, 90.0, 110.0, 110.1];
        assert_eq!(trends(Figure::Memory, now), [Worse, Same, Same, Better]);
        assert_eq!(trends(Figure::LaunchLatency, now), [Better, Same, Same, Worse]);
    }
}
