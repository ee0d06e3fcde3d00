//! Device nodes that the user may not open.

use super::words::list;
use crate::doctor::facts::{Facts, Node};
use crate::doctor::known::mesa_driver;
use crate::install::fix::{self, quote};
use crate::machine::DeviceType;
use crate::problem::{Problem, ProblemKind, Severity};

const GROUP_MAY_USE: u32 = 0o060;
const ALL_MAY_USE: u32 = 0o006;

/// Nodes of one group and mode are one problem.
pub(super) fn denied(facts: &Facts) -> Vec<Problem> {
    let mut nodes: Vec<&Node> = denied_nodes(facts).collect();
    nodes.sort_by_key(|node| (&node.group, node.mode));
    let has_gpu = facts.found.devices_of_type(DeviceType::Gpu).next().is_some();
    let severity = if has_gpu { Severity::Warning } else { Severity::Error };
    let problem = |alike: &[&Node]| {
        let Node { group, mode, .. } = alike.first()?;
        let paths = list(alike.iter().map(|node| node.path.display()));
        let (advice, fix) = mend(facts, alike)?;
        let message = format!(
            "this user may not open {paths} (group {group}, mode {mode:03o}), so no driver can reach the GPU{advice}"
        );
        Some(Problem::new(ProblemKind::Permission, severity, message).with_fix(fix))
    };
    let alike = |one: &&Node, other: &&Node| (&one.group, one.mode) == (&other.group, other.mode);
    nodes.chunk_by(alike).filter_map(problem).collect()
}

/// The closed nodes that matter: not those of a GPU that works, nor of a mere display adapter.
pub(super) fn denied_nodes(facts: &Facts) -> impl Iterator<Item = &Node> {
    facts.nodes.iter().filter(|node| !node.allowed).filter(|node| {
        let card = facts.gpus.iter().find(|gpu| Some(gpu.address) == node.address);
        match (card, node.maker, &node.kernel_driver) {
            (Some(card), ..) => card.device.is_none(),
            (None, Some(maker), _) => node.address.is_none() && !facts.lists(maker),
            (None, None, Some(driver)) => mesa_driver(driver).is_some(),
            (None, None, None) => node.address.is_none(),
        }
    })
}

/// What to add to the message, and the fix.
fn mend(facts: &Facts, nodes: &[&Node]) -> Option<(&'static str, String)> {
    let Node { group, mode, members, .. } = nodes.first()?;
    let sudo = fix::sudo(!facts.system.superuser);
    let paths: Vec<_> = nodes.iter().map(|node| quote(&node.path)).collect();
    let user = facts.variable("USER").unwrap_or_default();
    Some(if facts.system.superuser || mode & ALL_MAY_USE == ALL_MAY_USE {
        let flags = format!("# start the container with: --device {}", paths.join(" --device "));
        ("; the mode allows it, so a container or a security policy forbids it", flags)
    } else if mode & GROUP_MAY_USE != GROUP_MAY_USE || ["root", "0"].contains(&group.as_str()) {
        ("", format!("{sudo}chmod a+rw {}", paths.join(" ")))
    } else if group.parse::<u32>().is_ok() {
        // The host's group, seen from a container: it has no name here to join it by.
        ("", format!("# start the container with: --group-add {group}"))
    } else if members.iter().any(|member| user == member.as_str()) {
        ("; the user has joined that group since logging in", format!("newgrp {}", quote(group)))
    } else {
        (
            "; join that group, then log in again",
            format!("{sudo}usermod -aG {} \"$(id -un)\"", quote(group)),
        )
    })
}
