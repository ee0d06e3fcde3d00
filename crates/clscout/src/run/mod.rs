//! Runs other programs so that they see only chosen devices, or a recorded machine. Linux only.
//!
//! An [`Environment`] is a private folder of files for the OpenCL loader, and the variables that
//! point the loader there. The program needs no change. A [`CardRequest`] chooses a number of cards
//! for it, and can reserve them.
//!
//! ```
//! # #[cfg(target_os = "linux")] {
//! use std::process::Command;
//!
//! use clscout::run::{self, Environment};
//!
//! let selection = run::select(&clscout::discover(), Some(&"gpu else cpu".parse()?));
//! if let Ok(device) = selection.into_best() {
//!     let environment = Environment::showing(&[device])?;
//!     // To this program, that device is 0:0 and there is no other.
//!     environment.apply(&mut Command::new("env")).status()?;
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cards;
mod error;
mod fill_in;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod os;
mod plan;
mod replay;
mod select;
mod setup;
mod view;

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::{env, io};

pub use cards::{CardRequest, Reservation};
use clscout_shim::{CONTEXTS_VARIABLE, filter};
pub use error::Error;
use os::{Folder, LockFile};
use plan::Plan;
pub use select::{select, select_working};
use setup::{Layers, Setup, Variables};
use view::View;

use crate::install::{LoaderFile, variable};
use crate::machine::{Device, Discovery};
use crate::problem::Subject;

/// What makes a program see certain devices. Keep it until the program has ended: dropping it
/// deletes its files, unless they [persist](Self::persist).
#[derive(Debug)]
pub struct Environment {
    setup: Setup,
    folder: Folder,
    variables: Variables,
    cards: Option<LockFile>,
}

impl Environment {
    /// Shows only `devices`, in this order from `0:0`.
    ///
    /// Devices stay on their platforms, and each platform takes the place of its first device. The
    /// drivers of the other platforms are not even loaded. Devices that were read from a file are
    /// [replayed](Self::replaying). If discovery saw a layer fail, the program gets no layer of the user's.
    ///
    /// # Errors
    ///
    /// If there is no device, if they are not all from one [`Discovery`], if the loader cannot be
    /// made to hide all the others, or if there is no safe place for the files.
    #[doc(alias = "CUDA_VISIBLE_DEVICES")]
    pub fn showing(devices: &[Device]) -> Result<Self, Error> {
        os::check_support()?;
        let view = View::new(devices)?;
        // Within a replay, a smaller replay needs no layer, and so works under any loader.
        if view.machine.source().is_some() || view.drivers().is_some_and(setup::are_replays) {
            return Self::replay(&view);
        }
        let loader = LoaderFile::find(view.machine.loader().map(Path::new));
        let loader = loader.ok_or(Error::NoLoader)?;
        let mut layers = Layers::in_force()?;
        let has_faulty_layer =
            view.machine.problems().iter().any(|it| matches!(it.subject(), Subject::Layers(_)));
        if has_faulty_layer {
            layers.forget_foreign();
        }
        let plan = Plan::new(&view, &loader, layers.is_filtered())?;
        let (drivers, layer) = (&plan.libraries, plan.filter.is_some());
        tracing::debug!(loader = ?loader.path, ?drivers, layer, "hiding the other devices");
        let mut setup = Setup::new();
        if has_faulty_layer {
            setup.switch_layers_off();
        }
        if let Some(libraries) = plan.libraries {
            setup.register(libraries);
        }
        if let Some(shown) = &plan.filter {
            // A choice that is made again inside itself gets the same files.
            let is_in_force = layers.is_filtered() && view.is_everything();
            setup.filter(&if is_in_force { String::new() } else { filter::write(shown) }, layers);
        }
        if let Some(uuids) = plan.cuda_devices {
            setup.set("CUDA_VISIBLE_DEVICES", uuids);
        }
        Self::new(setup)
    }

    /// Shows the cards of `reservation`, and holds them until the environment is dropped or, after
    /// [`exec`](Self::exec), until the program ends. Reservations that the program makes share out
    /// these cards.
    ///
    /// # Errors
    ///
    /// As for [`showing`](Self::showing).
    pub fn holding(reservation: Reservation) -> Result<Self, Error> {
        let mut environment = Self::showing(reservation.selection().devices())?;
        // No other run has a folder of this name.
        let scope = environment.folder.path().file_name().map(OsStr::to_owned);
        environment.variables.insert(cards::SCOPE_VARIABLE, scope);
        environment.cards = Some(reservation.locks);
        Ok(environment)
    }

    /// Shows `machine`, with its empty platforms too, in place of this one.
    ///
    /// Queries get the recorded answers. Creating a context fails with `CL_DEVICE_NOT_AVAILABLE`,
    /// unless you ask for [contexts](Self::with_contexts).
    ///
    /// # Errors
    ///
    /// If the system's OpenCL library cannot be given another driver, or if there is no safe place
    /// for the files.
    pub fn replaying(machine: &Discovery) -> Result<Self, Error> {
        os::check_support()?;
        Self::replay(&View::everything(machine))
    }

    /// Lets a replay hand out contexts and command queues, for programs that open a device before
    /// they list it. Real devices are not affected.
    ///
    /// No kernel is built or run: making a program or a buffer, and every command for a queue, fails
    /// with `CL_INVALID_OPERATION`.
    #[must_use]
    pub fn with_contexts(mut self) -> Self {
        self.variables.insert(CONTEXTS_VARIABLE, Some("1".into()));
        self
    }

    /// Moves the files to where they outlast this process and a reboot, so that the
    /// [`variables`](Self::variables) can be saved. The same choice gets the same folder, under
    /// `$XDG_STATE_HOME`. Folders that have long been idle are deleted once there are many.
    ///
    /// A reservation does not persist: it still ends when the environment is dropped.
    ///
    /// # Errors
    ///
    /// If there is no safe place for the files.
    pub fn persist(mut self) -> Result<Self, Error> {
        let (folder, variables) = os::persist(&self.setup)?;
        tracing::debug!(folder = ?folder.path(), "keeping the files");
        self.folder = folder;
        self.variables.extend(variables);
        Ok(self)
    }

    /// The variables to set, and with `None` those to remove.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Option<&OsStr>)> {
        self.variables.iter().map(|(name, value)| (*name, value.as_deref()))
    }

    /// Gives a command these [`variables`](Self::variables).
    pub fn apply<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        for (name, value) in self.variables() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Replaces this process with `command`, and returns only if that fails.
    ///
    /// The program gets the signal dispositions and the standard streams that this process was
    /// started with. The files outlive it: the next environment that this user makes deletes them.
    pub fn exec(self, mut command: Command) -> io::Error {
        os::exec(self.apply(&mut command), &self.folder, self.cards.as_ref())
    }

    fn replay(view: &View) -> Result<Self, Error> {
        // A machine with no loader is no obstacle: the program may bring its own.
        if let Some(loader) = LoaderFile::find(None).filter(|file| !file.reads(variable::VENDORS)) {
            return Err(Error::FixedDrivers { loader: loader.path });
        }
        let (platforms, layers) = (replay::platforms(view), Layers::in_force()?);
        tracing::debug!(platforms = platforms.len(), "replaying a machine");
        let mut setup = Setup::new();
        setup.replay(&platforms, &layers);
        let mut environment = Self::new(setup)?;
        // An enclosing replay's contexts hold for a part of it, but not for another file.
        if view.machine.source().is_some() && env::var_os(CONTEXTS_VARIABLE).is_some() {
            environment.variables.insert(CONTEXTS_VARIABLE, None);
        }
        Ok(environment)
    }

    fn new(setup: Setup) -> Result<Self, Error> {
        let (folder, variables) = Folder::filled(|folder| setup.write(folder))?;
        tracing::debug!(?variables, "the program's variables");
        Ok(Self { setup, folder, variables, cards: None })
    }
}
