//! Withdraws the commands that must not be given, whichever check made them.
//!
//! Facts from a file may be forged. Quoting keeps their text from becoming a command, but a path is
//! harmful as it is: `mv` and `chmod` would do as well on `/etc/shadow`. So for a file, a fix may
//! touch only what belongs to OpenCL by its name. And where a system's files come from an image or
//! a configuration, no fix edits them.

use std::path::{Component, Path};

use crate::collect::facts::{Facts, Sandbox};
use crate::hardware::nodes::Node;
use crate::install::registry::PACKAGE;
use crate::problem::{Fix, Problem};

/// The groups of the GPUs' nodes
/// (<https://github.com/systemd/systemd/blob/v257.13/rules.d/50-udev-default.rules.in>).
const GPU_GROUPS: [&str; 2] = ["render", "video"];

pub(super) fn apply(facts: &Facts, problem: Problem) -> Problem {
    let source = facts.found.source();
    let problem = source.into_iter().fold(problem, Problem::with_source);
    problem.replace_fixes(|fix| {
        let parts = fix.parts();
        let advice = if source.is_some() && !parts.iter().all(|part| is_within_opencl(facts, part))
        {
            "The command would change more than OpenCL's own files, so only the doctor on that \
             machine gives it"
        } else if source.is_some() && parts.iter().any(|part| sets_redacted_value(part)) {
            "The value's name is redacted, so only the doctor on that machine gives the command"
        } else {
            parts.iter().find_map(|part| why_unchangeable(facts, edited_file(part)?))?
        };
        Some(Fix::Advice(advice.to_owned()))
    })
}

/// The keys of the Windows registry are made from numbers, and so are always OpenCL's.
fn is_within_opencl(facts: &Facts, fix: &Fix) -> bool {
    match fix {
        Fix::RemovePackage(name) => {
            name.strip_prefix(PACKAGE).is_some_and(|it| it.starts_with('_'))
        }
        Fix::SearchFirst(..) if facts.system.is_windows() => true,
        Fix::WriteIcd { file, .. } => is_registration(file),
        Fix::OnFiles { command: "mv", files, .. } => {
            matches!(&files[..], [from, to] if is_renaming(from, to))
        }
        Fix::OnFiles { files, sudo, .. } => {
            files.iter().all(|it| is_registration(it) || is_vendors(it, *sudo) || is_node(it))
        }
        Fix::JoinGroup { group, .. } | Fix::EnterGroup(group) => GPU_GROUPS.contains(&&**group),
        Fix::SetToNewFolder(_, folder) | Fix::SearchFirst(_, folder) => is_rooted(folder),
        _ => true,
    }
}

/// Such a command would add a value of the redacted name, and seem to have worked.
fn sets_redacted_value(fix: &Fix) -> bool {
    matches!(fix, Fix::SetDword { name, .. } if name.contains("USER") || name.contains("HOST"))
}

/// Whether it is an `.icd` or a `.lay` file. Some folders of the system have every file of theirs
/// run or obeyed, whatever its name.
fn is_registration(path: &Path) -> bool {
    let is_of_system = ["/etc", "/lib", "/usr"].iter().any(|folder| path.starts_with(folder));
    is_rooted(path)
        && path.extension().is_some_and(|ending| ending == "icd" || ending == "lay")
        && (!is_of_system || is_in_opencl_folder(path))
}

/// Whether it disables a file, or gives one the ending that it should have had.
fn is_renaming(from: &Path, to: &Path) -> bool {
    let disables = is_registration(from) && to.extension() == Some("disabled".as_ref());
    let was_meant = name_of(from).to_lowercase().contains(".icd")
        || from.parent().is_some_and(|folder| folder.ends_with("vendors"));
    from.parent() == to.parent() && (disables || (is_registration(to) && was_meant))
}

fn is_vendors(path: &Path, sudo: bool) -> bool {
    is_rooted(path) && name_of(path).contains("vendors") && (!sudo || is_in_opencl_folder(path))
}

fn is_node(path: &Path) -> bool {
    let is_in_dev = path.parent().is_some_and(|at| at.ends_with("dev") || at.ends_with("dev/dri"));
    is_rooted(path) && is_in_dev && Node::of(name_of(path)).is_some()
}

fn is_in_opencl_folder(path: &Path) -> bool {
    path.iter().any(|folder| folder == "OpenCL")
}

/// Such a path is no option, and leads where it seems to. A backslash is ruled out, since
/// `Path` takes it for a separator when the file is read on Windows.
fn is_rooted(path: &Path) -> bool {
    (path.has_root() || path.starts_with("~"))
        && !path.as_os_str().as_encoded_bytes().contains(&b'\\')
        && path.components().all(|part| part != Component::ParentDir)
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn edited_file(fix: &Fix) -> Option<&Path> {
    match fix {
        Fix::WriteIcd { file, .. } => Some(file),
        Fix::OnFiles { files, .. } => files.last().map(|file| &**file),
        _ => None,
    }
}

fn why_unchangeable(facts: &Facts, file: &Path) -> Option<&'static str> {
    let is_users =
        facts.surroundings.own_vendors.as_ref().is_some_and(|own| own.parent() == file.parent());
    // <https://github.com/NixOS/nixpkgs/blob/032779a7/pkgs/by-name/oc/ocl-icd/package.nix>
    if ["/run/opengl-driver", "/nix/store"].iter().any(|folder| file.starts_with(folder)) {
        Some("NixOS makes this folder from the option hardware.graphics.extraPackages")
    } else if !is_users && facts.system.sandbox.as_ref().is_some_and(Sandbox::is_sealed) {
        Some("This file belongs to the sandbox; update the application and its runtime on the host")
    } else {
        None
    }
}
