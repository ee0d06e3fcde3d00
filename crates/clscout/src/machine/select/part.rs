//! One part of a field's value, which a selector writes in brackets after the field's name.
//!
//! `max_work_item_sizes[0]` is the first item of a list. `extensions_with_version[cl_khr_fp16]` is
//! the version of the item with that name. `platform_version[LLVM]` is the version that follows
//! that word in the text. A value can be known and lack the part, which is then absent, not unknown.

use std::fmt;
use std::ops::Range;

use super::syntax::{SyntaxError, shorten};
use crate::catalog::Kind;
use crate::machine::{Field, FieldKind, ValueType};
use crate::value::Value;

const FORMS: &str = "brackets take a position in a list, as in `max_work_item_sizes[0]`, or the \
                     word before a version, as in `platform_version[LLVM]`";

#[derive(Clone, Debug)]
pub(super) enum Part {
    Item(usize),
    /// With the name or the word as it was typed.
    VersionOf(String),
}

impl Part {
    /// Reads `typed`, which is what follows the opening bracket, as a part of `field`.
    pub(super) fn parse(
        field: Field,
        typed: &str,
        span: Range<usize>,
    ) -> Result<Self, SyntaxError> {
        let inside =
            typed.strip_suffix(']').filter(|it| !it.is_empty() && !it.contains(['[', ']']));
        let Some(inside) = inside else {
            let message = "expected one word or number in the brackets, with no space or quote";
            return Err(SyntaxError::new(span, message).suggest(FORMS));
        };
        let (is_list, has_versions) = match field.0 {
            FieldKind::Key(key) => (false, key.value_type == ValueType::Text),
            FieldKind::Property(row) => (
                matches!(row.kind(), Kind::Ints | Kind::Uints | Kind::Sizes),
                matches!(row.kind(), Kind::Text | Kind::NameVersions),
            ),
        };
        match inside.parse() {
            Ok(position) if is_list => Ok(Self::Item(position)),
            Err(_) if has_versions => Ok(Self::VersionOf(inside.to_owned())),
            _ => {
                let message = format!("`{}` has no part `{}`", field.name(), shorten(inside));
                Err(SyntaxError::new(span, message).suggest(FORMS))
            }
        }
    }

    /// This part of `value`, or `None` where it is absent.
    pub(super) fn of(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Item(position), Value::List(items)) => items.get(*position).cloned(),
            (Self::VersionOf(word), Value::Text(text)) => {
                version_after(word, text).map(Value::Text)
            }
            (Self::VersionOf(name), Value::List(items)) => items.iter().find_map(|item| {
                let is_meant = item.field("name")?.as_str()?.eq_ignore_ascii_case(name);
                item.field("version").filter(|_| is_meant).cloned()
            }),
            _ => None,
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(position) => write!(f, "[{position}]"),
            Self::VersionOf(word) => write!(f, "[{word}]"),
        }
    }
}

/// The dotted numbers right after `word`, as in `PoCL 3.1+debian`, `AMD-APP (3614.0)` or `HSA1.1`.
fn version_after(word: &str, text: &str) -> Option<String> {
    let (word, text) = (word.to_lowercase(), text.to_lowercase());
    text.match_indices(&word).find_map(|(at, _)| {
        if text[..at].ends_with(char::is_alphanumeric) {
            return None;
        }
        let rest = text[at + word.len()..].trim_start_matches([' ', '(', '-', '_', ':', 'v']);
        let dotted = rest.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        dotted.starts_with(|c: char| c.is_ascii_digit()).then(|| dotted.to_owned())
    })
}
