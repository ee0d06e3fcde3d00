//! The settings of discovery and of all that follows it: which loader, and where drivers run.

use std::fmt;
use std::path::PathBuf;
#[cfg(feature = "isolate")]
use std::sync::{Arc, OnceLock};
#[cfg(feature = "isolate")]
use std::time::Duration;

#[cfg(feature = "isolate")]
use crate::exec::{Deadline, Executor, Timeouts, WaitHook, WorkerProgram};
use crate::machine::Discovery;

/// The worker of every `Options` that names none. `isolate::init` sets it.
#[cfg(feature = "isolate")]
pub(crate) static DEFAULT_WORKER: OnceLock<WorkerProgram> = OnceLock::new();

/// Finds every platform and device, through the system's OpenCL loader.
///
/// It never fails. With no loader, no driver or a driver that returns errors, the result lists
/// what works, and its [`problems`](Discovery::problems) say what does not.
///
/// The drivers run in this process, and one that crashes takes it along, unless `main` has called
/// `clscout::isolate::init` (feature `isolate`).
///
/// ```
/// let found = clscout::discover();
/// for device in found.devices() {
///     println!("{device}");
/// }
/// for problem in found.problems() {
///     eprintln!("{problem}");
/// }
/// ```
#[doc(alias("clGetPlatformIDs", "clGetDeviceIDs"))]
pub fn discover() -> Discovery {
    Options::new().discover()
}

/// Settings for discovery, where [`discover`]'s defaults do not fit.
///
/// ```
/// let found = clscout::Options::new().loader("/no/such/libOpenCL.so.1").discover();
/// assert_eq!(found.problems()[0].kind(), &clscout::ProblemKind::NoLoader);
/// ```
#[derive(Clone, Default)]
pub struct Options {
    loader: Option<PathBuf>,
    #[cfg(feature = "isolate")]
    isolation: Isolation,
    #[cfg(feature = "isolate")]
    timeouts: Timeouts,
    /// With `None`, each call has a deadline of its own.
    #[cfg(feature = "isolate")]
    deadline: Option<Deadline>,
    #[cfg(feature = "isolate")]
    on_wait: Option<WaitHook>,
    #[cfg(feature = "isolate")]
    skips_unloading: bool,
}

/// Where driver code runs.
#[cfg(feature = "isolate")]
#[derive(Clone, Debug, Default)]
enum Isolation {
    /// In a copy of this program if `isolate::init` has been called, and otherwise in this process.
    #[default]
    Default,
    Off,
    Worker(PathBuf),
}

impl Options {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this OpenCL library in place of the system's. The variable `CLSCOUT_LOADER` does the
    /// same for programs that do not call this, unless they are set-user-ID.
    #[must_use]
    pub fn loader(mut self, path: impl Into<PathBuf>) -> Self {
        self.loader = Some(path.into());
        self
    }

    /// Runs drivers in another program, for code that does not own `main`: a plugin, a library or
    /// a test. It applies to these options only, and needs no call of [`init`](crate::isolate::init).
    ///
    /// `program` is the `clscout` command, or one of your own whose `main` calls `init`. A bare name
    /// is looked for on the `PATH`. If it is missing, is no worker, or is from a release with
    /// another protocol, no driver runs, and a [`NoWorker`](crate::ProblemKind::NoWorker) problem
    /// says why.
    ///
    /// ```
    /// let found = clscout::Options::new().worker("/no/such/clscout").discover();
    /// assert_eq!(found.problems()[0].kind(), &clscout::ProblemKind::NoWorker);
    /// ```
    #[cfg(feature = "isolate")]
    #[must_use]
    pub fn worker(self, program: impl Into<PathBuf>) -> Self {
        Self { isolation: Isolation::Worker(program.into()), ..self }
    }

    /// Runs drivers in this process, even if [`init`](crate::isolate::init) has been called. It is
    /// for places where no worker can start: a driver that crashes or hangs takes the process along.
    #[cfg(feature = "isolate")]
    #[must_use]
    pub fn no_isolation(self) -> Self {
        Self { isolation: Isolation::Off, ..self }
    }

    /// How long a driver in a worker may stay silent before it counts as hung. The default is 30
    /// seconds, and 600 while it compiles.
    ///
    /// Isolated discovery ends within three times this, plus a second. Without a worker there is
    /// nobody to give up on, and no limit.
    ///
    /// ```
    /// clscout::isolate::init();
    /// let found = clscout::Options::new()
    ///     .timeout(std::time::Duration::from_secs(5))
    ///     .on_wait(|subject| eprintln!("waiting for {subject}"))
    ///     .discover();
    /// ```
    #[cfg(feature = "isolate")]
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeouts: Timeouts::all(timeout), ..self }
    }

    /// Puts all calls that are made with these options, and with their clones, under one deadline
    /// of three timeouts and a second. Otherwise each call has its own.
    ///
    /// It is meant for one discovery and the work that follows it. Of a build or a measurement,
    /// only silences of over a quarter of the timeout count, so many healthy devices never reach it.
    #[cfg(feature = "isolate")]
    #[must_use]
    pub fn one_deadline(self) -> Self {
        Self { deadline: Some(Deadline::for_whole_command()), ..self }
    }

    /// Makes isolated discovery return with the drivers' last answer, instead of waiting for them
    /// to unload. That saves about a fifth of the time on a machine with NVIDIA's driver.
    ///
    /// The worker is killed, so a driver that crashes or hangs only as it unloads is not reported.
    /// Process 1 collects it; where that leaves zombies lying, discovery soon goes back to waiting.
    /// The doctor ignores this setting. Do not use it for a machine that you hand to `clscout::run`,
    /// which hides the drivers that discovery has reported.
    #[cfg(feature = "isolate")]
    #[must_use]
    pub fn skip_unloading(self) -> Self {
        Self { skips_unloading: true, ..self }
    }

    /// Calls `hook`, from any thread, when a worker has been silent for a second.
    ///
    /// It gets words that complete "waiting for", with control characters escaped.
    #[cfg(feature = "isolate")]
    #[must_use]
    pub fn on_wait(self, hook: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_wait: Some(Arc::new(hook)), ..self }
    }

    /// Finds every platform and device; see [`discover`].
    pub fn discover(&self) -> Discovery {
        #[cfg(feature = "isolate")]
        return crate::discover::discover(&self.executor());
        #[cfg(not(feature = "isolate"))]
        Discovery::in_process(self.loader.as_deref())
    }

    /// `machine` with the [`State`](crate::State) that its devices have now, and no new discovery.
    ///
    /// It reads sysfs, and asks NVML in a worker. An OpenCL driver is started only where it is the
    /// one source of a device's free memory, as AMD's is on Windows. A machine that was found in
    /// this process is always current, and one from a file cannot be: both are returned as they are.
    ///
    /// ```
    /// let options = clscout::Options::new();
    /// let found = options.discover();
    /// // Later:
    /// let roomy = options.refresh(&found).select("free_memory >= 1MB else any")?;
    /// # Ok::<(), clscout::Error>(())
    /// ```
    pub fn refresh(&self, machine: &Discovery) -> Discovery {
        #[cfg(feature = "isolate")]
        return crate::discover::refresh(&self.executor(), machine);
        #[cfg(not(feature = "isolate"))]
        machine.clone()
    }

    /// A record of `machine` in which these of its devices have their
    /// [`Deep`](crate::snapshot::Deep) facts.
    ///
    /// It opens each device and compiles one small kernel. What fails becomes a problem, and costs
    /// that fact only. A machine that was read from a file is returned as it is.
    #[cfg(feature = "snapshot")]
    pub fn deepen(
        &self,
        machine: &Discovery,
        devices: impl IntoIterator<Item = crate::machine::Device>,
    ) -> Discovery {
        if machine.source().is_some() {
            return machine.clone();
        }
        let own: Vec<_> = devices.into_iter().filter_map(|it| machine.device(it.index())).collect();
        crate::collect::deep::deepen(self.executor(), machine, &own)
    }

    /// Whether the caller has asked for drivers in this process, as opposed to getting them by default.
    #[cfg(feature = "isolate")]
    pub(crate) fn declines_isolation(&self) -> bool {
        matches!(self.isolation, Isolation::Off)
    }

    /// What runs the drivers of one call.
    #[cfg(feature = "isolate")]
    pub(crate) fn executor(&self) -> Executor {
        let program = match &self.isolation {
            Isolation::Default => DEFAULT_WORKER.get().cloned(),
            Isolation::Off => None,
            Isolation::Worker(path) => Some(WorkerProgram::Other(path.clone())),
        };
        if program.is_some() {
            crate::sys::spare_address_space();
        }
        Executor {
            launcher: program.map(|program| Arc::new(program) as _),
            loader: self.loader.clone(),
            timeouts: self.timeouts,
            deadline: self.deadline.clone().unwrap_or_default(),
            on_wait: self.on_wait.clone(),
            skips_unloading: self.skips_unloading,
            ..Executor::default()
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("Options");
        options.field("loader", &self.loader);
        #[cfg(feature = "isolate")]
        options.field("isolation", &self.isolation).field("timeouts", &self.timeouts);
        options.finish_non_exhaustive()
    }
}
