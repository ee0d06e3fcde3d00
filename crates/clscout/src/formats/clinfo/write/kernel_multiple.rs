//! The row that shows the preferred work-group size multiple of a trivial kernel. It takes a
//! context and a build, so it can fail in ways that a query cannot.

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
                Err(format!("<getWGsizes:{} : error {code}>", stage_text(*stage)))
            }
            Self::Failed(FailedCall { stage, code: None, .. }) => {
                Err(format!("<getWGsizes:{} : no answer>", stage_text(*stage)))
            }
            Self::NoAnswer(kind) => Err(format!("<getWGsizes: no answer : {kind}>")),
        }
    }
}

/// clinfo's words for a step. The numbers are lines in the source of clinfo 3.0.23
/// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L1949-L1983>).
fn stage_text(stage: Stage) -> &'static str {
    match stage {
        Stage::Open => "1950: create context",
        Stage::Build => "1954: build program",
        Stage::LoadKernel => "1980: create kernel",
        Stage::Query => "1983: get kernel info",
    }
}
