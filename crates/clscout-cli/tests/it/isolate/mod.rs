//! Tests of `isolate`.
