//! `clscout show`

use clscout::text::escape;
use clscout::{Code, Device, Error, Field, Object, Platform, Property, Silence, Value};

use crate::choice::Choice;
use crate::outcome::Outcome;
use crate::output::{Format, HEADING, Output};
use crate::source::Source;
use crate::survey::Survey;

const LABEL_WIDTH: usize = 40;

/// The keys that say something which no single property does.
const KEYS: [(&str, &str); 4] = [
    ("id", "Id"),
    ("pci", "PCI address"),
    ("free_memory", "Free memory"),
    ("same_hardware_as", "Same hardware as"),
];

/// Show every property of each device, grouped, in readable units
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let mut page = Page { out, started: false };
        let survey = Survey::run(&self.source, &self.choice, |machine, chosen| {
            let whole = self.choice.device.is_none();
            if let Some(source) = machine.source().filter(|_| self.source.is_fleet())
                && (whole || !chosen.is_empty())
            {
                page.title(&format!("Source {}", escape(source)))?;
            }
            for platform in machine.platforms() {
                let is_ours = |device: &&Device| device.index().platform() == platform.index();
                if whole || chosen.iter().any(|device| is_ours(&device)) {
                    page.platform(&platform)?;
                }
                chosen.iter().filter(is_ours).try_for_each(|device| page.device(device))?;
            }
            Ok(())
        })?;
        survey.finish(out)
    }
}

struct Page<'a> {
    out: &'a mut Output,
    started: bool,
}

impl Page<'_> {
    fn platform(&mut self, platform: &Platform) -> Outcome<()> {
        self.title(&format!("Platform {platform}"))?;
        for property in Property::all().filter(|property| property.object() == Object::Platform) {
            if let Some(text) = describe(property, platform.value(property)) {
                self.row(property.label(), &text)?;
            }
        }
        self.row("Devices", &platform.devices().len().to_string())
    }

    fn device(&mut self, device: &Device) -> Outcome<()> {
        self.title(&format!("Device {device}"))?;
        for (key, label) in KEYS {
            let field: Field = key.parse()?;
            let text = field.read(device).map(|value| field.format(&value)).unwrap_or_default();
            if !text.is_empty() {
                self.row(label, &text)?;
            }
        }
        let mut group = None;
        for property in Property::all().filter(|property| property.object() == Object::Device) {
            let Some(text) = describe(property, device.value(property)) else { continue };
            if group.replace(property.group()) != Some(property.group()) {
                writeln!(self.out, "  {}", self.out.paint(HEADING, property.group()))?;
            }
            self.row(property.label(), &text)?;
        }
        Ok(())
    }

    fn title(&mut self, title: &str) -> Outcome<()> {
        let gap = if std::mem::replace(&mut self.started, true) { "\n" } else { "" };
        writeln!(self.out, "{gap}{}", self.out.paint(HEADING, title))
    }

    fn row(&mut self, label: &str, text: &str) -> Outcome<()> {
        let first = format!("    {label:LABEL_WIDTH$} ");
        let rest = " ".repeat(LABEL_WIDTH + 5);
        let layout = textwrap::Options::new(self.out.width())
            .initial_indent(&first)
            .subsequent_indent(&rest)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .break_words(false);
        writeln!(self.out, "{}", textwrap::fill(&escape(text), layout))
    }
}

/// A value or a failure in words, or `None` for a property that the object does not have.
fn describe(property: &Property, value: clscout::Result<Value>) -> Option<String> {
    match value {
        Ok(Value::Text(text)) if text.is_empty() => Some("(empty)".to_owned()),
        Ok(value) => Some(property.format(&value)),
        Err(Error::Unsupported { .. } | Error::Unanswered { reason: Silence::NotRecorded, .. }) => {
            None
        }
        Err(Error::Call { code: Code::INVALID_VALUE, .. }) => {
            Some("(refused by the driver)".to_owned())
        }
        Err(Error::Call { code, .. }) => Some(format!("(failed with {code})")),
        Err(Error::Unanswered { reason, .. }) => Some(format!("({reason})")),
        Err(error) => Some(format!("({error})")),
    }
}
