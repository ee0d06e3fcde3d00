//! The `clscout` command.

fn main() {}
