//! An application's start, as `benches/isolate.sh` times it.
//!
//! | Arguments | What it does |
//! |---|---|
//! | none | Prints the best device as a choice, and the library of its driver |
//! | `open CHOICE` | Finds that choice again and opens it |
//! | `open CHOICE in-process` | The same, with no worker to try the driver first |
//! | `in-process` | Reads the id of every device, with the drivers in this process |
//! | `isolated` | The same, with the drivers in a worker |

use std::env;
use std::error::Error;
use std::hint::black_box;

use clscout::isolate::{self, Choice};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    if arguments.last() != Some(&"in-process") {
        isolate::init();
    }
    match arguments[..] {
        [] => {
            let device = clscout::discover().select("any")?;
            let driver = device.platform().driver().ok_or("the device has no known driver")?;
            println!("{} {}", Choice::of(&device), driver.library());
        }
        ["open", choice] | ["open", choice, "in-process"] => {
            drop(choice.parse::<Choice>()?.find()?.open()?)
        }
        ["in-process" | "isolated"] => {
            clscout::discover().devices().for_each(|device| _ = black_box(device.id()));
        }
        _ => return Err("unknown arguments".into()),
    }
    Ok(())
}
