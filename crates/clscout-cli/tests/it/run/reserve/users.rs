//! Jobs of different users, and what is put in the place of the lock file.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _, symlink};
use std::os::unix::process::CommandExt as _;

use clscout_testkit::stdout;

use super::{Job, assert_busy, lock_file, reserve, workstation};
use crate::binary::CLSCOUT;
use crate::run::refusal;

/// Only root can be two users. For anyone else the jobs differ in all but that.
#[test]
fn jobs_share_the_locks_whatever_their_user_umask_and_temporary_folder() {
    let machine = workstation(&["a"]);
    let binary = machine.root().join("clscout");
    stdout(machine.command("cp").arg(CLSCOUT).arg(&binary));
    stdout(machine.command("chmod").args(["-R", "a+rX"]).arg(machine.root()));
    fs::set_permissions(lock_file(&machine), Permissions::from_mode(0o666)).unwrap();
    let of_user = |user: u32, option: &str| {
        let folder = machine.root().join(format!("tmp{user}"));
        fs::create_dir_all(&folder).unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o1777)).unwrap();
        let mut shell = machine.command("sh");
        let script = format!(r#"umask 077; exec "$0" run --reserve {option} -- "$@""#);
        shell.env("TMPDIR", folder).current_dir("/").args(["-c", &script]).arg(&binary);
        if machine.root().metadata().unwrap().uid() == 0 {
            shell.uid(user).gid(user);
        }
        shell
    };
    let holder = Job::start(of_user(60001, "")).holds("a");
    assert_busy(of_user(60002, "--no-wait"));
    let waiter = Job::start(of_user(60002, "")).waits();
    drop(holder);
    waiter.holds("a");
    assert_eq!(fs::read(lock_file(&machine)).unwrap(), b"");
}

#[test]
fn a_link_is_not_followed_and_a_fifo_is_not_waited_for() {
    let machine = workstation(&["a"]);
    let (file, target) = (lock_file(&machine), machine.root().join("precious"));
    fs::write(&target, "precious").unwrap();
    fs::remove_file(&file).unwrap();
    symlink(&target, &file).unwrap();
    assert!(refusal(&mut reserve(&machine, &[]), 125).contains("cannot keep reservations"));
    assert_eq!(fs::read_to_string(&target).unwrap(), "precious");

    fs::remove_file(&file).unwrap();
    stdout(machine.command("mkfifo").arg(&file));
    Job::start(reserve(&machine, &[])).holds("a");
}
