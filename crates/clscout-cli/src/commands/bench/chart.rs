//! The figures as a table with bars.
//!
//! A bar's length is a speed, as a share of the fastest on its scale. Figures that can be compared,
//! such as the four transfers, share one scale. A latency is inverted, so that longer is always
//! faster. Before the bar stands the figure's share of the hardware's limit, where that is known.

use anstyle::AnsiColor;
use clscout::bench::{Figure, Report};
use unicode_width::UnicodeWidthStr;

use crate::outcome::Outcome;
use crate::output::{CAUTION, FAINT, HEADING, Output};
use crate::table::{Column, Table};

/// One colour for each device, in turn.
const COLOURS: [AnsiColor; 5] =
    [AnsiColor::Cyan, AnsiColor::Yellow, AnsiColor::Magenta, AnsiColor::Green, AnsiColor::Blue];
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
const UNIT_WIDTH: usize = "GFLOPS".len();
const WIDEST_BAR: usize = 60;
/// The columns from which a share is followed by the limit itself.
const ROOM_FOR_LIMITS: usize = 80;
const GAP: &str = "  ";

/// Figures whose bars share a scale.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Arithmetic,
    Transfer,
    Alone(Figure),
}

impl Scale {
    fn of(figure: Figure) -> Self {
        use Figure as F;
        match figure {
            F::Fp32 | F::Fp64 | F::Fp16 | F::Int32 => Self::Arithmetic,
            F::UploadPageable | F::DownloadPageable | F::UploadPinned | F::DownloadPinned => {
                Self::Transfer
            }
            other => Self::Alone(other),
        }
    }
}

/// Prints the devices, then a row for each of `figures` on each device that gave any.
pub fn print(out: &mut Output, reports: &[Report], figures: &[Figure]) -> Outcome<()> {
    devices(reports).print(out)?;
    let reports: Vec<&Report> =
        reports.iter().filter(|report| report.figures().len() > 0).collect();
    let figures: Vec<Figure> =
        Figure::ALL.iter().copied().filter(|f| figures.contains(f)).collect();
    let widths = Widths::new(&reports, &figures, out.width());
    for group in figures.chunk_by(|a, b| Scale::of(*a) == Scale::of(*b)) {
        let measured = reports.iter().flat_map(|report| report.figures());
        let fastest = measured.filter(|(f, _)| group.contains(f)).map(speed).fold(0.0, f64::max);
        writeln!(out)?;
        for &figure in group {
            for (at, report) in reports.iter().enumerate() {
                let label = if at == 0 { figure.to_string() } else { String::new() };
                let label = out.paint(HEADING, format_args!("{label:0$}", widths.label));
                let colour = COLOURS[at % COLOURS.len()].on_default();
                let result = match report.get(figure) {
                    Some(value) => {
                        let share = share(report, figure, out.width());
                        let bar =
                            out.paint(colour, bar(speed((figure, value)) / fastest, widths.bar));
                        format!(
                            "{:>1$} {2:UNIT_WIDTH$}{GAP}{share:3$}{bar}",
                            number(value),
                            widths.number,
                            figure.unit(),
                            widths.share
                        )
                    }
                    None => format!("{:>1$}", "-", widths.number),
                };
                writeln!(
                    out,
                    "{label}{GAP}{}{}",
                    device(report, widths.device),
                    result.trim_end()
                )?;
            }
        }
    }
    writeln!(out, "\n{}", out.paint(FAINT, "Longer is faster; - is not measured."))?;
    if widths.share > 0 {
        writeln!(out, "{}", out.paint(FAINT, "% is the share of the hardware's limit."))?;
    }
    Ok(())
}

/// Prints the findings of each device that has any, under its name.
pub fn print_findings(out: &mut Output, reports: &[Report]) -> Outcome<()> {
    for report in reports.iter().filter(|report| !report.findings().is_empty()) {
        writeln!(out)?;
        out.line(out.paint(CAUTION, report.device()))?;
        report.findings().iter().try_for_each(|finding| out.line(format_args!("    {finding}")))?;
    }
    Ok(())
}

/// The share's cell with its gap, or nothing if the limit is unknown.
fn share(report: &Report, figure: Figure, room: usize) -> String {
    let Some((share, limit)) = report.share(figure).zip(report.limit(figure)) else {
        return String::new();
    };
    let of = if room >= ROOM_FOR_LIMITS { format!(" of {}", number(limit)) } else { String::new() };
    format!("{:3.0}%{of}{GAP}", share * 100.0)
}

fn speed((figure, value): (Figure, f64)) -> f64 {
    if figure.lower_is_better() { value.recip() } else { value }
}

fn devices(reports: &[Report]) -> Table {
    let mut table = Table::new([
        Column::Left("INDEX"),
        Column::Elastic("NAME", 20),
        Column::Elastic("PLATFORM", 12),
        Column::Right("TIME"),
    ]);
    for report in reports {
        let device = report.device();
        table.push([
            device.index().to_string(),
            device.name().unwrap_or_default(),
            device.platform().name().unwrap_or_default(),
            format!("{:.1} s", report.duration().as_secs_f64()),
        ]);
    }
    table
}

struct Widths {
    label: usize,
    device: usize,
    number: usize,
    /// With its gap, and 0 where no figure has one.
    share: usize,
    bar: usize,
}

impl Widths {
    fn new(reports: &[&Report], figures: &[Figure], room: usize) -> Self {
        fn widest(texts: impl Iterator<Item = String>) -> usize {
            texts.map(|text| text.width()).max().unwrap_or(0)
        }
        let label = widest(figures.iter().map(Figure::to_string));
        let number =
            widest(reports.iter().flat_map(|r| r.figures()).map(|(_, value)| number(value)));
        let share = widest(reports.iter().flat_map(|r| figures.iter().map(|f| share(r, *f, room))));
        let left = room.saturating_sub(label + number + 1 + UNIT_WIDTH + share + 2 * GAP.len());
        let index = widest(reports.iter().map(|report| report.device().index().to_string()));
        // A name may take two thirds of what the bars could have. The table above has them all.
        let names = reports.iter().map(|report| report.device().to_string());
        let device = widest(names.filter(|name| name.width() <= left - left / 3)).max(index);
        let bar = left.saturating_sub(device + GAP.len()).min(WIDEST_BAR);
        Self { label, device, number, share, bar }
    }
}

/// The device's cell with its gap: its index, and its name if that fits.
fn device(report: &Report, width: usize) -> String {
    let named = report.device().to_string();
    let text = if named.width() <= width { named } else { report.device().index().to_string() };
    format!("{text}{}{GAP}", " ".repeat(width.saturating_sub(text.width())))
}

/// At least three significant digits.
pub fn number(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

/// A bar of `share` of `width` columns, never too short to be seen.
fn bar(share: f64, width: usize) -> String {
    let eighths = ((share * (8 * width) as f64).round() as usize).max(width.min(1));
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits_at_any_size() {
        let shown = [65_498.6, 157.5, 34.31, 6.918, 0.004_217].map(number);
        assert_eq!(shown, ["65499", "158", "34.3", "6.92", "0.00422"]);
    }

    #[test]
    fn bars_are_in_proportion_and_visible() {
        let shown = [bar(1.0, 4), bar(0.375, 4), bar(1e-9, 4), bar(1.0, 0)];
        assert_eq!(shown, ["████", "█▌", "▏", ""]);
    }
}
