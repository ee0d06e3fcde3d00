//! How long a driver may stay silent, and how much time drivers may cost a whole command.
//!
//! A timeout alone is not enough: a machine with many broken drivers would cost one for each. So a
//! command also has a [`Deadline`] of three timeouts. It is an amount of time that workers use up,
//! and not a time of day, for two reasons. A command that is suspended with Ctrl-Z uses none. And
//! work that goes on briskly can be left out of the count, so that measuring sixteen healthy cards does
//! not run into a limit that is meant for hangs.
//!
//! Each worker runs on a [`Budget`], which is a copy of the deadline as it stood. Workers that run
//! side by side start from the same copy, and cost the command only what the slowest of them used.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::protocol::Finish;
use super::{Ending, Step};

/// On top of the three timeouts, for starting and ending processes.
const OVERTIME: Duration = Duration::from_millis(500);
/// A short timeout is meant for drivers. Starting a process on a busy machine may take longer.
const TIME_TO_START: Duration = Duration::from_secs(1);
/// Every answer is in by the time that drivers unload, so nobody waits a long timeout for that.
const TIME_TO_UNLOAD: Duration = Duration::from_secs(5);
/// After a job, drivers get time to write their caches. Discovery has reported those that fail here.
const TIME_TO_UNLOAD_AFTER_JOB: Duration = Duration::from_millis(500);

/// How long a driver may stay silent before it counts as hung.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    /// In any call but a build.
    pub call: Duration,
    pub compile: Duration,
    /// While several drivers start in one worker. After it, each is tried alone.
    pub joint_start: Duration,
    /// The most time for a discovery, and for that and its jobs, where three timeouts are too long.
    discovery: Duration,
    command: Duration,
}

impl Timeouts {
    /// The same limit for everything.
    pub(crate) fn all(timeout: Duration) -> Self {
        // Three times the longest can still be added to any other duration here.
        const TEN_YEARS: Duration = Duration::from_secs(10 * 365 * 24 * 3600);
        let timeout = timeout.clamp(Duration::from_millis(1), TEN_YEARS);
        let (discovery, command) = (Duration::MAX, Duration::MAX);
        Self { call: timeout, compile: timeout, joint_start: timeout, discovery, command }
    }

    /// The limits of a health check, in which a hang costs one timeout and 13 seconds at most.
    ///
    /// Its kernel is so small that a compiler gets little more time than any other call.
    #[cfg(feature = "doctor")]
    pub(crate) fn for_health_check(self) -> Self {
        let (call, seconds) = (self.call, Duration::from_secs);
        Self {
            call,
            compile: call + call.min(seconds(8)),
            joint_start: call.min(seconds(5)),
            discovery: call + seconds(6) + OVERTIME,
            command: (call + seconds(13)).min(call * 3 + OVERTIME),
        }
    }

    /// Whether a command has less than its three timeouts.
    fn is_in_haste(self) -> bool {
        self.command < self.call * 3
    }
}

impl Default for Timeouts {
    /// Compilers are slow, and silent while they work.
    fn default() -> Self {
        Self { compile: Duration::from_secs(600), ..Self::all(Duration::from_secs(30)) }
    }
}

/// The time that drivers have cost one command so far. Clones share it. The limit comes with each
/// [`Budget`], since it depends on the timeouts and on the kind of work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deadline {
    used: Arc<Mutex<Duration>>,
    /// Whether jobs follow the discovery, which then has to leave them some time.
    covers_jobs: bool,
}

impl Deadline {
    /// A deadline for a discovery and the jobs that follow it.
    pub(crate) fn for_whole_command() -> Self {
        Self { covers_jobs: true, ..Self::default() }
    }

    pub(super) fn covers_jobs(&self) -> bool {
        self.covers_jobs
    }

    /// The budget of a worker that lists or asks drivers. All of its time counts.
    pub(super) fn for_discovery(&self, timeouts: Timeouts) -> Budget {
        let kept_for_jobs = if self.covers_jobs { timeouts.call * 3 / 4 } else { Duration::ZERO };
        Budget {
            deadline: self.clone(),
            timeouts,
            time_to_unload: timeouts.call.min(TIME_TO_UNLOAD),
            finish: Finish::Unload,
            used: *self.used(),
            limit: timeouts.discovery.min(timeouts.call * 3 + OVERTIME - kept_for_jobs),
            counts: Counts::AllTime,
        }
    }

    /// The budget of a worker that uses a device. Jobs compile, so its limit is three of the
    /// compiler's timeouts.
    pub(super) fn for_job(&self, timeouts: Timeouts) -> Budget {
        Budget {
            deadline: self.clone(),
            timeouts,
            time_to_unload: timeouts.call.min(TIME_TO_UNLOAD_AFTER_JOB),
            finish: Finish::Unload,
            used: *self.used(),
            limit: timeouts.command.min(timeouts.compile * 3 + OVERTIME),
            counts: if timeouts.is_in_haste() { Counts::AllTime } else { Counts::LongSilences },
        }
    }

    fn used(&self) -> MutexGuard<'_, Duration> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Which of a worker's time is used up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counts {
    AllTime,
    /// Only its silences of over a quarter of the timeout. They add up, and can end a worker that
    /// never quite hangs. The command is charged for them only if the worker fails.
    LongSilences,
}

/// The time limits of one worker, or of several that run one after another.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    deadline: Deadline,
    timeouts: Timeouts,
    time_to_unload: Duration,
    pub(super) finish: Finish,
    used: Duration,
    limit: Duration,
    pub(super) counts: Counts,
}

impl Budget {
    /// Ends a worker as soon as its task is complete, so that how its drivers unload is not seen.
    pub(crate) fn without_unloading(self) -> Self {
        self.finishing(Finish::Exit)
    }

    /// Ends a worker in this way, unless it is to end in a quicker one already.
    pub(super) fn finishing(self, finish: Finish) -> Self {
        Self { finish: finish.max(self.finish), ..self }
    }

    /// Keeps this fraction of what is left. The rest is for those who come later.
    pub(crate) fn share(self, fraction: f64) -> Self {
        Self { limit: self.used + self.left().mul_f64(fraction), ..self }
    }

    /// Calls `run` with this budget, of which it may use no more than `most`.
    pub(crate) fn capped<T>(&mut self, most: Duration, run: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.limit;
        self.limit = limit.min(self.used + most);
        let result = run(self);
        self.limit = limit;
        result
    }

    pub(super) fn left(&self) -> Duration {
        self.limit.saturating_sub(self.used)
    }

    /// How long a worker may stay silent in this step.
    pub(super) fn timeout_in(&self, step: Step) -> Duration {
        match step {
            Step::Start => self.timeouts.call.max(TIME_TO_START),
            Step::Compile => self.timeouts.compile,
            Step::Unload if self.finish == Finish::Unload => self.time_to_unload,
            Step::Unload => Duration::ZERO,
            _ => self.timeouts.call,
        }
    }

    /// How a worker ends that has been silent for this long when time runs out.
    pub(super) fn ending_after(&self, silence: Duration) -> Ending {
        if self.timeouts.is_in_haste() && silence >= self.timeouts.call {
            Ending::Silent(Duration::from_secs(silence.as_secs()))
        } else {
            Ending::OutOfTime
        }
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.used += time;
        let mut of_command = self.deadline.used();
        *of_command = self.used.max(*of_command);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn only_a_compiler_gets_the_long_default() {
        for (timeouts, seconds) in
            [(Timeouts::default(), [30, 600]), (Timeouts::all(2 * SECOND), [2, 2])]
        {
            let budget = Deadline::default().for_job(timeouts);
            let steps = [Step::UseDevice, Step::Compile];
            assert_eq!(steps.map(|step| budget.timeout_in(step).as_secs()), seconds);
        }
    }

    #[test]
    #[cfg(feature = "doctor")]
    fn a_health_check_has_time_for_one_hang_and_then_for_its_trials() {
        let (deadline, timeouts) =
            (Deadline::for_whole_command(), Timeouts::default().for_health_check());
        let mut discovery = deadline.for_discovery(timeouts);
        assert!(discovery.left() > timeouts.joint_start + timeouts.call);
        discovery.spend(timeouts.joint_start + timeouts.call);

        let trial = deadline.for_job(timeouts);
        assert_eq!((trial.left(), trial.counts), (8 * SECOND, Counts::AllTime));
        assert_eq!(trial.ending_after(5 * SECOND), Ending::OutOfTime);
        assert_eq!(trial.ending_after(32 * SECOND), Ending::Silent(32 * SECOND));
    }

    #[test]
    fn workers_side_by_side_cost_what_the_slowest_used() {
        let (deadline, timeouts) = (Deadline::default(), Timeouts::all(10 * SECOND));
        let [mut quick, mut slow] = [(); 2].map(|()| deadline.for_discovery(timeouts));
        slow.spend(7 * SECOND);
        quick.spend(2 * SECOND);
        quick.spend(3 * SECOND);
        assert_eq!(deadline.for_job(timeouts).left(), 23 * SECOND + OVERTIME);
    }
}
