//! One text of OpenCL C, with the name that logs call it by.

/// OpenCL C, and the name under which it appears in build logs.
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) name: Option<String>,
    pub(super) text: String,
}

impl Source {
    /// Text under a name.
    pub fn named(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: Some(name.into()), text: text.into() }
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self { name: None, text }
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}
