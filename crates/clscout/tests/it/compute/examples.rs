//! The examples are compiled in here, so that no test can run a stale build of one.

#[path = "../../../examples/add_vectors.rs"]
mod add_vectors;
#[path = "../../../examples/every_card/main.rs"]
pub(super) mod every_card;
#[path = "../../../examples/image_filter.rs"]
mod image_filter;
#[path = "../../../examples/list_devices.rs"]
mod list_devices;
#[path = "../../../examples/neural_network/main.rs"]
mod neural_network;
#[path = "../../../examples/pipeline.rs"]
#[expect(dead_code, reason = "`main` streams more than a simulator can")]
mod pipeline;

use std::process::Termination;
use std::{env, process, thread};

use clscout_testkit::{Machine, Real, stdout};

fn output_of<T: Termination>(main: fn() -> T) -> String {
    output_on(Real::cpu(), main)
}

/// What `main` prints on `driver`. The calling test runs again, in a process of its own, to call it.
fn output_on<T: Termination>(driver: Real, main: fn() -> T) -> String {
    const IS_CHILD: &str = "CLSCOUT_TEST_EXAMPLE";
    if env::var_os(IS_CHILD).is_some() {
        process::exit(i32::from(main().report() != process::ExitCode::SUCCESS));
    }
    let (machine, test) = (Machine::with(driver), thread::current());
    let mut command = machine.command(env::current_exe().unwrap());
    stdout(command.args([test.name().unwrap(), "--exact", "--nocapture"]).env(IS_CHILD, "1"))
}

#[test]
fn devices_are_listed() {
    let output = output_of(list_devices::main);
    let platform = if cfg!(windows) { "Intel(R) OpenCL" } else { "Portable Computing Language" };
    assert!(output.contains("0:0 ") && output.contains(platform), "{output}");
}

#[test]
fn vectors_are_added() {
    let output = output_of(add_vectors::main);
    assert!(output.ends_with("999 + 1998 = 2997\n"), "{output}");
}

#[test]
fn the_network_has_the_right_gradients_and_learns() {
    let output = output_of(neural_network::main);
    let figures = |label: &str| -> Vec<f64> {
        let figure = |rest: &str| rest.split([',', ' ']).next().unwrap().parse().unwrap();
        output.split(label).skip(1).map(figure).collect()
    };
    let (losses, gaps) = (figures("loss "), figures("gradients within "));
    assert_eq!((losses.len(), gaps.len()), (5, 5), "{output}");
    assert!(gaps.iter().all(|gap| *gap < 1e-4), "{output}");
    assert!(losses[4] < losses[0] / 20.0, "{output}");
}

#[test]
fn an_image_is_blurred() {
    for driver in [Real::cpu(), Real::quick()] {
        let output = output_on(driver, image_filter::main);
        assert!(output.ends_with("across the edge: [0, 64, 191, 255]\n"), "{output}");
    }
}

#[test]
fn chunks_stream_through_three_queues() {
    for driver in [Real::cpu(), Real::quick()] {
        let output = output_on(driver, || pipeline::run(1024));
        assert!(output.contains("streamed 48 chunks of 4096 bytes"), "{output}");
    }
}

#[test]
fn every_card_does_its_share() {
    let two_devices = cfg!(target_os = "linux").then(Real::pocl_with_two_devices);
    for driver in two_devices.into_iter().chain([Real::quick()]) {
        let output = output_on(driver, every_card::main);
        assert!(output.contains(" found ") && !output.contains(" found 0"), "{output}");
        assert!(output.ends_with("there are 1229 primes below 10000\n"), "{output}");
    }
}
