//! Which loader is in use, and which drivers it would load.
