//! The file that tells a copy of the test library how to misbehave.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Fault, Stage};
use crate::hex;

/// How a copy of the test library behaves, apart from its answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// The version of cl_khr_icd that it speaks.
    pub icd: Icd,
    /// Whether it logs every call. Loads are always logged.
    pub log_calls: bool,
    /// Its faults, in the order in which they play.
    pub rules: Vec<Rule>,
}

/// A version of cl_khr_icd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Icd {
    /// Functions come from the table at the start of each object.
    #[default]
    V1,
    /// Version 2, with a table that still serves older loaders.
    V2,
    /// Version 2, with nothing in the table but the tags. An older loader crashes on it.
    V2Only,
}

/// A fault, and when it plays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The moment.
    pub stage: Stage,
    /// Only for this platform of the driver.
    pub platform: Option<usize>,
    /// Only for this device of the platform.
    pub device: Option<usize>,
    /// What happens.
    pub fault: Fault,
}

impl Script {
    /// Where the copy of the library at `library` looks for its script.
    pub fn path(library: &Path) -> PathBuf {
        crate::beside(library, "script")
    }

    /// The text of the file.
    pub fn write(&self) -> String {
        let index = |index: Option<usize>| index.map_or("*".into(), |index| index.to_string());
        let mut text = format!("{:?} {}\n", self.icd, self.log_calls);
        for Rule { stage, platform, device, fault } in &self.rules {
            text += &format!("{stage} {} {} {}\n", index(*platform), index(*device), word(fault));
        }
        text
    }

    /// The script in the text of a file, or `None` if [`Script::write`] cannot have made it.
    pub fn read(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let (icd, log_calls) = lines.next()?.split_once(' ')?;
        let rule = |line: &str| {
            let mut words = line.split(' ');
            Some(Rule {
                stage: words.next()?.parse().ok()?,
                platform: words.next()?.parse().ok(),
                device: words.next()?.parse().ok(),
                fault: fault(words.next()?)?,
            })
        };
        Some(Self {
            icd: [Icd::V1, Icd::V2, Icd::V2Only].into_iter().find(|v| format!("{v:?}") == icd)?,
            log_calls: log_calls.parse().ok()?,
            rules: lines.map(rule).collect::<Option<_>>()?,
        })
    }
}

/// `Name` or `Name(argument)`, as `Debug` prints it, but with text and bytes in hex.
fn word(fault: &Fault) -> String {
    match fault {
        Fault::AbortBeside(name) => format!("AbortBeside({})", hex::encode(name.as_bytes())),
        Fault::Stdout(text) => format!("Stdout({})", hex::encode(text)),
        Fault::Stderr(text) => format!("Stderr({})", hex::encode(text)),
        Fault::BuildLog(text) => format!("BuildLog({})", hex::encode(text)),
        Fault::When(condition, fault) => {
            format!(
                "When({},{})",
                hex::encode(condition.as_bytes()),
                hex::encode(word(fault).as_bytes())
            )
        }
        _ => format!("{fault:?}"),
    }
}

fn name_and_argument(word: &str) -> (&str, &str) {
    word.trim_end_matches(')').split_once('(').unwrap_or((word, ""))
}

fn fault(word: &str) -> Option<Fault> {
    let (name, argument) = name_and_argument(word);
    Some(match name {
        "Crash" => Fault::Crash,
        "CrashLater" => Fault::CrashLater(argument.parse().ok()?),
        "Abort" => Fault::Abort,
        "Raise" => Fault::Raise(argument.parse().ok()?),
        "AbortBeside" => Fault::AbortBeside(text(argument)?),
        "Exit" => Fault::Exit(argument.parse().ok()?),
        "Hang" => Fault::Hang,
        "HangIgnoringSignals" => Fault::HangIgnoringSignals,
        "Sleep" => Fault::Sleep(argument.parse().ok()?),
        "Stdout" => Fault::Stdout(hex::decode(argument)?),
        "Stderr" => Fault::Stderr(hex::decode(argument)?),
        "ChangeSignalHandlers" => Fault::ChangeSignalHandlers,
        "ForkChild" => Fault::ForkChild,
        "ForkAndReturn" => Fault::ForkAndReturn,
        "CloseDescriptors" => Fault::CloseDescriptors,
        "WriteOnDescriptors" => Fault::WriteOnDescriptors,
        "Fail" => Fault::Fail(argument.parse().ok()?),
        "FailWithJunk" => Fault::FailWithJunk(argument.parse().ok()?),
        "FailSecondThread" => Fault::FailSecondThread,
        "ClaimSize" => Fault::ClaimSize(argument.parse().ok()?),
        "EmptyThenFail" => Fault::EmptyThenFail,
        "RefuseSizeCall" => Fault::RefuseSizeCall,
        "Shrink" => Fault::Shrink(argument.parse().ok()?),
        "BuildLog" => Fault::BuildLog(hex::decode(argument)?),
        "When" => {
            let (condition, inner) = argument.split_once(',')?;
            Fault::When(text(condition)?, Box::new(fault(&text(inner)?)?))
        }
        _ => return None,
    })
}

fn text(digits: &str) -> Option<String> {
    String::from_utf8(hex::decode(digits)?).ok()
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self:?}")
    }
}

impl FromStr for Stage {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, ()> {
        let (name, argument) = name_and_argument(word);
        Ok(match name {
            "Load" => Self::Load,
            "PlatformList" => Self::PlatformList,
            "PlatformQuery" => Self::PlatformQuery(argument.parse().map_err(drop)?),
            "DeviceList" => Self::DeviceList,
            "DeviceQuery" => Self::DeviceQuery(argument.parse().map_err(drop)?),
            "EveryDeviceQuery" => Self::EveryDeviceQuery,
            "Context" => Self::Context,
            "Queue" => Self::Queue,
            "Build" => Self::Build,
            "Launch" => Self::Launch,
            "Unload" => Self::Unload,
            _ => return Err(()),
        })
    }
}
