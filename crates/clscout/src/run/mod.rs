//! Runs a program that sees only the chosen, or the recorded, devices.
