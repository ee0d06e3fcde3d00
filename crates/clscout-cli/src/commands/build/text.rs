//! One device's verdict on one program.
//!
//! All but the verdict is indented, so that no text from a driver can pass for one.

use clscout::Severity;
use clscout::compute::{KernelResources, Report};
use clscout::text::{escape, escape_lines};

use crate::outcome::Outcome;
use crate::output::{BAD, GOOD, HEADING, Output};
use crate::sizes;

pub fn print_verdict(out: &mut Output, report: &Report) -> Outcome<()> {
    let (verdict, detail) = match report.failure() {
        None => (out.paint(GOOD, "ok"), format!("kernels: {}", report.kernels().join(", "))),
        Some(failure) => (out.paint(BAD, "failed"), failure.to_owned()),
    };
    let heading = out.paint(HEADING, report.device());
    out.line(format_args!("{heading}: {verdict}"))?;
    out.line(format_args!("    {}", escape(&detail)))?;
    for failure in report.resources().iter().filter_map(KernelResources::failure) {
        if failure != detail {
            out.line(format_args!("    {}", escape(failure)))?;
        }
    }
    print_resources(out, report.resources())
}

/// Whether the log may say more than the diagnostics do.
pub fn needs_log(report: &Report) -> bool {
    let has_error = report.diagnostics().iter().any(|it| it.severity() == Severity::Error);
    let did_not_build = report.failure().is_some() && report.kernels().is_empty();
    report.diagnostics().is_empty() || did_not_build && !has_error
}

/// Prints the log, or names the first of the `earlier` devices that had the same.
pub fn print_log(out: &mut Output, report: &Report, earlier: &[Report]) -> Outcome<()> {
    let log = report.log().trim_end();
    let is_same =
        |other: &&Report| other.log() == report.log() && other.failure() == report.failure();
    match earlier.iter().find(is_same) {
        Some(first) if !log.is_empty() => {
            writeln!(out, "    the same log as {}", first.device().index())
        }
        _ => log.lines().try_for_each(|line| writeln!(out, "    {}", escape_lines(line))),
    }
}

fn print_resources(out: &mut Output, kernels: &[KernelResources]) -> Outcome<()> {
    if kernels.is_empty() {
        return Ok(());
    }
    let mut rows = vec![["KERNEL", "LOCAL", "PRIVATE", "MAX GROUP"].map(str::to_owned)];
    let [local, private] = [KernelResources::local_memory, KernelResources::private_memory]
        .map(|size| sizes::in_one_form(&Vec::from_iter(kernels.iter().map(size))));
    for ((kernel, local), private) in kernels.iter().zip(local).zip(private) {
        let group = kernel.max_work_group_size().map(|size| size.to_string()).unwrap_or_default();
        let cells = [escape(kernel.name()).into_owned(), local, private, group];
        rows.push(cells.map(|cell| if cell.is_empty() { "-".to_owned() } else { cell }));
    }
    let widest = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let [local_width, private_width] = [1, 2].map(|at| widest(at).max(9));
    // A longer name pushes only its own row out of line.
    let room =
        out.width().saturating_sub(local_width + private_width + "          MAX GROUP".len());
    let width = widest(0).min(room).min(60);
    rows.iter().try_for_each(|[name, local, private, group]| {
        out.line(format_args!(
            "    {name:width$}  {local:>local_width$}  {private:>private_width$}  {group:>9}"
        ))
    })
}
