//! A problem as the doctor's facts store it: with its subject and its log apart, and with no fix.

use serde::{Deserialize, Serialize};

use super::{Log, Problem, ProblemKind, Severity, Subject};

/// Something that went wrong in a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Incident(Problem);

impl Incident {
    pub(crate) fn problem(&self) -> &Problem {
        &self.0
    }
}

/// It keeps what a file would, so that a diagnosis is the same with a file as without.
impl From<Problem> for Incident {
    fn from(problem: Problem) -> Self {
        Stored::from(Self(problem)).into()
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    kind: ProblemKind,
    severity: Severity,
    driver: Option<String>,
    summary: String,
    last_words: Option<String>,
    device: Option<String>,
    /// The drivers that fail together, or the layers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    drivers: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    of_layers: bool,
}

impl From<Incident> for Stored {
    fn from(Incident(problem): Incident) -> Self {
        Self {
            kind: problem.kind().clone(),
            severity: problem.severity(),
            driver: problem.driver().map(str::to_owned),
            summary: problem.summary().to_owned(),
            last_words: problem.log().map(str::to_owned),
            device: problem.device().map(|index| index.to_string()),
            of_layers: matches!(problem.subject(), Subject::Layers(_)),
            drivers: match problem.subject() {
                Subject::Drivers(names) | Subject::Layers(names) => names.clone(),
                _ => Vec::new(),
            },
        }
    }
}

impl From<Stored> for Incident {
    fn from(stored: Stored) -> Self {
        let subject = match stored.device.and_then(|index| index.parse().ok()) {
            Some(index) => Subject::Device(index),
            None if stored.of_layers => Subject::Layers(stored.drivers),
            None if stored.drivers.is_empty() => Subject::Installation,
            None => Subject::Drivers(stored.drivers),
        };
        let problem = Problem::new(stored.kind, stored.severity, stored.summary)
            .about(subject)
            .with_log(Log::LastWords(stored.last_words.unwrap_or_default()));
        Self(stored.driver.into_iter().fold(problem, Problem::with_driver))
    }
}
