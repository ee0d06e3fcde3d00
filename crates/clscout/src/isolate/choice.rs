//! A remembered device, and the text that it is stored as.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::collect::open::OpenJob;
use crate::discover::{Hint, discover};
use crate::exec::{Batch, Executor};
use crate::machine::{Device, Error, Result};
use crate::options::Options;
use crate::problem::{Problem, ProblemKind, Severity};
use crate::record::Driver;
use crate::value::ParseError;

/// A device to come back to: its [id](Device::id), and a hint of its driver.
///
/// Store it as text, such as `pocl-cpu@pocl.icd`, or through serde, which uses the same text. Every
/// later version reads it. A bare id is a choice too, with no hint.
///
/// ```
/// use clscout::isolate::Choice;
///
/// # let Some(device) = clscout::discover().devices().next() else { return Ok(()) };
/// let saved = Choice::of(&device).to_string();
///
/// // In a later run:
/// let compute = saved.parse::<Choice>()?.find()?.open()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    hint: Hint,
}

impl Choice {
    /// Remembers `device`.
    pub fn of(device: &Device) -> Self {
        Self { hint: Hint::of(device) }
    }

    /// The device's id.
    pub fn id(&self) -> &str {
        &self.hint.id
    }

    /// Finds the device; see [`find_with`](Self::find_with).
    ///
    /// # Errors
    ///
    /// As for [`find_with`](Self::find_with).
    pub fn find(&self) -> Result<Device> {
        self.find_with(&Options::new())
    }

    /// Finds the device, and loads no other driver if the hint still holds.
    ///
    /// The hinted driver is loaded into this process, as opening the device would do anyway, but
    /// only if the loader would load it too. The other drivers stay unseen, so the device's index
    /// counts the platforms of its own driver only.
    ///
    /// Where `options` isolate drivers, a worker loads that driver and opens the device first. So
    /// a driver that has broken since the choice was made gives an error, and does no harm.
    ///
    /// Where the hint is stale or its driver fails, or layers are in use that could hide the
    /// device, this is a full [discovery](Options::discover).
    ///
    /// # Errors
    ///
    /// [`Error::Unreachable`] if no device has the id, or its driver crashes or hangs as the device
    /// is opened.
    pub fn find_with(&self, options: &Options) -> Result<Device> {
        let executor = options.executor().for_whole_command();
        let fault = match self.hint.follow(&executor) {
            Ok(Some(device)) => return Ok(device),
            Ok(None) => None,
            Err(problem) => Some(problem),
        };
        tracing::debug!(
            id = self.id(),
            "the hint does not lead to the device; asking every driver"
        );
        let found = discover(&executor);
        let Some(device) = self.hint.find_by_id(&found) else {
            // Discovery says the same better, unless the hint has left it too little time.
            let is_told = found
                .problems()
                .iter()
                .any(|it| Some(it.kind()) == fault.as_ref().map(Problem::kind));
            let causes = fault.iter().filter(|_| !is_told).chain(found.problems());
            return Err(unreachable(format!("no device has the id {}", self.id()), causes));
        };
        match harm_in_opening(executor, &device) {
            Some(harm) => {
                Err(unreachable(format!("the device {} is unsafe to open", self.id()), [&harm]))
            }
            None => Ok(device),
        }
    }
}

/// What would end this process if it opened the device.
fn harm_in_opening(executor: Executor, device: &Device) -> Option<Problem> {
    if !executor.is_isolated() {
        return None;
    }
    // A driver whose own thread crashes is listed, and could pass a quick trial.
    let (found, driver) = (device.discovery(), device.platform().driver().map(Driver::name));
    let mut of_driver =
        found.problems().iter().filter(|it| driver.is_some() && it.driver() == driver);
    if let Some(fatal) =
        of_driver.find(|it| it.kind().is_fault() && it.severity() == Severity::Error)
    {
        return Some(fatal.clone());
    }
    let problem = Batch::new(executor).run(OpenJob, device, &mut |()| {}).err()?;
    // A device that is gone by now is an error of `open`, like any other.
    (*problem.kind() != ProblemKind::DriverError).then_some(problem)
}

fn unreachable<'a>(mut reason: String, causes: impl IntoIterator<Item = &'a Problem>) -> Error {
    for cause in causes {
        reason += &format!("; {}", cause.message());
    }
    Error::Unreachable { reason }
}

/// `ID`, `ID@HINT` or `ID@HINT+NUMBER`, with no space in it.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Hint { id, driver, elsewhere } = &self.hint;
        match (driver, elsewhere) {
            (None, _) => f.write_str(id),
            (Some(driver), 0) => write!(f, "{id}@{driver}"),
            (Some(driver), _) => write!(f, "{id}@{driver}+{elsewhere}"),
        }
    }
}

/// White space around the text is ignored. So is a hint that cannot be read, as a stale one is.
impl FromStr for Choice {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let (id, hint) = text.split_once('@').unwrap_or((text, ""));
        if !is_word(id, ".-_") {
            let expected = "a device's id and its driver, such as pocl-cpu@pocl.icd";
            return Err(ParseError { expected });
        }
        let (driver, elsewhere) = hint.split_once('+').unwrap_or((hint, "0"));
        let (driver, elsewhere) = match elsewhere.parse() {
            Ok(elsewhere) if is_word(driver, ".-_%") => (Some(driver.to_owned()), elsewhere),
            _ => (None, 0),
        };
        Ok(Self { hint: Hint { id: id.to_ascii_lowercase(), driver, elsewhere } })
    }
}

/// Whether `text` is made of letters, digits and these marks.
fn is_word(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
