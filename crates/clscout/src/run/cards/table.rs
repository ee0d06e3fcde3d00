//! Who holds each card and who waits for it, kept as locks on the bytes of `/dev/full`.
//!
//! Lock files would need a folder that every user can write to, where one could plant a link or a
//! FIFO for another, and where a cleaner could delete a file that is in use. This device is already
//! there, belongs to root and is open to all (<https://man7.org/linux/man-pages/man4/full.4.html>).
//! Nothing is created or written, and the kernel forgets a lock when its owner dies. Programs do
//! send their output to `/dev/null` and may lock it, which is why that one is not used.
//!
//! | Bytes | Lock |
//! |---|---|
//! | `HOLDS` | Exclusive: the card with this name is held |
//! | `QUEUES` | Shared: the job with this ticket waits for this card |
//! | `TRIALS` | Shared: the job that holds this card is trying it, and may give it back |
//! | `TURN` | Exclusive: a job is taking cards, so that it gets all or none |
//!
//! Names are hashed to offsets. A collision is unlikely, and only makes a job wait for a card that is
//! free. Releases share cards only while they use the same offsets.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{env, io, thread};

use super::name::Name;
use crate::run::Error;
use crate::run::os::LockFile;
use crate::system::Root;

/// Jobs share cards with those that have the same value. A reservation gives its program a new one,
/// so that jobs inside it share out its cards, and do not wait for their own parent.
pub(in crate::run) const SCOPE_VARIABLE: &str = "CLSCOUT_RESERVATION";

const FILE: &str = "/dev/full";

const HOLDS: Range<u64> = 0..1 << 61;
/// The bits of an offset that each part of a name takes.
const NAME_BITS: [u32; 3] = [25, 18, 18];

const QUEUES: Range<u64> = 1 << 61..1 << 62;
/// A ticket is a time in milliseconds, and these bits last for a century. The rest name the queue.
const TICKET_BITS: u32 = 42;
const QUEUE_BITS: u32 = 19;
/// The queues move to other bytes this often, so a job that is suspended soon blocks nobody.
const QUEUE_PERIOD_MS: u64 = 2000;

const TRIAL_BITS: u32 = 32;
const TRIALS: Range<u64> = QUEUES.end..QUEUES.end + (1 << TRIAL_BITS);

const TURN: Range<u64> = TRIALS.end..TRIALS.end + 1;
/// A turn takes microseconds. Past this its owner is suspended, and the others go on without one.
const TURN_PATIENCE: Duration = Duration::from_secs(1);

/// One job's access to the table.
pub(super) struct Table {
    file: LockFile,
    path: PathBuf,
    scope: String,
    /// When the job first asked.
    ticket: u64,
    /// Its places in the queues.
    places: Vec<Range<u64>>,
}

impl Table {
    pub(super) fn open() -> Result<Self, Error> {
        let under_root = Root::from_env().join(FILE);
        let path = if under_root.exists() { under_root } else { FILE.into() };
        let file = LockFile::open(&path).map_err(|cause| lock_error(&path, cause))?;
        let scope = env::var_os(SCOPE_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { file, path, scope, ticket: now_ms() % (1 << TICKET_BITS), places: Vec::new() })
    }

    /// Whether another job holds the card that has these names.
    pub(super) fn is_held(&self, card: &[Name]) -> Result<bool, Error> {
        self.any_locked(card.iter().map(|name| self.hold(name)))
    }

    /// Whether the card is neither held, nor wanted by a job that asked earlier.
    pub(super) fn is_free(&self, card: &[Name]) -> Result<bool, Error> {
        let period = now_ms() / QUEUE_PERIOD_MS;
        let queues = card.iter().map(|name| self.queue(name, period));
        let earlier = queues.map(|start| start..start + self.ticket).filter(|it| !it.is_empty());
        Ok(!self.is_held(card)? && !self.any_locked(earlier)?)
    }

    /// Takes the first `count` of the cards that are free, and returns their positions, or takes none.
    pub(super) fn take(
        &mut self,
        cards: &[&[Name]],
        count: usize,
    ) -> Result<Option<Vec<usize>>, Error> {
        self.await_turn()?;
        let taken = self.take_in_turn(cards, count);
        self.checked(self.file.unlock(&TURN))?;
        taken
    }

    pub(super) fn give_back(&self) -> Result<(), Error> {
        self.checked(self.file.unlock(&HOLDS))
    }

    /// Tells other jobs that these cards are on trial, and no others of this job's.
    pub(super) fn mark_trials(&self, cards: &[&[Name]]) -> Result<(), Error> {
        self.checked(self.file.unlock(&TRIALS))?;
        for name in cards.iter().copied().flatten() {
            self.checked(self.file.try_lock_shared(&self.trial(name)))?;
        }
        Ok(())
    }

    pub(super) fn any_on_trial(&self, cards: &[&[Name]]) -> Result<bool, Error> {
        self.any_locked(cards.iter().copied().flatten().map(|name| self.trial(name)))
    }

    /// Keeps these cards from the jobs that asked later. It lapses unless it is repeated.
    pub(super) fn queue_for(&mut self, cards: &[&[Name]]) -> Result<(), Error> {
        let period = now_ms() / QUEUE_PERIOD_MS;
        let mut places = Vec::new();
        for name in cards.iter().copied().flatten() {
            for period in [period, period + 1] {
                let place = self.queue(name, period) + self.ticket;
                places.push(place..place + 1);
            }
        }
        // The new places come first, so that the job is never out of a queue.
        for place in places.iter().filter(|it| !self.places.contains(it)) {
            self.checked(self.file.try_lock_shared(place))?;
        }
        for place in self.places.iter().filter(|it| !places.contains(it)) {
            self.checked(self.file.unlock(place))?;
        }
        self.places = places;
        Ok(())
    }

    pub(super) fn into_locks(self) -> LockFile {
        self.file
    }

    fn await_turn(&self) -> Result<(), Error> {
        let start = Instant::now();
        while !self.checked(self.file.try_lock(&TURN))? && start.elapsed() < TURN_PATIENCE {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }

    fn take_in_turn(
        &mut self,
        cards: &[&[Name]],
        count: usize,
    ) -> Result<Option<Vec<usize>>, Error> {
        let mut chosen = Vec::new();
        for (position, card) in cards.iter().enumerate() {
            if chosen.len() < count && self.is_free(card)? {
                chosen.push(position);
            }
        }
        if chosen.len() < count {
            return Ok(None);
        }
        for name in chosen.iter().flat_map(|&position| cards[position]) {
            // This fails only beside a job that went on without a turn.
            if !self.checked(self.file.try_lock(&self.hold(name)))? {
                return self.give_back().map(|()| None);
            }
        }
        self.queue_for(&[])?;
        Ok(Some(chosen))
    }

    /// Each part of a name narrows the range, so a short name overlaps all that begin with it.
    fn hold(&self, name: &Name) -> Range<u64> {
        let (mut start, mut length) = (HOLDS.start, HOLDS.end);
        for (part, bits) in name.parts().iter().zip(NAME_BITS) {
            length >>= bits;
            start += length * hash(&format!("{} {part}", self.scope), bits);
        }
        start..start + length
    }

    /// The first byte of a card's queue.
    fn queue(&self, name: &Name, period: u64) -> u64 {
        let text = format!("{} {} {period}", self.scope, name.parts().join(" "));
        QUEUES.start + (hash(&text, QUEUE_BITS) << TICKET_BITS)
    }

    fn trial(&self, name: &Name) -> Range<u64> {
        let text = format!("{} {}", self.scope, name.parts().join(" "));
        let start = TRIALS.start + hash(&text, TRIAL_BITS);
        start..start + 1
    }

    fn any_locked(&self, ranges: impl Iterator<Item = Range<u64>>) -> Result<bool, Error> {
        for bytes in ranges {
            if self.checked(self.file.is_locked(&bytes))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn checked<T>(&self, result: io::Result<T>) -> Result<T, Error> {
        result.map_err(|cause| lock_error(&self.path, cause))
    }
}

fn lock_error(path: &Path, cause: io::Error) -> Error {
    Error::Lock { path: path.to_owned(), cause }
}

/// Setting the clock changes only the order in which jobs are served.
fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}

/// FNV-1a, folded to `bits`. The standard library's hash may change between releases.
fn hash(text: &str, bits: u32) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    }
    (hash ^ (hash >> 32)) % (1 << bits)
}
