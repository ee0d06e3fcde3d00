//! Follows the README and each guide from an empty folder, on a machine like the one it describes.

use std::fs;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::path::PathBuf;

use clscout_testkit::system::{self, Pci};
use clscout_testkit::{Builder, Device, Driver, Machine, Platform, Real};

use super::page::{blocks, exchanges, inline_code, typed};
use super::root;
use crate::binary::Ran;

/// The `sh` blocks that are not run here, by how they start.
const RUN_ELSEWHERE: [&str; 4] = [
    // CI runs the make targets, and `make test-install` runs `cargo install`.
    "make run ",
    // `cluster::shells` runs clush and pdsh, and `cluster::slurm` the rest.
    "clush -w ",
    "mkdir -p nodes && srun ",
    "#!/bin/sh\n",
];

/// The guides that have a test below.
const GUIDES: [&str; 5] =
    ["missing-gpu.md", "bug-reports.md", "choosing.md", "clusters.md", "ci.md"];

/// Someone with a machine, and a folder that holds only `my-program`.
struct Reader {
    machine: Machine,
    folder: PathBuf,
}

impl Reader {
    fn new(machine: Builder) -> Self {
        let machine = machine.build();
        // Reservations are then the machine's own.
        system::write(&machine.root().join("dev/full"), "");
        let folder = machine.root().join("work");
        let program = folder.join("my-program");
        // It fails unless it sees a device.
        system::write(&program, "#!/bin/sh\nclinfo -l | grep Device");
        fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        Self { machine, folder }
    }

    fn types(&self, script: &str) -> Ran {
        typed(&self.machine, &self.folder, script)
    }

    /// Goes through the page's blocks in order, and then runs the commands in its sentences.
    fn follows(&self, page: &str) {
        let path = root().join(page);
        let text = fs::read_to_string(&path).unwrap();
        for block in blocks(&text) {
            match block.language {
                "sh" if RUN_ELSEWHERE.iter().any(|start| block.text.starts_with(start)) => {}
                "sh" => {
                    let ran = self.types(block.text);
                    assert_eq!(ran.status, Some(0), "{}\n{}", block.text, ran.stdout);
                }
                "console" => exchanges(block.text).for_each(|exchange| {
                    exchange.assert_shows(&self.types(exchange.command), &path)
                }),
                // A file, which is named in a comment on its first line.
                "c" | "toml" => {
                    let name = block.text.split_whitespace().nth(1).unwrap();
                    system::write(&self.folder.join(name), block.text);
                }
                // Doctests of clscout-hosts, tests of the Python module, and output.
                "rust" | "python" | "text" => {}
                other => panic!("nothing runs the `{other}` block of {page}"),
            }
        }
        // `clscout build` alone is the command's name, and not a whole command.
        let is_command = |code: &&str| code.starts_with("clscout ") && *code != "clscout build";
        for command in inline_code(&text).filter(is_command) {
            let ran = self.types(command);
            assert!(matches!(ran.status, Some(0 | 1)), "{command}\n{}", ran.stdout);
        }
    }
}

fn pocl() -> Builder {
    Machine::builder().driver(Real::pocl()).env("POCL_MEMORY_LIMIT", "1")
}

fn two_cards() -> Builder {
    let nvidia = Driver::new("nvidia").platform(Platform::nvidia().device(Device::nvidia(1)));
    let amd = Driver::new("amd").platform(Platform::amd().device(Device::amd(3)));
    Machine::builder().drivers([amd, nvidia]).unsorted()
}

#[test]
fn the_readme() {
    let reader = Reader::new(pocl());
    symlink(root().join("samples"), reader.folder.join("samples")).unwrap();
    reader.follows("README.md");
}

#[test]
fn every_guide_of_the_readme_has_a_test() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let table = readme.split("\n\n").find(|table| table.starts_with("| Guide |")).unwrap();
    let links = table.split("](docs/").skip(1).filter_map(|rest| rest.split(')').next());
    assert_eq!(Vec::from_iter(links), GUIDES);
}

#[test]
fn my_gpu_is_missing() {
    let reader = Reader::new(pocl());
    let write = |name, text| system::write(&reader.machine.root().join(name), text);
    write("etc/os-release", "ID=debian\nVERSION_ID=12");
    write("usr/share/misc/pci.ids", "8086  Intel\n\t9a49  TigerLake-LP GT2 [Iris Xe Graphics]");
    write("dev/dri/renderD128", "");
    Pci::bus(&reader.machine).gpu("0000:00:02.0", (0x8086, 0x9a49), "i915");
    reader.follows("docs/missing-gpu.md");
}

#[test]
fn answering_a_bug_report() {
    Reader::new(pocl()).follows("docs/bug-reports.md");
}

#[test]
fn choosing_a_device() {
    Reader::new(two_cards()).follows("docs/choosing.md");
}

#[test]
fn clusters_and_shared_machines() {
    let reader = Reader::new(two_cards());
    // What the guide's srun leaves behind.
    reader.types("mkdir nodes && clscout snapshot -o nodes/node1.json").exits(0);
    reader.follows("docs/clusters.md");
}

#[test]
fn checking_kernels_in_ci() {
    Reader::new(pocl()).follows("docs/ci.md");
}
