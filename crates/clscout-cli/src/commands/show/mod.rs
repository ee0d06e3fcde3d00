//! `clscout show`

mod deep;
mod page;

use clscout::text::escape;
use clscout::{Device, Discovery, Severity};

use super::snapshot::{Taken, take};
use crate::filter::{Filter, on_platform};
use crate::host::Host;
use crate::input::Input;
use crate::outcome::Outcome;
use crate::output::{self, Format, Output};
use crate::survey;
use page::Page;

/// Show every property of each device, grouped, in readable units
#[derive(Debug, clap::Args)]
pub struct Args {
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
        if self.format.json {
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
        let mut page = Page::new(out);
        for mut machine in machines {
            if self.deep {
                machine = deepen(&self.input.host, &machine, &selector.filter(&machine));
            }
            let chosen = survey::add(&mut survey, &self.input.host, &machine);
            self.machine(&mut page, &machine, &chosen, fleet)?;
        }
        survey::finish(&survey, out)
    }

    fn machine(
        &self,
        page: &mut Page,
        machine: &Discovery,
        chosen: &[Device],
        fleet: bool,
    ) -> Outcome<()> {
        let whole = self.filter.device.is_none();
        if let Some(source) = machine.source().filter(|_| fleet)
            && (!chosen.is_empty() || (whole && machine.platforms().len() > 0))
        {
            page.title(&format!("Source {}", escape(source)))?;
        }
        for platform in machine.platforms() {
            let ours = on_platform(chosen, &platform);
            if whole || !ours.is_empty() {
                page.platform(&platform)?;
            }
            for device in ours {
                page.device(device)?;
                if self.deep {
                    deep::print(page, device.deep())?;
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
