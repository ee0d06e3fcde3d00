//! Tests of `clinfo`.
