//! clscout-shim
