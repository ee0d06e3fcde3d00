//! One job's way from asking for cards to holding them.
//!
//! An attempt ranks the cards as if nobody held any, so `gpu else cpu` waits for a GPU, and takes the
//! best that are free. Between attempts the job holds nothing and only looks at the locks: the kernel
//! can wait for one lock, but not for any two of four. Trials run after the cards are taken, so they
//! never meet another job.

use std::collections::HashMap;
use std::thread;
use std::time::{Duration, Instant};

use super::name::Name;
use super::table::Table;
use super::{CardRequest, Reservation, keep, matching_cards};
use crate::machine::{Device, Discovery, Selection, Selector};
use crate::run::{Error, os};
use crate::value::DeviceIndex;
use crate::working::{self, Objections};

/// How often a waiting job looks at the locks.
const POLL: Duration = Duration::from_millis(20);
/// How often it ranks again all the same, since programs that reserve nothing change the load too.
const REVIEW: Duration = Duration::from_secs(5);
/// How long the load of a card that was freed gets to fall, before the card counts as no match.
const SETTLE: Duration = Duration::from_secs(2);
/// How long a job that will not wait goes on trying: a card is freed just after its program ends.
const GRACE: Duration = Duration::from_millis(100);
/// The same while another job is trying one of the cards, and may give it back.
const TRIAL_GRACE: Duration = Duration::from_secs(10);

pub(super) struct Job<'a> {
    request: &'a CardRequest,
    selector: Option<&'a Selector>,
    machine: Discovery,
    table: Table,
    names: HashMap<DeviceIndex, Vec<Name>>,
    last_seen_held: HashMap<DeviceIndex, Instant>,
    failed: Objections,
}

enum Attempt {
    Taken(Selection),
    /// Too few of these cards are free.
    Blocked(Vec<Device>),
}

impl<'a> Job<'a> {
    pub(super) fn new(
        request: &'a CardRequest,
        machine: &Discovery,
        selector: Option<&'a Selector>,
    ) -> Result<Self, Error> {
        os::check_support()?;
        if machine.source().is_some() {
            return Err(Error::Recorded);
        }
        Ok(Self {
            request,
            selector,
            machine: machine.clone(),
            table: Table::open()?,
            names: machine.devices().map(|it| (it.index(), Name::all_of(&it))).collect(),
            last_seen_held: HashMap::new(),
            failed: Objections::new(),
        })
    }

    pub(super) fn wait(mut self, on_wait: impl FnOnce(&[Device])) -> Result<Reservation, Error> {
        let mut on_wait = Some(on_wait);
        loop {
            let cards = match self.attempt()? {
                Attempt::Taken(selection) => return Ok(self.into_reservation(selection)),
                Attempt::Blocked(cards) => cards,
            };
            self.table.queue_for(&names_of(&self.names, &cards))?;
            if let Some(on_wait) = on_wait.take() {
                on_wait(&cards);
            }
            self.stand_in_line(&cards)?;
        }
    }

    pub(super) fn try_briefly(mut self) -> Result<Reservation, Error> {
        let start = Instant::now();
        let mut wanted = Vec::new();
        loop {
            let on_trial = self.table.any_on_trial(&names_of(&self.names, &wanted))?;
            let is_last = start.elapsed() >= if on_trial { TRIAL_GRACE } else { GRACE };
            if on_trial && start.elapsed() >= GRACE {
                tracing::debug!("another job is trying a card, and may give it back");
            }
            match self.attempt()? {
                Attempt::Taken(selection) => return Ok(self.into_reservation(selection)),
                Attempt::Blocked(cards) if is_last => {
                    return Err(Error::Busy { wanted: self.request.count, matching: cards.len() });
                }
                Attempt::Blocked(cards) => wanted = cards,
            }
            thread::sleep(POLL);
        }
    }

    fn into_reservation(self, selection: Selection) -> Reservation {
        Reservation { selection, locks: self.table.into_locks() }
    }

    fn attempt(&mut self) -> Result<Attempt, Error> {
        loop {
            let (cards, ready) = self.rank()?;
            let names = names_of(&self.names, &ready);
            let Some(positions) = self.table.take(&names, self.request.count)? else {
                return Ok(Attempt::Blocked(cards.devices().to_vec()));
            };
            let taken: Vec<_> = positions.into_iter().map(|at| ready[at].clone()).collect();
            if !self.request.must_work || self.try_or_give_back(&taken)? {
                return Ok(Attempt::Taken(keep(cards, &taken)));
            }
        }
    }

    /// The cards that match or may come to, and those of them that match now.
    fn rank(&mut self) -> Result<(Selection, Vec<Device>), Error> {
        let Some(selector) = self.selector.filter(|it| it.asks_about_load()) else {
            let cards = matching_cards(&self.machine, self.selector, &self.failed);
            let ready = cards.devices().to_vec();
            return Ok((self.request.check_count(cards)?, ready));
        };
        // A job may come or go while the state is read, so the locks are looked at on both sides.
        let start = Instant::now();
        self.note_held()?;
        self.machine = self.request.options.refresh(&self.machine);
        self.note_held()?;

        let mut busy: Vec<_> = self.machine.devices().collect();
        busy.retain(|it| self.was_held_within(it, SETTLE, start));
        let cards = matching_cards(&self.machine, Some(&selector.once_idle(&busy)), &self.failed);
        let cards = self.request.check_count(cards)?;
        let ready = selector.rank_where(&self.machine, |device| {
            cards.devices().iter().any(|it| it.index() == device.index())
                && !self.was_held_within(device, Duration::ZERO, start)
        });
        Ok((cards, ready.devices().to_vec()))
    }

    /// Whether all of the devices work, and so are still held.
    fn try_or_give_back(&mut self, devices: &[Device]) -> Result<bool, Error> {
        self.table.mark_trials(&names_of(&self.names, devices))?;
        let failures = working::failures(&self.request.options, &self.machine, devices);
        let all_work = failures.is_empty();
        if !all_work {
            self.failed.extend(failures);
            self.table.give_back()?;
        }
        self.table.mark_trials(&[])?;
        Ok(all_work)
    }

    /// Returns when another attempt is worth making.
    fn stand_in_line(&mut self, cards: &[Device]) -> Result<(), Error> {
        let start = Instant::now();
        while start.elapsed() < REVIEW {
            thread::sleep(POLL);
            self.note_held()?;
            let names = names_of(&self.names, cards);
            self.table.queue_for(&names)?;
            let mut free = 0;
            for card in names {
                free += usize::from(self.table.is_free(card)?);
            }
            if free >= self.request.count {
                break;
            }
        }
        Ok(())
    }

    fn note_held(&mut self) -> Result<(), Error> {
        for (&device, card) in &self.names {
            if self.table.is_held(card)? {
                self.last_seen_held.insert(device, Instant::now());
            }
        }
        Ok(())
    }

    /// Whether the device was seen held since `span` before `moment`.
    fn was_held_within(&self, device: &Device, span: Duration, moment: Instant) -> bool {
        self.last_seen_held.get(&device.index()).is_some_and(|&seen| seen + span >= moment)
    }
}

fn names_of<'a>(names: &'a HashMap<DeviceIndex, Vec<Name>>, cards: &[Device]) -> Vec<&'a [Name]> {
    cards.iter().map(|card| names[&card.index()].as_slice()).collect()
}
