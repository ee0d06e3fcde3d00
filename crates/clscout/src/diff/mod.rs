//! Compares machines and devices.
