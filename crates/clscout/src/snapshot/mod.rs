//! Saves machines, and reads them back.
