//! `snapshot -o`

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::Command;
use std::thread;

use clscout_testkit::{Device, Machine};

use super::path;
use crate::binary::{CLSCOUT, Ran, clscout, command};

fn machine() -> (Machine, String) {
    let machine = Machine::with_devices([Device::gpu("Big")]);
    let json = clscout(&machine, &["snapshot"]).exits(0).stdout;
    (machine, json)
}

#[test]
fn a_write_that_fails_leaves_the_old_file_and_no_other() {
    let (machine, _) = machine();
    let (folder, file) = (path(&machine, "out"), path(&machine, "out/old.json"));
    fs::create_dir(&folder).unwrap();
    fs::write(&file, "old").unwrap();
    let mut limited = machine.command("sh");
    limited.args(["-c", r#"ulimit -f 4; exec "$0" snapshot -o "$1""#, CLSCOUT, &file]);
    Ran::of(&mut limited).exits(2).says("cannot write").says("old.json");
    clscout(&machine, &["snapshot", "-d", "cpu", "-o", &file]).exits(1).says("no device matches");
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    for target in ["/dev/full", &folder, &path(&machine, "no/such/file")] {
        clscout(&machine, &["snapshot", "-o", target]).exits(2).says(target);
    }
}

#[test]
fn links_are_followed_and_permissions_kept() {
    let (machine, json) = machine();
    let (link, file) = (path(&machine, "link"), path(&machine, "real.json"));
    symlink("real.json", &link).unwrap();
    let mode = |path: &str| fs::metadata(path).unwrap().permissions().mode() & 0o777;

    clscout(&machine, &["snapshot", "-o", &link]).exits(0);
    fs::write(path(&machine, "plain"), "").unwrap();
    assert_eq!(mode(&file), mode(&path(&machine, "plain")));

    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    clscout(&machine, &["snapshot", "-o", &link]).exits(0);
    assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
    assert_eq!((mode(&file), fs::read_to_string(&file).unwrap()), (0o640, json));
}

#[test]
fn streams_are_written_to_and_not_replaced() {
    let (machine, json) = machine();
    for target in ["-", "/dev/stdout", "/dev/fd/1"] {
        let log = path(&machine, "log");
        fs::write(&log, "first\n").unwrap();
        let appending = File::options().append(true).open(&log).unwrap();
        Ran::of(command(&machine, &["snapshot", "-o", target]).stdout(appending)).exits(0);
        assert_eq!(fs::read_to_string(&log).unwrap(), format!("first\n{json}"), "{target}");
    }

    let pipe = path(&machine, "pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = thread::spawn({
        let pipe = pipe.clone();
        move || fs::read_to_string(pipe).unwrap()
    });
    clscout(&machine, &["snapshot", "-o", &pipe]).exits(0);
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), json);
}
