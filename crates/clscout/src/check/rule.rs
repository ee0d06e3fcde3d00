//! One rule of a requirement file, tried on one device.
//!
//! A rule is a test, and the conditions under which the program makes it. Each of those can be yes,
//! no or unknown. The device meets the rule if the test passes or a condition is no. It misses the
//! rule if the test fails and every condition is yes. Otherwise the outcome is unknown.

use std::collections::HashSet;

use super::assessment::{Miss, is_of_type};
use super::os;
use crate::machine::{Device, Discovery, Reason, ReasonKind, Selector};

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub name: String,
    pub reason: String,
    pub test: Test,
    /// It applies only to the devices that match.
    pub when: Option<Selector>,
    /// It applies only where some device of the machine matches.
    pub when_any: Option<Selector>,
    /// It applies only on this system.
    pub os: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    Matches(Selector),
    /// The device is on the first platform that has a match, or on the first of all if none has.
    OnFirstPlatformWith(Selector),
}

/// The answer to a test or a condition, with the facts behind any but yes.
#[derive(Clone)]
enum Answer {
    Yes,
    No(Vec<Reason>),
    Unknown(Vec<String>),
}

/// A rule with what depends on the machine alone worked out, so that it is done once.
pub(super) struct RuleOnMachine<'a> {
    rule: &'a Rule,
    conditions: [Answer; 2],
    /// For [`Test::OnFirstPlatformWith`]: that platform, or what is unknown.
    first_platform: Result<usize, Vec<String>>,
}

impl Rule {
    /// `visible` are the devices that the program is shown, in the order of their indices.
    pub(super) fn on(&self, machine: &Discovery, visible: &[Device]) -> RuleOnMachine<'_> {
        let on_os = self.os.map_or(Answer::Yes, |wanted| match os::of(machine) {
            Some(system) if system == wanted => Answer::Yes,
            Some(_) => Answer::No(Vec::new()),
            None => Answer::Unknown(vec!["the operating system is unknown".to_owned()]),
        });
        let has_any = self.when_any.as_ref().map_or(Answer::Yes, |it| any_matches(it, visible));
        let first_platform = match &self.test {
            Test::OnFirstPlatformWith(selector) => first_platform(selector, visible),
            Test::Matches(_) => Ok(0),
        };
        RuleOnMachine { rule: self, conditions: [on_os, has_any], first_platform }
    }
}

impl RuleOnMachine<'_> {
    /// `None` if the device meets the rule.
    pub(super) fn miss(&self, device: &Device) -> Option<Miss> {
        let Rule { name, reason, when, .. } = self.rule;
        let applies = when.as_ref().map_or(Answer::Yes, |when| matches(when, device));
        let mut unknown = Vec::new();
        for condition in self.conditions.iter().chain([&applies]) {
            match condition {
                Answer::Yes => {}
                Answer::No(_) => return None,
                Answer::Unknown(facts) => unknown.extend_from_slice(facts),
            }
        }
        let mut against = Vec::new();
        match self.test(device) {
            Answer::Yes => return None,
            Answer::No(reasons) => against = reasons,
            Answer::Unknown(facts) => unknown.extend(facts),
        }
        let is_certain = unknown.is_empty();
        let text = match is_certain {
            true => format!("{reason} ({})", joined(facts_of(&against))),
            false => format!("{reason} (cannot tell: {})", joined(unknown)),
        };
        let is_of_type = is_certain && against.iter().any(is_of_type);
        Some(Miss { rule: Some(name.clone()), text, is_certain, is_of_type })
    }

    fn test(&self, device: &Device) -> Answer {
        match (&self.rule.test, &self.first_platform) {
            (Test::Matches(selector), _) => matches(selector, device),
            (_, Ok(first)) if *first == device.index().platform() => Answer::Yes,
            (_, Ok(first)) => {
                let text = format!("that is platform {first}");
                Answer::No(vec![Reason::new(ReasonKind::Mismatch, text)])
            }
            (_, Err(facts)) => Answer::Unknown(facts.clone()),
        }
    }
}

fn matches(selector: &Selector, device: &Device) -> Answer {
    let outcome = selector.test(device);
    if outcome == Some(true) {
        return Answer::Yes;
    }
    let (unknown, certain): (Vec<_>, Vec<_>) = selector
        .reasons_against(device)
        .into_iter()
        .partition(|it| it.kind() == ReasonKind::Unknown);
    if outcome == Some(false) {
        return Answer::No(certain);
    }
    let mut facts: Vec<_> = unknown.iter().map(fact).collect();
    if facts.is_empty() {
        // Only the first few reasons of a long selector are given.
        facts.push("a value is unknown".to_owned());
    }
    Answer::Unknown(facts)
}

fn any_matches(selector: &Selector, devices: &[Device]) -> Answer {
    let mut answer = Answer::No(Vec::new());
    for device in devices {
        match matches(selector, device) {
            Answer::Yes => return Answer::Yes,
            Answer::No(_) => {}
            unknown => answer = unknown,
        }
    }
    answer
}

fn first_platform(selector: &Selector, devices: &[Device]) -> Result<usize, Vec<String>> {
    let platforms: Vec<_> =
        devices.chunk_by(|a, b| a.index().platform() == b.index().platform()).collect();
    for on_platform in &platforms {
        match any_matches(selector, on_platform) {
            Answer::Yes => return Ok(on_platform[0].index().platform()),
            Answer::No(_) => {}
            Answer::Unknown(facts) => return Err(facts),
        }
    }
    Ok(0)
}

/// The reasons as text. Where several are about one value, as in `name ~ a or name ~ b`, only what
/// the device has is given, and the rule's own reason says what it should have.
fn facts_of(reasons: &[Reason]) -> Vec<String> {
    let fields: HashSet<_> = reasons.iter().map(Reason::field).collect();
    match fields.len() == reasons.len() {
        true => reasons.iter().map(|reason| reason.text().to_owned()).collect(),
        false => reasons.iter().map(fact).collect(),
    }
}

/// Each fact once, in one text.
fn joined(mut facts: Vec<String>) -> String {
    let mut seen = HashSet::new();
    facts.retain(|fact| seen.insert(fact.clone()));
    facts.join("; ")
}

/// What the device has, without what is needed.
fn fact(reason: &Reason) -> String {
    match reason.field() {
        Some(field) => format!("{field} is {}", reason.actual().unwrap_or("unknown")),
        None => reason.text().to_owned(),
    }
}
