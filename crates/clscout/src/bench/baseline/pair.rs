//! Finds each device's counterpart in a baseline.
//!
//! An id names a card or its slot. On another node, the same model has another id, and the same
//! id may be another model's. So id and model together come first, then the model, and last the id
//! alone, which is what remains when a driver renames a card or a slot gets a new one.

use serde::Serialize;

use super::{Model, SavedDevice};
use crate::machine::Device;

/// On what grounds a device is compared with one of the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MatchedBy {
    /// They have the same id.
    Id,
    /// Their ids differ, and they are the same product under the same driver.
    Model,
}

/// A device of this machine.
pub(super) struct Present {
    /// Its id, and the others that select it.
    pub ids: Vec<String>,
    pub model: Model,
}

impl Present {
    pub(super) fn of(device: &Device) -> Self {
        let mut ids = vec![device.id().to_string()];
        ids.extend_from_slice(&device.identity().former_ids);
        Self { ids, model: Model::of(device) }
    }

    fn has_id_of(&self, saved: &SavedDevice) -> bool {
        self.ids.contains(&saved.id)
    }

    fn is_same_as(&self, saved: &SavedDevice) -> bool {
        self.has_id_of(saved) && self.model.is_like(&saved.model)
    }

    /// A device that gave no figure then is no use to another.
    fn can_borrow_from(&self, saved: &SavedDevice) -> bool {
        !saved.figures.is_empty() && self.model.is_like(&saved.model)
    }
}

/// A position in the baseline, and the grounds.
pub(super) type Counterpart = (usize, MatchedBy);

type Rule = fn(&Present, &SavedDevice) -> bool;

const RULES: [(Rule, MatchedBy); 3] = [
    (Present::is_same_as, MatchedBy::Id),
    (Present::can_borrow_from, MatchedBy::Model),
    (Present::has_id_of, MatchedBy::Id),
];

/// The counterpart of each `present` device.
pub(super) fn counterparts(present: &[Present], saved: &[SavedDevice]) -> Vec<Option<Counterpart>> {
    let mut found: Vec<Option<Counterpart>> = vec![None; present.len()];
    let mut free: Vec<usize> = (0..saved.len()).collect();
    for (fits, grounds) in RULES {
        for (device, found) in present.iter().zip(&mut found).filter(|(_, it)| it.is_none()) {
            if let Some(place) = free.iter().position(|&at| fits(device, &saved[at])) {
                *found = Some((free.remove(place), grounds));
            }
        }
    }
    // One card of another node stands for any number of its model here.
    let foreign: Vec<Counterpart> =
        found.iter().flatten().copied().filter(|(_, by)| *by == MatchedBy::Model).collect();
    for (device, found) in present.iter().zip(&mut found).filter(|(_, it)| it.is_none()) {
        *found = foreign.iter().copied().find(|(at, _)| device.can_borrow_from(&saved[*at]));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::MatchedBy::{Id, Model as Like};
    use super::*;
    use crate::bench::Figure;

    /// Each device is written as `id/model`.
    fn pairs(present: &[&str], saved: &[&str]) -> Vec<Option<Counterpart>> {
        fn split(device: &&str) -> (String, Model) {
            let (id, name) = device.split_once('/').unwrap();
            (id.to_owned(), Model { name: Some(name.to_owned()), ..Model::default() })
        }
        let present = present.iter().map(split).map(|(id, model)| Present { ids: vec![id], model });
        let saved = saved.iter().map(split).map(|(id, model)| SavedDevice {
            id,
            model,
            figures: [(Figure::Fp32, 1.0)].into(),
        });
        counterparts(&Vec::from_iter(present), &Vec::from_iter(saved))
    }

    #[test]
    fn twins_keep_their_own_figures_in_any_order() {
        assert_eq!(pairs(&["a/x", "b/x"], &["b/x", "a/x"]), [Some((1, Id)), Some((0, Id))]);
        assert_eq!(pairs(&["new/x", "a/x"], &["a/x", "b/x"]), [Some((1, Like)), Some((0, Id))]);
    }

    #[test]
    fn the_model_counts_for_more_than_the_slot() {
        assert_eq!(pairs(&["a/x", "b/y"], &["a/y", "b/x"]), [Some((1, Like)), Some((0, Like))]);
        assert_eq!(pairs(&["a/renamed", "b/z"], &["a/x", "c/y"]), [Some((0, Id)), None]);
    }

    #[test]
    fn only_a_card_of_another_node_stands_for_several() {
        assert_eq!(pairs(&["a/x", "b/x"], &["c/x"]), [Some((0, Like)); 2]);
        assert_eq!(pairs(&["a/x", "b/x"], &["a/x"]), [Some((0, Id)), None]);
    }
}
