//! `clscout check`

mod json;
mod line;
mod page;

use std::path::{Path, PathBuf};

use clscout::check::{self, Assessment, Requirements};
use clscout::doctor::Doctor;
use clscout::{DeviceType, Discovery, Problem, ProblemKind, Severity};
use serde_json::json;

use crate::filter::{Filter, USE_THE_OPTION, is_selector};
use crate::input::Input;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{Format, JsonList, Output};
use crate::table::{Column, Table};

const EXAMPLES: &str = "\
Examples:
  clscout check darktable                  will it use my GPU, and if not, why?
  clscout check hashcat --from theirs.txt  the same for a pasted report
  clscout check ./needs.toml               your own program's requirements
  clscout check -d 'gpu and memory >= 40GB' --count 8
                                           a node's health check";

const DEVICE_HELP: &str = "Count only the devices that match [default: any with a program, \
                           otherwise 'gpu or accelerator else any']";

/// Say whether a program can use this machine's devices, or whether a node has its cards
///
/// With a program, it says which devices that can use, what each other one misses, and how to fix
/// a missing driver. Without one, or for several machines, it prints one line for each machine.
/// The exit status is 0 only if every machine passes.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("device", |it| it.help(DEVICE_HELP)))]
pub struct Args {
    /// A program of --list, or a requirement file
    #[arg(value_name = "PROGRAM|FILE")]
    program: Option<PathBuf>,
    /// List the programs whose requirements are built in
    #[arg(long, conflicts_with_all = ["program", "count", "working", "device", "from"])]
    list: bool,
    /// Need at least this many physical cards [default: 1, or the file's count]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    count: Option<usize>,
    /// Each card must also open and run a tiny kernel now; not with --from
    #[arg(long)]
    working: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    format: Format,
}

/// One machine, what the check found, and what the doctor has to add.
struct Checked {
    machine: Discovery,
    assessment: Assessment,
    /// The doctor's problems, where it was asked. Their fixes are never a file's own.
    advice: Vec<Problem>,
    /// The machine's own problems, where it was not.
    problems: Vec<Problem>,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        if self.list {
            return self.list(out);
        }
        if self.working {
            self.input.prepare_trials()?;
        } else {
            self.input.host.share_one_deadline();
        }
        let requirements = self.requirements()?;
        let machines = self.input.machines()?;
        let is_page = self.program.is_some() && !machines.is_fleet();

        let (mut entries, mut problems) = (JsonList::default(), Vec::new());
        let (mut all_ok, mut any_readable) = (true, false);
        for machine in machines {
            let checked = self.check(&requirements, machine, is_page);
            all_ok &= checked.assessment.ok;
            any_readable |= checked.machine.read_error().is_none();
            if self.format.json {
                entries.push(json::machine(&checked)?)?;
                problems.extend(checked.advice.into_iter().chain(checked.problems));
            } else if is_page {
                page::print(out, &self.title(&requirements), requirements.note(), &checked)?;
            } else {
                line::print(out, &checked)?;
            }
        }
        if self.format.json {
            out.json_lists(&[("machines", &entries)], &problems)?;
        }
        Ok(match (any_readable, all_ok) {
            (false, _) => Status::Code(2),
            (true, false) => Status::No,
            (true, true) => Status::Done,
        })
    }

    fn requirements(&self) -> Outcome<Requirements> {
        let requirements = match &self.program {
            Some(program) => read(program)?,
            None => Requirements::default(),
        };
        let requirements = requirements.devices(match (&self.program, &self.filter.device) {
            // The processor must not make up for a card that is lost.
            (None, None) => "gpu or accelerator else any".parse()?,
            _ => self.filter.selector()?,
        });
        Ok(self.count.into_iter().fold(requirements, Requirements::count))
    }

    /// What the page calls the program.
    fn title(&self, requirements: &Requirements) -> String {
        let typed = self.program.as_deref().unwrap_or(Path::new("")).to_string_lossy();
        let name = requirements.name().unwrap_or(&typed);
        match requirements.version() {
            Some(version) => format!("{name} ({version})"),
            None => name.to_owned(),
        }
    }

    fn check(&self, requirements: &Requirements, machine: Discovery, is_page: bool) -> Checked {
        let options = self.input.host.options();
        let assessment = match self.working {
            true => requirements.check_working(&machine, &options),
            false => requirements.check(&machine),
        };
        // A program that gets by on the processor still deserves to hear of the GPU that it lacks.
        let lacks_gpu = self.program.is_some() && !machine.gpus_without_opencl().is_empty();
        if machine.read_error().is_some() || !(lacks_gpu || is_short(&assessment)) {
            let problems = machine.problems().to_vec();
            return Checked { machine, assessment, advice: Vec::new(), problems };
        }
        let mut advice = Doctor::new(options).advise(&machine);
        // That a file is no bug report matters only to one who asks why it shows no GPU.
        if !is_page || machine.devices_of_type(DeviceType::Gpu).next().is_some() {
            advice.retain(|it| {
                *it.kind() != ProblemKind::IncompleteReport || it.severity() > Severity::Note
            });
        }
        Checked { machine, assessment, advice, problems: Vec::new() }
    }

    fn list(&self, out: &mut Output) -> Outcome {
        let mut table = Table::new([
            Column::Left("PROGRAM"),
            Column::Left("VERSION"),
            Column::Elastic("READ FROM", 20),
        ]);
        let mut entries = JsonList::default();
        for name in check::programs() {
            let program = Requirements::of_program(name)?;
            let (version, source) = (program.version(), program.source());
            entries.push(json!({ "name": name, "version": version, "source": source }))?;
            table.push([Some(name), version, source].map(|it| it.unwrap_or_default().to_owned()));
        }
        match self.format.json {
            true => out.json_lists(&[("programs", &entries)], &[])?,
            false => table.print(out)?,
        }
        Ok(Status::Done)
    }
}

/// A shipped program's name wins over a file of that name, which is most likely the program itself.
fn read(program: &Path) -> Outcome<Requirements> {
    let is_path = program.components().count() > 1
        || program.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    match Requirements::of_program(&program.to_string_lossy()) {
        Ok(requirements) => Ok(requirements),
        Err(_) if is_path || program.is_file() => Requirements::read(program).map_err(|error| {
            match check::programs().find(|name| program.ends_with(name)) {
                Some(name) => {
                    Failure::new(format_args!("{error}\nhelp: try `clscout check {name}`"))
                }
                None => error.into(),
            }
        }),
        Err(unknown) if is_selector(&program.to_string_lossy()) => {
            Err(Failure::new(format_args!("{unknown}\nhelp: {USE_THE_OPTION}")))
        }
        Err(unknown) => Err(unknown.into()),
    }
}

/// Whether another device could help, and so a driver may be at fault.
fn is_short(assessment: &Assessment) -> bool {
    assessment.cards < assessment.needed
}

fn count(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|count| *count > 0).ok_or("expected a whole number from 1")
}
