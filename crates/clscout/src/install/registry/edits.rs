//! The fixes that take a library out of the loader's sight, and bring it back.

use std::ffi::OsStr;

use super::mentions::{Mention, Place, Skip};
use super::{DISABLED, Registry, RegistryParts};
use crate::install::variable;
use crate::problem::Fix;

impl Registry {
    /// Switches a driver or a layer off in every place that names it, if any does. Only a package
    /// has to be removed for that.
    pub(crate) fn switch_off(&self, library: &str) -> Option<Fix> {
        let mut mentions = self.mentions(RegistryParts::ALL);
        mentions.retain(|mention| {
            mention.names(library)
                && !matches!(mention.skip, Some(Skip::SwitchedOff | Skip::WrongType))
        });
        let edits: Vec<_> = mentions.iter().filter_map(|it| self.switch_off_at(it)).collect();
        (!edits.is_empty()).then_some(Fix::All(edits))
    }

    /// Takes these layers from programs: out of the registry, and with the variable, whose value is
    /// `listed`.
    pub(crate) fn without_layers(&self, layers: &[String], listed: Option<&OsStr>) -> Fix {
        let mut edits = Vec::new();
        for edit in layers.iter().filter_map(|layer| self.switch_off(layer)) {
            if !edits.contains(&edit) {
                edits.push(edit);
            }
        }
        let listed = listed.unwrap_or_default().to_string_lossy();
        if listed.split(';').any(|name| layers.iter().any(|it| it.eq_ignore_ascii_case(name))) {
            edits.push(Fix::unset(variable::LAYERS));
        }
        Fix::All(edits)
    }

    /// Makes the loader take a driver that is switched off, or whose value in `Vendors` is no DWORD.
    #[cfg(feature = "doctor")]
    pub(crate) fn switch_on(&self, mention: &Mention) -> Option<Fix> {
        let (key, value) = (self.key_path(mention.place)?, self.driver_value());
        match (mention.place, mention.skip) {
            (Place::Vendors, _) => {
                Some(Fix::SetDword { key, name: mention.library.into(), data: 0 })
            }
            (Place::Adapter { .. } | Place::Component { .. }, Some(Skip::SwitchedOff)) => {
                Some(Fix::RenameValue { key, from: format!("{value}{DISABLED}"), to: value })
            }
            _ => None,
        }
    }

    fn switch_off_at(&self, mention: &Mention) -> Option<Fix> {
        let Some(key) = self.key_path(mention.place) else {
            let remove = Fix::RemovePackage(self.package.as_ref()?.full_name.clone());
            return Some(remove.commented("this removes the package's OpenGL and Vulkan too"));
        };
        let from = match mention.place {
            Place::Vendors => {
                return Some(Fix::SetDword { key, name: mention.library.into(), data: 1 });
            }
            Place::Layers => mention.library.to_owned(),
            _ => self.driver_value(),
        };
        Some(Fix::RenameValue { key, to: format!("{from}{DISABLED}"), from })
    }
}
