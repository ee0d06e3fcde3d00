//! Says what a machine is to have.

use std::ffi::OsString;
use std::time::Duration;
use std::{fs, io};

use crate::{Driver, Machine, Real, conda_prefix, nvml, os, watchdog};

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
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::MadeUp(driver) => &driver.name,
            Self::Real(driver) => driver.name,
            Self::File(name, _) => name,
        }
    }
}

#[derive(Clone, Debug, Default)]
enum Loader {
    #[default]
    System,
    Driver(Driver),
    Conda,
    #[cfg(target_os = "linux")]
    WithoutLayers,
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
    /// Adds a driver. The loader meets them in this order, but on Windows a real one comes last.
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

    /// Puts a driver in the place of the machine's loader.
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
    #[cfg(target_os = "linux")]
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
        let names: Vec<&str> = self.drivers.iter().map(AnyDriver::name).collect();
        let mut machine = Machine::new(&names, self.time_limit.unwrap_or(watchdog::TIME_LIMIT))?;
        for (position, driver) in self.drivers.iter().enumerate() {
            machine.add(position, driver)?;
        }

        let folder = machine.root().join("loader");
        let file = folder.join(os::LOADER);
        let copy = |bytes| fs::create_dir(&folder).and_then(|()| fs::write(&file, bytes));
        match &self.loader {
            Loader::System => {}
            Loader::Driver(driver) => machine.install(driver, file),
            Loader::Conda => copy(fs::read(conda_prefix("pocl").join("lib").join(os::LOADER))?)?,
            #[cfg(target_os = "linux")]
            Loader::WithoutLayers => copy(os::loader_without_layers()?)?,
        }
        if self.has_nvml {
            let answers = machine.root().join("nvml");
            nvml::install(&folder, &answers)?;
            machine.set(nvml::FOLDER_VARIABLE, answers);
        }
        if folder.exists() {
            os::search_first(&folder, &mut machine.variables);
        }
        self.variables.into_iter().for_each(|(name, value)| machine.set(name, value));
        Ok(machine)
    }
}
