//! Runs one worker from start to end, and tells how it fared.

mod printed;
mod process;
pub(super) mod program;

use std::time::{Duration, Instant};

use printed::Transcript;
use process::{Event, Process};

use super::fault::{Ending, Fault};
use super::wire::{Exit, Message, Request, Step, Task};
use crate::discover::Options;
use crate::text::escape;

/// After this much silence the user is told what we wait for.
const NOTICE_AFTER: Duration = Duration::from_secs(1);
/// Silence is counted in slices, so that time spent suspended by Ctrl-Z is not held against a driver.
const SLICE: Duration = Duration::from_millis(100);
/// A short timeout is meant for drivers. Starting a process on a busy machine may take longer.
const TIME_TO_START: Duration = Duration::from_secs(1);
/// Every answer is in by the time that drivers unload, so nobody waits a long timeout for that.
const TIME_TO_UNLOAD: Duration = Duration::from_secs(5);

/// Takes what a worker says.
pub(super) trait Listener {
    /// `step` is the last one that the worker announced.
    fn receive(&mut self, step: Step, message: Message);

    /// Who is keeping us waiting.
    fn subject(&self) -> String;
}

/// The limits that a worker runs under.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub options: &'a Options,
    pub deadline: Option<Instant>,
    /// How long the drivers may take to unload.
    pub unload: Duration,
}

pub(super) struct Outcome {
    /// `None` where the worker completed its task and ended well.
    pub fault: Option<Fault>,
    #[cfg_attr(not(feature = "doctor"), expect(dead_code))]
    pub printed: String,
}

impl<'a> Limits<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Self { options, deadline: None, unload: options.silence_limit().min(TIME_TO_UNLOAD) }
    }

    /// Runs a worker. When this returns, it is gone.
    pub(super) fn run(self, task: Task, listener: &mut dyn Listener) -> Outcome {
        let failed = |ending| {
            let fault = Fault { ending, step: Step::Start, words: String::new() };
            Outcome { fault: Some(fault), printed: String::new() }
        };
        if self.time_left().is_zero() {
            return failed(Ending::OutOfTime);
        }
        tracing::debug!("starting a worker for {}", escape(&listener.subject()));
        let loader = self.options.loader.clone().map(Into::into);
        let process = match Process::start(Request { loader, task }) {
            Ok(process) => process,
            Err(error) => return failed(Ending::Exit(Exit::Lost(error.to_string()))),
        };
        let (step, ending) = self.attend(&process, listener);
        let printed = process.finish();
        for line in printed.lines() {
            tracing::debug!("a driver printed: {}", escape(line));
        }
        let ended_well = step == Step::Unload && ending == Ending::Exit(Exit::Status(0));
        let fault =
            (!ended_well).then(|| Fault { ending, step, words: printed::last_words(&printed) });
        match &fault {
            Some(fault) => tracing::debug!("the worker {}", escape(&fault.to_string())),
            None => tracing::debug!("the worker is done"),
        }
        Outcome { fault, printed }
    }

    /// Listens until the worker ends or we give up on it.
    fn attend(self, process: &Process, listener: &mut dyn Listener) -> (Step, Ending) {
        let (mut step, mut silent, mut announced) = (Step::Start, Duration::ZERO, false);
        loop {
            let limit = self.silence_at(step);
            if silent >= NOTICE_AFTER && !announced {
                announced = true;
                let subject = format!("{}, {}", listener.subject(), step.during());
                self.options.waiting.announce(&escape(&subject));
            }
            if silent >= limit {
                return (step, Ending::Silent(limit));
            }
            let wait = SLICE.min(limit - silent).min(self.time_left());
            if wait.is_zero() {
                return (step, Ending::OutOfTime);
            }
            let start = Instant::now();
            match process.next(wait) {
                None => silent += start.elapsed().clamp(wait, 2 * SLICE),
                Some(Event::Ended(exit)) => return (step, Ending::Exit(exit)),
                Some(Event::Said(messages)) => {
                    silent = Duration::ZERO;
                    for message in messages {
                        match message {
                            Message::Step(next @ Step::Query(_)) => step = next,
                            Message::Step(next) => {
                                tracing::debug!("worker: {}", next.during());
                                step = next;
                            }
                            message => listener.receive(step, message),
                        }
                    }
                }
            }
        }
    }

    fn silence_at(self, step: Step) -> Duration {
        match step {
            Step::Start => self.options.silence_limit().max(TIME_TO_START),
            Step::Compile => self.options.waiting.for_compilers(),
            Step::Unload => self.unload,
            _ => self.options.silence_limit(),
        }
    }

    fn time_left(self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_compiler_gets_the_long_default() {
        let seconds = |options: Options| {
            [Step::Job, Step::Compile].map(|step| Limits::new(&options).silence_at(step).as_secs())
        };
        assert_eq!(seconds(Options::new()), [30, 600]);
        assert_eq!(seconds(Options::new().timeout(Duration::from_secs(2))), [2, 2]);
    }
}
