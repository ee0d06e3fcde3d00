//! Reports in the forms of the program clinfo, for the scripts and people that expect them.
//!
//! [`Report`] writes them. They are read as snapshots are, wherever a file stands for a machine.

use crate::collect::deep::DeepJob;
use crate::collect::loader;
use crate::exec::Batch;
use crate::formats::clinfo::write::{Collected, Multiple, Needs};
pub use crate::formats::clinfo::write::{Coverage, Format, Report};
use crate::machine::Discovery;
use crate::options::Options;
use crate::problem::Problem;

/// The text of a [`Report`], and what went wrong while it was made.
#[derive(Clone, Debug)]
pub struct Printout {
    text: String,
    problems: Vec<Problem>,
}

impl Report {
    /// Writes the report of `found`.
    ///
    /// Some lines need a context or the loader itself. On this machine they are asked with
    /// `options`, so in a worker if those isolate, and only if they are shown. For a machine from a
    /// file no driver is loaded, and what the file does not hold is left out.
    pub fn render(&self, found: &Discovery, options: &Options) -> Printout {
        let (record, mut problems) = (found.record(), Vec::new());
        let collected = match found.source() {
            Some(_) => Collected::default(),
            None => collect(self.needs(&record), found, options, &mut problems),
        };
        Printout { text: self.write(&record, &collected), problems }
    }
}

fn collect(
    needs: Needs,
    found: &Discovery,
    options: &Options,
    problems: &mut Vec<Problem>,
) -> Collected {
    let (executor, mut collected) = (options.executor(), Collected::default());
    let devices: Vec<_> = needs.multiples.iter().filter_map(|index| found.device(*index)).collect();
    for result in Batch::new(executor.clone()).run_all(DeepJob::Multiple, &devices) {
        let multiple = match result.output.map(|facts| facts.multiple) {
            Ok(Some(Ok(multiple))) => Multiple::Known(multiple),
            Ok(Some(Err(call))) => Multiple::Failed(call),
            Ok(None) => continue,
            Err(problem) => {
                let kind = problem.kind().clone();
                problems.push(problem);
                Multiple::NoAnswer(kind)
            }
        };
        collected.multiples.insert(result.device.index(), multiple);
    }
    if let Some(questions) = needs.loader {
        collected.loader = loader::ask(&executor, found, questions, problems);
    }
    collected
}

impl Printout {
    /// The report. Control characters from drivers are escaped.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Drivers that crashed or hung over a line that needs a context. The machine's own
    /// [`problems`](Discovery::problems) are not repeated.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}
