//! `run -n N`

use clscout_testkit::{Device, Driver, Machine, Platform, Real, stdout};

use super::{gpu, refusal, rig, run, seen, snapshot};

#[test]
fn the_best_cards_are_shown_live_and_from_a_file() {
    let machine = rig();
    let file = snapshot(&machine);
    for from in [&[][..], &["--from", file.to_str().unwrap()]] {
        let shown = |options: &[&str]| seen(&mut run(&machine, &[options, from].concat()));
        assert_eq!(shown(&["-n", "1"]), "one: huge");
        assert_eq!(shown(&["-n", "3"]), "one: huge; many: large, medium");
        assert_eq!(shown(&["-n", "2", "-d", "memory < 20GB"]), "many: medium, small");
    }
}

#[test]
fn too_few_cards_are_refused_with_the_reasons_and_the_processor_counts_only_on_request() {
    let machine = rig();
    for reserve in [&[][..], &["--reserve"]] {
        let message = refusal(&mut run(&machine, &[&["-n", "5"], reserve].concat()), 125);
        assert!(message.contains("too few cards match: 5 wanted, 4 found"), "{message}");
        assert!(message.contains("core is no card"), "{message}");
    }
    stdout(run(&machine, &["-n", "5", "-d", "any"]).arg("true"));
    let message = refusal(&mut run(&machine, &["-n", "1", "-d", "memory > 1TB"]), 125);
    assert!(message.contains("no device matches"), "{message}");
    for count in ["0", "-1", "two"] {
        assert!(refusal(&mut run(&machine, &["-n", count]), 125).contains("1 or more"));
    }
    let only_cpu = Machine::with_devices([Device::cpu("core")]);
    assert_eq!(seen(&mut run(&only_cpu, &["-n", "1"])), "test: core");
}

#[test]
fn a_card_under_two_drivers_counts_once() {
    let mesa = Platform::new("rusticl").device(gpu("zink", 8).pci(0, 1, 0, 0));
    let machine = Machine::builder()
        .driver(Driver::new("mesa").platform(mesa))
        .driver(Driver::new("nvidia").platform(Platform::nvidia().device(Device::nvidia(1))))
        .build();
    assert_eq!(seen(&mut run(&machine, &["-n", "1"])), "NVIDIA CUDA: NVIDIA GeForce RTX 4090");
    assert!(refusal(&mut run(&machine, &["-n", "2"]), 125).contains("2 wanted, 1 found"));
}

#[test]
fn a_card_that_does_not_work_is_not_counted() {
    let idle = Driver::with_devices("idle", [gpu("computes nothing", 8)]);
    let machine = Machine::builder().driver(idle).driver(Real::oclgrind()).build();
    let working = |count| run(&machine, &["--working", "-d", "any", "-n", count]);
    assert!(seen(&mut working("1")).starts_with("Oclgrind"));
    let message = refusal(&mut working("2"), 125);
    assert!(message.contains("2 wanted, 1 found") && message.contains("wrong result"), "{message}");
}

#[test]
fn ffmpeg_refuses_two_devices_and_starts_on_one() {
    let machine = Machine::with(Real::pocl_with_two_devices());
    let ffmpeg = |options: &[&str]| {
        let words =
            "ffmpeg -nostdin -init_hw_device opencl -f lavfi -i nullsrc -frames 1 -f null -";
        run(&machine, options).args(words.split(' ')).output().unwrap()
    };
    let (two, one) = (ffmpeg(&["-n", "2"]), ffmpeg(&["-n", "1"]));
    assert!(String::from_utf8_lossy(&two.stderr).contains("More than one matching"), "{two:?}");
    assert!(!two.status.success() && one.status.success(), "{one:?}");
}
