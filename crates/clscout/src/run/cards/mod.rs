//! Chooses a number of physical cards, and reserves them among the jobs of all users.
//!
//! `name` says which card a device is, in terms that every job agrees on. `table` records who holds
//! and who waits for each card, and `wait` is one job's way from asking to holding.

mod name;
mod table;
mod wait;

use std::num::NonZeroUsize;

use name::Name;
pub(super) use table::SCOPE_VARIABLE;
use wait::Job;

use super::os::LockFile;
use super::{Error, select};
use crate::machine::{Device, Discovery, Reason, ReasonKind, Selection, Selector};
use crate::options::Options;
use crate::working::{Objections, Working};

/// Asks for a number of physical cards, each under its best driver.
///
/// With no selector, the host's processor counts only on a machine that has no card. Drivers that
/// have just failed are left out as by [`select`](super::select()).
///
/// ```no_run
/// use std::num::NonZeroUsize;
/// use std::process::Command;
///
/// use clscout::run::{CardRequest, Environment};
///
/// let options = clscout::Options::new();
/// let reservation = CardRequest::new(&options, NonZeroUsize::MIN).reserve(
///     &options.discover(),
///     Some(&"gpu and free_memory >= 8GB".parse()?),
///     |cards| eprintln!("waiting for one of {} cards", cards.len()),
/// )?;
/// let environment = Environment::holding(reservation)?;
/// environment.apply(&mut Command::new("./train")).status()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct CardRequest {
    options: Options,
    count: usize,
    must_work: bool,
}

/// Cards that no other reservation can have, until this is dropped or its process ends.
#[derive(Debug)]
pub struct Reservation {
    selection: Selection,
    pub(super) locks: LockFile,
}

impl Reservation {
    /// One device for each card, best first, and the reasons against the other devices.
    pub fn selection(&self) -> &Selection {
        &self.selection
    }
}

impl CardRequest {
    /// Asks for `count` cards. The `options` are used to try devices, and to read their state again.
    pub fn new(options: &Options, count: NonZeroUsize) -> Self {
        Self { options: options.clone(), count: count.get(), must_work: false }
    }

    /// Passes over devices that cannot run a tiny kernel now, as [`Working`] does. A reservation
    /// tries only the cards that it holds.
    #[must_use]
    pub fn working(self) -> Self {
        Self { must_work: true, ..self }
    }

    /// The best cards that match, whether or not they are reserved.
    ///
    /// # Errors
    ///
    /// [`Error::TooFewCards`] if not enough match.
    pub fn select(
        &self,
        machine: &Discovery,
        selector: Option<&Selector>,
    ) -> Result<Selection, Error> {
        let best = |failed: &Objections| {
            let cards = matching_cards(machine, selector, failed);
            let chosen: Vec<_> = cards.devices().iter().take(self.count).cloned().collect();
            keep(cards, &chosen)
        };
        self.check_count(if self.must_work {
            Working::all(&self.options).choose(machine, best)
        } else {
            best(&Objections::new())
        })
    }

    /// Reserves the best matching cards that are free, all at once, and waits until there are enough.
    ///
    /// Jobs are served in the order in which they asked. If this one has to wait, `on_wait` is called
    /// once, with the cards that would do. Where the selector asks about the load, as with
    /// `free_memory`, a card that is held is judged by its state after the wait.
    ///
    /// # Errors
    ///
    /// [`Error::TooFewCards`] if not enough would match even once they are free, [`Error::Recorded`]
    /// for a machine from a file, and [`Error::Lock`] if the system refuses the locks.
    pub fn reserve(
        &self,
        machine: &Discovery,
        selector: Option<&Selector>,
        on_wait: impl FnOnce(&[Device]),
    ) -> Result<Reservation, Error> {
        Job::new(self, machine, selector)?.wait(on_wait)
    }

    /// Like [`reserve`](Self::reserve), but it gives up after a moment.
    ///
    /// # Errors
    ///
    /// Also [`Error::Busy`], if other jobs hold the cards or were waiting for them first.
    pub fn try_reserve(
        &self,
        machine: &Discovery,
        selector: Option<&Selector>,
    ) -> Result<Reservation, Error> {
        Job::new(self, machine, selector)?.try_briefly()
    }

    fn check_count(&self, cards: Selection) -> Result<Selection, Error> {
        if cards.devices().len() < self.count {
            return Err(Error::TooFewCards { wanted: self.count, matching: Box::new(cards) });
        }
        Ok(cards)
    }
}

/// One device for each card that matches, best first.
fn matching_cards(
    machine: &Discovery,
    selector: Option<&Selector>,
    failed: &Objections,
) -> Selection {
    let any = Selector::any();
    let cards = select::select_unless(machine, selector.or(Some(&any)), failed).distinct();
    let only_cards = selector.is_none() && machine.devices().any(|it| !it.class().is_on_host());
    let mut kept: Vec<(Device, Name)> = Vec::new();
    cards.drop_where(|device| {
        if only_cards && device.class().is_on_host() {
            let text = "is no card; to count the processor, give a selector such as `any`";
            return Some(Reason::new(ReasonKind::Outranked, text));
        }
        // The system may show two drivers' devices to be one card where OpenCL does not.
        let name = Name::of(device);
        let mut other_drivers = kept.iter().filter(|(other, _)| !share_a_driver(device, other));
        if let Some((other, _)) = other_drivers.find(|(_, theirs)| name.overlaps(theirs)) {
            let text = format!("is the same card as {}", other.index());
            return Some(Reason::new(ReasonKind::SameHardware, text));
        }
        kept.push((device.clone(), name));
        None
    })
}

fn share_a_driver(one: &Device, other: &Device) -> bool {
    one.platform_position() == other.platform_position() && one.is_wrapped() == other.is_wrapped()
}

fn keep(cards: Selection, chosen: &[Device]) -> Selection {
    cards.drop_where(|device| {
        let is_chosen = chosen.iter().any(|it| it.index() == device.index());
        (!is_chosen).then(|| Reason::new(ReasonKind::Outranked, "matches, but is not needed"))
    })
}
