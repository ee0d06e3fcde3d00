//! What in a process's surroundings may keep a sound driver from working, each with its remedy.

use std::collections::BTreeSet;

use super::{rusticl, sandboxes};
use crate::catalog::Unit;
use crate::collect::facts::{Cache, FolderFault, Limit, Resource, UPSETTING};
use crate::diagnosis::case::{Case, Goal, Remedy};
use crate::hardware::distribution::Distribution;
use crate::hardware::{
    KNOWN_DRIVERS, KnownDriver, POCL, POCL_CACHE_DIR, RUSTICL, RUSTICL_ENABLE, Vendor,
    XDG_CACHE_HOME, is_in_force,
};
use crate::problem::Fix;
use crate::text::list;

/// Below this a limit is a likely cause. PoCL 3.1 failed under 500 MB, and worked under 1 GB.
const TIGHT_MEMORY: u64 = 4 << 30;
/// NVIDIA's driver 580 found no H100 under 12 GiB, and worked under 16.
const TIGHT_FOR_NVIDIA: u64 = 16 << 30;
const TIGHT_FILE_SIZE: u64 = 16 << 20;
const TIGHT_COUNT: u64 = 64;

const HIDES: &str = "hides its devices";

pub(super) struct Suspect {
    /// What is amiss, as a clause.
    pub cause: String,
    /// `None` where nothing that a worker can do would remove it.
    pub remedy: Option<Remedy>,
    /// Whether the facts alone speak against it.
    pub has_evidence: bool,
    /// The fix where the remedy could not be tried, if that is another.
    pub otherwise: Option<Fix>,
}

/// The variables of this driver that hide devices, and are set so.
pub(super) fn filters<'a>(
    case: &'a Case,
    driver: &'a KnownDriver,
) -> impl Iterator<Item = &'static str> + 'a {
    let names = driver.filters.iter().copied();
    names.filter(|name| case.variable(name).is_some_and(|value| is_in_force(name, value)))
}

/// The cache comes first, and then those with evidence.
pub(super) fn suspects(case: &Case, known: Option<&KnownDriver>, goal: Goal) -> Vec<Suspect> {
    let is_pocl = known == Some(&POCL);
    let mut suspects = match (known, goal) {
        (Some(known), _) => own_variables(case, known, goal),
        // It may be any of those that we know, under another name.
        (None, Goal::DeviceFrom(_)) => {
            let names: BTreeSet<_> =
                KNOWN_DRIVERS.iter().flat_map(|it| filters(case, it)).collect();
            names.into_iter().map(|name| unset(case, name, HIDES, false)).collect()
        }
        (None, _) => Vec::new(),
    };
    // The rest belongs to Unix: limits, the linker `ld`, and caches under the home folder.
    if case.system.is_windows() {
        suspects.sort_by_key(|suspect| !suspect.has_evidence);
        suspects.extend(together(&suspects));
        return suspects;
    }
    suspects.extend(case.surroundings.limits.iter().map(|it| limit(it, known)));
    if matches!(goal, Goal::Kernel(_)) {
        suspects.extend(linker(case, is_pocl));
    }
    let set = UPSETTING.into_iter().filter(|name| case.variable(name).is_some());
    suspects.extend(set.map(|name| unset(case, name, "gets in its way", false)));
    suspects.sort_by_key(|suspect| !suspect.has_evidence);

    // In a shared cache, one trial would find the kernel that another has built, and pass by it.
    let (variable, folder) = cache_of(case, is_pocl);
    let is_shared = folder.fault.is_none() && case.surroundings.scratch.is_some();
    let own_cache = (is_shared && matches!(goal, Goal::Kernel(_))).then_some(variable);
    suspects.insert(0, cache(case, is_pocl));
    suspects.extend(together(&suspects));
    for remedy in suspects.iter_mut().skip(1).filter_map(|suspect| suspect.remedy.as_mut()) {
        remedy.own_cache = own_cache;
    }
    suspects
}

fn own_variables(case: &Case, known: &KnownDriver, goal: Goal) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    if *known == RUSTICL {
        for (name, fix) in rusticl::without_each(case) {
            let cause = format!("{RUSTICL_ENABLE} names {name}, on which it fails");
            let remedy = Some(fix.into());
            suspects.push(Suspect { cause, remedy, has_evidence: false, otherwise: None });
        }
    }
    // The cache has a suspect of its own.
    let names = case.variables.keys().filter(|name| known.reads(name) && *name != POCL_CACHE_DIR);
    for name in names {
        let effect = known.overrides.iter().find(|(own, _)| own == name).map(|(_, effect)| *effect);
        if !known.filters.contains(&name.as_str()) {
            let has_evidence = effect.is_some() && matches!(goal, Goal::Kernel(_));
            suspects.push(unset(case, name, effect.unwrap_or("does not suit it"), has_evidence));
        } else if matches!(goal, Goal::DeviceFrom(_)) && filters(case, known).any(|it| it == name) {
            suspects.push(unset(case, name, HIDES, true));
        }
    }
    suspects
}

/// Two faults may each be enough to stop a driver.
fn together(suspects: &[Suspect]) -> Option<Suspect> {
    let removable = suspects.iter().filter(|it| it.has_evidence && it.otherwise.is_none());
    let (causes, remedies): (Vec<_>, Vec<_>) =
        removable.filter_map(|it| Some((&it.cause, it.remedy.clone()?))).unzip();
    let lifts = remedies.iter().flat_map(|remedy| remedy.lifts.clone()).collect();
    let fix = Fix::All(remedies.into_iter().map(|remedy| remedy.fix).collect());
    let remedy = Some(Remedy { lifts, ..fix.into() });
    (causes.len() > 1).then(|| Suspect {
        cause: list(causes),
        remedy,
        has_evidence: true,
        otherwise: None,
    })
}

fn unset(case: &Case, name: &str, effect: &str, has_evidence: bool) -> Suspect {
    let value = case.variable(name).unwrap_or_default().display();
    let cause = format!("{name} is \"{value}\", which {effect}");
    Suspect { cause, remedy: Some(Fix::unset(name).into()), has_evidence, otherwise: None }
}

fn limit(limit: &Limit, known: Option<&KnownDriver>) -> Suspect {
    let is_nvidia = known.is_some_and(|known| known.maker == Some(Vendor::Nvidia));
    let (option, what, tight) = match limit.resource {
        Resource::AddressSpace if is_nvidia => ("-v", "virtual memory", TIGHT_FOR_NVIDIA),
        Resource::AddressSpace => ("-v", "virtual memory", TIGHT_MEMORY),
        Resource::Data => ("-d", "memory for data", TIGHT_MEMORY),
        Resource::FileSize => ("-f", "file size", TIGHT_FILE_SIZE),
        Resource::OpenFiles => ("-n", "open files", TIGHT_COUNT),
        Resource::Processes => ("-u", "processes and threads", TIGHT_COUNT),
    };
    let (amount, lifted) = if limit.resource.is_count() {
        (limit.amount.to_string(), format!(r#""$(ulimit -H {option})""#))
    } else {
        (Unit::Bytes.format(limit.amount), "unlimited".to_owned())
    };
    let fix = Fix::Text(format!("ulimit {option} {lifted}"));
    let advice = "It is a hard limit; raise it where it is set, as in the job's request";
    Suspect {
        cause: format!("this process has a limit of {amount} on its {what} (ulimit {option})"),
        remedy: Some(Remedy { lifts: vec![limit.resource], ..fix.into() }),
        has_evidence: limit.amount < tight,
        otherwise: limit.is_hard.then(|| Fix::Advice(advice.to_owned())),
    }
}

/// The variable that names a driver's cache folder, and that folder.
fn cache_of<'a>(case: &'a Case, is_pocl: bool) -> (&'static str, &'a Cache) {
    if is_pocl {
        (POCL_CACHE_DIR, &case.surroundings.pocl_cache)
    } else {
        (XDG_CACHE_HOME, &case.surroundings.user_cache)
    }
}

/// Of the drivers that we know, only PoCL cannot do without a cache.
fn cache(case: &Case, is_pocl: bool) -> Suspect {
    let (variable, Cache { folder, fault }) = cache_of(case, is_pocl);
    let state = match fault {
        Some(FolderFault::Missing) => "does not exist and cannot be made",
        Some(FolderFault::ReadOnly) => "is read-only",
        Some(FolderFault::Full) => "is on a full disk",
        Some(FolderFault::NoExec) => "is on a file system that is mounted noexec",
        None => "cannot be used, or holds a damaged file",
    };
    let has_evidence = is_pocl && fault.is_some();
    let scratch = case.surroundings.scratch.clone();
    let advice = format!("Set {variable} to a folder that has room, and is not mounted noexec");
    Suspect {
        cause: format!("its cache folder, {}, {state}", folder.display()),
        has_evidence,
        otherwise: (has_evidence && scratch.is_none()).then_some(Fix::Advice(advice)),
        remedy: scratch.map(|scratch| Fix::SetToNewFolder(variable, scratch).into()),
    }
}

/// PoCL links each kernel with the system's `ld`
/// (<https://github.com/pocl/pocl/blob/v3.1/lib/CL/devices/common.c#L223>).
fn linker(case: &Case, is_pocl: bool) -> Option<Suspect> {
    let (first, systems) = (&case.surroundings.linker_on_path, &case.surroundings.linker_folder);
    let cause = match first {
        Some(_) if first == systems || systems.is_none() => return None,
        Some(folder) => format!("the PATH leads to another linker, the ld in {}", folder.display()),
        None => "no folder of the PATH has the linker, ld".to_owned(),
    };
    let install = || sandboxes::installing(case, Distribution::install_linker);
    Some(Suspect {
        cause,
        has_evidence: is_pocl && first.is_none(),
        otherwise: (is_pocl && systems.is_none()).then(install),
        remedy: systems.clone().map(|folder| Fix::SearchFirst("PATH", folder).into()),
    })
}
