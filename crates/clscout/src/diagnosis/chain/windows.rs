//! The links that Windows has in place of a vendors folder, in the order in which the loader reads
//! them.

use crate::collect::facts::Facts;
use crate::diagnosis::report::{Link, LinkKind};
use crate::install::registry::{Mention, PACKAGE, Place, Skip};
use crate::problem::{Problem, Severity};
use crate::text::counted;

/// A link for each display adapter and its components, the package, and the keys `Vendors` and
/// `Layers`. Below each are the libraries that it names in vain.
pub(super) fn of(facts: &Facts, problems: &[Problem]) -> Vec<Link> {
    let registry = &facts.registry;
    let chain = Chain { facts, problems, mentions: registry.mentions(facts.registry_parts()) };

    let mut links = Vec::new();
    for (adapter, device) in registry.adapters.iter().enumerate() {
        let Some(key) = &device.key else { continue };
        let mut link =
            chain.device_key(Place::Adapter { adapter, number: key.number }, &device.name);
        for key in &device.components {
            let place = Place::Component { adapter, number: key.number };
            if chain.at(place).next().is_some() {
                link.links.push(chain.device_key(place, "a software component"));
            }
        }
        links.push(link);
    }
    let package = match &registry.package {
        Some(package) => Link::new(LinkKind::Package, &package.full_name),
        None => Link::new(LinkKind::Package, PACKAGE).saying("not installed"),
    };
    links.push(Link { links: chain.skipped_at(Place::Package), ..package });

    let mut vendors = chain.key(Place::Vendors, counted(registry.vendors.len() as u128, "value"));
    if facts.drivers.is_empty() && !facts.has_devices() {
        vendors = vendors.rated(Severity::Error);
    }
    links.push(vendors);
    if !registry.layers.is_empty() {
        links.push(chain.key(Place::Layers, counted(registry.layers.len() as u128, "value")));
    }
    links
}

struct Chain<'a> {
    facts: &'a Facts,
    problems: &'a [Problem],
    mentions: Vec<Mention<'a>>,
}

impl Chain<'_> {
    fn at(&self, place: Place) -> impl Iterator<Item = &Mention<'_>> {
        self.mentions.iter().filter(move |mention| mention.place == place)
    }

    fn key(&self, place: Place, detail: String) -> Link {
        let link = Link::new(LinkKind::Key, self.facts.registry.name_of(place)).saying(detail);
        Link { links: self.skipped_at(place), ..link }
    }

    fn device_key(&self, place: Place, owner: &str) -> Link {
        let content = match self.at(place).next() {
            Some(mention) => format!("names {}", mention.library),
            None => format!("no {}", self.facts.registry.driver_value()),
        };
        self.key(place, format!("{owner}; {content}"))
    }

    fn skipped_at(&self, place: Place) -> Vec<Link> {
        self.at(place).filter_map(|mention| self.skipped(mention)).collect()
    }

    fn skipped(&self, mention: &Mention) -> Option<Link> {
        let reason = match mention.skip? {
            Skip::SwitchedOff => "switched off",
            Skip::WrongType => "skipped for the type of its value",
            Skip::EndsList => "the loader stops at this value",
            Skip::PastEnd => "comes after the loader has stopped",
            Skip::NeedsRestart => "skipped until a restart",
            Skip::Shadowed => "skipped, as the adapter has a driver",
            Skip::NotRead => "not read by this loader",
        };
        let kind = if mention.place == Place::Layers { LinkKind::Layer } else { LinkKind::Driver };
        let own = self.problems.iter().filter(|it| it.driver() == Some(mention.library));
        let severity = own.map(Problem::severity).max().unwrap_or(Severity::Note);
        Some(Link::new(kind, mention.library).saying(reason).rated(severity))
    }
}
