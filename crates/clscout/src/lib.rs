//! clscout
