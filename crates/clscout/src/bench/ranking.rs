//! Orders a selection by what was measured.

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
        let scored = |report: &Report| {
            Some((report.device().index(), score(figures, |figure| report.get(figure))?))
        };
        self.by_score(unit, reports.iter().filter_map(scored).collect())
    }
}

fn score(figures: &[Figure], value: impl Fn(Figure) -> Option<f64>) -> Option<f64> {
    let speed = |&figure: &Figure| match figure {
        Figure::LaunchLatency => Some(1e3 / value(figure)?),
        _ => value(figure),
    };
    let product: f64 = figures.iter().map(speed).product::<Option<_>>()?;
    Some(product.powf(1.0 / figures.len() as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_geometric_mean_of_speeds() {
        let value = |figure| match figure {
            Figure::Fp32 => Some(400.0),
            Figure::Memory => Some(25.0),
            Figure::LaunchLatency => Some(8.0),
            _ => None,
        };
        assert_eq!(score(Figure::OVERALL, value), Some(100.0));
        assert_eq!(score(&[Figure::LaunchLatency], value), Some(125.0));
        assert_eq!(score(&[Figure::Fp32, Figure::Fp16], value), None);
    }
}
