//! Selectors that ask about a card's load, for cards whose load is about to change.
//!
//! A card that another job fills fails `free_memory >= 8GB` now, and is still worth waiting for. So
//! for such a card each condition on the load is taken to come out in its favour, and all others
//! are tested as usual.

use std::collections::HashSet;

use super::Selector;
use super::comparison::Comparison;
use super::condition::Condition;
use super::expr::Expr;
use crate::machine::Device;
use crate::value::{DeviceIndex, Value};

/// The fields that a job changes by using a card.
const LOAD: [&str; 7] = [
    "free_memory",
    "utilization",
    "temperature",
    "power",
    "throttled",
    "pcie_generation",
    "pcie_width",
];

impl Selector {
    pub(crate) fn asks_about_load(&self) -> bool {
        self.alternatives.iter().any(asks_about_load)
    }

    /// This selector, as it may turn out once the `busy` devices are idle.
    pub(crate) fn once_idle(&self, busy: &[Device]) -> Self {
        let alternatives = self.alternatives.iter().map(|it| once_idle(it, true, busy)).collect();
        Self { text: self.text.clone(), alternatives }
    }
}

fn on_load(expr: &Expr) -> Option<&Comparison> {
    let Expr::Is(Condition::Compare(comparison)) = expr else { return None };
    LOAD.contains(&comparison.field.name().as_str()).then_some(comparison)
}

fn asks_about_load(expr: &Expr) -> bool {
    match expr {
        Expr::Not(inner) => asks_about_load(inner),
        Expr::And(parts) | Expr::Or(parts) => parts.iter().any(asks_about_load),
        _ => on_load(expr).is_some(),
    }
}

/// `needed` is the result of `expr` that helps a device to match.
fn once_idle(expr: &Expr, needed: bool, busy: &[Device]) -> Expr {
    if let Some(comparison) = on_load(expr) {
        let hopeful = busy.iter().filter(|device| may_give(comparison, device, needed));
        let devices: HashSet<DeviceIndex> = hopeful.map(Device::index).collect();
        return Expr::Assumed { actual: Box::new(expr.clone()), devices, result: needed };
    }
    let each = |parts: &[Expr]| parts.iter().map(|part| once_idle(part, needed, busy)).collect();
    match expr {
        Expr::Not(inner) => Expr::Not(Box::new(once_idle(inner, !needed, busy))),
        Expr::And(parts) => Expr::And(each(parts)),
        Expr::Or(parts) => Expr::Or(each(parts)),
        _ => expr.clone(),
    }
}

/// Waiting makes no unknown value known, and frees no more memory than a card has.
fn may_give(comparison: &Comparison, device: &Device, needed: bool) -> bool {
    if comparison.test(device).is_none() {
        return false;
    }
    let total = device.state().total_memory.or_else(|| device.memory());
    match total.filter(|_| comparison.field.name() == "free_memory") {
        Some(total) => comparison.test_value(&Value::Integer(total.into())) == Some(needed),
        None => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::Field;

    #[test]
    fn each_name_is_that_of_a_field() {
        for name in LOAD {
            assert_eq!(name.parse::<Field>().unwrap().name(), name);
        }
    }
}
