//! Tries the rules on each device, and then counts.
//!
//! These are two steps so that a trial can refuse devices in between. What is counted is physical
//! cards, so that a card under two drivers is one, and counts if either driver will do.

use std::collections::HashSet;

use super::assessment::{Assessment, Finding, Fit, Miss};
use super::{Count, Requirements};
use crate::catalog::property;
use crate::machine::{Device, Discovery, Reason, ReasonKind};
use crate::text::{counted, list};

impl Requirements {
    pub(crate) fn findings(&self, machine: &Discovery) -> Vec<Finding> {
        let visible = self.devices.filter(machine);
        let indices: HashSet<_> = visible.iter().map(Device::index).collect();
        let [required, advised] = [&self.required, &self.advised]
            .map(|rules| rules.iter().map(|rule| rule.on(machine, &visible)).collect::<Vec<_>>());
        let mut findings = Vec::new();
        for device in machine.devices() {
            let mut reasons: Vec<_> = match indices.contains(&device.index()) {
                true => required.iter().filter_map(|rule| rule.miss(&device)).collect(),
                false => self.why_left_out(&device),
            };
            if device.get(property::AVAILABLE).is_ok_and(|yes| !yes) {
                reasons.push(Miss::from_reason(&Reason::unavailable()));
            }
            let mut finding = Finding::new(device, reasons);
            if finding.fit == Fit::Usable {
                finding.advice = advised.iter().filter_map(|it| it.miss(&finding.device)).collect();
            }
            findings.push(finding);
        }
        findings
    }

    /// Why the caller's selector does not give this device.
    fn why_left_out(&self, device: &Device) -> Vec<Miss> {
        let mut reasons = self.devices.reasons_against(device);
        match self.devices.test(device) {
            Some(false) => {}
            None => reasons.retain(|it| it.kind() == ReasonKind::Unknown),
            Some(true) => reasons.clear(),
        }
        if reasons.is_empty() {
            reasons.push(Reason::new(ReasonKind::Outranked, "the selector prefers other devices"));
        }
        reasons.iter().map(Miss::from_reason).collect()
    }

    /// `before_trials` is how many cards were usable until they were tried, if they were.
    pub(crate) fn assess(
        &self,
        machine: &Discovery,
        devices: Vec<Finding>,
        before_trials: Option<usize>,
    ) -> Assessment {
        let cards = self.usable_cards(machine, &devices);
        let wanted = self.count.cards.max(before_trials.unwrap_or(0));
        let mut reasons = self.excesses(machine);
        let mut near_misses = Vec::new();
        if cards < wanted {
            // A count's reason speaks of its limit, if it has one.
            let Count { max_devices, max_platforms, reason, .. } = &self.count;
            let reason = reason.as_deref().filter(|_| max_devices.or(*max_platforms).is_none());
            reasons.insert(0, with_reason(shortage(machine, &devices, cards, wanted), reason));
            near_misses = closest(&devices, cards);
        }
        let needed = self.count.cards;
        Assessment { ok: reasons.is_empty(), cards, needed, reasons, devices, near_misses }
    }

    /// A sentence for each limit of the count that the machine is past.
    fn excesses(&self, machine: &Discovery) -> Vec<String> {
        let Count { max_devices, max_platforms, reason, .. } = &self.count;
        let limits = [
            max_devices.map(|most| ("device", self.devices.filter(machine).len(), most)),
            max_platforms.map(|most| ("platform", machine.platforms().len(), most)),
        ];
        let mut excesses = Vec::new();
        for (noun, count, most) in limits.into_iter().flatten() {
            if count > most {
                let excess = format!("{}, needs at most {most}", counted(count as u128, noun));
                excesses.push(with_reason(excess, reason.as_deref()));
            }
        }
        excesses
    }

    pub(crate) fn usable_cards(&self, machine: &Discovery, findings: &[Finding]) -> usize {
        let usable = findings.iter().filter(|finding| finding.fit == Fit::Usable);
        let usable: HashSet<_> = usable.map(|finding| finding.device.index()).collect();
        let selection = self.devices.rank_where(machine, |it| usable.contains(&it.index()));
        machine.cards_of(selection.distinct().devices().to_vec()).len()
    }
}

fn with_reason(text: String, reason: Option<&str>) -> String {
    match reason {
        Some(reason) => format!("{text}: {reason}"),
        None => text,
    }
}

/// Says that there are too few cards. The numbers lead, since a table may cut a drain reason short.
fn shortage(machine: &Discovery, findings: &[Finding], cards: usize, wanted: usize) -> String {
    let is_certain = findings.iter().all(|it| it.fit != Fit::Unknown);
    match machine.read_error() {
        Some(problem) => format!("unreadable: {}", problem.summary()),
        _ if findings.is_empty() => "no OpenCL device".to_owned(),
        _ if is_certain && wanted == 1 => "no usable device".to_owned(),
        _ if is_certain => format!("{cards} of {wanted} cards usable"),
        _ if wanted == 1 => "no device is known to be usable".to_owned(),
        _ => format!("{cards} of {wanted} cards known to be usable"),
    }
}

/// What the devices miss that would add a card, as one sentence for each set of reasons. A node's
/// processor is no GPU, which is worth saying only where there is nothing else to say.
fn closest(findings: &[Finding], cards: usize) -> Vec<String> {
    let usable = findings.iter().filter(|it| it.fit == Fit::Usable);
    let with_usable_device: HashSet<_> = usable.map(|it| it.device.card_number()).collect();
    let (mut near, far): (Vec<_>, Vec<_>) = (findings.iter())
        .filter(|it| {
            it.fit != Fit::Usable && !with_usable_device.contains(&it.device.card_number())
        })
        .partition(|it| !it.reasons.iter().any(|miss| miss.is_of_type));
    if near.is_empty() && cards == 0 {
        near = far;
    }
    near.sort_by(|a, b| a.reasons.len().cmp(&b.reasons.len()).then_with(|| texts(a).cmp(texts(b))));
    let groups = near.chunk_by(|a, b| a.reasons == b.reasons);
    groups.map(sentence).collect()
}

fn texts(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.reasons.iter().map(|miss| miss.text.as_str())
}

fn sentence(alike: &[&Finding]) -> String {
    let subject = match alike.len() {
        ..=3 => list(alike.iter().map(|it| it.device.index())),
        count => format!("{count} devices"),
    };
    format!("{subject}: {}", texts(alike[0]).collect::<Vec<_>>().join("; "))
}
