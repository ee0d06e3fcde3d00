//! Tests of the test driver itself, through the real loader and clinfo.

mod faults;
mod machines;
