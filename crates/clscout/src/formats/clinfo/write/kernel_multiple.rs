//! The line of a trivial kernel's work-group multiple.

use crate::collect::deep::{FailedCall, Stage};
use crate::problem::ProblemKind;

#[derive(Clone)]
pub(crate) enum Multiple {
    Known(u64),
    Failed(FailedCall),
    /// The driver crashed or hung, or was not tried.
    NoAnswer(ProblemKind),
}

impl Multiple {
    /// The multiple, or else clinfo's words for the failure.
    pub(super) fn value(&self) -> Result<u64, String> {
        match self {
            Self::Known(multiple) => Ok(*multiple),
            Self::Failed(FailedCall { stage, code: Some(code), .. }) => {
                Err(format!("<getWGsizes:{} : error {code}>", name(*stage)))
            }
            Self::Failed(FailedCall { stage, code: None, .. }) => {
                Err(format!("<getWGsizes:{} : no answer>", name(*stage)))
            }
            Self::NoAnswer(kind) => Err(format!("<getWGsizes: no answer : {kind}>")),
        }
    }
}

/// The numbers are those that clinfo 3.0.23 prints for each step.
fn name(stage: Stage) -> &'static str {
    match stage {
        Stage::Open => "1950: create context",
        Stage::Build => "1954: build program",
        Stage::LoadKernel => "1980: create kernel",
        Stage::Query => "1983: get kernel info",
    }
}
