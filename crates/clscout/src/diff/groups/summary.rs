//! A group in a few words.

use std::collections::{BTreeMap, HashSet};

use super::group::Member;
use crate::diff::importance::Importance;
use crate::diff::{Change, Diff};
use crate::machine::{Device, Selector};
use crate::text::counted;

/// How many phrases are given before the rest are only counted.
const MAX_PHRASES: usize = 3;

/// Such as `10 x RTX 2080 Ti, 590.44`, with each physical card once.
pub(super) fn contents(member: &Member) -> String {
    let models = tally(cards(member).iter().map(|card| match card.driver_version() {
        Some(driver) => format!("{}, {driver}", model(card)),
        None => model(card),
    }));
    match models.as_slice() {
        [] if member.is_narrowed => "no device that matches".to_owned(),
        [] => "no device".to_owned(),
        _ => Vec::from_iter(models.iter().map(|(model, n)| format!("{n} x {model}"))).join(" + "),
    }
}

/// Such as `9 cards, driver 470.63`: what matters most of how `member` differs from `reference`.
/// Of a machine with quite other cards, it is shorter to say what it has.
pub(super) fn differences(member: &Member, reference: &Member) -> String {
    let diff = member.diff_from(reference);
    let shares_a_card = diff.devices().pairs().iter().any(|it| !it.after().identity().on_host);
    if !shares_a_card && diff.devices().gained().iter().any(|it| !it.identity().on_host) {
        return contents(member);
    }
    let mut phrases = lost_and_gained(member, reference, &diff);
    let mut changes: Vec<_> = (diff.devices().pairs().iter())
        .flat_map(|pair| pair.changes().iter().map(|change| (change, pair.after())))
        .collect();
    changes.sort_by_key(|(change, _)| Importance::of(change));
    // A new driver brings other versions and extensions with it, which need no word of their own.
    let first = changes.first().map(|(change, _)| Importance::of(change));
    changes.retain(|(change, _)| match Importance::of(change) {
        Importance::Device | Importance::Driver | Importance::Memory => true,
        other => Some(other) == first,
    });
    let told = changes.iter().map(|(change, device)| (phrase(change), &device.identity().family));
    let families = BTreeMap::from_iter(tally(member.chosen.iter().map(|it| &it.identity().family)));
    for ((phrase, family), count) in tally(told) {
        phrases.push(match families.get(family) {
            Some(&all) if count < all => format!("{phrase} on {count} of {all}"),
            _ => phrase,
        });
    }
    if phrases.is_empty() {
        phrases = of_platforms(&diff);
    }
    match phrases.len() {
        0 => contents(member),
        1..=MAX_PHRASES => phrases.join(", "),
        all => format!("{} and {} more", phrases[..MAX_PHRASES].join(", "), all - MAX_PHRASES),
    }
}

fn lost_and_gained(member: &Member, reference: &Member, diff: &Diff) -> Vec<String> {
    let [lost, gained] =
        [diff.devices().lost(), diff.devices().gained()].map(|it| tally(it.iter().map(model)));
    let (has, usual) = (plug_in_cards(member), plug_in_cards(reference));
    let is_only_a_count = has.len() != usual.len()
        && lost.len() + gained.len() == 1
        && HashSet::<&String>::from_iter(&has) == HashSet::from_iter(&usual);
    if is_only_a_count {
        return vec![counted(has.len() as u128, "card")];
    }
    let gained = gained.iter().map(|(model, count)| format!("has {count} x {model}"));
    gained.chain(lost.iter().map(|(model, count)| format!("lacks {count} x {model}"))).collect()
}

fn of_platforms(diff: &Diff) -> Vec<String> {
    let platforms = diff.platforms();
    let name = |name: Option<String>| name.unwrap_or_else(|| "(unnamed)".to_owned());
    let gained = platforms.gained().iter().map(|it| format!("has platform {}", name(it.name())));
    let lost = platforms.lost().iter().map(|it| format!("lacks platform {}", name(it.name())));
    let changed = platforms.changed().filter_map(|pair| pair.changes().first().map(phrase));
    gained.chain(lost).chain(changed).collect()
}

fn phrase(change: &Change) -> String {
    match Importance::of(change) {
        Importance::Driver => format!("driver {}", change.after_text()),
        Importance::Version if change.after().is_some() => change.after_text(),
        Importance::Memory => format!("memory {}", change.after_text()),
        _ if change.name() == "pci" => "another slot".to_owned(),
        _ => match (change.removed(), change.added()) {
            ([], []) => format!("{}: {}", change.label(), change.after_text()),
            ([name], []) => format!("lacks {name}"),
            ([], [name]) => format!("has {name}"),
            _ => format!("{} differ", change.label()),
        },
    }
}

/// One device for each physical card, the best first.
fn cards(member: &Member) -> Vec<Device> {
    let chosen: HashSet<_> = member.chosen.iter().map(Device::index).collect();
    let ranked = Selector::any().rank_where(&member.machine, |it| chosen.contains(&it.index()));
    ranked.distinct().devices().to_vec()
}

/// The model of each card that is not the host's own processor.
fn plug_in_cards(member: &Member) -> Vec<String> {
    cards(member).iter().filter(|card| !card.identity().on_host).map(model).collect()
}

fn model(device: &Device) -> String {
    device.board_name().or_else(|| device.name()).unwrap_or_else(|| "(unnamed)".to_owned())
}

/// Each item once and how often it came, in the order in which they first came.
fn tally<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut seen: BTreeMap<T, (usize, usize)> = BTreeMap::new();
    for (position, item) in items.enumerate() {
        let (_, count) = seen.entry(item).or_insert((position, 0));
        *count += 1;
    }
    let mut tally = Vec::from_iter(seen);
    tally.sort_by_key(|(_, (first, _))| *first);
    tally.into_iter().map(|(item, (_, count))| (item, count)).collect()
}
