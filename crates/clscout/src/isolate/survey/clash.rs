//! Finds drivers that work alone and fail in one process, as those with two LLVMs do.

use std::time::Duration;

use super::sheet::Sheet;
use crate::isolate::Refusal;
use crate::isolate::fault::{Fault, disable};
use crate::isolate::wire::{Member, Message, Step, Task};
use crate::isolate::worker::{Limits, Listener};
use crate::job::side_by_side;
use crate::problem::{Problem, ProblemKind, Severity};

/// The most pairs that are tried at once.
const MAX_PAIRS: usize = 64;

/// A driver that passed alone, and whether it also unloaded well.
#[derive(Clone)]
struct Player {
    member: Member,
    unloads: bool,
}

/// Some drivers in one worker.
struct Rehearsal {
    players: Vec<Player>,
    /// The player whose step was the last.
    turn: usize,
    fault: Option<Fault>,
}

/// One warning for each clash among the drivers that these sheets found to work.
pub(super) fn find<'a>(sheets: impl Iterator<Item = &'a Sheet>, limits: Limits) -> Vec<Problem> {
    let mut players: Vec<Player> = sheets.filter_map(player).collect();
    let mut problems = Vec::new();
    while players.len() > 1 {
        let mut all = Rehearsal::of(players.clone());
        all.run(limits);
        let Some(fault) = &all.fault else { break };

        let turn = (fault.step != Step::Unload).then_some(all.turn);
        let mut pairs: Vec<_> = (0..players.len())
            .flat_map(|second| (0..second).map(move |first| [first, second]))
            .filter(|pair| players.len() > 2 && turn.is_none_or(|turn| pair.contains(&turn)))
            .map(|pair| Rehearsal::of(pair.map(|at| players[at].clone()).into()))
            .take(MAX_PAIRS)
            .collect();
        side_by_side(pairs.iter_mut(), MAX_PAIRS, |pair| pair.run(limits));
        let known = problems.len();
        problems.extend(pairs.iter().filter_map(Rehearsal::problem));
        if problems.len() == known {
            problems.extend(all.problem());
            break;
        }
        // Another clash may lie behind this one.
        let Some(turn) = turn.filter(|turn| *turn < players.len()) else { break };
        players.remove(turn);
    }
    problems
}

fn player(sheet: &Sheet) -> Option<Player> {
    if sheet.fatal().is_some() || matches!(sheet.refusal, Some(Refusal::Unloadable(_))) {
        return None;
    }
    let failed = |wanted: fn(Step) -> bool| sheet.faults.iter().any(|fault| wanted(fault.step));
    if failed(|step| !matches!(step, Step::Query(_) | Step::Unload)) {
        return None;
    }
    let asked = !failed(|step| matches!(step, Step::Query(_)));
    let member = Member { driver: sheet.route.driver()?.clone(), asked };
    Some(Player { member, unloads: !failed(|step| step == Step::Unload) })
}

impl Rehearsal {
    fn of(players: Vec<Player>) -> Self {
        Self { players, turn: 0, fault: None }
    }

    fn run(&mut self, mut limits: Limits) {
        let unloads = self.players.iter().all(|player| player.unloads);
        if !unloads {
            limits.unload = Duration::ZERO;
        }
        let members = self.players.iter().map(|player| player.member.clone()).collect();
        let fault = limits.run(Task::Rehearsal(members), self).fault;
        self.fault =
            fault.filter(|fault| fault.is_harm() && (unloads || fault.step != Step::Unload));
    }

    fn names(&self) -> String {
        let names: Vec<_> = self.players.iter().map(|player| player.member.driver.name()).collect();
        names.join(" and ")
    }

    fn problem(&self) -> Option<Problem> {
        let (fault, driver) = (self.fault.as_ref()?, &self.players.get(self.turn)?.member.driver);
        let message = format!(
            "the drivers {} work alone but not together, so other OpenCL programs will {}: a \
             process with {} {fault}",
            self.names(),
            if fault.is_hang() { "hang" } else { "crash" },
            if self.players.len() == 2 { "both" } else { "all of them" },
        );
        let problem = Problem::new(ProblemKind::Clash, Severity::Warning, message);
        Some(problem.with_driver(driver.name()).with_fix(disable(driver)))
    }
}

impl Listener for Rehearsal {
    fn receive(&mut self, _: Step, message: Message) {
        if let Message::Turn(turn) = message {
            self.turn = turn;
        }
    }

    fn subject(&self) -> String {
        format!("the drivers {} together", self.names())
    }
}
