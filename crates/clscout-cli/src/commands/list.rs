//! `clscout list`

use clscout::report::Survey;
use clscout::text::escape;
use clscout::{Device, Discovery, ProblemKind, Selector, Severity};

use crate::filter::{BareSelector, Filter, on_platform};
use crate::host::QUERY_TIMEOUT_HELP;
use crate::input::{Input, Machines};
use crate::outcome::Outcome;
use crate::output::{self, Format, JsonList, Output};
use crate::table::{Column, Table};
use crate::{sizes, survey};

/// List the devices, one row each (the default)
#[derive(Debug, clap::Args)]
#[command(mut_arg("timeout", |timeout| timeout.help(QUERY_TIMEOUT_HELP)))]
pub struct Args {
    #[command(flatten)]
    bare: BareSelector,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        self.input.host.skip_unloading();
        self.filter.add_words(&self.bare.words, "--from")?;
        let (selector, machines) = (self.filter.selector()?, self.input.machines()?);
        let print = if self.format.json { Self::json } else { Self::text };
        let survey = print(&self, out, machines, selector)?;
        out.flush()?;
        survey.machine().into_iter().for_each(tell_of_missing_gpus);
        survey::finish(&survey, out)
    }

    fn json(&self, out: &mut Output, machines: Machines, selector: Selector) -> Outcome<Survey> {
        // Of a fleet, the machines that `-d` leaves out are left out whole.
        let every_machine = self.filter.device.is_none() || !machines.is_fleet();
        let (mut platforms, mut devices) = (JsonList::default(), JsonList::default());
        let survey =
            survey::each_machine(machines, &self.input.host, selector, |machine, chosen| {
                if every_machine || !chosen.is_empty() {
                    machine.platforms().try_for_each(|platform| platforms.push(platform))?;
                }
                chosen.iter().try_for_each(|device| devices.push(device))
            })?;
        out.json_lists(&[("platforms", &platforms), ("devices", &devices)], survey.problems())?;
        Ok(survey)
    }

    fn text(&self, out: &mut Output, machines: Machines, selector: Selector) -> Outcome<Survey> {
        let fleet = machines.is_fleet();
        let mut columns = vec![
            Column::Left("INDEX"),
            Column::Elastic("NAME", 20),
            Column::Left("TYPE"),
            Column::Left("OPENCL"),
            Column::Right("UNITS"),
            Column::Right("MEMORY"),
            Column::Optional(if fleet { "DRIVER" } else { "PCI" }),
        ];
        if fleet {
            columns.insert(0, Column::Source);
        }
        let (mut rows, mut legend) = (Vec::new(), Vec::new());
        let survey =
            survey::each_machine(machines, &self.input.host, selector, |machine, chosen| {
                rows.extend(chosen.iter().map(|device| Row::of(device, fleet)));
                if !fleet && !chosen.is_empty() {
                    legend = self.legend(machine, &chosen);
                }
                Ok(())
            })?;
        let memories = sizes::in_one_form(&Vec::from_iter(rows.iter().map(|row| row.memory)));
        let mut table = Table::new(columns);
        for (row, memory) in rows.into_iter().zip(memories) {
            table.push(row.before_memory.into_iter().chain([memory, row.last]));
        }
        table.print(out)?;
        if !legend.is_empty() {
            writeln!(out)?;
        }
        legend.iter().try_for_each(|line| out.line(escape(line)))?;
        Ok(survey)
    }

    /// A line for each platform, with what its devices have in common.
    fn legend(&self, machine: &Discovery, chosen: &[Device]) -> Vec<String> {
        let is_cut_short =
            machine.problems().iter().any(|it| *it.kind() == ProblemKind::IncompleteReport);
        let mut lines = Vec::new();
        for platform in machine.platforms() {
            let devices = on_platform(chosen, &platform);
            let detail = if !devices.is_empty() {
                driver_versions(devices)
            } else if self.filter.device.is_some() {
                continue;
            } else if is_cut_short {
                ", no device in what was read".to_owned()
            } else {
                ", no device".to_owned()
            };
            let name = platform.name().unwrap_or_else(|| "(unnamed)".to_owned());
            lines.push(format!("Platform {}: {name}{detail}", platform.index()));
        }
        lines
    }
}

/// Where only the CPU is listed, people should not have to guess that their GPU was overlooked. With
/// no device at all, the causes are given anyway.
fn tell_of_missing_gpus(machine: &Discovery) {
    if machine.devices().next().is_none() {
        return;
    }
    let gpus = machine.gpus_without_opencl();
    let Some(first) = gpus.first() else { return };
    let mut text = first.name().unwrap_or_default();
    text.extend(first.pci_address().map(|address| format!(" at {address}")));
    let subject = match gpus.len() {
        1 => format!("the GPU {text} has"),
        count => format!("{count} GPUs, such as {text}, have"),
    };
    let place = if machine.source().is_some() { " on that machine" } else { "" };
    let note = format!("{subject} no OpenCL device; run `clscout doctor`{place} to see why");
    output::report(Severity::Note, escape(&note));
}

/// Such as `, driver 1.2 and 1.3`, or nothing where no version is known.
fn driver_versions(devices: &[Device]) -> String {
    let mut versions: Vec<_> = devices.iter().filter_map(Device::driver_version).collect();
    versions.sort();
    versions.dedup();
    if versions.is_empty() { String::new() } else { format!(", driver {}", versions.join(" and ")) }
}

/// The name, with the product's beside it where the driver names only the chip.
pub fn full_name(device: &Device) -> Option<String> {
    match (device.name(), device.board_name()) {
        (Some(name), Some(board)) if name != board => Some(format!("{name} ({board})")),
        (name, board) => name.or(board),
    }
}

/// A device's cells. How its memory is written depends on the other rows.
struct Row {
    before_memory: Vec<String>,
    memory: Option<u64>,
    last: String,
}

impl Row {
    fn of(device: &Device, fleet: bool) -> Self {
        let cells = [
            Some(device.index().to_string()),
            full_name(device),
            device.device_type().map(|device_type| device_type.to_string()),
            device.opencl_version().map(|version| version.to_string()),
            device.compute_units().map(|units| units.to_string()),
        ];
        let source = device.source().filter(|_| fleet).map(str::to_owned);
        let address = device.pci_address().map(|address| address.to_string());
        Self {
            before_memory: source.into_iter().chain(cells.map(Option::unwrap_or_default)).collect(),
            memory: device.memory(),
            last: if fleet { device.driver_version() } else { address }.unwrap_or_default(),
        }
    }
}
