//! Goes through a command's machines, and prints what was wrong or missing.

use clscout::report::{Survey, Verdict};
use clscout::text::escape;
use clscout::{Device, Discovery, Selector, Severity};

use crate::filter::Filter;
use crate::host::Host;
use crate::input::Machines;
use crate::outcome::{Outcome, Status};
use crate::output::{self, Output};

pub fn start(machines: &Machines, selector: Selector) -> Survey {
    if machines.is_fleet() { Survey::of_fleet(selector) } else { Survey::of_one(selector) }
}

/// Calls `each` with every machine and its devices that match. A fleet is not kept in
/// memory, so `each` should keep no device.
pub fn each_machine(
    machines: Machines,
    host: &Host,
    selector: Selector,
    mut each: impl FnMut(&Discovery, Vec<Device>) -> Outcome<()>,
) -> Outcome<Survey> {
    let mut survey = start(&machines, selector);
    for machine in machines {
        let devices = add(&mut survey, host, &machine);
        each(&machine, devices)?;
    }
    Ok(survey)
}

/// This machine and its devices that match `-d`, for a command that opens them.
pub fn this_machine(host: &mut Host, filter: &Filter) -> Outcome<(Survey, Discovery, Vec<Device>)> {
    let mut survey = Survey::of_one(filter.selector()?);
    host.share_one_deadline();
    let machine = host.discover();
    let devices = add(&mut survey, host, &machine);
    Ok((survey, machine, devices))
}

/// Counts a machine in, and returns its devices that match.
pub fn add(survey: &mut Survey, host: &Host, machine: &Discovery) -> Vec<Device> {
    let devices = survey.selector().filter(machine);
    survey.add(machine, &host.problems_of(machine), !devices.is_empty());
    devices
}

/// Prints the problems on stderr, and why nothing was chosen if so.
pub fn finish(survey: &Survey, out: &mut Output) -> Outcome {
    out.flush()?;
    let verdict = survey.verdict();
    let has_device = matches!(verdict, Verdict::Chosen | Verdict::NoMatch(_));
    let at_most = if has_device { Severity::Warning } else { Severity::Error };
    survey.problems().iter().for_each(|problem| output::report_problem(problem, at_most));
    match verdict {
        Verdict::Chosen => return Ok(Status::Done),
        Verdict::Unreadable => return Ok(Status::Code(2)),
        Verdict::NoMatch(rejected) => {
            output::report(
                Severity::Error,
                format_args!("no device matches `{}`", survey.selector()),
            );
            rejected.iter().for_each(output::remark);
        }
        Verdict::NoDevice(machine) => match machine.source() {
            Some(file) => output::remark(format_args!("{} has no OpenCL device.", escape(file))),
            None => output::remark("No OpenCL device was found. Run `clscout doctor` to see why."),
        },
        _ => output::remark("None of the machines has an OpenCL device."),
    }
    Ok(Status::No)
}
