//! Lays the facts out as the chain that a program follows to a device.

mod windows;

use super::checks::{describe_loader, place_of};
use super::report::{Link, LinkKind};
use crate::collect::facts::{
    Facts, Gpu, Layer, RegisteredDriver, TrialResult, UPSETTING, Unlisted,
};
use crate::install::{LoaderFile, NamedBy, variable};
use crate::machine::{Device, Platform};
use crate::opencl::Refusal;
use crate::problem::{Fix, Problem, ProblemKind, Severity, Subject};
use crate::text::list;

/// The variables that decide which drivers and layers there are.
const DECISIVE: [&str; 4] =
    [variable::VENDORS, variable::VENDOR_PATH, variable::FILENAMES, variable::LAYERS];
/// How many of a driver's last lines of output are shown.
const LAST_LINES: usize = 10;

pub(super) fn of(facts: &Facts, problems: &[Problem]) -> Vec<Link> {
    let chain = Chain { facts, problems };
    let mut links = Vec::from_iter(chain.loader());
    links.extend(facts.other_loaders.iter().map(|it| loader_link(LinkKind::OtherLoader, it)));
    links.extend(chain.variables());
    links.extend(facts.layers.iter().map(|layer| chain.layer(layer)));
    links.extend(chain.folder());
    if facts.system.is_windows() {
        links.extend(windows::of(facts, problems));
    }
    links.extend(facts.drivers.iter().map(|driver| chain.driver(driver)));
    let unowned = facts.found.platforms().filter(|platform| facts.driver_of(platform).is_none());
    links.extend(unowned.map(|platform| chain.platform(&platform)));
    links.extend(facts.gpus.iter().enumerate().map(|(position, gpu)| chain.gpu(position, gpu)));
    links
}

/// Its index and its name.
pub(super) fn name_device(device: &Device) -> String {
    format!("{} {}", device.index(), device.name().as_deref().unwrap_or("(unnamed)"))
}

/// Its address, if it has one, and its name.
pub(super) fn name_gpu(gpu: &Gpu) -> String {
    gpu.address.map_or_else(|| gpu.name.clone(), |address| format!("{address} {}", gpu.name))
}

/// How much it matters that the GPU at this position has no device.
pub(super) fn severity_of_gpu(facts: &Facts, problems: &[Problem], position: usize) -> Severity {
    let own = problems.iter().filter(
        |problem| matches!(problem.subject(), Subject::Gpus(all) if all.contains(&position)),
    );
    own.map(Problem::severity).max().unwrap_or(facts.severity_of_missing_device())
}

impl Link {
    fn new(kind: LinkKind, name: impl ToString) -> Self {
        Self { kind, name: name.to_string(), detail: None, severity: None, links: Vec::new() }
    }

    fn saying(self, detail: impl ToString) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }

    fn rated(self, severity: impl Into<Option<Severity>>) -> Self {
        Self { severity: severity.into(), ..self }
    }
}

fn loader_link(kind: LinkKind, loader: &LoaderFile) -> Link {
    let decisive = if loader.registry.is_none() { &DECISIVE[..] } else { &variable::SECURE[..] };
    let (read, ignored): (Vec<&str>, Vec<_>) = decisive.iter().partition(|it| loader.reads(it));
    let mut detail = describe_loader(loader);
    for (verb, names) in [("reads", read), ("ignores", ignored)] {
        if !names.is_empty() {
            detail += &format!("; {verb} {}", list(names));
        }
    }
    Link::new(kind, loader.path.display()).saying(detail)
}

/// Whether a problem is shown on the line of this driver. A failed trial is shown on its device's.
fn counts_against(problem: &Problem, driver: &str) -> bool {
    problem.driver() == Some(driver) && problem.device().is_none()
}

struct Chain<'a> {
    facts: &'a Facts,
    problems: &'a [Problem],
}

impl Chain<'_> {
    fn worst(&self, about: impl Fn(&Problem) -> bool) -> Option<Severity> {
        self.problems.iter().filter(|problem| about(problem)).map(Problem::severity).max()
    }

    fn loader(&self) -> Option<Link> {
        let is_missing = self.problems.iter().any(|it| *it.kind() == ProblemKind::NoLoader);
        match (&self.facts.loader, self.facts.found.loader()) {
            (Some(loader), _) => Some(loader_link(LinkKind::Loader, loader)),
            (None, Some(name)) => Some(Link::new(LinkKind::Loader, name)),
            (None, None) => {
                is_missing.then(|| Link::new(LinkKind::Loader, "none").rated(Severity::Error))
            }
        }
    }

    fn variables(&self) -> Vec<Link> {
        let names = self.facts.variables.keys().filter(|name| !UPSETTING.contains(&name.as_str()));
        names.filter_map(|name| self.variable(name)).collect()
    }

    fn variable(&self, name: &str) -> Option<Link> {
        let value = self.facts.variable(name)?.display();
        let link = Link::new(LinkKind::Variable, format!("{name}={value}"));
        let loader = self.facts.loader.as_ref().filter(|_| variable::ALL.contains(&name));
        let (subject, unset) = (Subject::Variable(name.to_owned()), Fix::unset(name));
        let link =
            link.rated(self.worst(|it| *it.subject() == subject || it.remedy() == Some(&unset)));
        Some(match loader {
            Some(loader) if !loader.reads(name) => link.saying("ignored by this loader"),
            Some(_) if self.facts.registry.is_elevated && variable::SECURE.contains(&name) => {
                link.saying("ignored in an elevated process")
            }
            _ => link,
        })
    }

    fn layer(&self, layer: &Layer) -> Link {
        let link = Link::new(LinkKind::Layer, layer.name());
        let link = link.rated(self.worst(|problem| problem.driver() == Some(&layer.name())));
        match layer.library.as_ref().filter(|_| layer.target.is_some()) {
            Some(library) => link.saying(library.file.display()),
            None => link,
        }
    }

    fn folder(&self) -> Option<Link> {
        let folder = self.facts.folder.as_ref()?;
        let files = self.facts.drivers.iter().filter(|driver| driver.target.is_some()).count();
        let detail = match (folder.fault, files) {
            (Some(Unlisted::Missing), _) => "does not exist".to_owned(),
            (Some(Unlisted::Denied), _) => "permission denied".to_owned(),
            (Some(Unlisted::NotAFolder), _) => "not a directory".to_owned(),
            (Some(Unlisted::Failed), _) => "cannot be read".to_owned(),
            (None, 0) => "no .icd file".to_owned(),
            (None, 1) => "1 .icd file".to_owned(),
            (None, files) => format!("{files} .icd files"),
        };
        let severity = (files == 0 && !self.facts.has_devices()).then_some(Severity::Error);
        Some(Link::new(LinkKind::Folder, folder.path.display()).saying(detail).rated(severity))
    }

    fn driver(&self, driver: &RegisteredDriver) -> Link {
        let name = driver.name();

        let mut link = Link::new(LinkKind::Driver, &name)
            .rated(self.worst(|problem| counts_against(problem, &name)));
        let kinds = self
            .problems
            .iter()
            .filter(|it| counts_against(it, &name) && it.severity() > Severity::Note);
        let mut details: Vec<_> = kinds.map(|problem| problem.kind().to_string()).collect();
        details.dedup();
        if let NamedBy::Variable(variable) = driver.entry.named_by {
            details.insert(0, format!("from {variable}"));
        } else if let Some(place) = place_of(self.facts, &name) {
            details.insert(0, format!("from {}", self.facts.registry.name_of(place)));
        }
        if matches!(driver.refusal(), Some(Refusal::Declined(_))) {
            details.push("no platform".to_owned());
        }
        if let Some(other) =
            self.facts.loaded_duplicate(driver).filter(|_| driver.is_read_as_meant())
        {
            details.push(format!("loaded already as {}", other.name()));
        }
        link.detail = (!details.is_empty()).then(|| details.join(", "));

        if let Some(library) = &driver.library {
            let severity = self.worst(|problem| {
                use ProblemKind::{LibraryMissing, LibraryUnloadable};
                counts_against(problem, &name)
                    && matches!(problem.kind(), LibraryMissing | LibraryUnloadable)
            });
            link.links.push(Link::new(LinkKind::Library, library.file.display()).rated(severity));
        }
        let output = driver.probe.iter().flat_map(|probe| probe.output.lines());
        let lines: Vec<_> = output.filter(|line| !line.trim().is_empty()).collect();
        let last = lines.iter().skip(lines.len().saturating_sub(LAST_LINES));
        link.links.extend(last.map(|line| Link::new(LinkKind::Output, line).rated(Severity::Note)));
        link.links.extend(driver.platforms.iter().map(|platform| self.platform(platform)));
        link
    }

    fn platform(&self, platform: &Platform) -> Link {
        let name = platform.name().unwrap_or_else(|| "(unnamed)".to_owned());
        let link = Link::new(LinkKind::Platform, format!("{} {name}", platform.index()));
        match platform.devices().len() {
            0 => link.saying("no device"),
            _ => Link { links: platform.devices().map(|it| self.device(&it)).collect(), ..link },
        }
    }

    fn device(&self, device: &Device) -> Link {
        let detail = match self.facts.trial_of(device) {
            Some(TrialResult::Passed { .. }) => "builds and runs a kernel".to_owned(),
            Some(TrialResult::Failed(failure)) => failure.step.to_string(),
            Some(TrialResult::Died { incident, .. }) => {
                format!("{} on a tiny kernel", incident.problem().kind())
            }
            Some(TrialResult::OutOfTime) | None => "not tried".to_owned(),
        };
        let untried = self.facts.trial_of(device).is_none().then_some(Severity::Note);
        let severity = self.worst(|problem| problem.device() == Some(device.index()));
        Link::new(LinkKind::Device, name_device(device)).saying(detail).rated(severity.or(untried))
    }

    fn gpu(&self, position: usize, gpu: &Gpu) -> Link {
        let link = Link::new(LinkKind::Gpu, name_gpu(gpu));
        let kernel = match (&gpu.kernel_driver, gpu.address) {
            (Some(name), _) => format!("kernel driver {name}; "),
            (None, Some(_)) if gpu.adapter.is_none() => "kernel driver none; ".to_owned(),
            (None, _) => String::new(),
        };
        match &gpu.device {
            Some(device) => link.saying(format!("{kernel}device {}", device.index())),
            None => (link.saying(format!("{kernel}no OpenCL device"))).rated(severity_of_gpu(
                self.facts,
                self.problems,
                position,
            )),
        }
    }
}
