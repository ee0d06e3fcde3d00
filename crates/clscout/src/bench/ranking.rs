//! Orders a selection by what was measured.

use std::collections::HashMap;

use super::{Figure, Report};
use crate::machine::Selection;

impl Selection {
    /// Puts the fastest device first, by the geometric mean of `figures` in its report: twice the
    /// speed in any one of them is worth the same. [`Figure::OVERALL`] suits most programs.
    ///
    /// Devices that lack a report or one of the figures come last, in the order they had.
    ///
    /// ```no_run
    /// use clscout::Selector;
    /// use clscout::bench::{Bench, Figure};
    ///
    /// let selection = Selector::any().rank(&clscout::discover());
    /// let bench = Bench::new().only(Figure::OVERALL);
    /// let reports = bench.measure_all(selection.devices(), |_, _| {});
    /// let fastest = selection.by_speed(&reports, Figure::OVERALL).into_best()?;
    /// # Ok::<(), clscout::Error>(())
    /// ```
    #[must_use]
    pub fn by_speed(self, reports: &[Report], figures: &[Figure]) -> Self {
        let unit = match figures {
            [] => return self,
            [Figure::LaunchLatency] => "launches/ms",
            [figure] => figure.unit(),
            _ => "points",
        };
        let mut scores = HashMap::new();
        for report in reports {
            if let Some(score) = score(figures, |figure| report.get(figure)) {
                scores.insert(report.device().index(), score);
            }
        }
        self.by_score(unit, scores)
    }
}

/// The geometric mean of the speeds, or `None` if one of the figures is missing.
fn score(figures: &[Figure], value: impl Fn(Figure) -> Option<f64>) -> Option<f64> {
    let mut product = 1.0;
    for &figure in figures {
        let measured = value(figure)?;
        // A latency in microseconds becomes launches per millisecond.
        product *= if figure == Figure::LaunchLatency { 1e3 / measured } else { measured };
    }
    Some(product.powf(1.0 / figures.len() as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(figure: Figure) -> Option<f64> {
        match figure {
            Figure::Fp32 => Some(400.0),
            Figure::Memory => Some(25.0),
            Figure::LaunchLatency => Some(8.0),
            _ => None,
        }
    }

    #[test]
    fn a_score_is_a_geometric_mean_of_speeds() {
        assert_eq!(score(Figure::OVERALL, value), Some(100.0));
        assert_eq!(score(&[Figure::LaunchLatency], value), Some(125.0));
        assert_eq!(score(&[Figure::Fp32, Figure::Fp16], value), None);
    }
}
