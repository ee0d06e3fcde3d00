//! clscout-testkit
