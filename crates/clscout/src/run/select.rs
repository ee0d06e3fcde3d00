//! Chooses a program's devices, and keeps from it the drivers that discovery has just seen fail.
//!
//! Discovery lists a device even if its driver crashed over one query, because a worker took the
//! crash. The program has no worker, and nobody knows what it will ask.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::install::{Linker, library_name};
use crate::machine::{Device, Discovery, Reason, ReasonKind, Selection, Selector};
use crate::problem::{Problem, Subject};
use crate::value::DeviceIndex;
use crate::working::{Objections, Working};

/// The devices of `machine` to show a program, and the reasons against the others.
///
/// With a selector they are those that match, best first. With none they are all, in the loader's
/// order. Either way a device is left out if its driver has crashed, exited or hung. Of drivers that
/// clash, the one with the worst devices is left out. To get such a device all the same, name it in
/// the selector: by its index, id, address, UUID or name.
///
/// A machine from a file is replayed without its faults, so nothing is left out of it.
pub fn select(machine: &Discovery, selector: Option<&Selector>) -> Selection {
    select_unless(machine, selector, &Objections::new())
}

/// Like [`select`], less the devices that `working` finds unable to run a kernel. Naming such a
/// device does not bring it back.
pub fn select_working(
    machine: &Discovery,
    selector: Option<&Selector>,
    working: &Working,
) -> Selection {
    working.choose(machine, |failed| select_unless(machine, selector, failed))
}

pub(super) fn select_unless(
    machine: &Discovery,
    selector: Option<&Selector>,
    failed: &Objections,
) -> Selection {
    let (any, drivers) = (Selector::any(), DriverLibraries::of(machine));
    let chooser = selector.unwrap_or(&any);
    let problems = if machine.source().is_none() { machine.problems() } else { &[] };

    let faults: Vec<_> = problems.iter().filter(|problem| problem.kind().is_fault()).collect();
    let mut selection = chooser.rank_unless(machine, |device| {
        if let Some(reason) = failed.get(&device.index()) {
            return Some(reason.clone());
        }
        let fault =
            faults.iter().find(|it| it.driver().is_some_and(|name| drivers.owns(name, device)))?;
        (!chooser.names(device)).then(|| reason_for_fault(fault, device))
    });
    for problem in problems {
        if let Subject::Drivers(clashing) = problem.subject() {
            selection = without_clash(selection, clashing, &drivers, chooser);
        }
    }
    if selector.is_some() { selection } else { selection.in_listed_order() }
}

/// Where the selection holds every one of the `clashing` drivers, drops the worst that is not named.
fn without_clash(
    selection: Selection,
    clashing: &[String],
    drivers: &DriverLibraries,
    selector: &Selector,
) -> Selection {
    let ranked = selection.devices();
    let mut droppable = Vec::new();
    for name in clashing {
        let Some(rank) = ranked.iter().position(|device| drivers.owns(name, device)) else {
            return selection;
        };
        if !ranked.iter().any(|device| drivers.owns(name, device) && selector.names(device)) {
            droppable.push((rank, name));
        }
    }
    let Some((_, worst)) = droppable.into_iter().max() else { return selection };
    let others: Vec<_> = clashing.iter().filter(|name| *name != worst).cloned().collect();
    let cause = format!("its driver clashes with {}", others.join(" and "));
    selection
        .drop_where(|device| drivers.owns(worst, device).then(|| withheld(&cause, device.index())))
}

fn reason_for_fault(fault: &Problem, device: &Device) -> Reason {
    withheld(&format!("its driver has just failed ({})", fault.kind()), device.index())
}

fn withheld(cause: &str, device: DeviceIndex) -> Reason {
    Reason::new(
        ReasonKind::FaultyDriver,
        format!("{cause}; name it, as {device}, to use it anyway"),
    )
}

/// The library behind each driver. Two `.icd` files may name one, and problems name only one file.
struct DriverLibraries {
    by_name: HashMap<String, PathBuf>,
    /// The name of an implementation that is its own loader, and so has platforms with no driver.
    loader: Option<String>,
}

impl DriverLibraries {
    fn of(machine: &Discovery) -> Self {
        let (linker, mut by_name) = (Linker::new(), HashMap::new());
        for platform in machine.platforms() {
            if let Some(driver) = platform.driver() {
                let library = library_name(driver, machine.loader().map(Path::new));
                by_name.insert(driver.name().to_owned(), linker.real_file(&library));
            }
        }
        Self { by_name, loader: machine.loader().map(str::to_owned) }
    }

    /// Whether `device` runs on the library of the driver that problems call `name`.
    fn owns(&self, name: &str, device: &Device) -> bool {
        match device.platform().driver() {
            Some(own) => self.by_name.get(name) == self.by_name.get(own.name()),
            None => self.loader.as_deref() == Some(name),
        }
    }
}
