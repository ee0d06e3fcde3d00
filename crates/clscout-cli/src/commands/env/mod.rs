//! `clscout env`

mod syntax;

use std::collections::BTreeMap;

use clscout::run::{self, Environment};
use clscout::text::escape;
use clscout::{Device, Discovery, Selector};
use serde_json::json;

use crate::choice::{Choice, Chosen};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::{Format, Output};
use syntax::Syntax;

const AFTER_HELP: &str = "\
Examples:
  eval \"$(clscout env -d 'gpu else cpu')\"   for this shell and what it starts
  clscout env -d gpu --format systemd       for the [Service] section of a unit
  clscout env -d gpu --format desktop       for the start of an Exec line";

/// The variables to set, and with `None` those to remove.
type Variables<'a> = BTreeMap<&'a str, Option<&'a str>>;

/// Print the variables that make a program see only the chosen, or the recorded, devices
///
/// They are those that `clscout run` would set. The files that they name are kept under
/// $XDG_STATE_HOME, or ~/.local/state, and outlast a reboot. Linux only.
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// What is to read the variables
    #[arg(long = "format", value_name = "FORMAT", default_value = "shell")]
    #[arg(conflicts_with = "json")]
    syntax: Syntax,
    /// Hide broken drivers only. It is for the Python module, which comes with its own copy of the
    /// command, and so is no part of the command's interface.
    #[arg(long, hide = true, conflicts_with = "from")]
    keep_others: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> Outcome {
        if !cfg!(target_os = "linux") {
            return Err(run::Error::Unsupported.into());
        }
        let (machine, given) = self.choice.discover()?;
        let selected = self.choice.select(&machine, given.as_ref());
        let chosen = self.choice.review(machine, given, selected)?;
        let status = chosen.report(out)?;
        if status != Status::Done {
            return self.print(out, &chosen, &[], &Variables::new()).map(|()| status);
        }
        let environment = match chosen.selection.best() {
            Some(best) if self.keep_others => {
                Environment::showing(&sound_beside(&chosen.machine, best)?)?
            }
            _ => chosen.environment()?,
        };
        let environment = self.choice.complete(environment.persist()?);
        self.print(out, &chosen, chosen.selection.devices(), &as_text(&environment)?)?;
        Ok(Status::Done)
    }

    fn print(
        &self,
        out: &mut Output,
        chosen: &Chosen,
        devices: &[Device],
        variables: &Variables<'_>,
    ) -> Outcome<()> {
        if !self.format.json {
            return self.syntax.lines(variables).iter().try_for_each(|it| writeln!(out, "{it}"));
        }
        out.json(&json!({
            "variables": variables,
            "devices": devices,
            "rejected": chosen.selection.rejected(),
            "problems": chosen.survey.problems(),
        }))
    }
}

/// Every device, in the loader's order, of the platforms that can be loaded beside `device`.
fn sound_beside(machine: &Discovery, device: &Device) -> Outcome<Vec<Device>> {
    // Naming the device makes its driver win a clash.
    let selector: Selector = format!("{} or any", device.index()).parse()?;
    let sound = run::select(machine, Some(&selector));
    let platforms: Vec<_> = sound.devices().iter().map(|it| it.index().platform()).collect();
    Ok(machine.devices().filter(|it| platforms.contains(&it.index().platform())).collect())
}

/// Units and desktop files hold only printable text, and the output may go to a terminal.
fn as_text(environment: &Environment) -> Outcome<Variables<'_>> {
    let mut variables = Variables::new();
    for (name, value) in environment.variables() {
        let text = value.and_then(|it| it.to_str()).filter(|text| escape(text) == *text);
        if let (Some(value), None) = (value, text) {
            let value = escape(&value.to_string_lossy()).into_owned();
            return Err(Failure::new(format_args!(
                "{name} would be `{value}`, which is not printable UTF-8; use `clscout run`"
            )));
        }
        variables.insert(name, text);
    }
    Ok(variables)
}
