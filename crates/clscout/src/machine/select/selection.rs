//! The outcome of ranking a machine's devices under a selector.

use std::collections::{HashMap, HashSet};

use super::alternatives::{self, Outcome};
use super::reason::{Reason, ReasonKind, Rejection};
use super::{Selector, rank, verdict};
use crate::machine::{Device, DeviceClass, DeviceType, Discovery, Error, Result};
use crate::value::DeviceIndex;

/// The devices that a [`Selector`] chose, best first, and the reasons against all others.
///
/// Discrete GPUs come first, then integrated GPUs, accelerators, CPUs, and last software renderers
/// and simulators. Within a class, the order is by estimated speed, then memory, then index. Of
/// the drivers of one card, its maker's own comes first.
///
/// ```
/// let cards = clscout::Selector::any().rank(&clscout::discover()).distinct();
/// for device in cards.devices() {
///     println!("using {device}");
/// }
/// for rejection in cards.rejected() {
///     println!("not using {rejection}");
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Selection {
    selector: Selector,
    found: Discovery,
    /// How many of the selector's alternatives were tried.
    tried: usize,
    /// Whether an earlier one matched software or broken devices.
    passed_over: bool,
    devices: Vec<Device>,
    /// Devices that match, and were dropped afterwards.
    dropped: HashMap<DeviceIndex, Reason>,
    /// The measured speeds that the order comes from, if it does.
    measured: Option<Measured>,
    explanation: Option<String>,
}

#[derive(Clone, Debug)]
struct Measured {
    unit: &'static str,
    scores: HashMap<DeviceIndex, f64>,
}

impl Selection {
    pub(super) fn new(
        selector: Selector,
        found: Discovery,
        mut objection: impl FnMut(&Device) -> Option<Reason>,
    ) -> Self {
        let Outcome { devices, tried, passed_over, dropped } =
            alternatives::winner(&selector.alternatives, &found, |alternative, device| {
                objection(device).or_else(|| alternatives::unavailable(alternative, device))
            });
        let (devices, measured, explanation) = (rank::sort(devices), None, None);
        Self { selector, found, tried, passed_over, devices, dropped, measured, explanation }
    }

    /// The chosen devices, best first.
    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    /// The best device, if any was chosen.
    pub fn best(&self) -> Option<&Device> {
        self.devices.first()
    }

    /// The best device.
    ///
    /// # Errors
    ///
    /// [`Error::NoMatch`] if none was chosen.
    pub fn into_best(self) -> Result<Device> {
        self.best().cloned().ok_or_else(|| Error::NoMatch {
            selector: self.selector.clone(),
            rejected: self.rejected(),
            problems: self.found.problems().to_vec(),
        })
    }

    /// Keeps each card, and the host's CPU, under its best driver only.
    ///
    /// What one driver lists as several devices stays several. Unlike
    /// [`same_hardware_as`](Device::same_hardware_as), this needs no proof: under a driver that
    /// gives no PCI address, a card is recognised by its model. A software device that matches as a
    /// GPU is left out beside a real one, unless the selector asks for it.
    #[must_use]
    pub fn distinct(self) -> Self {
        let alternative = self.selector.alternatives[self.tried - 1].clone();
        let wants_cards = !alternative.is_any()
            && self.devices.iter().any(|device| device.cards().card(device).class.is_gpu());
        let mut kept: HashMap<Option<usize>, Device> = HashMap::new();
        self.drop_where(|device| {
            let card = device.cards().card(device);
            if wants_cards
                && card.class == DeviceClass::Software
                && device.device_type() == Some(DeviceType::Gpu)
                && !alternative.asks_for(device)
            {
                let text = "matches, but it is a software device, and no card";
                return Some(Reason::new(ReasonKind::Outranked, text));
            }
            let hardware = (!card.class.is_on_host()).then_some(card.number);
            let best = kept.entry(hardware).or_insert_with(|| device.clone());
            (best.platform_position() != device.platform_position())
                .then(|| Reason::new(ReasonKind::SameHardware, verdict::duplicate(device, best)))
        })
    }

    /// Keeps only the best device. The others that matched are rejected as outranked.
    #[must_use]
    pub fn best_only(mut self) -> Self {
        self.explanation = self.explanation();
        // A device loses first of all to its own card under a better driver.
        let mut leaders = HashMap::new();
        let mut reasons = Vec::new();
        for (place, device) in self.devices.iter().enumerate() {
            let leader = *leaders.entry(device.cards().card(device).number).or_insert(place);
            let winner = &self.devices[if leader < place { leader } else { 0 }];
            if place > 0 {
                let text = format!("matches, but {}", self.difference(winner, device));
                reasons.push((device.index(), Reason::new(ReasonKind::Outranked, text)));
            }
        }
        self.dropped.extend(reasons);
        self.devices.truncate(1);
        self
    }

    /// Why the best device won, as a sentence.
    pub fn explanation(&self) -> Option<String> {
        let reason = match self.devices.as_slice() {
            _ if self.explanation.is_some() => return self.explanation.clone(),
            [] => return None,
            [_] if self.dropped.values().any(|it| it.kind() == ReasonKind::SameHardware) => {
                "it is the only hardware that fits, under its best driver".to_owned()
            }
            [_] if self.dropped.values().any(|it| it.kind() == ReasonKind::Outranked) => {
                "it is the only sound hardware that fits".to_owned()
            }
            [_] => "it is the only device that fits".to_owned(),
            [best, next, ..] => {
                format!("it wins over {}: {}", next.index(), self.difference(best, next))
            }
        };
        Some(match self.tried {
            1 => reason,
            tried if self.passed_over => format!(
                "only software or faulty devices fit an earlier part of the selector, so \
                 alternative {tried} applies, and {reason}"
            ),
            tried => format!(
                "no device fits an earlier part of the selector, so alternative {tried} applies, \
                 and {reason}"
            ),
        })
    }

    /// Every device that was not chosen, in the order of their indices.
    pub fn rejected(&self) -> Vec<Rejection> {
        let chosen: HashSet<DeviceIndex> = self.devices.iter().map(Device::index).collect();
        let others = self.found.devices().filter(|device| !chosen.contains(&device.index()));
        others.map(|device| Rejection { reasons: self.reasons_against(&device), device }).collect()
    }

    fn reasons_against(&self, device: &Device) -> Vec<Reason> {
        let mut reasons = Vec::from_iter(self.dropped.get(&device.index()).cloned());
        if reasons.is_empty() {
            for alternative in &self.selector.alternatives[..self.tried] {
                alternative.explain(device, true, &mut reasons);
            }
        }
        if reasons.is_empty() {
            // A live device's free memory, say, has changed since.
            reasons.push(Reason::new(ReasonKind::Mismatch, "did not match when it was asked"));
        }
        reasons
    }

    /// Puts the chosen devices back in the order of their indices.
    #[cfg(feature = "run")]
    pub(crate) fn in_listed_order(mut self) -> Self {
        self.devices.sort_by_key(Device::index);
        Self { explanation: Some("it is the first that the loader lists".to_owned()), ..self }
    }

    /// Orders the chosen devices by a measured speed in `unit`. Those with none come last.
    #[cfg(feature = "bench")]
    pub(crate) fn by_score(
        mut self,
        unit: &'static str,
        scores: HashMap<DeviceIndex, f64>,
    ) -> Self {
        let score = |device: &Device| scores.get(&device.index()).copied().unwrap_or(f64::MIN);
        self.devices.sort_by(|a, b| score(b).total_cmp(&score(a)));
        Self { measured: Some(Measured { unit, scores }), explanation: None, ..self }
    }

    fn difference(&self, winner: &Device, other: &Device) -> String {
        let Some(Measured { unit, scores }) = &self.measured else {
            return verdict::difference(winner, other);
        };
        let (ours, theirs) = (winner.index(), other.index());
        match (scores.get(&ours), scores.get(&theirs)) {
            (Some(best), Some(next)) => {
                format!("{ours} measured {best:.1} {unit} against {next:.1}")
            }
            (Some(best), None) => {
                format!("{ours} measured {best:.1} {unit}, and {theirs} could not be measured")
            }
            (None, _) => verdict::difference(winner, other),
        }
    }

    /// Drops each chosen device that there is a `reason` against.
    pub(crate) fn drop_where(mut self, mut reason: impl FnMut(&Device) -> Option<Reason>) -> Self {
        for device in std::mem::take(&mut self.devices) {
            match reason(&device) {
                Some(reason) => _ = self.dropped.insert(device.index(), reason),
                None => self.devices.push(device),
            }
        }
        Self { explanation: None, ..self }
    }
}
