//! Texts of OpenCL C, from where people keep them to what the compiler is given.

mod include;
mod lines;
pub(super) mod sealed;
mod search_path;
mod unit;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(super) use search_path::{OpenSearchPath, SearchPath};
pub(super) use unit::TranslationUnit;

use crate::machine::{Error, Result};
use crate::text;

/// The largest file that is read, in bytes.
const LIMIT: u64 = 64 << 20;

/// OpenCL C, and the name under which it appears in build logs.
///
/// Plain text converts to one, and is called `<source 1>`, `<source 2>` and so on by its place.
/// Byte order marks and any kind of line ending are accepted.
///
/// ```
/// use clscout::compute::Source;
///
/// let embedded = Source::named("idle.cl", "kernel void idle() {}");
/// let missing = Source::read("no/such/file.cl").unwrap_err();
/// assert!(missing.to_string().starts_with("no/such/file.cl: "));
/// ```
#[derive(Clone, Debug)]
pub struct Source(pub(super) Text);

/// What a [`Source`] holds, apart so that its way to a worker is no public promise.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "isolate", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Text {
    name: Option<String>,
    /// With line feeds only, and no byte order mark.
    text: String,
    /// Set where the text includes a header that lies beside its file.
    folder: Option<include::HeaderFolder>,
}

impl Source {
    /// Text under a name, as from `include_str!`.
    pub fn named(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(Some(name.into()), text.into())
    }

    /// Reads a file, which logs will call by `path`. `#include "x.h"` finds a header beside it.
    ///
    /// The file is UTF-8, or UTF-16 with a byte order mark. Bytes of other encodings, harmless in
    /// comments, become U+FFFD.
    ///
    /// # Errors
    ///
    /// [`Error::Source`] if it cannot be read, is larger than 64 MiB, or is not text.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        let file = open_within_limit(path).map_err(|cause| unreadable(&name, &cause))?;
        let Self(mut source) = Self::from_reader(name, file)?;
        if let Some((text, folder)) = include::anchor(&source.text, path) {
            (source.text, source.folder) = (text, Some(folder));
        }
        Ok(Self(source))
    }

    /// Reads a stream, such as standard input, to its end.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> Result<Self> {
        let (name, mut bytes) = (name.into(), Vec::new());
        (reader.take(LIMIT + 1).read_to_end(&mut bytes))
            .and_then(|size| within_limit(size as u64))
            .map_err(|cause| unreadable(&name, &cause))?;
        let source = Self::new(Some(name.clone()), text::decode(&bytes).into_owned());
        source.0.check(&name)?;
        Ok(source)
    }

    fn new(name: Option<String>, text: String) -> Self {
        Self(Text { name, text: lines::plain_lines(text), folder: None })
    }
}

impl Text {
    /// Some compilers stop at a NUL, and would silently leave out the rest.
    fn check(&self, name: &str) -> Result<()> {
        let Some((before, _)) = self.text.split_once('\0') else { return Ok(()) };
        let line = before.matches('\n').count() + 1;
        let reason = format!(
            "line {line} holds a NUL character, so this is not OpenCL C source, or it is UTF-16 \
             without a byte order mark; save it as UTF-8"
        );
        Err(Error::Source { name: name.to_owned(), reason })
    }
}

fn open_within_limit(path: &Path) -> io::Result<File> {
    // Windows would say that access is denied.
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let file = File::open(path)?;
    within_limit(file.metadata()?.len())?;
    Ok(file)
}

fn within_limit(size: u64) -> io::Result<()> {
    if size > LIMIT {
        return Err(io::Error::other(format!("it is past the limit of {} MiB", LIMIT >> 20)));
    }
    Ok(())
}

fn unreadable(name: &str, cause: &io::Error) -> Error {
    Error::Source { name: name.to_owned(), reason: format!("cannot be read: {cause}") }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(None, text)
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
