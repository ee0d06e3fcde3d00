//! The real darktable and hashcat judge our rules, on public reports that are replayed to them.
//!
//! Debian 12's versions are older than those that the rules were read from. So each difference
//! between the two versions' sources is written down here, and applied to our rules. Those must
//! then agree with the program on every device on which the program reaches a verdict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use clscout::{Device, Field};
use clscout_testkit::{Machine, stdout};
use serde_json::Value;

use super::{devices, rules};
use crate::binary::{Ran, clscout, command};

struct Program {
    name: &'static str,
    command: &'static [&'static str],
    /// A command that prints the installed version, and the version that `changed` describes.
    version: (&'static str, &'static str),
    /// Our rules that the installed version does not have, or does not show.
    absent: &'static [&'static str],
    /// A part of our file, and what the installed version has in its place.
    changed: &'static [(&'static str, &'static str)],
    /// A part of each refusal that it prints, and the rule that says the same.
    refusals: &'static [(&'static str, &'static str)],
    /// What its output says of each of these devices.
    verdicts: fn(&str, &[Device]) -> Vec<Verdict>,
    stops_at_first_refusal: bool,
}

/// What a program printed about one device.
#[derive(Default)]
struct Verdict {
    text: String,
    /// Whether it got through all of its checks.
    finished: bool,
}

/// From `src/common/opencl.c` and `opencl_drivers_blacklist.h` of 4.2.1 and 5.4.1.
const DARKTABLE: Program = Program {
    name: "darktable",
    command: &["darktable-cltest"],
    version: ("darktable-cli", "4.2.1"),
    // The first is new. The program that runs here is built for Linux, whatever system the report is from.
    absent: &["opencl", "windows-blacklist"],
    changed: &[("memory >= 800MiB", "memory >= 512MiB")],
    refusals: &[
        ("is not FULL_PROFILE", "profile"),
        ("emulated by CPU", "type"),
        ("doesn't provide image support", "images"),
        ("not little endian", "byte-order"),
        ("insufficient global memory", "memory"),
        ("is blacklisted", "blacklist"),
    ],
    verdicts: |output, devices| {
        let mut blocks = output.split("[dt_opencl_device_init]\n").skip(1);
        let verdict = |device: &Device| {
            let platform = device.index().platform();
            let refusal = format!("platform {platform} is not FULL_PROFILE");
            if output.contains(&refusal) {
                return Verdict { text: refusal, finished: false };
            }
            if device.query("platform_profile").is_err() {
                return Verdict::default();
            }
            let text = blocks.next().unwrap_or_default().to_owned();
            Verdict { finished: text.contains("MAX WORK GROUP SIZE"), text }
        };
        devices.iter().map(verdict).collect()
    },
    stops_at_first_refusal: true,
};

/// From `src/backend.c` of 6.2.6 and 7.1.2.
const HASHCAT: Program = Program {
    name: "hashcat",
    command: &["hashcat", "-I"],
    version: ("hashcat", "6.2.6"),
    // The first is new. In both versions `-I` lists devices of any type, with any driver's version.
    absent: &["platform", "type", "intel-driver", "amd-driver", "nvidia-driver"],
    changed: &[(
        "platform_version[PoCL] >= 5.0 and platform_version[LLVM] >= 10",
        "not (platform_version[pocl] < 1.5 or platform_version[LLVM] < 9)",
    )],
    refusals: &[
        ("not little-endian", "byte-order"),
        ("No compiler", "compiler"),
        ("executing kernels", "kernels"),
        ("base atomics", "atomics"),
        ("byte-addressable store", "byte-stores"),
        ("constant buffer size", "constant-memory"),
        ("local mem size", "local-memory"),
        ("Outdated POCL", "pocl"),
        ("Unstable OpenCL driver", "unstable-driver"),
    ],
    verdicts: |output, devices| {
        // It lists nothing if no device is left.
        let mut blocks = output.split("Backend Device ID #").skip(1);
        let verdict = |number| {
            let start = format!("* Device #{number}: ");
            // It asks for the driver's version after its checks, and stops at a query that fails.
            let finished = blocks.next().is_some_and(|it| !it.contains("Driver.Version.: (null)"));
            Verdict { text: output.lines().filter(|it| it.contains(&start)).collect(), finished }
        };
        (1..=devices.len()).map(verdict).collect()
    },
    stops_at_first_refusal: false,
};

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn darktable_agrees_with_our_rules() {
    compare(&DARKTABLE);
}

#[test]
#[ignore = "needs CLSCOUT_REPORTS"]
fn hashcat_agrees_with_our_rules() {
    compare(&HASHCAT);
}

fn compare(program: &Program) {
    let machine = Machine::empty();
    let (versioned, version) = program.version;
    let installed = stdout(machine.command(versioned).arg("--version"));
    assert!(installed.contains(version), "compare the sources of {version} and {installed}");
    let older = older_rules(program, machine.root());

    let folder = PathBuf::from(env::var_os("CLSCOUT_REPORTS").expect("set CLSCOUT_REPORTS"));
    let sources = fs::read_to_string(folder.join("SOURCES.tsv")).unwrap();
    let (mut tally, mut wrong) = (BTreeMap::<_, usize>::new(), Vec::new());
    for file in sources.lines().skip(1).filter_map(|row| row.split('\t').next()) {
        let path = folder.join(file);
        let from = path.to_str().unwrap();
        let [shipped, adapted] = [program.name, &older]
            .map(|rules| clscout(&machine, &["check", rules, "--json", "--from", from]).json());
        let recorded: Vec<_> = clscout::snapshot::read(from).unwrap().devices().collect();
        let ran = replay(program, from);
        let verdicts = (program.verdicts)(&(ran.stdout + &ran.stderr), &recorded);
        let we_warn = shipped["machines"][0]["reasons"].to_string().contains("may crash");
        let (shipped, adapted) = (devices(&shipped), devices(&adapted));
        for (at, device) in recorded.iter().enumerate() {
            let outcome = match ran.status {
                None if we_warn => Ok("crashes, as we warn".to_owned()),
                _ => judge(program, device, &verdicts[at], shipped[at], adapted[at]),
            };
            match outcome {
                Ok(outcome) => *tally.entry(outcome).or_default() += 1,
                Err(why) => wrong.push(format!("{file} {}: {why}", device.index())),
            }
        }
    }
    println!("{} {version}, by device: {tally:#?}", program.name);
    assert!(wrong.is_empty(), "{wrong:#?}");
    let [all, without_verdict] =
        [tally.values().sum(), tally.get(NO_VERDICT).copied().unwrap_or(0)];
    assert!(without_verdict < all / 2, "the program judged too few devices");
}

const NO_VERDICT: &str = "stops at what the report lacks";

/// Our file with the installed version's values.
fn older_rules(program: &Program, folder: &Path) -> String {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../clscout/src/check/programs");
    let name = format!("{}.toml", program.name);
    let mut text = fs::read_to_string(programs.join(&name)).unwrap();
    for (ours, older) in program.changed {
        assert!(text.contains(ours), "{name} no longer has `{ours}`");
        text = text.replace(ours, older);
    }
    let mut parts: Vec<_> = text.split("[[require]]\n").collect();
    parts.retain(|part| {
        !program.absent.iter().any(|it| part.starts_with(&format!("name = \"{it}\"")))
    });
    let path = folder.join(name);
    fs::write(&path, parts.join("[[require]]\n")).unwrap();
    path.to_str().unwrap().to_owned()
}

/// In a home of its own, since darktable remembers the devices that it has seen.
fn replay(program: &Program, from: &str) -> Ran {
    let machine = Machine::empty();
    let mut run = command(&machine, &["run", "--from", from, "--contexts", "--"]);
    for variable in ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
        run.env(variable, machine.root());
    }
    let output = run.args(program.command).current_dir(machine.root()).output().unwrap();
    // After a failed query, the programs may print memory that is no text.
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// How the program's verdict stands to that of our `shipped` rules, unless the `adapted` ones differ.
fn judge(
    program: &Program,
    device: &Device,
    verdict: &Verdict,
    shipped: &Value,
    adapted: &Value,
) -> Result<String, String> {
    let theirs = program.refusals.iter().filter(|(message, _)| verdict.text.contains(message));
    let theirs: Vec<_> = theirs.map(|(_, rule)| *rule).collect();
    let ours = rules(adapted);
    let is_the_same = match program.stops_at_first_refusal {
        true => {
            theirs.iter().all(|rule| ours.contains(rule)) && theirs.is_empty() == ours.is_empty()
        }
        false => theirs == ours,
    };
    let is_known = adapted["fit"] != "unknown";
    let has_verdict = verdict.finished || !theirs.is_empty();
    if has_verdict && is_known && is_the_same {
        return Ok(match shipped["fit"] == adapted["fit"] {
            true => "agrees".to_owned(),
            false => format!("agrees but for our rule {}", rules(shipped).join(", ")),
        });
    }
    // darktable takes a query that fails for a no, and then refuses.
    if !(verdict.finished || has_verdict && is_known) && is_incomplete(device) {
        return Ok(NO_VERDICT.to_owned());
    }
    Err(format!("it refuses for {theirs:?}, and we for {ours:?} ({})", adapted["fit"]))
}

/// Whether the report lacks one of the answers without which the programs pass over a device.
fn is_incomplete(device: &Device) -> bool {
    let of_all = "platform_profile platform_vendor platform_version type name vendor version \
                  driver_version opencl_c_version available endian_little host_unified_memory";
    let of_vendor = match device.query("platform_vendor").map(|it| it.to_string()).as_deref() {
        Ok("Advanced Micro Devices, Inc.") => "wavefront_width_amd topology_amd",
        Ok("NVIDIA Corporation") => "warp_size_nv pci_bus_id_nv pci_slot_id_nv",
        _ => "",
    };
    let mut names = of_all.split_whitespace().chain(of_vendor.split_whitespace());
    names.any(|name| name.parse::<Field>().unwrap().read(device).is_err())
}
