//! Sorts a fleet into groups of alike machines, in one pass.
//!
//! Comparing each machine with each group would be quadratic. So a machine whose answers have been
//! seen before joins their group at once. Any other is compared, but only with a few groups that
//! have its models and drivers. Of each group, only the names and an example or two are kept.

mod fingerprint;
mod group;
mod summary;

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

pub use group::Group;
use group::Member;

use crate::machine::{Discovery, Selector};
use crate::text::natural_order;

/// How many groups a machine is compared with: those that were last joined.
const MAX_CANDIDATES: usize = 8;

/// Groups the machines of a fleet that are alike.
///
/// Machines are alike where a [`Diff`](super::Diff) finds nothing but their cards' UUIDs, sizes of
/// memory within 1%, and the clock of a CPU. Those that could not be read are grouped by the cause.
///
/// ```
/// use clscout::{diff::Grouping, snapshot::Fleet};
///
/// let mut grouping = Grouping::new();
/// Fleet::new(["nodes/"]).for_each(|node| grouping.add(&node));
/// for group in grouping.finish() {
///     println!("{}: {}", group.sources().join(", "), group.summary());
/// }
/// ```
#[derive(Debug, Default)]
pub struct Grouping {
    selector: Option<Selector>,
    groups: Vec<Forming>,
    // These three hold positions in `groups`.
    by_error: HashMap<String, usize>,
    by_answers: HashMap<u64, usize>,
    candidates: HashMap<u64, VecDeque<usize>>,
}

#[derive(Debug, Default)]
struct Forming {
    sources: Vec<String>,
    error: Option<String>,
    /// One for each [coverage](fingerprint::coverage). A short report agrees with machines that
    /// differ from each other, so a newcomer has to agree with all of these.
    examples: Vec<(u64, Member)>,
}

impl Grouping {
    /// Groups by all platforms and devices.
    pub fn new() -> Self {
        Self::default()
    }

    /// Groups by the devices that match, and their platforms.
    pub fn by(selector: Selector) -> Self {
        Self { selector: Some(selector), ..Self::default() }
    }

    /// Puts a machine into its group.
    pub fn add(&mut self, machine: &Discovery) {
        let name = machine.source().unwrap_or("this machine");
        let position = match machine.read_error() {
            Some(error) => self.group_with_error(error.cause(), name),
            None => self.group_of(Member::new(machine, self.selector.as_ref())),
        };
        self.groups[position].sources.push(name.to_owned());
    }

    /// The groups, the largest first. The largest one that has a device is the reference, from
    /// which the others' differences are told.
    pub fn finish(self) -> Vec<Group> {
        let mut groups: Vec<Group> = self.groups.into_iter().map(Forming::finish).collect();
        groups.sort_by_cached_key(|group| {
            let size = (group.sources().len(), group.devices().len(), group.error().is_none());
            (Reverse(size), group.sources().first().map(|name| natural_order(name.as_bytes())))
        });
        let mut with_devices = groups.iter_mut().filter(|group| !group.devices().is_empty());
        if let Some(reference) = with_devices.next() {
            with_devices.for_each(|group| group.compare_with(reference));
        }
        groups
    }

    fn group_with_error(&mut self, error: &str, name: &str) -> usize {
        let cause = without_name(error, name);
        if let Some(&position) = self.by_error.get(&cause) {
            self.groups[position].error = Some(cause);
            return position;
        }
        self.by_error.insert(cause, self.groups.len());
        self.groups.push(Forming { error: Some(error.to_owned()), ..Forming::default() });
        self.groups.len() - 1
    }

    fn group_of(&mut self, member: Member) -> usize {
        // Machines with no device are one group, whatever platforms they have.
        let is_whole = self.selector.is_none() && !member.chosen.is_empty();
        let answers = fingerprint::answers(&member.machine, &member.chosen, is_whole);
        if let Some(&position) = self.by_answers.get(&answers) {
            return position;
        }
        let position = self.group_by_comparison(member);
        self.by_answers.insert(answers, position);
        position
    }

    fn group_by_comparison(&mut self, member: Member) -> usize {
        let candidates = self.candidates.entry(fingerprint::models(&member.chosen)).or_default();
        let alike = candidates.iter().position(|&group| self.groups[group].accepts(&member));
        let position = alike.and_then(|at| candidates.remove(at)).unwrap_or_else(|| {
            self.groups.push(Forming::default());
            self.groups.len() - 1
        });
        candidates.push_front(position);
        candidates.truncate(MAX_CANDIDATES);
        self.groups[position].keep_if_new(member);
        position
    }
}

impl Forming {
    fn accepts(&self, member: &Member) -> bool {
        member.chosen.is_empty()
            || self.examples.iter().all(|(_, example)| member.diff_from(example).is_empty())
    }

    fn keep_if_new(&mut self, member: Member) {
        let coverage = fingerprint::coverage(&member.machine, &member.chosen);
        if self.examples.len() < MAX_CANDIDATES && self.examples.iter().all(|it| it.0 != coverage) {
            self.examples.push((coverage, member));
        }
    }

    fn finish(mut self) -> Group {
        self.sources.sort_by_cached_key(|name| natural_order(name.as_bytes()));
        let examples = self.examples.into_iter().map(|(_, example)| example);
        Group::new(self.sources, self.error, examples.min_by_key(|it| Reverse(it.answer_count())))
    }
}

/// Puts `NODE` for the node's name, which ssh has in its errors. A task's number could be anything.
fn without_name(error: &str, name: &str) -> String {
    let is_name = |word: &str| word.trim_end_matches([' ', ':']) == name;
    let words = error.split_inclusive(' ').map(|word| match name.parse::<u32>() {
        Err(_) if is_name(word) => word.replacen(name, "NODE", 1),
        _ => word.to_owned(),
    });
    words.collect()
}
