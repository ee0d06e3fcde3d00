//! The co-load test: starts some drivers in one worker, as any OpenCL program would.

use std::ffi::OsString;
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::driver_state::DriverState;
use super::list::{Asks, ask};
use crate::exec::{Budget, Executor, Fault, Listener, Solo, Step, Task, TaskContext};
use crate::opencl::{Icd, Live, Refusal};
use crate::record::Allowance;
use crate::sys::pool;

/// How often an idle worker gives a sign of life.
const HEARTBEAT: Duration = Duration::from_millis(20);

/// A driver that could be listed alone. What it failed in alone is left out of the test.
#[derive(Clone)]
pub(super) struct Candidate {
    pub solo: Solo,
    survived_queries: bool,
    survived_unloading: bool,
}

impl Candidate {
    pub(super) fn of(state: &DriverState) -> Option<Self> {
        if state.fatal_fault().is_some() || matches!(state.refusal, Some(Refusal::Unloadable(_))) {
            return None;
        }
        let mut candidate = Self {
            solo: state.route.solo()?.clone(),
            survived_queries: true,
            survived_unloading: true,
        };
        for fault in &state.faults {
            match fault.step {
                Step::Query(_) => candidate.survived_queries = false,
                Step::Unload => candidate.survived_unloading = false,
                _ => return None,
            }
        }
        Some(candidate)
    }

    pub(super) fn name(&self) -> &str {
        self.solo.driver.name()
    }
}

/// One test, before or after it has run.
pub(super) struct CoLoadTest {
    pub candidates: Vec<Candidate>,
    /// How long the drivers are left running after the last call.
    idle: Duration,
    /// The position of the candidate that was last called.
    pub last_called: usize,
    pub fault: Option<Fault>,
}

impl CoLoadTest {
    pub(super) fn of(candidates: Vec<Candidate>) -> Self {
        Self { candidates, idle: Duration::ZERO, last_called: 0, fault: None }
    }

    /// A test of one driver, which is then left running for this long.
    pub(super) fn idling(candidate: Candidate, idle: Duration) -> Self {
        Self { idle, ..Self::of(vec![candidate]) }
    }

    /// Runs the tests side by side.
    pub(super) fn run_all(tests: Vec<Self>, executor: &Executor) -> Vec<Self> {
        let (budget, executor) = (executor.discovery_budget(), executor.clone());
        pool::all_at_once(tests, move |test| test.run(&executor, budget.clone())).collect()
    }

    /// The fault, if it was the drivers' doing.
    pub(super) fn failure(&self) -> Option<&Fault> {
        self.fault.as_ref().filter(|fault| fault.is_drivers_doing())
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.candidates.iter().map(|candidate| candidate.name().to_owned()).collect()
    }

    fn run(mut self, executor: &Executor, budget: Budget) -> Self {
        let survived_unloading =
            self.candidates.iter().all(|candidate| candidate.survived_unloading);
        let mut budget = if survived_unloading { budget } else { budget.without_unloading() };
        let members = (self.candidates.iter())
            .map(|it| Member { library: it.solo.library.clone(), is_asked: it.survived_queries });
        let task = CoLoadTask { members: members.collect(), idle: self.idle };
        let fault = executor.run(task, &mut budget, &mut self).fault;
        Self { fault, ..self }
    }
}

impl Listener<usize> for CoLoadTest {
    fn on_message(&mut self, called: usize) {
        self.last_called = called;
    }

    fn waiting_for(&self) -> String {
        match self.names().as_slice() {
            [name] => format!("the driver {name}"),
            names => format!("the drivers {} together", names.join(" and ")),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CoLoadTask {
    pub(super) members: Vec<Member>,
    pub(super) idle: Duration,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub library: OsString,
    /// Whether it is asked every query too.
    pub is_asked: bool,
}

impl Task for CoLoadTask {
    const NAME: &'static str = "co-load";
    /// The position of the member that the next steps call.
    type Message = usize;

    /// Loads every library before it starts any driver, as ocl-icd does.
    fn run(self, context: &mut TaskContext<'_, usize>) {
        let mut loaded = Vec::new();
        for (position, member) in self.members.iter().enumerate() {
            context.send(position);
            context.announce(Step::LoadDriver);
            if let Ok(icd) = Icd::load(&member.library) {
                loaded.push((position, icd));
            }
        }
        let mut started = Vec::new();
        for (position, icd) in loaded {
            context.send(position);
            context.announce(Step::ListPlatforms);
            if let Ok(platforms) = icd.platforms() {
                started.push((
                    position,
                    Live { platforms: context.list_devices(platforms).platforms },
                ));
            }
        }
        for (position, live) in started.iter().filter(|(at, _)| self.members[*at].is_asked) {
            context.send(*position);
            ask(live, Asks::Everything, Allowance::FULL, context);
        }
        let idle_since = Instant::now();
        while idle_since.elapsed() < self.idle {
            context.announce(Step::Idle);
            thread::sleep(HEARTBEAT);
        }
    }
}
