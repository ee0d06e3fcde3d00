//! A kernel launch under the filter layer of `clscout run`, against one without.
//!
//! PoCL's serial device runs an empty kernel on the calling thread, so its launch is the cheapest
//! there is, and the one on which a layer would show most.

#[cfg(target_os = "linux")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::env;
    use std::process::Command;
    use std::time::Instant;

    use clscout::run::Environment;
    use clscout_testkit::{Machine, Real, stdout};

    const TARGET: f64 = 1.02;
    const PAIRS: usize = 75;
    const BATCHES: usize = 40;
    const LAUNCHES: u32 = 250;

    let serial = || clscout::discover().select("name ~ basic or name ~ minimal");
    let this = env::current_exe()?;
    match env::args().nth(1).as_deref() {
        // Prints the microseconds that a launch takes in the quickest batch.
        Some("launch") => {
            let compute = serial()?.open()?;
            let kernel = compute.program("kernel void empty() {}").build()?.kernel("empty")?;
            let mut best = f64::MAX;
            for _ in 0..BATCHES {
                let start = Instant::now();
                for _ in 0..LAUNCHES {
                    // SAFETY: the kernel has no argument and touches no memory.
                    unsafe { kernel.enqueue(1, ()) }?;
                    compute.finish()?;
                }
                best = best.min(start.elapsed().as_secs_f64() * 1e6 / f64::from(LAUNCHES));
            }
            print!("{best}");
        }
        Some("compare") => {
            let environment = Environment::showing(&[serial()?])?;
            assert!(environment.variables().any(|(name, _)| name == "OPENCL_LAYERS"));
            let time = |command: &mut Command| stdout(command.arg("launch")).parse::<f64>();
            // Processes differ from each other by more than the target allows, so it takes many.
            let mut pairs = Vec::new();
            for _ in 0..PAIRS {
                let with = time(environment.apply(&mut Command::new(&this)))?;
                let without = time(&mut Command::new(&this))?;
                pairs.push((with / without, with, without));
            }
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (ratio, with, without) = pairs[PAIRS / 2];
            println!(
                "{:<6} {:<52} {ratio:8.3} x   (at most {TARGET}) {with:.3} us against {without:.3}",
                if ratio <= TARGET { "ok" } else { "MISSED" },
                "launch under the layer of run, to one without",
            );
        }
        _ => {
            let machine = Machine::with(Real::pocl_with_two_devices());
            print!("{}", stdout(machine.command(this).arg("compare")));
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("the layer exists for Linux only");
}
