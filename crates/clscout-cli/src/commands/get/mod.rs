//! `clscout get`

mod names;

use clscout::text::escape;
use clscout::{Device, Field};
use serde_json::{Map, to_value};

use crate::filter::{Filter, USE_THE_OPTION, is_selector};
use crate::host::QUERY_TIMEOUT_HELP;
use crate::input::Input;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{Format, JsonList, Output};
use crate::survey;

const EXAMPLES: &str = "\
Examples:
  clscout get name memory
  clscout get -d gpu index CL_DEVICE_MAX_WORK_GROUP_SIZE extensions --json
  clscout get --list | grep -i memory";

/// Print chosen properties, one line per device
///
/// Values are separated by tabs and are in the driver's own unit, with - where a device has none.
/// With several machines, each line starts with its source.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("timeout", |timeout| timeout.help(QUERY_TIMEOUT_HELP)))]
pub struct Args {
    /// A key such as memory, pci or temperature, or an OpenCL query with or without CL_DEVICE_
    #[arg(value_name = "NAME", required_unless_present = "list")]
    names: Vec<String>,
    /// List every NAME with its meaning instead
    #[arg(long, conflicts_with_all = ["names", "device", "from"])]
    list: bool,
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
        if self.list {
            return names::print(out, self.format.json).map(|()| Status::Done);
        }
        let mut fields: Vec<_> =
            self.names.iter().map(|name| field(name)).collect::<Outcome<_>>()?;
        let (selector, machines) = (self.filter.selector()?, self.input.machines()?);
        if machines.is_fleet() && !self.names.iter().any(|n| n.eq_ignore_ascii_case("source")) {
            self.names.insert(0, "source".to_owned());
            fields.insert(0, "source".parse()?);
        }
        let mut objects = JsonList::default();
        let survey = survey::each_machine(machines, &self.input.host, selector, |_, chosen| {
            for device in chosen {
                if self.format.json {
                    let mut object = Map::new();
                    for (name, field) in self.names.iter().zip(&fields) {
                        object.insert(name.clone(), to_value(field.read(&device).ok())?);
                    }
                    objects.push(object)?;
                } else {
                    let cells: Vec<_> = fields.iter().map(|field| cell(*field, &device)).collect();
                    writeln!(out, "{}", cells.join("\t"))?;
                }
            }
            Ok(())
        })?;
        if self.format.json {
            out.json_lists(&[("devices", &objects)], survey.problems())?;
        }
        survey::finish(&survey, out)
    }
}

fn field(name: &str) -> Outcome<Field> {
    name.parse().map_err(|unknown| {
        let help = match is_selector(name) {
            true => format!("{USE_THE_OPTION}, and `clscout get --list` lists the names"),
            false => "`clscout get --list` lists the names".to_owned(),
        };
        Failure::new(format_args!("{unknown}\nhelp: {help}"))
    })
}

fn cell(field: Field, device: &Device) -> String {
    match field.read(device).map(|value| value.to_string()) {
        Ok(text) if !text.is_empty() => escape(&text).into_owned(),
        Ok(_) => "-".to_owned(),
        Err(error) => {
            tracing::debug!("{}: {error}", device.index());
            "-".to_owned()
        }
    }
}
