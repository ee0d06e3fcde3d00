//! Chooses among the devices that can run a kernel now.
//!
//! A trial opens a device and compiles, which costs far more than ranking. So the two take turns:
//! rank, try the devices that would be chosen, and rank again without those that failed. Ranking
//! from the start each time is what lets a card fall back to its next driver, and a selector to its
//! next alternative. Hangs that come one after another would use up the deadline before a healthy
//! device had its turn, so once time is short, all that remain are tried side by side.

use std::collections::{HashMap, HashSet};

#[cfg(feature = "check")]
use crate::check::{Assessment, Fit, Requirements};
use crate::collect::trial::{TrialFailure, TrialJob};
use crate::exec::{Batch, Job};
use crate::machine::{Device, Discovery, Reason, ReasonKind, Selection, Selector};
use crate::options::Options;
use crate::problem::ProblemKind;
use crate::value::DeviceIndex;

/// The deadline is three timeouts, so after this many there is time for one more round.
const WAITS_TO_SPARE: usize = 2;

/// The reason against each device that must not be chosen.
pub(crate) type Objections = HashMap<DeviceIndex, Reason>;

/// Ranks devices as a [`Selector`] does, and passes over those that cannot open and run a tiny
/// kernel now. Every device that it chooses has just done so.
///
/// Where the options isolate drivers, each trial runs in a worker, and a crash or a hang only rules
/// that device out. The reason is of the kind [`ReasonKind::NotWorking`]. No device of a machine
/// from a file works.
///
/// ```
/// use clscout::{Options, Working};
///
/// clscout::isolate::init();
/// let options = Options::new();
/// let selection = Working::best(&options).rank(&"gpu else cpu".parse()?, &options.discover());
/// for rejection in selection.rejected() {
///     println!("not using {rejection}");
/// }
/// println!("using {}", selection.into_best()?);
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Working {
    options: Options,
    need: Need,
}

#[derive(Clone, Copy, Debug)]
enum Need {
    Best,
    Cards(usize),
    All,
}

impl Working {
    /// Chooses the best device that works. Those that rank below it are not tried.
    pub fn best(options: &Options) -> Self {
        Self { options: options.clone(), need: Need::Best }
    }

    /// Chooses the best cards that work, up to `count`, each under its best driver that does.
    pub fn cards(options: &Options, count: usize) -> Self {
        Self { options: options.clone(), need: Need::Cards(count) }
    }

    /// Chooses every matching device that works.
    pub fn all(options: &Options) -> Self {
        Self { options: options.clone(), need: Need::All }
    }

    /// Like [`Selector::rank`]. Where no device that matches one alternative works, the next is tried.
    pub fn rank(&self, selector: &Selector, found: &Discovery) -> Selection {
        self.rank_where(selector, found, |_| true)
    }

    /// Like [`Selector::rank_where`]. `wanted` may be asked about a device several times.
    pub fn rank_where(
        &self,
        selector: &Selector,
        found: &Discovery,
        mut wanted: impl FnMut(&Device) -> bool,
    ) -> Selection {
        self.choose(found, |failed| {
            selector.rank_unless(found, |device| match failed.get(&device.index()) {
                Some(reason) => Some(reason.clone()),
                None => (!wanted(device)).then(Reason::filtered),
            })
        })
    }

    /// Calls `rank`, which must leave out the devices that it is given, until all that are needed
    /// of its selection have passed.
    pub(crate) fn choose(
        &self,
        found: &Discovery,
        mut rank: impl FnMut(&Objections) -> Selection,
    ) -> Selection {
        let mut trials = Trials::new(&self.options, found);
        loop {
            let selection = self.need.narrow(rank(&trials.failed));
            let mut untried = trials.untried(selection.devices());
            if untried.is_empty() {
                return selection;
            }
            if trials.waits >= WAITS_TO_SPARE {
                let mut listed = trials.failed.clone();
                listed.extend(untried.iter().map(|it| (it.index(), Reason::filtered())));
                untried.extend(trials.untried(&candidates(&mut rank, listed)));
            }
            trials.run(&untried);
        }
    }
}

#[cfg(feature = "check")]
impl Requirements {
    /// Like [`check`](Self::check), and each usable device must also open and run a tiny kernel
    /// now, as for [`Working`]. A card that does so under none of its drivers fails the machine,
    /// however many others there are. It needs the feature `isolate`.
    pub fn check_working(&self, machine: &Discovery, options: &Options) -> Assessment {
        let mut findings = self.findings(machine);
        let expected = self.usable_cards(machine, &findings);
        let usable = findings.iter().filter(|it| it.fit == Fit::Usable);
        let usable: Vec<_> = usable.map(|it| it.device.clone()).collect();
        let failed = failures(options, machine, &usable);
        for finding in &mut findings {
            if let Some(reason) = failed.get(&finding.device.index()) {
                finding.refuse(reason);
            }
        }
        self.assess(machine, findings, Some(expected))
    }
}

impl Need {
    fn narrow(self, selection: Selection) -> Selection {
        match self {
            Self::Best => selection.best_only(),
            Self::All => selection,
            Self::Cards(count) => {
                let mut place = 0;
                selection.distinct().drop_where(|_| {
                    place += 1;
                    let text = "matches, but enough cards that work rank higher";
                    (place > count).then(|| Reason::new(ReasonKind::Outranked, text))
                })
            }
        }
    }
}

/// Tries these devices side by side, and returns the reason against each that fails.
#[cfg(any(feature = "check", feature = "run"))]
pub(crate) fn failures(options: &Options, found: &Discovery, devices: &[Device]) -> Objections {
    let mut trials = Trials::new(options, found);
    trials.run(devices);
    trials.failed
}

/// Every device that `rank` would come to, best first, if each before it failed.
fn candidates(rank: &mut impl FnMut(&Objections) -> Selection, mut out: Objections) -> Vec<Device> {
    let mut candidates = Vec::new();
    loop {
        let selection = rank(&out);
        if selection.best().is_none() {
            return candidates;
        }
        out.extend(selection.devices().iter().map(|it| (it.index(), Reason::filtered())));
        candidates.extend_from_slice(selection.devices());
    }
}

/// The trials of one choice so far.
struct Trials {
    batch: Batch,
    passed: HashSet<DeviceIndex>,
    failed: Objections,
    /// How many timeouts have gone by.
    waits: usize,
}

impl Trials {
    fn new(options: &Options, found: &Discovery) -> Self {
        // Finding the driver that hangs may take discovery more than one timeout.
        let has_hung = found.problems().iter().any(|it| *it.kind() == ProblemKind::Hang);
        Self {
            batch: Batch::new(options.executor()),
            passed: HashSet::new(),
            failed: Objections::new(),
            waits: if has_hung { WAITS_TO_SPARE } else { 0 },
        }
    }

    fn untried(&self, devices: &[Device]) -> Vec<Device> {
        devices.iter().filter(|it| !self.passed.contains(&it.index())).cloned().collect()
    }

    fn run(&mut self, devices: &[Device]) {
        for group in devices.chunks(TrialJob::AT_ONCE) {
            let mut has_hung = false;
            for result in self.batch.run_together(&TrialJob, group) {
                let text = match result.output {
                    Ok(Ok(_)) => {
                        self.passed.insert(result.device.index());
                        continue;
                    }
                    Ok(Err(TrialFailure { step, cause, .. })) => format!("{step}: {cause}"),
                    Err(problem) => {
                        has_hung |= problem.kind().is_silence();
                        format!("did not run a tiny kernel: {}", problem.summary())
                    }
                };
                self.failed
                    .insert(result.device.index(), Reason::new(ReasonKind::NotWorking, text));
            }
            self.waits += usize::from(has_hung);
        }
    }
}
