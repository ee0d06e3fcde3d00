//! A set of drivers, and the environment in which loaders find just those.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use clscout_shim::faults;
use tempfile::TempDir;

use crate::watchdog::{self, Watchdog};
use crate::{AnyDriver, Builder, Device, Driver, Stage, os};

/// Variables to set, and with `None` to remove.
pub(crate) type Variables = BTreeMap<OsString, Option<OsString>>;

/// What the person who runs the tests may have set, and would change what they see.
const CLEARED: [&str; 15] = [
    "CLSCOUT_DEVICE",
    "CLSCOUT_REPLAY_CONTEXTS",
    "CLSCOUT_RESERVATION",
    "CUDA_VISIBLE_DEVICES",
    "OCL_ICD_ASSUME_ICD_EXTENSION",
    "OCL_ICD_DEBUG",
    "OCL_ICD_DEFAULT_PLATFORM",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_PLATFORM_SORT",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OPENCL_VENDOR_PATH",
    "POCL_DEVICES",
    "PYOPENCL_CTX",
    "RUSTICL_ENABLE",
];

/// A set of drivers, in a temporary folder that is deleted on drop.
#[derive(Debug)]
pub struct Machine {
    root: TempDir,
    _watchdog: Watchdog,
    registrations: os::Registrations,
    /// The path by which problems name each driver.
    registered: BTreeMap<String, PathBuf>,
    libraries: BTreeMap<String, PathBuf>,
    /// The drivers that log their calls.
    logging: Vec<String>,
    pub(crate) variables: Variables,
}

/// One line of a made-up driver's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The process that made the call.
    pub pid: u32,
    /// The call. A size call and a fetch are one each.
    pub stage: Stage,
}

impl Machine {
    /// Starts a machine with no driver.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// A machine with no driver.
    pub fn empty() -> Self {
        Self::builder().build()
    }

    /// A machine with one driver.
    pub fn with(driver: impl Into<AnyDriver>) -> Self {
        Self::builder().driver(driver).build()
    }

    /// A machine with one driver and one platform, both called `test`.
    pub fn with_devices(devices: impl IntoIterator<Item = Device>) -> Self {
        Self::with(Driver::with_devices("test", devices))
    }

    /// The temporary folder. Tests may put their own files in it.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    /// The vendors folder.
    #[cfg(target_os = "linux")]
    pub fn vendors(&self) -> PathBuf {
        self.root().join("vendors")
    }

    /// What its processes see as `HKEY_LOCAL_MACHINE`.
    #[cfg(windows)]
    pub fn registry(&self) -> windows_registry::Key {
        self.registrations.local_machine().expect("cannot open the machine's registry")
    }

    /// A driver's `.icd` file, whose name is `NUMBER-NAME.icd` with a number that varies. Windows
    /// has none, so there it is the library, by which problems name the driver.
    pub fn icd(&self, driver: &str) -> &Path {
        self.registered.get(driver).unwrap_or_else(|| panic!("no driver is called {driver}"))
    }

    /// Hides a driver from the loader, and leaves its library.
    pub fn unregister(&self, driver: &str) {
        self.registrations.remove(self.icd(driver)).expect("cannot unregister the driver");
    }

    /// A driver's library, as its `.icd` file names it.
    pub fn library(&self, driver: &str) -> &Path {
        self.libraries.get(driver).unwrap_or_else(|| panic!("no library is called {driver}"))
    }

    /// The variables to set, and with `None` those to remove.
    pub fn env(&self) -> impl Iterator<Item = (&OsStr, Option<&OsStr>)> {
        self.variables.iter().map(|(name, value)| (name.as_os_str(), value.as_deref()))
    }

    /// Makes a command see this machine.
    pub fn apply<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        os::inherit_nothing(command);
        self.env().fold(command, |command, (name, value)| match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        })
    }

    /// A command that sees this machine, which must outlive it.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        self.apply(&mut command);
        command
    }

    /// The running processes that see this machine.
    pub fn processes(&self) -> Vec<i32> {
        os::processes_of(self.root())
    }

    /// How often a made-up driver has been loaded, in all processes.
    pub fn loads(&self, driver: &str) -> usize {
        self.loaded_by(driver).len()
    }

    /// The process of each load of a made-up driver.
    pub fn loaded_by(&self, driver: &str) -> Vec<u32> {
        let loads = self.log(driver).into_iter().filter(|call| call.stage == Stage::Load);
        loads.map(|call| call.pid).collect()
    }

    /// Every call that a made-up driver has had, in order. It needs [`Driver::log_calls`].
    pub fn calls(&self, driver: &str) -> Vec<Call> {
        assert!(self.logging.iter().any(|name| name == driver), "{driver} needs `log_calls()`");
        self.log(driver)
    }

    fn log(&self, driver: &str) -> Vec<Call> {
        let library = self.library(driver);
        assert!(library.starts_with(self.root()), "{driver} is a real driver, and keeps no log");
        let call = |line: &str| {
            let (pid, stage) = line.split_once(' ')?;
            Some(Call { pid: pid.parse().ok()?, stage: stage.parse().ok()? })
        };
        let text = fs::read_to_string(faults::log_path(library)).unwrap_or_default();
        text.lines().filter_map(call).collect()
    }

    /// Sets a variable for its processes.
    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.insert(name.into(), Some(value.into()));
    }

    /// Takes a variable from its processes.
    pub fn unset(&mut self, name: impl Into<OsString>) {
        self.variables.insert(name.into(), None);
    }

    /// A machine with room for drivers of these names.
    pub(crate) fn new(names: &[&str], time_limit: Duration) -> io::Result<Self> {
        let root = tempfile::Builder::new().prefix("clscout-test-").tempdir()?;
        let mut variables = CLEARED.into_iter().map(|name| (name.into(), None)).collect();
        let mut machine = Self {
            _watchdog: Watchdog::start(root.path().into(), time_limit),
            registrations: os::Registrations::new(root.path(), names, &mut variables)?,
            root,
            registered: BTreeMap::new(),
            libraries: BTreeMap::new(),
            logging: Vec::new(),
            variables,
        };
        machine.set(watchdog::MARK, machine.root().to_owned());
        // The cards and the memory of whoever runs the tests must not show.
        machine.set("CLSCOUT_ROOT", machine.root().to_owned());
        machine.set("XDG_CACHE_HOME", machine.root().join("cache"));
        // Shared between tests, and kept with the build: PoCL is slow to compile.
        machine.set("POCL_CACHE_DIR", env::current_exe()?.with_file_name("pocl-cache"));
        Ok(machine)
    }

    /// Puts a driver in place, and registers it.
    pub(crate) fn add(&mut self, position: usize, driver: &AnyDriver) -> io::Result<()> {
        let name = driver.name();
        let registration = match driver {
            AnyDriver::File(_, contents) => self.registrations.add_file(position, contents)?,
            AnyDriver::MadeUp(driver) => {
                self.install(driver, os::library_path(self.root(), position, name));
                self.registrations.add(position, self.library(name))?
            }
            AnyDriver::Real(real) => {
                real.variables.iter().for_each(|(name, value)| self.set(name, value));
                self.libraries.insert(name.to_owned(), real.library.clone().into());
                self.registrations.add(position, self.library(name))?
            }
        };
        let earlier = self.registered.insert(name.to_owned(), registration);
        assert!(earlier.is_none(), "two drivers are called {name}");
        Ok(())
    }

    pub(crate) fn install(&mut self, driver: &Driver, library: PathBuf) {
        driver.install(&library);
        self.libraries.insert(driver.name.clone(), library);
        self.logging.extend(driver.script.log_calls.then(|| driver.name.clone()));
    }
}
