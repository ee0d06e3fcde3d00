//! Says whether a machine has what a program needs, and what each device that will not do misses.
//!
//! [`Requirements`] are a small TOML file of named [selectors](crate::Selector), each with its
//! reason. clscout ships those of some well-known [`programs`], and an application can have its own:
//!
//! ```
//! use clscout::check::Requirements;
//!
//! let requirements: Requirements = r#"
//!     name = "fluids"
//!
//!     [[require]]
//!     name = "doubles"
//!     selector = "fp64"
//!     reason = "the solver works in double precision"
//!
//!     [[advise]]
//!     name = "gpu"
//!     selector = "gpu"
//!     reason = "a processor takes hours"
//! "#
//! .parse()?;
//!
//! let assessment = requirements.check(&clscout::discover());
//! for finding in &assessment.devices {
//!     println!("{}: {}", finding.device, finding.fit);
//!     for reason in finding.reasons.iter().chain(&finding.advice) {
//!         println!("    {}", clscout::text::escape(&reason.text));
//!     }
//! }
//! # Ok::<(), clscout::check::Error>(())
//! ```
//!
//! The manual's page `check.md` has the format. A value that a driver or a report does not give is
//! unknown: the device is then neither usable nor refused, and does not count.

mod assessment;
mod error;
mod judge;
mod os;
mod parse;
mod rule;

use std::str::FromStr;

pub use assessment::{Assessment, Finding, Fit, Miss};
pub use error::Error;
use rule::Rule;

use crate::catalog::nearest;
use crate::machine::{Discovery, Selector};
use crate::text::list;

/// Each shipped program's name on the command line, and its file.
const PROGRAMS: &[(&str, &str)] = &[
    ("darktable", include_str!("programs/darktable.toml")),
    ("ffmpeg", include_str!("programs/ffmpeg.toml")),
    ("gromacs", include_str!("programs/gromacs.toml")),
    ("hashcat", include_str!("programs/hashcat.toml")),
    ("llama.cpp", include_str!("programs/llama.cpp.toml")),
    ("openmm", include_str!("programs/openmm.toml")),
];

/// The names that [`Requirements::of_program`] knows, in alphabetical order.
pub fn programs() -> impl Iterator<Item = &'static str> {
    PROGRAMS.iter().map(|(name, _)| *name)
}

/// What a program needs of a machine; see the [module](self). `parse` reads them from TOML.
///
/// The default asks for one card of any kind. This is a node's health check:
///
/// ```
/// use clscout::check::Requirements;
///
/// let node = Requirements::default().devices("gpu and memory >= 40GB".parse()?).count(8);
/// let assessment = node.check(&clscout::discover());
/// assert!(assessment.cards >= 8 || !assessment.ok);
/// # Ok::<(), clscout::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Requirements {
    name: Option<String>,
    version: Option<String>,
    source: Option<String>,
    note: Option<String>,
    devices: Selector,
    count: Count,
    required: Vec<Rule>,
    advised: Vec<Rule>,
}

/// What is asked of the machine as a whole.
#[derive(Clone, Debug)]
struct Count {
    /// The fewest physical cards that must be usable.
    cards: usize,
    /// The most devices that the program may see, usable or not.
    max_devices: Option<usize>,
    max_platforms: Option<usize>,
    reason: Option<String>,
}

impl Default for Count {
    fn default() -> Self {
        Self { cards: 1, max_devices: None, max_platforms: None, reason: None }
    }
}

impl Requirements {
    /// The requirements of one of the shipped [`programs`], whose name may be in any letter case.
    ///
    /// # Errors
    ///
    /// If there is no such program. The error suggests the nearest.
    pub fn of_program(name: &str) -> Result<Self, Error> {
        if let Some((_, file)) = PROGRAMS.iter().find(|(it, _)| it.eq_ignore_ascii_case(name)) {
            return file.parse();
        }
        let help = match nearest(name, programs().map(str::to_owned)).first() {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the programs are {}", list(programs())),
        };
        Err(Error::new(None, format!("unknown program `{name}`; {help}")))
    }

    /// Considers only the devices that match, as if the program had been told to use those.
    #[must_use]
    pub fn devices(self, selector: Selector) -> Self {
        Self { devices: selector, ..self }
    }

    /// Needs at least this many physical cards, and at least one, in place of the file's number.
    #[must_use]
    pub fn count(mut self, cards: usize) -> Self {
        self.count.cards = cards.max(1);
        self
    }

    /// The program's name, as its makers write it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The version of the program that the rules are true of.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The files of the program's source that the rules were read from.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// What the rules cannot say, such as which of several usable devices the program takes.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// Judges a machine, live or recorded. No device is opened.
    pub fn check(&self, machine: &Discovery) -> Assessment {
        self.assess(machine, self.findings(machine), None)
    }
}

impl FromStr for Requirements {
    type Err = Error;

    fn from_str(toml: &str) -> Result<Self, Error> {
        parse::requirements(toml)
    }
}
