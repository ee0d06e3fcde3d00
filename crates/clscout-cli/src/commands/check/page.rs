//! One machine in full: the answer, each device with what it misses, and the doctor's advice.

use clscout::Severity;
use clscout::check::{Assessment, Finding, Fit};
use clscout::text::escape;

use super::Checked;
use crate::commands::doctor::text::print_problem;
use crate::outcome::Outcome;
use crate::output::{self, BAD, CAUTION, GOOD, HEADING, Output};
use crate::wrap;

/// The width of the longest word for a fit, and two spaces.
const FIT: usize = "refused  ".len();

pub fn print(out: &mut Output, title: &str, note: Option<&str>, checked: &Checked) -> Outcome<()> {
    let Checked { assessment, advice, problems, .. } = checked;
    for line in wrap::lines(&escape(&headline(title, assessment)), out.width()) {
        writeln!(out, "{}", out.paint(HEADING, line))?;
    }
    if !assessment.devices.is_empty() {
        writeln!(out)?;
    }
    assessment.devices.iter().try_for_each(|finding| print_finding(out, finding))?;
    if let Some(note) = note {
        writeln!(out, "\n{}", wrap::lines(&escape(note), out.width()).join("\n"))?;
    }
    advice.iter().try_for_each(|problem| print_problem(out, problem))?;
    out.flush()?;
    problems.iter().for_each(|problem| output::report_problem(problem, Severity::Warning));
    Ok(())
}

fn headline(title: &str, assessment: &Assessment) -> String {
    let Assessment { ok, cards, needed, devices, reasons, .. } = assessment;
    let count = |fit| devices.iter().filter(|finding| finding.fit == fit).count();
    let reasons = reasons.join("; ");
    if *ok {
        let plural = if devices.len() == 1 { "" } else { "s" };
        format!("{title} can use {} of {} device{plural}.", count(Fit::Usable), devices.len())
    } else if cards < needed && cards + count(Fit::Unknown) >= *needed {
        format!("It is unknown whether {title} gets what it needs: {reasons}.")
    } else {
        format!("{title} does not get what it needs of OpenCL: {reasons}.")
    }
}

fn print_finding(out: &mut Output, finding: &Finding) -> Outcome<()> {
    let style = match finding.fit {
        Fit::Usable => GOOD,
        Fit::Refused => BAD,
        _ => CAUTION,
    };
    let fit = out.paint(style, format_args!("{:FIT$}", finding.fit));
    writeln!(out, "{}", wrap::beside(&fit, &finding.device.to_string(), out.width()))?;
    let reasons = finding.reasons.iter().map(|miss| miss.text.clone());
    let advice = finding.advice.iter().map(|miss| format!("advice: {}", miss.text));
    for text in reasons.chain(advice) {
        let lines = wrap::lines(&escape(&text), out.width() - FIT - 2);
        writeln!(out, "{:FIT$}- {}", "", lines.join(&format!("\n{:FIT$}  ", "")))?;
    }
    Ok(())
}
