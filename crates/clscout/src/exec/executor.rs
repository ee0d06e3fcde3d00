//! Where driver code runs, and under which limits: a value, made from the `Options` of each call.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::process::last_words;
use super::protocol::{Finish, Request};
use super::task::{Listener, Task, TaskContext};
use super::watch::{Launcher, Watch};
use super::{Budget, Deadline, Ending, Fault, Step, Timeouts};
use crate::install::Variables;
use crate::sys::{Exit, Resource};
use crate::text::escape;

/// Is told who has kept us waiting for a second.
pub(crate) type WaitHook = Arc<dyn Fn(&str) + Send + Sync>;

/// Runs tasks. Clones share the deadline, and may run tasks side by side.
#[derive(Clone, Default)]
pub(crate) struct Executor {
    /// What starts a worker for each task. With `None`, tasks run in this process, unprotected.
    pub launcher: Option<Arc<dyn Launcher>>,
    /// The loader to use in place of the system's.
    pub loader: Option<PathBuf>,
    /// What workers get in place of the caller's variables. A task's own come on top.
    pub variables: Variables,
    /// The limits that workers run without.
    pub lifted: Vec<Resource>,
    /// Whether a worker that fails to start gets a second try.
    pub starts_twice: bool,
    /// Whether discovery ends with the last answer, and does not see how drivers unload.
    pub skips_unloading: bool,
    pub timeouts: Timeouts,
    pub deadline: Deadline,
    pub on_wait: Option<WaitHook>,
}

/// How a task fared. Its results have gone to its listener.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    /// `None` where the task was completed, and its worker ended well.
    pub fault: Option<Fault>,
    /// How long it ran before its first query, or in all if it put none.
    pub before_queries: Duration,
    /// What the worker printed.
    #[cfg_attr(not(feature = "doctor"), expect(dead_code, reason = "only the doctor shows it"))]
    pub printed: String,
}

impl Executor {
    pub(crate) fn is_isolated(&self) -> bool {
        self.launcher.is_some()
    }

    /// Puts a discovery and the jobs after it under one deadline, unless they are already.
    pub(crate) fn for_whole_command(mut self) -> Self {
        if !self.deadline.covers_jobs() {
            self.deadline = Deadline::for_whole_command();
        }
        self
    }

    /// What is left for listing and asking drivers.
    pub(crate) fn discovery_budget(&self) -> Budget {
        let budget = self.deadline.for_discovery(self.timeouts);
        if self.skips_unloading { budget.finishing(Finish::Abandon) } else { budget }
    }

    /// What is left for using devices.
    pub(crate) fn job_budget(&self) -> Budget {
        self.deadline.for_job(self.timeouts)
    }

    /// Runs a task to its end. When this returns, its worker has ended or been killed.
    pub(crate) fn run<T: Task>(
        &self,
        task: T,
        budget: &mut Budget,
        listener: &mut dyn Listener<T::Message>,
    ) -> Outcome {
        let Some(launcher) = &self.launcher else {
            run_here(task, self.loader.as_deref(), listener);
            return Outcome::default();
        };
        let variables = [self.variables.clone(), task.variables()].concat();
        let request =
            Request::new(task, self, budget).map_err(|it| Ending::NoWorker(it.to_string()));
        let mut run =
            || self.run_in_worker(&**launcher, request.clone()?, &variables, budget, listener);
        let result = match run() {
            Err(Ending::NoWorker(first)) if self.starts_twice => run().map_err(|second| {
                let why = if let Ending::NoWorker(why) = second { why } else { first };
                Ending::NoWorker(format!("{why}. That was the second try"))
            }),
            result => result,
        };
        result.unwrap_or_else(|ending| Outcome {
            fault: Some(Fault::at_start(ending)),
            ..Outcome::default()
        })
    }

    /// The error says why the task was never begun.
    fn run_in_worker<M: DeserializeOwned>(
        &self,
        launcher: &dyn Launcher,
        request: Request,
        variables: &Variables,
        budget: &mut Budget,
        listener: &mut dyn Listener<M>,
    ) -> Result<Outcome, Ending> {
        if budget.left().is_zero() {
            return Err(Ending::OutOfTime);
        }
        tracing::debug!("starting a worker for {}", escape(&listener.waiting_for()));
        let mut worker = launcher.start(request, variables.clone()).map_err(Ending::NoWorker)?;

        let mut watch = Watch::new();
        let ending = watch.until_the_end(&mut *worker, budget, listener, self.on_wait.as_ref());
        let was_busy = matches!(ending, Ending::Silent(_))
            && matches!(watch.step, Step::Compile | Step::UseDevice)
            && worker.is_busy();
        let printed = worker.finish();
        tracing::debug!("the worker {} {}", escape(&ending.to_string()), watch.step.during());
        for line in printed.lines() {
            tracing::debug!("a driver printed: {}", escape(line));
        }

        let fault = match (watch.step, ending) {
            (Step::Unload, Ending::Exit(Exit::Status(0))) => None,
            (Step::Unload, _) if budget.finish != Finish::Unload => None,
            (Step::Start, ending @ (Ending::OutOfTime | Ending::NoWorker(_))) => {
                return Err(ending);
            }
            (Step::Start, ending) => {
                return Err(Ending::NoWorker(launcher.explain(&ending, &printed)));
            }
            (step, ending) => {
                let silence =
                    if let Ending::Silent(_) = ending { watch.silence } else { Duration::ZERO };
                let after = watch.elapsed - silence;
                Some(Fault { ending, step, after, was_busy, last_words: last_words(&printed) })
            }
        };
        Ok(Outcome { fault, before_queries: watch.first_query.unwrap_or(watch.elapsed), printed })
    }
}

fn run_here<T: Task>(task: T, loader: Option<&Path>, listener: &mut dyn Listener<T::Message>) {
    let mut step = Step::Start;
    task.run(&mut TaskContext { loader, send: &mut |event| event.deliver(&mut step, listener) });
}
