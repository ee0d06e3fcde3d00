//! `clscout show`

mod brief;
mod deep;
pub(super) mod groups;
mod page;
mod properties;

use clscout::text::escape;
use clscout::{Device, Discovery, Group, Severity};

use super::snapshot::{Taken, take};
use crate::filter::{Filter, on_platform};
use crate::host::Host;
use crate::input::Input;
use crate::outcome::{Failure, Outcome};
use crate::output::{self, Format, Output};
use crate::survey;
use groups::Groups;
use page::Page;

const EXAMPLES: &str = "\
Examples:
  clscout show --brief         one screen for each kind of device
  clscout show 0:0             everything about one device
  clscout show memory images   two groups of every device";

const JSON_HELP: &str = "Print one machine in the format of `clscout snapshot`";

/// Show every property of each device, grouped, in readable units
#[derive(Debug, clap::Args)]
#[command(after_help = format!("Groups: {}.\n\n{EXAMPLES}", groups::names().join(", ")))]
#[command(mut_arg("json", |json| json.help(JSON_HELP)))]
pub struct Args {
    /// Show only these groups. Any other words are a selector, as after -d
    #[arg(value_name = "GROUP|SELECTOR")]
    words: Vec<String>,
    /// Show only the main facts, and identical devices as one
    #[arg(long, conflicts_with = "deep")]
    brief: bool,
    /// Open each device, to add its image formats and kernel work-group multiple
    #[arg(long)]
    deep: bool,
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
        let (groups, selector) = groups::split(&self.words)?;
        self.filter.add_words(&selector, "--from")?;
        if self.brief && !groups.is_all() {
            return Err(Failure::new("--brief has no groups; give one or the other"));
        }
        if self.format.json {
            if self.brief || !groups.is_all() {
                return Err(Failure::new(
                    "--json prints a whole snapshot, so it takes neither --brief nor groups\n\
                     help: use `clscout list --json`, or `clscout get --json NAME...`",
                ));
            }
            let Taken { snapshot, survey, .. } = take(&mut self.input, &self.filter, self.deep)?;
            write!(out, "{snapshot}")?;
            return survey::finish(&survey, out);
        }
        let selector = self.filter.selector()?;
        if self.deep {
            self.input.host.share_one_deadline();
        }
        let machines = self.input.machines()?;
        let fleet = machines.is_fleet();
        let mut survey = survey::start(&machines, selector.clone());
        let mut page = if self.brief { Page::brief(out) } else { Page::full(out) };
        for mut machine in machines {
            if self.deep {
                machine = deepen(&self.input.host, &machine, &selector.filter(&machine));
            }
            let chosen = survey::add(&mut survey, &self.input.host, &machine);
            self.machine(&mut page, &machine, &chosen, &groups, fleet)?;
        }
        survey::finish(&survey, out)
    }

    fn machine(
        &self,
        page: &mut Page,
        machine: &Discovery,
        chosen: &[Device],
        groups: &Groups,
        fleet: bool,
    ) -> Outcome<()> {
        let shows_platforms = !self.brief && groups.has(Group::Platform);
        let whole = shows_platforms && self.filter.device.is_none();
        if let Some(source) = machine.source().filter(|_| fleet)
            && (!chosen.is_empty() || (whole && machine.platforms().len() > 0))
        {
            page.title(&format!("Source {}", escape(source)))?;
        }
        if self.brief {
            return brief::print(page, chosen);
        }
        for platform in machine.platforms() {
            let ours = on_platform(chosen, &platform);
            if whole || (shows_platforms && !ours.is_empty()) {
                let with_extensions = if groups.has(Group::Extensions) { ours } else { &[] };
                properties::platform(page, &platform, with_extensions)?;
            }
            for device in ours.iter().filter(|_| groups.has_any_of_devices()) {
                properties::device(page, device, groups)?;
                if self.deep {
                    deep::print(page, device.deep(), groups)?;
                }
            }
        }
        Ok(())
    }
}

/// What `--deep` does. A file has only what it was saved with.
pub fn deepen(host: &Host, machine: &Discovery, chosen: &[Device]) -> Discovery {
    if let Some(source) = machine.source()
        && chosen.iter().any(is_shallow)
    {
        let note = "has no image formats; `clscout snapshot --deep` on that machine saves them";
        output::report(Severity::Note, format_args!("{} {note}", escape(source)));
    }
    host.options().deepen(machine, chosen.iter().cloned())
}

/// Whether the device was saved without `--deep`.
fn is_shallow(device: &Device) -> bool {
    device.deep().image_formats().is_none() && device.deep().errors().next().is_none()
}
