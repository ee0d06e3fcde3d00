//! Keeps a machine within its limit of platforms.

use std::collections::HashMap;

use super::{Driver, MAX_PLATFORMS};
use crate::problem::{Problem, ProblemKind, Severity};

/// Leaves out the drivers with the most platforms until the rest fit, and returns a problem for
/// each. Platforms of no known driver count as those of one.
pub(crate) fn enforce_platform_limit<P>(
    platforms: &mut Vec<P>,
    driver_of: impl Fn(&P) -> Option<Driver>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    while platforms.len() > MAX_PLATFORMS {
        let drivers: Vec<_> = platforms.iter().map(&driver_of).collect();
        let mut counts = HashMap::new();
        for driver in &drivers {
            *counts.entry(driver).or_insert(0) += 1;
        }
        let Some(largest) = drivers.iter().max_by_key(|driver| counts[driver]) else { break };
        platforms.retain(|platform| driver_of(platform) != *largest);
        problems.push(too_many(largest.as_ref(), counts[largest]));
    }
    problems
}

fn too_many(driver: Option<&Driver>, count: usize) -> Problem {
    let subject = driver.map_or("OpenCL".to_owned(), |it| format!("the driver {}", it.name()));
    let message = format!(
        "{subject} lists {count} platforms, which takes the machine past the limit of \
         {MAX_PLATFORMS}, so they are left out"
    );
    Problem::new(ProblemKind::DriverError, Severity::Error, message).blaming(driver)
}
