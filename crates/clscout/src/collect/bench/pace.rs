//! Finds how much work one launch may hold, and times it.
//!
//! Every time is the host's, from before the first call until the queue is empty. That span holds
//! all of the work, so a rate can only err low, whatever the driver's own timers would say.

use std::time::Duration;

/// What a launch aims for: long beside the cost of a launch, short beside a display's watchdog.
const TARGET: Duration = Duration::from_millis(8);
/// The target where launches cost much. Rounding may double it, which is still under 100 ms.
const LONGEST_TARGET: Duration = Duration::from_millis(40);
/// The most that one launch may hold beyond the one before, in case that one ran from a cache.
const GROWTH: f64 = 16.0;
const MIN_SAMPLES: usize = 3;
/// A sample that takes less than this share of the best time shows that clocks are still rising.
const IMPROVED: f64 = 0.995;
/// Sampling ends after this many settling times, even if it still improves.
const MAX_SETTLES: u32 = 4;
const MAX_LAUNCHES: f64 = 64.0;

/// How long launches and measurements last on one device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    target: Duration,
    settle: Duration,
}

/// What one sample consists of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Workload {
    /// The work in each launch, in the caller's unit.
    pub size: usize,
    /// More than 1 where even the largest launch is too short to time alone.
    pub launches: usize,
}

impl Pace {
    /// For a device whose empty launch takes `overhead`, and whose best time is trusted once it
    /// has stood for `settle`.
    pub fn new(overhead: Duration, settle: Duration) -> Self {
        Self { target: overhead.saturating_mul(50).clamp(TARGET, LONGEST_TARGET), settle }
    }

    /// For times that depend little on a clock that is still rising, such as those of copies.
    pub fn quick(self) -> Self {
        Self { settle: self.settle / 3, ..self }
    }

    /// The size to try after `size` took `took`. It is never smaller.
    pub fn grow(&self, size: usize, took: Duration) -> usize {
        (size as f64 * self.headroom(took).clamp(1.0, GROWTH)) as usize
    }

    /// Grows launches from size 1 until one lasts about the target or holds `limit`.
    pub fn calibrate<E>(
        &self,
        limit: usize,
        mut launch: impl FnMut(usize) -> Result<Duration, E>,
    ) -> Result<Workload, E> {
        let enough = self.target / 2;
        let mut size = 1;
        loop {
            // A driver may compile in any launch, and the host may be busy for a moment, so a
            // launch counts as long only if it stays so.
            let (mut took, mut samples, mut spent) = (launch(size)?, 1, Duration::ZERO);
            while took > enough && (samples < MIN_SAMPLES || spent < self.quick().settle) {
                let again = launch(size)?;
                (took, samples, spent) = (took.min(again), samples + 1, spent + again);
            }
            if took > enough || size >= limit {
                return Ok(Workload {
                    size,
                    launches: self.headroom(took).clamp(1.0, MAX_LAUNCHES) as _,
                });
            }
            size = self.grow(size, took).min(limit);
        }
    }

    /// The shortest of several samples, taken until it stops improving.
    pub fn best<E>(&self, mut sample: impl FnMut() -> Result<Duration, E>) -> Result<Duration, E> {
        let mut best = sample()?;
        let (mut samples, mut spent, mut stood) = (1, best, best);
        while samples < MIN_SAMPLES || (stood < self.settle && spent < self.settle * MAX_SETTLES) {
            let took = sample()?;
            stood = if took < best.mul_f64(IMPROVED) { took } else { stood + took };
            (best, samples, spent) = (best.min(took), samples + 1, spent + took);
        }
        Ok(best)
    }

    fn headroom(&self, took: Duration) -> f64 {
        self.target.div_duration_f64(took)
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    const SETTLE: Duration = Duration::from_millis(30);

    fn millis(count: f64) -> Result<Duration, Infallible> {
        Ok(Duration::from_secs_f64(count / 1e3))
    }

    #[test]
    fn launches_stay_short_on_devices_of_any_speed() {
        for overhead in [0.005, 0.3, 15.0] {
            for unit in [1e-9, 1e-6, 1e-3, 0.7, 20.0] {
                let pace = Pace::new(millis(overhead).unwrap(), SETTLE);
                let time = |size: usize| overhead + unit * size as f64;
                let launch = |size| {
                    assert!(time(size) < 50.0, "{size} units of {unit} ms");
                    millis(time(size))
                };
                let workload = pace.calibrate(usize::MAX, launch).unwrap();
                assert!(time(workload.size) >= 4.0 && workload.launches == 1, "{workload:?}");
            }
        }
    }

    #[test]
    fn a_compiling_driver_does_not_end_calibration() {
        let mut launches = 0;
        let launch = |size| {
            launches += 1;
            millis(size as f64 * 1e-4 + if [1, 4, 5].contains(&launches) { 900.0 } else { 0.01 })
        };
        let workload = Pace::new(Duration::ZERO, SETTLE).calibrate(usize::MAX, launch).unwrap();
        assert!(workload.size > 40_000, "{workload:?}");
    }

    #[test]
    fn short_launches_are_batched() {
        let pace = Pace::new(Duration::ZERO, SETTLE);
        let workload = pace.calibrate(1000, |size| millis(size as f64 * 0.9e-3)).unwrap();
        assert_eq!((workload.size, workload.launches), (1000, 8));
        let workload = pace.calibrate(1000, |_| millis(0.0)).unwrap();
        assert_eq!((workload.size, workload.launches), (1000, 64));
    }

    #[test]
    fn sampling_waits_for_rising_clocks_but_not_for_ever() {
        let pace = Pace::new(Duration::ZERO, SETTLE);
        let mut times = [16.0, 16.0 * 0.9, 12.0, 12.0, 10.0].into_iter();
        assert_eq!(pace.best(|| millis(times.next().unwrap_or(8.0))), millis(8.0));

        let mut time = 8.0;
        let faster = || {
            time *= 0.99;
            millis(time)
        };
        assert!(pace.best(faster).unwrap() > millis(6.0).unwrap());
    }
}
