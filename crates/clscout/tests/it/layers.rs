//! The library's modules form layers, as docs/architecture.md says.
//!
//! These tests read the source as text, less its comments and its tests. That is enough because
//! rustfmt lays it out, and because a path that leaves a module has to start with `crate::`.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules that judge what was collected.
const PURE: [&str; 5] = ["formats", "diff", "diagnosis", "check", "report"];

struct SourceFile {
    /// From `src`, such as `exec/batch.rs`.
    path: PathBuf,
    code: String,
}

impl SourceFile {
    fn module(&self) -> &str {
        self.path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
    }

    /// How many modules lie between the crate's root and the code of this file.
    fn depth(&self) -> usize {
        self.path.iter().count() - usize::from(self.path.ends_with("mod.rs"))
    }

    /// The word after each `crate::`.
    fn imports(&self) -> impl Iterator<Item = &str> {
        let paths = self.code.split("crate::").skip(1);
        paths.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
    }
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The modules in the order in which `lib.rs` declares them, which is from the bottom up.
fn layers() -> Vec<String> {
    let root = fs::read_to_string(src().join("lib.rs")).unwrap();
    let declared =
        root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    declared.map(|name| name.trim_end_matches(';').to_owned()).collect()
}

fn source_files() -> Vec<SourceFile> {
    let (mut files, mut folders) = (Vec::new(), vec![src()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.file_stem().is_some_and(|name| name == "tests" || name == "lib") {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let code = code_of(&fs::read_to_string(&path).unwrap());
                files.push(SourceFile { path: path.strip_prefix(src()).unwrap().into(), code });
            }
        }
    }
    assert!(files.len() > 100, "the source was not found");
    files
}

fn code_of(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !is_comment(line.trim_start())).collect::<Vec<_>>().join("\n")
}

fn is_comment(line: &str) -> bool {
    line.starts_with("//") || line.contains("#[doc")
}

/// Fails if a file that is not `exempt` has one of these `words`.
#[track_caller]
fn assert_absent(words: &[&str], exempt: impl Fn(&SourceFile) -> bool) {
    let mut found = Vec::new();
    for file in source_files().iter().filter(|file| !exempt(file)) {
        let present = words.iter().filter(|word| file.code.contains(**word));
        found.extend(present.map(|word| format!("{} has `{word}`", file.path.display())));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_module_imports_only_those_before_it() {
    let (layers, mut upwards) = (layers(), Vec::new());
    for file in source_files() {
        let own = layers.iter().position(|name| name == file.module()).unwrap();
        for import in file.imports().filter(|import| !layers[..=own].iter().any(|it| it == import))
        {
            upwards.push(format!("{} imports crate::{import}", file.path.display()));
        }
        if file.code.contains(&"super::".repeat(file.depth())) {
            upwards.push(format!("{} leaves its module through `super`", file.path.display()));
        }
    }
    assert!(upwards.is_empty(), "{upwards:#?}");
}

#[test]
fn the_manual_lists_the_modules_in_that_order() {
    let page = include_str!("../../../../docs/architecture.md");
    let table = page.split("\n## Layers\n").nth(1).unwrap().split("\n## ").next().unwrap();
    let cells = table.lines().filter_map(|row| row.split('|').nth(2));
    let listed: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    assert_eq!(listed, layers());
}

#[test]
fn only_sys_calls_the_operating_system() {
    let bindings = ["libc::", "rustix::", "windows_sys::", "windows_registry::", "libloading::"];
    assert_absent(&bindings, |file| file.module() == "sys");
}

#[test]
fn only_opencl_calls_a_driver() {
    assert_absent(&[".clGet", ".clCreate", ".clEnqueue", ".clRe", "extern \"system\""], |file| {
        file.module() == "opencl"
    });
}

#[test]
fn only_exec_and_run_start_processes() {
    assert_absent(&["process::Command"], |file| ["sys", "exec", "run"].contains(&file.module()));
}

/// The others have functions that the public API declares `unsafe`, or launch our own kernels.
#[test]
fn unsafe_code_stays_where_the_manual_says() {
    assert_absent(&["unsafe_code"], |file| {
        ["sys", "opencl", "compute", "collect"].contains(&file.module())
            || file.path.ends_with("machine/raw.rs")
    });
}

#[test]
fn judging_asks_no_driver_and_opens_no_file() {
    let impure = ["crate::exec", "crate::discover", "crate::sys", "fs::", "File::open", ".open()"];
    assert_absent(&impure, |file| !PURE.contains(&file.module()));
}

#[test]
fn execution_defines_no_task_of_its_own() {
    assert_absent(&["impl Task for", "impl Job for"], |file| file.module() != "exec");
}

#[test]
fn options_has_its_methods_in_one_place() {
    let blocks: usize =
        source_files().iter().map(|it| it.code.matches("impl Options ").count()).sum();
    assert_eq!(blocks, 1);
}
