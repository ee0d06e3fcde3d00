//! What a caller and its worker say to each other. Both are the same build, so it may change freely.

pub(super) mod frame;
mod question;

use std::ffi::OsString;

pub(super) use question::Question;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Refusal;
use super::target::Target;
use crate::problem::Problem;
use crate::record::{Answer, Driver};

/// The one thing that a worker is started for.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Request {
    /// The loader to use in place of the system's.
    pub loader: Option<OsString>,
    pub task: Task,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Task {
    /// Lists platforms and devices, and asks them.
    Survey { route: Route, asks: Asks },
    /// Starts these drivers in one process, to see whether they bear each other.
    Rehearsal(Vec<Member>),
    /// Runs the job of this name, given as JSON, on the target.
    Job { name: String, job: Box<RawValue>, target: Box<Target> },
    /// Asks the loader about itself. The job is JSON.
    #[cfg(feature = "clinfo")]
    LoaderJob { job: String, route: Option<Route> },
}

/// Which drivers are loaded, and by whom.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Route {
    /// Every driver, by the loader.
    All,
    /// One driver, by the loader if it can be told to, so that its rules and its layers apply.
    Only(Driver),
    /// One driver, and no loader.
    Direct(Driver),
}

impl Route {
    pub(super) fn driver(&self) -> Option<&Driver> {
        match self {
            Self::All => None,
            Self::Only(driver) | Self::Direct(driver) => Some(driver),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Asks {
    Everything,
    /// The queries of platforms, and none of devices.
    Platforms,
    These(Vec<Question>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub driver: Driver,
    /// Whether it is asked every query too.
    pub asked: bool,
}

/// What a runner is about to do. The last one before a fault is the one to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Step {
    /// The runner has said nothing yet.
    Start,
    LoadLoader,
    LoadDriver,
    Platforms,
    Devices,
    Query(Question),
    /// Looks for the device of a job.
    Find,
    Job,
    /// Within a job.
    Compile,
    /// The task is complete, and the process exits.
    Unload,
}

/// What a runner says.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Message {
    Step(Step),
    /// The answer to the query of the last step. It has a frame of its own.
    #[serde(skip)]
    Answer(Answer),
    NoLoader(Problem),
    Loader(Setup),
    Refused(Refusal),
    Listed(Listing),
    /// In a rehearsal, the member whose steps follow.
    Turn(usize),
    /// A job's progress, as JSON.
    Progress(String),
    /// A job's output as JSON, or why it could not start.
    Output(Result<String, String>),
}

/// The loader, and what it is about to load.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Setup {
    pub path: String,
    /// In the loader's order, repeats included.
    pub drivers: Vec<Driver>,
    pub layers: Vec<String>,
    /// An `.icd` file that is a named pipe, at which the loader waits for ever.
    pub pipe: Option<String>,
    /// Whether one driver, and nothing else, can be at fault.
    pub sole: bool,
    /// Whether it sorts platforms by their [weight](Listed::weight).
    pub sorts: bool,
    /// Whether it lists a library once for each file that names it.
    pub repeats: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Listing {
    pub platforms: Vec<Listed>,
    /// Why there is no platform, if that is an error.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Listed {
    pub driver: Option<Driver>,
    pub devices: usize,
    /// Why there is no device, if that is an error.
    pub error: Option<String>,
    /// The numbers of GPUs, CPUs and devices. Counted only where the order has to be worked out.
    pub weight: [u32; 3],
}

/// How a runner ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Exit {
    Status(i32),
    Signal(i32),
    /// The keeper killed it, or could not start it, for this reason.
    Lost(String),
}
