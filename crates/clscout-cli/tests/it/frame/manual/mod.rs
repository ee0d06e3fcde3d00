//! The manual's commands run, and its links, sample output and picture hold.

mod guides;
mod page;
mod picture;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use clscout_testkit::Machine;

use page::{blocks, exchanges, typed};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each page's path and text.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    paths.chain(["README.md", "CONTRIBUTING.md"].map(|name| root().join(name))).map(read).collect()
}

#[test]
fn output_that_is_shown_for_a_sample_is_real() {
    let (machine, mut compared) = (Machine::empty(), 0);
    symlink(root().join("samples"), machine.root().join("samples")).unwrap();
    for (path, text) in pages() {
        let sessions = blocks(&text).filter(|block| block.language == "console");
        for exchange in sessions.flat_map(|session| exchanges(session.text)) {
            if exchange.command.contains("samples/") && !exchange.shown.is_empty() {
                exchange.assert_shows(&typed(&machine, machine.root(), exchange.command), &path);
                compared += 1;
            }
        }
    }
    assert!(compared >= 2);
}

#[test]
fn contributing_names_every_target_that_tests() {
    let read = |name| fs::read_to_string(root().join(name)).unwrap();
    let (makefile, page) = (read("Makefile"), read("CONTRIBUTING.md"));
    let targets = makefile.lines().filter_map(|line| Some(line.split_once(':')?.0));
    let tests: Vec<_> = targets.filter(|target| target.starts_with("test")).collect();
    assert!(tests.contains(&"test"), "{tests:?}");
    for target in tests {
        assert!(page.contains(&format!("`make {target}`")), "CONTRIBUTING.md lacks {target}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        kept.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{link} in {}", path.display());
            if !place.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                let found = page.lines().any(|line| line.starts_with('#') && anchor(line) == place);
                assert!(found, "{link} in {}", path.display());
            }
        }
    }
}
