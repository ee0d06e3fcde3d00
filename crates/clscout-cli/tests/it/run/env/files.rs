//! Where `env` keeps its files, and for how long.

use std::fs::{self, File, FileTimes, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use clscout_testkit::{Machine, stdout};

use super::{CLSCOUT, after, env, rig, seen, state};
use crate::binary::Ran;

fn listed(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn folders(machine: &Machine) -> Vec<PathBuf> {
    let mut all = listed(&state(machine).join("clscout-env"));
    all.retain(|path| path.is_dir());
    all
}

fn folder_of(machine: &Machine, selector: &str) -> PathBuf {
    let printed = Ran::of(&mut env(machine, &["-d", selector, "--json"])).exits(0).json();
    printed["variables"]["OCL_ICD_VENDORS"].as_str().unwrap().into()
}

/// Makes it look as if a folder was last asked for, and last read, this many days ago.
fn age(folder: &Path, asked: u64, read: u64) {
    let ago = |days: u64| SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
    for file in listed(folder) {
        File::open(file).unwrap().set_times(FileTimes::new().set_accessed(ago(read))).unwrap();
    }
    File::open(folder).unwrap().set_modified(ago(asked)).unwrap();
}

fn add_folders(machine: &Machine, kind: &str, count: usize, days: u64) {
    for number in 0..count {
        let folder = state(machine).join(format!("clscout-env/{kind}-{number}"));
        fs::create_dir(&folder).unwrap();
        age(&folder, days, days);
    }
}

#[test]
fn calls_at_the_same_time_for_the_same_devices_share_one_folder() {
    let machine = rig();
    let start = |selector| env(&machine, &["-d", selector]).stdout(Stdio::piped()).spawn().unwrap();
    let selectors = ["0:1,1:0", "compute_units >= 32"].repeat(6);
    let calls: Vec<_> = selectors.into_iter().map(start).collect();
    for call in calls {
        let printed = String::from_utf8(call.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(seen(&mut after(&machine, &printed)), "one: huge; many: large");
    }
    let [folder] = &folders(&machine)[..] else { panic!("not one folder") };
    assert_eq!(listed(folder).len(), 4, "two drivers, the layer and its filter");
}

#[test]
fn others_may_read_the_files_but_not_write_them_whatever_the_umask() {
    for umask in ["umask 0", "umask 077"] {
        let machine = rig();
        stdout(after(&machine, umask).args([CLSCOUT, "env", "-d", "0:1"]));
        let mode = |path: &Path| path.metadata().unwrap().mode() & 0o777;
        let [folder] = &folders(&machine)[..] else { panic!("not one folder") };
        assert!(listed(folder).iter().all(|file| mode(file) == 0o644), "{umask}");
        let modes: Vec<_> = folder.ancestors().take(3).map(mode).collect();
        assert_eq!(modes, [0o755, 0o755, 0o700], "{umask}");
    }
}

#[test]
fn asking_again_touches_no_sound_file_and_repairs_the_others() {
    let machine = rig();
    let printed = stdout(&mut env(&machine, &["-d", "gpu"]));
    let folder = folder_of(&machine, "gpu");
    let layer = folder.join("libclscout-filter.so");
    let loaded = File::open(&layer).unwrap();
    assert_eq!(stdout(&mut env(&machine, &["-d", "gpu"])), printed);
    assert_eq!(loaded.metadata().unwrap().nlink(), 1);

    // A program that has the layer of an older version must not see it change.
    fs::write(&layer, "an older version").unwrap();
    fs::remove_file(folder.join("0.icd")).unwrap();
    fs::copy(machine.icd("host"), folder.join("stray.icd")).unwrap();
    assert_eq!(stdout(&mut env(&machine, &["-d", "gpu"])), printed);
    assert_eq!(seen(&mut after(&machine, &printed)), "one: huge; many: large, medium, small");
    assert_eq!(std::io::read_to_string(loaded).unwrap(), "an older version");
}

#[test]
fn a_few_folders_are_kept_for_ever_however_many_replays_follow() {
    let machine = rig();
    let saved = folder_of(&machine, "0:0");
    age(&saved, 900, 900);
    add_folders(&machine, "devices", 30, 100);
    add_folders(&machine, "replay", 50, 1);
    folder_of(&machine, "0:1");
    assert!(saved.exists());
    assert_eq!(folders(&machine).len(), 32 + 32);
}

#[test]
fn of_many_folders_those_go_that_nothing_has_used_for_a_month() {
    let machine = rig();
    let [forgotten, asked, read, running] =
        ["0:0", "0:1", "0:2", "1:0"].map(|selector| folder_of(&machine, selector));
    let mut service = machine.command("cat");
    service.env("OCL_ICD_VENDORS", &running).stdin(Stdio::piped());
    let mut service = service.spawn().unwrap();
    age(&forgotten, 31, 31);
    age(&asked, 29, 900);
    age(&read, 900, 29);
    age(&running, 900, 900);
    add_folders(&machine, "devices", 40, 2);
    folder_of(&machine, "cpu");
    assert_eq!(
        [&forgotten, &asked, &read, &running].map(|it| it.exists()),
        [false, true, true, true]
    );

    drop(service.stdin.take());
    service.wait().unwrap();
    folder_of(&machine, "cpu");
    assert!(!running.exists());
}

#[test]
fn the_home_folder_is_used_unless_others_can_change_it() {
    let machine = rig();
    let home = machine.root().join("home");
    let at_home = || {
        let mut command = env(&machine, &[]);
        command.env("HOME", &home).env_remove("XDG_STATE_HOME").env_remove("XDG_CACHE_HOME");
        Ran::of(&mut command)
    };
    assert!(at_home().stdout.contains("/home/.local/state/clscout-env/"));
    fs::set_permissions(home.join(".local"), Permissions::from_mode(0o775)).unwrap();
    assert!(at_home().stdout.contains("/home/.cache/clscout-env/"));
    fs::set_permissions(&home, Permissions::from_mode(0o777)).unwrap();
    assert_eq!(at_home().exits(2).says("set XDG_STATE_HOME").stdout, "");

    fs::remove_dir_all(home.join(".cache")).unwrap();
    at_home().exits(2);
    assert!(!home.join(".cache").exists(), "a folder was made where it could not be used");
}
