//! All that workers have told of one driver, and the loop that fills in the rest.
//!
//! A crash in a query ends its worker, but should cost that one answer only. So the state records
//! which questions are settled, and starts new workers for the others. In the first round, one state
//! stands for all the drivers together.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::list::{Asks, ListMessage, ListTask, Listed, LoaderSetup};
use crate::exec::{Budget, Executor, Fault, Listener, Outcome, Question, Route, Step};
use crate::opencl::Refusal;
use crate::problem::Problem;
use crate::record::{
    Allowance, Answer, Answers, Driver, MAX_DEVICES, MAX_PLATFORMS, PlatformRecord, Silence,
};

/// After this many faults a device is suspect itself, and waits until the others have answered.
const SUSPECT_AFTER: usize = 2;
/// After this many hangs and no answer from any device, a driver gets only short tries.
const HOPELESS_AFTER: usize = 2;
/// The least time for such a try. It gets a quarter of the timeout, if that is longer.
const SHORT_TRY: Duration = Duration::from_millis(500);

/// What to do after a fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    /// It cost one query only, so a new worker can ask the others.
    GoOn,
    Stop,
}

/// The state of one driver or, where `route` has them all, of every driver together.
pub(super) struct DriverState {
    pub route: Route,
    /// Whether to count its devices by type, to find its platforms' place in the loader's order.
    pub counts_types: bool,
    /// What the loader is about to load, where the route has every driver.
    pub setup: Option<LoaderSetup>,
    pub no_loader: Option<Problem>,
    pub refusal: Option<Refusal>,
    /// Set once a worker has listed every platform and device.
    pub listing: Option<Listed>,
    /// One for each platform of the listing. Handles in answers are positions in here.
    pub platforms: Vec<PlatformRecord>,
    pub faults: Vec<Fault>,
    /// How long its first worker took to get as far as its first query.
    pub time_to_list: Option<Duration>,
    /// Set once a worker has listed other devices than the first did. Its answers are not theirs.
    listing_changed: bool,
    /// How long drivers may share a worker, so that a slow one does not use up the others' time.
    time_to_share: Duration,
    /// How long drivers that share a worker may stay silent as they start.
    joint_start: Duration,
}

impl DriverState {
    pub(super) fn new(route: Route) -> Self {
        Self {
            route,
            counts_types: false,
            setup: None,
            no_loader: None,
            refusal: None,
            listing: None,
            platforms: Vec::new(),
            faults: Vec::new(),
            time_to_list: None,
            listing_changed: false,
            time_to_share: Duration::MAX,
            joint_start: Duration::MAX,
        }
    }

    /// Runs one worker. Its fault, if any, is for the caller to [record](Self::record_fault).
    pub(super) fn run_worker(
        &mut self,
        executor: &Executor,
        asks: Asks,
        budget: &mut Budget,
    ) -> Outcome {
        let (route, counts_types, allowance) =
            (self.route.clone(), self.counts_types, self.allowance());
        self.time_to_share = executor.timeouts.call;
        self.joint_start = executor.timeouts.joint_start;
        let outcome = executor.run(ListTask { route, asks, counts_types, allowance }, budget, self);
        self.time_to_list.get_or_insert(outcome.before_queries);
        outcome
    }

    /// Runs workers until one gets to its end, or no other could do better.
    pub(super) fn complete(&mut self, executor: &Executor, budget: &mut Budget) {
        let mut pending = None;
        loop {
            let asks = if self.listing.is_some() {
                let pending = pending.get_or_insert_with(|| self.all_questions());
                self.reorder(pending);
                Asks::These(pending.clone())
            } else {
                Asks::Everything
            };
            let outcome = if self.is_hopeless() {
                // The command may have work for the other drivers, so it does not get all the time.
                let short_try = SHORT_TRY.max(executor.timeouts.call / 4);
                budget.capped(short_try, |budget| self.run_worker(executor, asks, budget))
            } else {
                self.run_worker(executor, asks, budget)
            };
            if outcome.fault.is_none_or(|fault| self.record_fault(fault) == Next::Stop) {
                return;
            }
        }
    }

    pub(super) fn record_fault(&mut self, fault: Fault) -> Next {
        let (step, is_hang, is_drivers_doing) =
            (fault.step, fault.is_hang(), fault.is_drivers_doing());
        self.faults.push(fault);
        let Step::Query(question) = step else { return Next::Stop };
        if !is_drivers_doing || self.listing_changed {
            return Next::Stop;
        }
        let Some(answers) = self.answers_mut(question) else { return Next::Stop };
        // An answer that is there stays: a driver's own thread may crash just after it came.
        let silence = if is_hang { Silence::Hung } else { Silence::Crashed };
        answers.entry(question.id).or_insert(Answer::Silent(silence));
        if is_hang {
            self.withhold(question);
        }
        Next::GoOn
    }

    /// Makes sure that no other platform or device is asked this question's query.
    pub(super) fn withhold(&mut self, question: Question) {
        for platform in &mut self.platforms {
            match question.device {
                None => mark_unasked(&mut platform.answers, question.id),
                Some(_) => (platform.devices.iter_mut())
                    .for_each(|device| mark_unasked(&mut device.answers, question.id)),
            }
        }
    }

    /// Marks what is still open as not asked, and returns how many questions that is.
    pub(super) fn mark_the_rest_unasked(&mut self) -> usize {
        if self.faults.is_empty() && !self.listing_changed && self.refusal.is_none() {
            return 0;
        }
        let mut open = self.all_questions();
        open.retain(|question| self.is_open(*question));
        for question in &open {
            if let Some(answers) = self.answers_mut(*question) {
                mark_unasked(answers, question.id);
            }
        }
        open.len()
    }

    /// The fault that keeps the driver from being listed at all.
    pub(super) fn fatal_fault(&self) -> Option<&Fault> {
        let gave_nothing = self.listing.is_none() && self.refusal.is_none();
        self.faults.first().filter(|_| gave_nothing && self.no_loader.is_none())
    }

    /// The only driver that its workers loaded.
    pub(super) fn driver(&self) -> Option<&Driver> {
        let sole = self.setup.as_ref().filter(|setup| setup.has_sole_driver);
        Some(&self.route.solo().or(sole.and_then(|setup| setup.drivers.first()))?.driver)
    }

    /// Whether it stands for several drivers or layers that can be tried one by one.
    pub(super) fn can_be_split(&self) -> bool {
        self.setup.as_ref().is_some_and(|it| !it.has_sole_driver && !it.drivers.is_empty())
            && self.platforms.iter().all(|platform| platform.driver.is_some())
    }

    /// Whether the loader has layers and no driver, and got to no list.
    pub(super) fn has_failed_in_layers(&self) -> bool {
        self.setup.as_ref().is_some_and(|it| it.drivers.is_empty() && !it.layers.is_empty())
            && self.listing.is_none()
    }

    /// Why the platform at this position could not list its devices.
    pub(super) fn error_of(&self, platform: usize) -> Option<&str> {
        self.listing.as_ref()?.platforms.get(platform)?.error.as_deref()
    }

    pub(super) fn answer(&self, question: Question) -> Option<&Answer> {
        self.answers(question)?.get(&question.id)
    }

    /// Whether it seems to hang in every query.
    fn is_hopeless(&self) -> bool {
        let devices = self.platforms.iter().flat_map(|platform| &platform.devices);
        let mut answers = devices.flat_map(|device| device.answers.values());
        self.faults.iter().filter(|fault| fault.is_hang()).count() >= HOPELESS_AFTER
            && answers.all(|answer| matches!(answer, Answer::Silent(_)))
    }

    /// What earlier workers have left for long answers.
    fn allowance(&self) -> Allowance {
        let mut allowance = Allowance::FULL;
        self.platforms
            .iter()
            .flat_map(PlatformRecord::all_answers)
            .for_each(|(_, it)| allowance.spend(it));
        allowance
    }

    /// Drops the questions that are settled, and puts off those that are likely to fail as well, so
    /// that they are the ones that a deadline cuts.
    fn reorder(&self, pending: &mut Vec<Question>) {
        pending.retain(|question| self.is_open(*question));
        let (mut failed_ids, mut faults_by_object) = (HashSet::new(), HashMap::new());
        for fault in &self.faults {
            if let Step::Query(question) = fault.step {
                failed_ids.insert(question.id);
                *faults_by_object.entry((question.platform, question.device)).or_insert(0) += 1;
            }
        }
        pending.sort_by_cached_key(|question| {
            let faults = faults_by_object.get(&(question.platform, question.device));
            let is_suspect = faults.is_some_and(|faults| *faults >= SUSPECT_AFTER);
            (is_suspect, failed_ids.contains(&question.id))
        });
    }

    fn is_open(&self, question: Question) -> bool {
        self.answers(question).is_some_and(|answers| !answers.contains_key(&question.id))
    }

    fn all_questions(&self) -> Vec<Question> {
        Question::all(&self.device_counts()).collect()
    }

    fn device_counts(&self) -> Vec<usize> {
        self.platforms.iter().map(|platform| platform.devices.len()).collect()
    }

    /// The answers of the platform or device that a question is put to.
    fn answers(&self, question: Question) -> Option<&Answers> {
        let platform = self.platforms.get(usize::from(question.platform))?;
        match question.device {
            None => Some(&platform.answers),
            Some(device) => Some(&platform.devices.get(usize::from(device))?.answers),
        }
    }

    fn answers_mut(&mut self, question: Question) -> Option<&mut Answers> {
        let platform = self.platforms.get_mut(usize::from(question.platform))?;
        match question.device {
            None => Some(&mut platform.answers),
            Some(device) => Some(&mut platform.devices.get_mut(usize::from(device))?.answers),
        }
    }

    fn take_listing(&mut self, mut listing: Listed) {
        // A driver may have overwritten any part of its worker, so the limits are applied again.
        listing.platforms.truncate(MAX_PLATFORMS);
        let counts = listing.platforms.iter().map(|listed| listed.devices.min(MAX_DEVICES));
        if self.listing.is_some() {
            self.listing_changed |= !counts.eq(self.device_counts());
            return;
        }
        let drivers = listing.platforms.iter().map(|listed| listed.driver.clone());
        self.platforms = counts.zip(drivers).map(|(n, it)| PlatformRecord::blank(n, it)).collect();
        self.listing = Some(listing);
    }
}

fn mark_unasked(answers: &mut Answers, id: u32) {
    answers.entry(id).or_insert(Answer::Silent(Silence::NotAsked));
}

impl Listener<ListMessage> for DriverState {
    fn on_message(&mut self, message: ListMessage) {
        match message {
            ListMessage::NoLoader(problem) => self.no_loader = Some(problem),
            ListMessage::Setup(setup) => self.setup = Some(setup),
            ListMessage::Refused(refusal) => self.refusal = Some(refusal),
            ListMessage::Listed(listing) => self.take_listing(listing),
        }
    }

    fn on_answer(&mut self, question: Question, answer: Answer) {
        if !self.listing_changed
            && let Some(answers) = self.answers_mut(question)
        {
            answers.insert(question.id, answer);
        }
    }

    fn waiting_for(&self) -> String {
        let registered = self.setup.iter().flat_map(|setup| &setup.drivers);
        let drivers = self.route.solo().into_iter().chain(registered);
        match drivers.map(|solo| solo.driver.name()).collect::<Vec<_>>().as_slice() {
            [] => "the OpenCL drivers".to_owned(),
            [name] => format!("the driver {name}"),
            names => format!("one of the drivers {}", names.join(", ")),
        }
    }

    fn timeout(&self, usual: Duration) -> Duration {
        let is_starting_jointly = self.listing.is_none() && self.can_be_split();
        if is_starting_jointly { usual.min(self.joint_start) } else { usual }
    }

    fn is_too_slow(&self, elapsed: Duration) -> bool {
        elapsed > self.time_to_share && self.can_be_split()
    }
}
