//! The second round: tries each driver alone, once the worker that held them all has failed.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use super::co_load::Candidate;
use super::driver_state::DriverState;
use super::list::LoaderSetup;
use super::order::{self, Position};
use super::{Findings, clash, layers};
use crate::exec::{Budget, Executor, Fault, Listener as _, Question, Route, Step};
use crate::install::{FixTarget, Linker};
use crate::problem::{Problem, Severity};
use crate::record::{Answer, Silence, enforce_platform_limit};
use crate::sys::pool;

/// `joint` holds every driver, and its worker has ended with `fault`.
pub(super) fn each_driver(executor: &Executor, mut joint: DriverState, fault: &Fault) -> Findings {
    let setup = joint.setup.clone().unwrap_or_default();
    let order_is_unknown = joint.listing.is_none();
    let mut drivers = DriverStates::of(&setup, order_is_unknown);
    // Where the loader got as far as a list, its order and the answers so far stand.
    let loaders_order =
        joint.listing.is_some().then(|| order::split(&mut joint, &mut drivers.states));
    let failed_query = loaders_order.as_deref().and_then(|order| FailedQuery::of(fault, order));
    if let Some(query) = failed_query.filter(|_| fault.is_hang()) {
        // A crash is tried again alone, as it may be another driver's doing. A hang costs too much.
        drivers.record_hang(fault, query);
    }

    // A slow driver takes all the time that it is given, and the third round needs some.
    let budget = executor.discovery_budget();
    let budget = if fault.is_slowness() { budget.share(0.8) } else { budget };
    let layer_problem = drivers.complete_each(executor, &setup, budget);
    let anyone_failed_alone =
        layer_problem.is_some() || drivers.faults().any(Fault::is_drivers_doing);
    let mut problems = joint.listing.as_ref().map(|it| it.left_out.clone()).unwrap_or_default();
    problems.extend(layer_problem);

    // Until it has a list, the loader starts drivers one after another and says nothing in between.
    let only_seemed_to_hang = fault.is_hang()
        && loaders_order.is_none()
        && !anyone_failed_alone
        && drivers.time_in_turn() > executor.timeouts.joint_start.mul_f64(0.8);
    let has_a_cause = anyone_failed_alone || only_seemed_to_hang || fault.is_slowness();

    let candidates = drivers.candidates();
    let mut causes = Vec::new();
    // Even a fault that is explained may have hidden a clash between two other drivers.
    if !drivers.is_explained(fault, failed_query) || drivers.sound_count() > 1 {
        causes = clash::find(executor, candidates.clone(), fault);
    }
    if causes.is_empty() && !has_a_cause {
        causes = clash::late_failures(executor, &candidates, fault);
    }
    let layers_are_untried = !setup.layers.is_empty() && drivers.all_ran_directly();
    if causes.is_empty() && !has_a_cause && layers_are_untried && setup.pipe.is_none() {
        causes = layers::by_elimination(executor, &setup.layers, fault);
    }
    if causes.is_empty() && !has_a_cause {
        causes.push(unexplained(fault, &joint, &setup));
    }
    problems.extend(causes);

    let states = drivers.states;
    let mut order = loaders_order.unwrap_or_else(|| order::as_the_loader_would(&states));
    problems.extend(enforce_platform_limit(&mut order, |at| states[at.state].driver().cloned()));
    Findings { loader: Some(setup.path), states, order, problems }
}

/// The query in which the joint worker failed, as the state of its own driver knows it.
#[derive(Clone, Copy)]
struct FailedQuery {
    state: usize,
    question: Question,
}

impl FailedQuery {
    fn of(fault: &Fault, order: &[Position]) -> Option<Self> {
        let Step::Query(question) = fault.step else { return None };
        let Position { state, platform } = *order.get(usize::from(question.platform))?;
        Some(Self { state, question: Question { platform: platform as u16, ..question } })
    }
}

/// A state for each driver that the loader would list.
struct DriverStates {
    states: Vec<DriverState>,
    /// The library of each. Two `.icd` files may name the same one.
    libraries: Vec<PathBuf>,
}

impl DriverStates {
    fn of(setup: &LoaderSetup, order_is_unknown: bool) -> Self {
        let linker = Linker::new();
        let mut drivers = Self { states: Vec::new(), libraries: Vec::new() };
        for solo in &setup.drivers {
            let library = linker.real_file(&solo.library);
            if setup.lists_repeats || !drivers.libraries.contains(&library) {
                let mut state = DriverState::new(Route::alone(solo.clone(), setup.restriction));
                state.counts_types = order_is_unknown && setup.sorts;
                drivers.states.push(state);
                drivers.libraries.push(library);
            }
        }
        drivers
    }

    /// Blames the driver that was asked, and keeps that query from every copy of its library.
    fn record_hang(&mut self, fault: &Fault, FailedQuery { state, question }: FailedQuery) {
        self.states[state].record_fault(Fault { step: Step::Query(question), ..fault.clone() });
        for (other, library) in self.states.iter_mut().zip(&self.libraries) {
            if *library == self.libraries[state] {
                other.withhold(question);
            }
        }
    }

    /// Completes every state, side by side. Returns a problem if the layers are at fault.
    fn complete_each(
        &mut self,
        executor: &Executor,
        setup: &LoaderSetup,
        budget: Budget,
    ) -> Option<Problem> {
        let (executor, layers) = (executor.clone(), setup.layers.clone());
        let completed = pool::all_at_once(std::mem::take(&mut self.states), move |mut state| {
            let mut budget = budget.clone();
            state.complete(&executor, &mut budget);
            let problem = layers::try_without(&mut state, &layers, &executor, &mut budget);
            (state, problem)
        });
        let problems: Vec<_>;
        (self.states, problems) = completed.unzip();
        problems.into_iter().flatten().next()
    }

    /// Whether none has run under the loader, and so under its layers.
    fn all_ran_directly(&self) -> bool {
        self.states.iter().all(|state| matches!(state.route, Route::Direct(_)))
    }

    fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.states.iter().flat_map(|state| &state.faults)
    }

    /// How long the drivers would take to list their devices, one after another.
    fn time_in_turn(&self) -> Duration {
        self.states.iter().filter_map(|state| state.time_to_list).sum()
    }

    /// Whether a driver has been blamed for the very query or unloading in which the joint worker
    /// failed.
    /// A fault before the list may have hidden a clash among the drivers that come later.
    fn is_explained(&self, fault: &Fault, query: Option<FailedQuery>) -> bool {
        match query {
            Some(FailedQuery { state, question }) => matches!(
                self.states[state].answer(question),
                Some(Answer::Silent(Silence::Crashed | Silence::Hung))
            ),
            None => fault.step == Step::Unload && self.faults().any(|it| it.step == Step::Unload),
        }
    }

    /// How many drivers have shown no fault of their own.
    fn sound_count(&self) -> usize {
        self.states.iter().filter(|it| !it.faults.iter().any(Fault::is_drivers_doing)).count()
    }

    /// The drivers to load together, each library once.
    fn candidates(&self) -> Vec<Candidate> {
        let mut seen = HashSet::new();
        let distinct = self.states.iter().zip(&self.libraries).filter(|(_, it)| seen.insert(*it));
        distinct.filter_map(|(state, _)| Candidate::of(state)).collect()
    }
}

/// The problem for a failure that could not be made to happen again. It blames no driver.
fn unexplained(fault: &Fault, joint: &DriverState, setup: &LoaderSetup) -> Problem {
    match &setup.pipe {
        Some(pipe) => (fault.problem("the loader", Severity::Warning))
            .adding(&format!(", since {pipe} is a named pipe"))
            .with_driver(pipe)
            .fixed_by(FixTarget::of(pipe.as_ref()).disable()),
        None => (fault
            .problem(&format!("the loader or {}", joint.waiting_for()), Severity::Warning))
        .adding("; no driver did so when it was tried alone"),
    }
}
