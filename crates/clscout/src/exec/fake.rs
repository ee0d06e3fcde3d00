//! Workers for tests, which start no process and have a clock of their own.
//!
//! A test writes down what each worker would say and when, as a [`Script`]. Waiting for a fake
//! worker moves its clock on at once, so a hang of minutes takes no time and nothing can race.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub(crate) use super::protocol::Request;
use super::task::TaskEvent;
use super::watch::{Launcher, News, Worker};
use super::{Ending, Executor, Step, Timeouts};
use crate::install::Variables;
use crate::record::Answer;
use crate::sys::Exit;

/// An executor whose workers each play the script that `write` makes for their request.
pub(crate) fn executor(
    timeout: Duration,
    write: impl Fn(&Request) -> Script + Send + Sync + 'static,
) -> Executor {
    let launcher = Some(Arc::new(FakeLauncher(write)) as _);
    Executor { launcher, timeouts: Timeouts::all(timeout), ..Executor::default() }
}

/// What a worker does, in order. One whose script does not [end](Self::end) hangs after it.
#[derive(Default)]
pub(crate) struct Script {
    /// Each with the time at which it comes.
    acts: VecDeque<(Duration, Act)>,
    length: Duration,
}

enum Act {
    Say(News),
    /// The worker and its caller both stand still until this time.
    Suspend(Duration),
}

impl Script {
    /// How long the worker has run by the end of what is written so far.
    pub(crate) fn length(&self) -> Duration {
        self.length
    }

    pub(crate) fn wait(&mut self, time: Duration) {
        self.length += time;
    }

    pub(crate) fn suspend(&mut self, time: Duration) {
        self.acts.push_back((self.length, Act::Suspend(self.length + time)));
        self.length += time;
    }

    pub(crate) fn announce(&mut self, step: Step) {
        self.say(News::Events(vec![TaskEvent::Step(step)]));
    }

    pub(crate) fn answer(&mut self, answer: Answer) {
        self.say(News::Events(vec![TaskEvent::Answer(answer)]));
    }

    pub(crate) fn send(&mut self, message: &impl Serialize) {
        self.say(News::Events(vec![TaskEvent::Message(serde_json::to_vec(message).unwrap())]));
    }

    pub(crate) fn end(&mut self, exit: Exit) {
        self.say(News::Ended(Ending::Exit(exit)));
    }

    fn say(&mut self, news: News) {
        self.acts.push_back((self.length, Act::Say(news)));
    }
}

struct FakeLauncher<F>(F);

impl<F: Fn(&Request) -> Script + Send + Sync> Launcher for FakeLauncher<F> {
    fn start(&self, request: Request, _: Variables) -> Result<Box<dyn Worker>, String> {
        Ok(Box::new(FakeWorker { acts: self.0(&request).acts, clock: Duration::ZERO }))
    }

    fn explain(&self, ending: &Ending, _: &str) -> String {
        format!("the fake worker {ending}")
    }
}

struct FakeWorker {
    acts: VecDeque<(Duration, Act)>,
    clock: Duration,
}

impl Worker for FakeWorker {
    fn clock(&self) -> Duration {
        self.clock
    }

    fn receive(&mut self, wait: Duration) -> Option<News> {
        if self.acts.front().is_none_or(|(time, _)| *time > self.clock + wait) {
            self.clock += wait;
            return None;
        }
        match self.acts.pop_front()? {
            (time, Act::Say(news)) => {
                self.clock = time;
                Some(news)
            }
            (_, Act::Suspend(until)) => {
                self.clock = until;
                None
            }
        }
    }

    fn finish(self: Box<Self>) -> String {
        String::new()
    }
}
