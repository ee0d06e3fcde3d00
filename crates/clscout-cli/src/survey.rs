//! Goes through a command's machines, and reports what was wrong or missing.

use clscout::text::escape;
use clscout::{Device, Discovery, Problem, ProblemKind, Selection, Selector, Severity};

use crate::choice::Choice;
use crate::diagnosis;
use crate::host::Host;
use crate::outcome::{Outcome, Status};
use crate::output::{self, Output};
use crate::source::Source;

/// The problems met on the way, and whether any device was chosen.
pub struct Survey {
    pub problems: Vec<Problem>,
    /// How the one machine was ranked, where the selector alone would not tell.
    pub selection: Option<Selection>,
    selector: Selector,
    fleet: bool,
    /// The machine, unless it is one of a fleet.
    machine: Option<Discovery>,
    any_device: bool,
    any_chosen: bool,
    any_readable: bool,
}

impl Survey {
    /// Calls `each` with every machine and its devices that match `-d`. A fleet is not kept in
    /// memory, so `each` should keep no device.
    pub fn run(
        source: &Source,
        choice: &Choice,
        mut each: impl FnMut(&Discovery, Vec<Device>) -> Outcome<()>,
    ) -> Outcome<Self> {
        let mut survey = Self::new(choice.selector()?, source.is_fleet());
        for machine in source.machines()? {
            let devices = survey.selector.filter(&machine);
            survey.add(&source.host, &machine, !devices.is_empty());
            each(&machine, devices)?;
        }
        Ok(survey)
    }

    /// This machine and its devices that match `-d`, for a command that opens them.
    pub fn of_host(host: &Host, choice: &Choice) -> Outcome<(Self, Discovery, Vec<Device>)> {
        let mut survey = Self::new(choice.selector()?, false);
        let machine = host.discover();
        let devices = survey.selector.filter(&machine);
        survey.add(host, &machine, !devices.is_empty());
        Ok((survey, machine, devices))
    }

    pub fn new(selector: Selector, fleet: bool) -> Self {
        let (any_device, any_chosen, any_readable) = (false, false, false);
        Self {
            problems: Vec::new(),
            selection: None,
            selector,
            fleet,
            machine: None,
            any_device,
            any_chosen,
            any_readable,
        }
    }

    /// Counts a machine in, and says whether a device of it was chosen.
    pub fn add(&mut self, host: &Host, machine: &Discovery, chosen: bool) {
        let has_device = machine.devices().next().is_some();
        let unreadable = |problem: &Problem| *problem.kind() == ProblemKind::UnreadableFile;
        self.any_device |= has_device;
        self.any_chosen |= chosen;
        self.any_readable |= !machine.problems().iter().any(unreadable);
        match machine.source() {
            None if !has_device => self.problems.extend(diagnosis::causes(host, machine)),
            Some(source) if self.fleet => {
                self.problems
                    .extend(machine.problems().iter().map(|problem| naming(source, problem)));
            }
            _ => self.problems.extend_from_slice(machine.problems()),
        }
        self.machine = (!self.fleet).then(|| machine.clone());
    }

    /// Reports the problems on stderr, and why nothing was chosen if so.
    pub fn finish(self, out: &mut Output) -> Outcome {
        out.flush()?;
        let at_most = if self.any_device { Severity::Warning } else { Severity::Error };
        self.problems.iter().for_each(|problem| output::report_problem(problem, at_most));
        if self.any_chosen {
            return Ok(Status::Done);
        }
        match &self.machine {
            _ if !self.any_readable => return Ok(Status::Code(2)),
            _ if self.any_device => {
                output::report(
                    Severity::Error,
                    format_args!("no device matches `{}`", self.selector),
                );
                let ranked = || self.machine.as_ref().map(|machine| self.selector.rank(machine));
                let selection = self.selection.or_else(ranked);
                selection.iter().flat_map(Selection::rejected).for_each(output::remark);
            }
            Some(machine) => match machine.source() {
                Some(source) => {
                    output::remark(format_args!("{} has no OpenCL device.", escape(source)))
                }
                None => {
                    output::remark("No OpenCL device was found. Run `clscout doctor` to see why.")
                }
            },
            None => output::remark("None of the machines has an OpenCL device."),
        }
        Ok(Status::No)
    }
}

/// The problem, with its message made to name the file that it is from.
fn naming(source: &str, problem: &Problem) -> Problem {
    let prefix = format!("{source}: ");
    if problem.message().starts_with(&prefix) {
        return problem.clone();
    }
    let message = prefix + problem.message();
    let named = Problem::new(problem.kind().clone(), problem.severity(), message);
    let named = problem.driver().into_iter().fold(named, Problem::with_driver);
    problem.fix().into_iter().fold(named, Problem::with_fix)
}
