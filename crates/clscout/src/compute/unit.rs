//! The one text that the compiler is given.

use std::ffi::{CStr, CString};

use super::Source;
use crate::error::{Error, Result};

pub(super) struct Unit(CString);

impl Unit {
    pub(super) fn join(sources: &[Source]) -> Result<Self> {
        let part = |source: &Source| match &source.name {
            Some(name) => format!("#line 1 {name:?}\n{}\n", source.text),
            None => format!("{}\n", source.text),
        };
        let text = CString::new(sources.iter().map(part).collect::<String>());
        text.map(Self).map_err(|_| Error::invalid("a source holds a NUL character"))
    }

    pub(super) fn text(&self) -> &CStr {
        &self.0
    }
}
