//! `clscout show`

mod deep;
mod page;

use clscout::text::escape;
use clscout::{Device, Discovery, Severity};

use super::snapshot::{Taken, take};
use crate::choice::{Choice, on_platform};
use crate::host::Host;
use crate::outcome::Outcome;
use crate::output::{self, Format, Output};
use crate::source::Source;
use crate::survey::Survey;
use page::Page;

/// Show every property of each device, grouped, in readable units
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Open each device, to add its image formats and kernel work-group multiple
    #[arg(long)]
    deep: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        if self.format.json {
            let Taken { snapshot, survey, .. } = take(&self.source, &self.choice, self.deep)?;
            write!(out, "{snapshot}")?;
            return survey.finish(out);
        }
        let selector = self.choice.selector()?;
        let mut survey = Survey::new(selector.clone(), self.source.is_fleet());
        let mut page = Page::new(out);
        for mut machine in self.source.machines()? {
            if self.deep {
                machine = deepen(&self.source.host, &machine, &selector.filter(&machine));
            }
            let chosen = selector.filter(&machine);
            survey.add(&self.source.host, &machine, !chosen.is_empty());
            self.machine(&mut page, &machine, &chosen)?;
        }
        survey.finish(out)
    }

    fn machine(&self, page: &mut Page, machine: &Discovery, chosen: &[Device]) -> Outcome<()> {
        let whole = self.choice.device.is_none();
        if let Some(source) = machine.source().filter(|_| self.source.is_fleet())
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
    let is_shallow = |device: &Device| {
        device.deep().image_formats().is_none() && device.deep().errors().next().is_none()
    };
    if let Some(source) = machine.source().filter(|_| chosen.iter().any(is_shallow)) {
        let note = "has no image formats; `clscout snapshot --deep` on that machine saves them";
        output::report(Severity::Note, format_args!("{} {note}", escape(source)));
    }
    host.options().deepen(machine, chosen.iter().cloned())
}
