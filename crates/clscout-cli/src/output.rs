//! Standard output for results, and standard error for everything else.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write as _};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use clscout::text::{escape, escape_json, escape_lines};
use clscout::{Problem, ReasonKind, Selection, Severity};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use terminal_size::{Height, Width, terminal_size_of};

use crate::outcome::{Failure, Outcome};
use crate::wrap::{self, UNLIMITED};

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

const NARROWEST: usize = 40;

/// The `--json` option.
#[derive(Debug, clap::Args)]
pub struct Format {
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

/// A list for [`Output::json_lists`]. It holds each item as text, which keeps no machine alive and
/// takes a fraction of the memory of a tree of values.
#[derive(Default, Serialize)]
pub struct JsonList(Vec<Box<RawValue>>);

impl JsonList {
    pub fn push(&mut self, item: impl Serialize) -> Outcome<()> {
        // An item is two levels deep, and is written as it is.
        let text = to_json(&item)?.replace('\n', "\n    ");
        self.0.push(RawValue::from_string(text)?);
        Ok(())
    }
}

/// All JSON that the command makes goes through here, so that none of it can steer a terminal.
fn to_json(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(escape_json(&serde_json::to_string_pretty(value)?).into_owned())
}

/// Buffered standard output. `write!` and `writeln!` on it give an [`Outcome`].
pub struct Output {
    stdout: BufWriter<AutoStream<Stdout>>,
    colour: bool,
    width: usize,
}

impl Output {
    pub fn new() -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Without colour no escape is written, so there is nothing to strip.
        let choice = if colour { ColorChoice::Always } else { ColorChoice::AlwaysAnsi };
        let stdout = BufWriter::with_capacity(64 << 10, AutoStream::new(io::stdout(), choice));
        let width = (terminal_size_of(io::stdout()).map(columns))
            .or_else(width_in_environment)
            .or_else(|| assumed_width(&io::stdout()));
        Self { stdout, colour, width: width.unwrap_or(UNLIMITED).max(NARROWEST) }
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    /// `text` in `style`, where the output has colour.
    pub fn paint(&self, style: Style, text: impl Display) -> String {
        let style = if self.colour { style } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    /// How many columns text may take: the terminal's, or else `COLUMNS`, or else any number.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Whether the output goes to a pipe or a file, where nothing is wrapped or left out.
    pub fn is_unlimited(&self) -> bool {
        self.width == UNLIMITED
    }

    /// Writes a line, wrapped between words if it is too wide.
    pub fn line(&mut self, text: impl Display) -> Outcome<()> {
        writeln!(self, "{}", wrap::hanging(&text.to_string(), self.width))
    }

    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Outcome<()> {
        self.stream(|stdout| stdout.write_fmt(text))
    }

    /// Lends the stream to code that writes through `std::io`.
    pub fn stream(
        &mut self,
        write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>,
    ) -> Outcome<()> {
        write(&mut self.stdout).map_err(|error| Failure::of_output(&error))
    }

    pub fn json(&mut self, document: &impl Serialize) -> Outcome<()> {
        writeln!(self, "{}", to_json(document)?)
    }

    /// Writes a document of these lists under their keys, and then `problems`.
    pub fn json_lists(&mut self, lists: &[(&str, &JsonList)], problems: &[Problem]) -> Outcome<()> {
        let mut last = JsonList::default();
        problems.iter().try_for_each(|problem| last.push(problem))?;
        (serde_json::Serializer::pretty(&mut self.stdout))
            .collect_map(lists.iter().copied().chain([("problems", &last)]))
            .map_err(|error| Failure::of_output(&error.into()))?;
        writeln!(self)
    }

    /// Call it before writing to stderr, to keep the two in order on a terminal.
    pub fn flush(&mut self) -> Outcome<()> {
        self.stream(|stdout| stdout.flush())
    }
}

/// The width of a terminal that does not tell its size, such as a serial console. `None` for a pipe.
fn assumed_width(stream: &impl IsTerminal) -> Option<usize> {
    stream.is_terminal().then_some(80)
}

fn columns((Width(columns), _): (Width, Height)) -> usize {
    columns.into()
}

fn width_in_environment() -> Option<usize> {
    std::env::var("COLUMNS").ok()?.parse().ok().filter(|columns| *columns > 0)
}

pub fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD,
        Severity::Warning => CAUTION,
        _ => HEADING,
    }
}

/// Writes lines to stderr, wrapped if that is a terminal.
pub fn remark(text: impl Display) {
    let width =
        terminal_size_of(io::stderr()).map(columns).or_else(|| assumed_width(&io::stderr()));
    let width = width.unwrap_or(UNLIMITED).max(NARROWEST);
    let text = text.to_string();
    let lines: Vec<_> = text.split('\n').map(|line| wrap::hanging(line, width)).collect();
    write_to_stderr(lines.join("\n"));
}

/// Writes a command to stderr, on one line whatever the width, so that it can be pasted.
pub fn remark_fix(fix: &str) {
    write_to_stderr(format_args!("    fix: {}", escape(fix)));
}

/// Unlike `eprintln!`, it does not panic if stderr is closed or full.
fn write_to_stderr(text: impl Display) {
    let (mut stderr, mut line) = (anstream::stderr(), format!("{text}\n"));
    // The stream would write the pieces between styles one by one, and parallel jobs mix theirs.
    if stderr.current_choice() == anstream::ColorChoice::Never {
        line = anstream::adapter::strip_str(&line).to_string();
    }
    let _ = stderr.write_all(line.as_bytes());
}

/// Writes a message to stderr under the word for its severity.
pub fn report(severity: Severity, message: impl Display) {
    let style = style_of(severity);
    remark(format_args!("{style}{severity}:{style:#} {}", escape_lines(&message.to_string())));
}

/// Writes a problem and its fix to stderr, as no worse than `at_most`. A fix from a file may be
/// anything, and is not shown.
pub fn report_problem(problem: &Problem, at_most: Severity) {
    report(problem.severity().min(at_most), with_driver(problem, problem.message()));
    if let Some(fix) = problem.fix().filter(|_| problem.source().is_none()) {
        remark_fix(fix);
    }
}

/// Writes a note to stderr for each reason of these `kinds` against a device, after `lead`.
pub fn note_rejections(selection: &Selection, kinds: &[ReasonKind], lead: &str) {
    for rejection in selection.rejected() {
        for reason in rejection.reasons().iter().filter(|it| kinds.contains(&it.kind())) {
            report(Severity::Note, format_args!("{lead} {}: {reason}", rejection.device()));
        }
    }
}

/// A problem's `text`, escaped, and after the name of its driver unless it has that already.
pub fn with_driver(problem: &Problem, text: &str) -> String {
    match problem.driver().filter(|driver| !text.contains(driver)) {
        Some(driver) => format!("{}: {}", escape(driver), escape(text)),
        None => escape(text).into_owned(),
    }
}

/// Turns on `-v`.
pub fn log_steps() {
    let _ = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::DEBUG)
        .with_timer(tracing_subscriber::fmt::time::uptime())
        .with_target(false)
        .log_internal_errors(false)
        .with_writer(io::stderr)
        .try_init();
}
