use std::fmt;

/// A driver's answer does not have the type that its query is specified to return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError {
    c_type: &'static str,
    length: usize,
}

impl DecodeError {
    pub(crate) fn new(c_type: &'static str, length: usize) -> Self {
        DecodeError { c_type, length }
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {}-byte answer is not a valid {}", self.length, self.c_type)
    }
}

impl std::error::Error for DecodeError {}
