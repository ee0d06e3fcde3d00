//! A layer that is registered with the loader.

use super::library::LibraryFile;
use crate::install::{FixTarget, Linker, LoaderEntry};

pub(crate) struct Layer {
    pub entry: LoaderEntry,
    /// Its `.lay` file, if it has one.
    pub target: Option<FixTarget>,
    pub library: Option<LibraryFile>,
    /// Whether the library lacks a function that loaders need of a layer.
    pub not_a_layer: bool,
}

impl Layer {
    pub(super) fn examine(entry: LoaderEntry, linker: &Linker) -> Self {
        let library = entry.library.as_ref().map(|name| LibraryFile::examine(name, linker));
        let not_a_layer = library
            .as_ref()
            .is_some_and(|it| it.lacks("clInitLayer") || it.lacks("clGetLayerInfo"));
        Self { target: entry.file().map(FixTarget::of), entry, library, not_a_layer }
    }

    pub(crate) fn name(&self) -> String {
        self.entry.name()
    }
}
