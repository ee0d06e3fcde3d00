//! Mistakes in a selector, and how they are shown.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Selector;
use crate::text::escape;

/// How many characters are shown on each side of a mistake, and of the mistake itself.
const CONTEXT: usize = 32;

/// A mistake whose selector is not attached yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SyntaxError {
    span: Range<usize>,
    message: String,
    suggestion: Option<String>,
}

impl SyntaxError {
    pub(super) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), suggestion: None }
    }

    pub(super) fn suggest(self, suggestion: impl Into<String>) -> Self {
        Self { suggestion: Some(suggestion.into()), ..self }
    }

    /// Suggests the nearest names if there are any, and `otherwise` if not.
    pub(super) fn suggest_names(self, names: &[String], otherwise: impl Into<String>) -> Self {
        match names {
            [] => self.suggest(otherwise),
            names => self.suggest(format!("did you mean `{}`?", names.join("` or `"))),
        }
    }

    pub(super) fn within(self, selector: &str) -> SelectorError {
        let (before, rest) = selector.split_at_checked(self.span.start).unwrap_or((selector, ""));
        let (place, after) = rest.split_at_checked(self.span.len()).unwrap_or((rest, ""));
        let before = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) if cut > 0 => format!("...{}", &before[cut..]),
            _ => before.to_owned(),
        };
        let after = if place.chars().count() > CONTEXT { String::new() } else { shorten(after) };
        let excerpt = [before, shorten(place), after];
        SelectorError(Box::new(Details { error: self, excerpt, from_variable: false }))
    }
}

/// The start of `text`, short enough to quote in a message.
pub(super) fn shorten(text: &str) -> String {
    match text.char_indices().nth(CONTEXT) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A mistake in a [`Selector`]. It prints with a caret under the place, and a suggestion.
///
/// ```text
/// unknown name `memroy`
///     gpu and memroy >= 4GB
///             ^^^^^^
/// help: did you mean `memory`?
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelectorError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    error: SyntaxError,
    /// The text before, at and after the error.
    excerpt: [String; 3],
    from_variable: bool,
}

impl SelectorError {
    /// The bytes of the selector that are wrong. It is empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.0.error.span.clone()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.error.message
    }

    /// What may have been meant, or what to write.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.error.suggestion.as_deref()
    }

    pub(super) fn in_variable(mut self) -> Self {
        self.0.from_variable = true;
        self
    }
}

impl fmt::Display for SelectorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.from_variable {
            write!(f, "in {}: ", Selector::VARIABLE)?;
        }
        let [before, place, after] = self.0.excerpt.each_ref().map(|part| escape(part));
        let (indent, carets) = (" ".repeat(before.width()), "^".repeat(place.width().max(1)));
        write!(f, "{}\n    {before}{place}{after}\n    {indent}{carets}", escape(self.message()))?;
        self.suggestion().map_or(Ok(()), |help| write!(f, "\nhelp: {}", escape(help)))
    }
}

impl std::error::Error for SelectorError {}
