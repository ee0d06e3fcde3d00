//! All that workers have told of one route, and the loop that fills in the rest.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use crate::discover::blank_platform;
use crate::error::Silence;
use crate::isolate::Refusal;
use crate::isolate::fault::Fault;
use crate::isolate::wire::{Asks, Listing, Message, Question, Route, Setup, Step, Task};
use crate::isolate::worker::{Limits, Listener, Outcome};
use crate::problem::Problem;
use crate::record::{Answer, Answers, MAX_DEVICES, MAX_PLATFORMS, PlatformRecord};

/// After this many faults a device is suspect itself, and waits until the others have answered.
const SUSPECT_AFTER: usize = 2;
/// After this many hangs and no answer from any device, a driver gets one short try more.
const HOPELESS_AFTER: usize = 2;
/// The least time for that try. It gets a quarter of the timeout, if that is longer.
const LAST_TRY: Duration = Duration::from_millis(500);

pub(super) struct Sheet {
    pub route: Route,
    pub setup: Option<Setup>,
    pub no_loader: Option<Problem>,
    pub refusal: Option<Refusal>,
    /// Set once a worker has listed every platform and device.
    pub listing: Option<Listing>,
    /// One for each platform of the listing. Handles in answers are positions in here.
    pub platforms: Vec<PlatformRecord>,
    pub faults: Vec<Fault>,
    /// How long its first worker took.
    pub took: Duration,
    /// Set once a worker has listed other devices than the first did. Its answers are not theirs.
    pub changed: bool,
}

impl Sheet {
    pub(super) fn new(route: Route) -> Self {
        Self {
            route,
            setup: None,
            no_loader: None,
            refusal: None,
            listing: None,
            platforms: Vec::new(),
            faults: Vec::new(),
            took: Duration::ZERO,
            changed: false,
        }
    }

    /// Runs one worker, and takes no note of its fault.
    pub(super) fn attempt(&mut self, asks: Asks, limits: Limits) -> Outcome {
        let start = Instant::now();
        let outcome = limits.run(Task::Survey { route: self.route.clone(), asks }, self);
        if self.took.is_zero() {
            self.took = start.elapsed();
        }
        outcome
    }

    /// Runs workers until one gets to its end, or no other could do better.
    pub(super) fn complete(&mut self, limits: Limits) {
        let mut pending: Option<Vec<Question>> = None;
        loop {
            let asks = if self.listing.is_some() {
                let pending = pending.get_or_insert_with(|| Question::all(&self.shape()).collect());
                self.rearrange(pending);
                Asks::These(pending.clone())
            } else {
                Asks::Everything
            };
            let fault = self.attempt(asks, self.patience(limits)).fault;
            if !fault.is_some_and(|fault| self.note(fault)) {
                return;
            }
        }
    }

    /// The limits of the next worker. A driver that seems to hang in every query does not get all the
    /// time up to the deadline, since the command may have work for the other drivers.
    fn patience<'a>(&self, limits: Limits<'a>) -> Limits<'a> {
        let devices = self.platforms.iter().flat_map(|platform| &platform.devices);
        let mut answers = devices.flat_map(|device| device.answers.values());
        let hopeless = self.faults.iter().filter(|fault| fault.is_hang()).count() >= HOPELESS_AFTER
            && answers.all(|answer| matches!(answer, Answer::Silent(_)));
        if !hopeless {
            return limits;
        }
        let soon = Instant::now() + LAST_TRY.max(limits.options.silence_limit() / 4);
        Limits { deadline: limits.deadline.map(|deadline| deadline.min(soon)), ..limits }
    }

    /// Takes note of a fault, and says whether it cost one query only.
    pub(super) fn note(&mut self, fault: Fault) -> bool {
        let (step, hung, harm) = (fault.step, fault.is_hang(), fault.is_harm());
        self.faults.push(fault);
        let Step::Query(question) = step else { return false };
        if !harm || self.changed {
            return false;
        }
        let Some(answers) = self.answers(question) else { return false };
        // A driver's own thread may crash just after the answer came.
        let silence = if hung { Silence::Hung } else { Silence::Crashed };
        answers.entry(question.id).or_insert(Answer::Silent(silence));
        if hung {
            self.withhold(question);
        }
        true
    }

    /// Makes sure that no platform or device is asked this query.
    pub(super) fn withhold(&mut self, Question { device, id, .. }: Question) {
        let withhold = |answers: &mut Answers| {
            answers.entry(id).or_insert(Answer::Silent(Silence::NotAsked));
        };
        for platform in &mut self.platforms {
            match device {
                None => withhold(&mut platform.answers),
                Some(_) => platform.devices.iter_mut().for_each(|one| withhold(&mut one.answers)),
            }
        }
    }

    /// Marks what is still open as not asked, and returns how much that is.
    pub(super) fn close(&mut self) -> usize {
        let mut open = 0;
        for question in Question::all(&self.shape()) {
            if let Some(answers) = self.answers(question) {
                answers.entry(question.id).or_insert_with(|| {
                    open += 1;
                    Answer::Silent(Silence::NotAsked)
                });
            }
        }
        open
    }

    /// The fault that keeps the driver from being listed at all.
    pub(super) fn fatal(&self) -> Option<&Fault> {
        let gave_nothing = self.listing.is_none() && self.refusal.is_none();
        self.faults.first().filter(|_| gave_nothing && self.no_loader.is_none())
    }

    /// Drops the questions that are settled, and puts off those that are likely to fail as well, so
    /// that they are the ones that a deadline cuts.
    fn rearrange(&mut self, pending: &mut Vec<Question>) {
        pending.retain(|q| self.answers(*q).is_some_and(|answers| !answers.contains_key(&q.id)));
        let (mut queries, mut objects) = (HashSet::new(), HashMap::new());
        for fault in &self.faults {
            if let Step::Query(question) = fault.step {
                queries.insert(question.id);
                *objects.entry((question.platform, question.device)).or_insert(0) += 1;
            }
        }
        pending.sort_by_cached_key(|question| {
            let faults = objects.get(&(question.platform, question.device));
            (faults >= Some(&SUSPECT_AFTER), queries.contains(&question.id))
        });
    }

    fn shape(&self) -> Vec<usize> {
        self.platforms.iter().map(|platform| platform.devices.len()).collect()
    }

    fn answers(&mut self, question: Question) -> Option<&mut Answers> {
        let platform = self.platforms.get_mut(usize::from(question.platform))?;
        match question.device {
            None => Some(&mut platform.answers),
            Some(device) => Some(&mut platform.devices.get_mut(usize::from(device))?.answers),
        }
    }

    fn list(&mut self, listing: Listing) {
        let counts = listing.platforms.iter().take(MAX_PLATFORMS).map(|listed| listed.devices);
        if self.listing.is_some() {
            self.changed |= !counts.eq(self.shape());
            return;
        }
        self.platforms = counts.map(|count| blank_platform(count.min(MAX_DEVICES))).collect();
        for (platform, listed) in self.platforms.iter_mut().zip(&listing.platforms) {
            platform.driver.clone_from(&listed.driver);
        }
        self.listing = Some(listing);
    }
}

impl Listener for Sheet {
    fn receive(&mut self, step: Step, message: Message) {
        match (message, step) {
            (Message::Answer(answer), Step::Query(question)) if !self.changed => {
                if let Some(answers) = self.answers(question) {
                    answers.insert(question.id, answer);
                }
            }
            (Message::Listed(listing), _) => self.list(listing),
            (Message::Loader(setup), _) => self.setup = Some(setup),
            (Message::NoLoader(problem), _) => self.no_loader = Some(problem),
            (Message::Refused(refusal), _) => self.refusal = Some(refusal),
            _ => {}
        }
    }

    fn subject(&self) -> String {
        let registered = self.setup.iter().flat_map(|setup| &setup.drivers);
        let names: Vec<_> =
            self.route.driver().into_iter().chain(registered).map(|d| d.name()).collect();
        match names.as_slice() {
            [] => "the OpenCL drivers".to_owned(),
            [name] => format!("the driver {name}"),
            names => format!("one of the drivers {}", names.join(", ")),
        }
    }
}
