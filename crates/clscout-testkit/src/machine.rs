//! A temporary vendors folder, and the environment that makes loaders use it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use clscout_shim::faults;
use tempfile::TempDir;

use crate::child::withhold_descriptors;
use crate::loader::{self, Loader};
use crate::watchdog::{self, Watchdog};
use crate::{Device, Driver, Real, Stage, conda_prefix, nvml, vendors};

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

/// A made-up or a real driver.
#[derive(Clone, Debug)]
pub enum AnyDriver {
    /// One that serves made-up answers.
    MadeUp(Driver),
    /// One that is installed.
    Real(Real),
    /// Only an `.icd` file, by name and contents.
    File(String, Vec<u8>),
}

impl From<Driver> for AnyDriver {
    fn from(driver: Driver) -> Self {
        Self::MadeUp(driver)
    }
}

impl From<Real> for AnyDriver {
    fn from(driver: Real) -> Self {
        Self::Real(driver)
    }
}

impl AnyDriver {
    fn name(&self) -> &str {
        match self {
            Self::MadeUp(driver) => &driver.name,
            Self::Real(driver) => driver.name,
            Self::File(name, _) => name,
        }
    }
}

/// Collects the parts of a [`Machine`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    drivers: Vec<AnyDriver>,
    loader: Loader,
    has_nvml: bool,
    variables: Vec<(OsString, OsString)>,
    time_limit: Option<Duration>,
}

impl Builder {
    /// Adds a driver. The vendors folder lists them in this order.
    pub fn driver(self, driver: impl Into<AnyDriver>) -> Self {
        self.drivers([driver])
    }

    /// Adds drivers.
    pub fn drivers(mut self, drivers: impl IntoIterator<Item = impl Into<AnyDriver>>) -> Self {
        self.drivers.extend(drivers.into_iter().map(Into::into));
        self
    }

    /// Adds an `.icd` file with exactly these contents.
    pub fn icd_file(self, name: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.driver(AnyDriver::File(name.to_owned(), contents.into()))
    }

    /// Makes a driver the machine's `libOpenCL.so.1`, through `LD_LIBRARY_PATH`.
    pub fn loader(mut self, driver: Driver) -> Self {
        self.loader = Loader::Driver(driver);
        self
    }

    /// Uses conda-forge's ocl-icd, which speaks cl_khr_icd 2. See [`conda_prefix`].
    pub fn conda_loader(mut self) -> Self {
        self.loader = Loader::Conda;
        self
    }

    /// Uses a copy of the system's loader that, like CUDA's, ignores `OPENCL_LAYERS`.
    pub fn loader_without_layers(mut self) -> Self {
        self.loader = Loader::WithoutLayers;
        self
    }

    /// Adds a stand-in for NVIDIA's management library, which [`Nvml`](crate::Nvml) controls.
    pub fn nvml(self) -> Self {
        Self { has_nvml: true, ..self }
    }

    /// Stops ocl-icd from sorting the platforms, and so from listing devices on its own.
    pub fn unsorted(self) -> Self {
        self.env("OCL_ICD_PLATFORM_SORT", "none")
    }

    /// Sets a variable.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Sets how long the machine may live before its test counts as hung.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Writes the files.
    pub fn build(self) -> Machine {
        self.write().expect("cannot write the test machine")
    }

    fn write(self) -> io::Result<Machine> {
        let root = tempfile::Builder::new().prefix("clscout-test-").tempdir()?;
        let time_limit = self.time_limit.unwrap_or(watchdog::TIME_LIMIT);
        let mut machine = Machine {
            _watchdog: Watchdog::start(root.path().into(), time_limit),
            root,
            icds: BTreeMap::new(),
            libraries: BTreeMap::new(),
            logging: Vec::new(),
            variables: CLEARED.into_iter().map(|name| (name.into(), None)).collect(),
        };
        let vendors = machine.vendors();
        fs::create_dir(&vendors)?;
        machine.set(watchdog::MARK, machine.root().to_owned());
        machine.set("OCL_ICD_VENDORS", &vendors);
        // The cards and the memory of whoever runs the tests must not show.
        machine.set("CLSCOUT_ROOT", machine.root().to_owned());
        machine.set("XDG_CACHE_HOME", machine.root().join("cache"));
        // Shared between tests, and kept with the build: PoCL is slow to compile.
        machine.set("POCL_CACHE_DIR", env::current_exe()?.with_file_name("pocl-cache"));

        let names: Vec<&str> = self.drivers.iter().map(AnyDriver::name).collect();
        for (driver, icd) in self.drivers.iter().zip(vendors::create_in_order(&vendors, &names)?) {
            fs::write(&icd, machine.add(driver))?;
            let earlier = machine.icds.insert(driver.name().to_owned(), icd);
            assert!(earlier.is_none(), "two drivers are called {}", driver.name());
        }

        let loader = machine.root().join("loader");
        let file = loader.join(loader::NAME);
        let copy = |bytes| fs::create_dir(&loader).and_then(|()| fs::write(&file, bytes));
        match &self.loader {
            Loader::System => {}
            Loader::Driver(driver) => machine.install(driver, file),
            Loader::Conda => copy(fs::read(conda_prefix("pocl").join("lib").join(loader::NAME))?)?,
            Loader::WithoutLayers => copy(loader::without_layers()?)?,
        }
        if self.has_nvml {
            nvml::install(&loader, machine.root());
        }
        if loader.exists() {
            machine.set("LD_LIBRARY_PATH", loader);
        }
        self.variables.into_iter().for_each(|(name, value)| machine.set(name, value));
        Ok(machine)
    }
}

/// A set of drivers, in a temporary folder that is deleted on drop.
#[derive(Debug)]
pub struct Machine {
    root: TempDir,
    _watchdog: Watchdog,
    icds: BTreeMap<String, PathBuf>,
    libraries: BTreeMap<String, PathBuf>,
    /// The drivers that log their calls.
    logging: Vec<String>,
    variables: BTreeMap<OsString, Option<OsString>>,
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
    pub fn vendors(&self) -> PathBuf {
        self.root().join("vendors")
    }

    /// A driver's `.icd` file, whose name is `NUMBER-NAME.icd` with a number that varies.
    pub fn icd(&self, driver: &str) -> &Path {
        self.icds.get(driver).unwrap_or_else(|| panic!("no driver is called {driver}"))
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
        withhold_descriptors(command);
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
        watchdog::processes_of(self.root())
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

    fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.insert(name.into(), Some(value.into()));
    }

    /// Puts a driver in place, and returns the contents of its `.icd` file.
    fn add(&mut self, driver: &AnyDriver) -> Vec<u8> {
        match driver {
            AnyDriver::File(_, contents) => return contents.clone(),
            AnyDriver::MadeUp(driver) => {
                self.install(driver, self.root().join(format!("drivers/lib{}.so", driver.name)));
            }
            AnyDriver::Real(real) => {
                real.variables.iter().for_each(|(name, value)| self.set(name, value));
                self.libraries.insert(real.name.to_owned(), real.library.clone().into());
            }
        }
        [self.library(driver.name()).as_os_str().as_encoded_bytes(), b"\n"].concat()
    }

    fn install(&mut self, driver: &Driver, library: PathBuf) {
        driver.install(&library);
        self.libraries.insert(driver.name.clone(), library);
        self.logging.extend(driver.script.log_calls.then(|| driver.name.clone()));
    }
}
