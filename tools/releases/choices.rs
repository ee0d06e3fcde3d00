//! Stores choices as an application does. It is built with a release's library, and with today's.
//!
//! With no argument it prints a choice and the name of each device. With a choice it opens that
//! device, and prints its name.

use clscout::isolate::{self, Choice};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    isolate::init();
    if let Some(choice) = std::env::args().nth(1) {
        let device = choice.parse::<Choice>()?.find()?;
        device.open()?;
        println!("{}", device.name().unwrap_or_default());
    } else {
        for device in clscout::discover().devices() {
            println!("{} {}", Choice::of(&device), device.name().unwrap_or_default());
        }
    }
    Ok(())
}
