//! Lets `#include "x.h"` find a header beside its file, as it does in C.
//!
//! A driver gets text, and does not know where that came from. `-I` is no cure: it serves all files
//! alike, and drivers disagree on how a path with a space is quoted. So the directive is given the
//! header's full path.

use std::path::{self, MAIN_SEPARATOR, Path};

/// A file's folder, each way with a separator at its end.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "isolate", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct HeaderFolder {
    /// As the compiler is given it. The `.` at its end tells it from any other path in a log.
    pub full: String,
    /// As the user gave it.
    pub typed: String,
}

/// `text` with the full path of each header that lies beside `file`, if there is any.
pub(super) fn anchor(text: &str, file: &Path) -> Option<(String, HeaderFolder)> {
    if !text.contains("include") {
        return None;
    }
    let absolute = path::absolute(file).ok()?;
    let parent = absolute.parent()?;
    text.split_inclusive('\n').find_map(|line| header_within(parent, line))?;

    let full = format!("{}{MAIN_SEPARATOR}", parent.join(".").to_str()?);
    // A header's name has no escapes, so it can only hold the closing mark of the other form.
    let (open, close) = [('"', '"'), ('<', '>')]
        .into_iter()
        .find(|(_, close)| !full.contains([*close, '\n', '\r']))?;
    let mut anchored = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match header_within(parent, line) {
            Some((before, header, after)) => {
                anchored.push_str(&format!("{before}{open}{full}{header}{close}{after}"));
            }
            None => anchored.push_str(line),
        }
    }
    let typed = file.parent()?.join("").to_string_lossy().into_owned();
    Some((anchored, HeaderFolder { full, typed }))
}

/// Like [`quoted_header`], for a header that is found from `folder`.
fn header_within<'a>(folder: &Path, line: &'a str) -> Option<(&'a str, &'a str, &'a str)> {
    quoted_header(line)
        .filter(|(_, header, _)| Path::new(header).is_relative() && folder.join(header).is_file())
}

/// What is before, inside and after the quotes of an `#include "…"` line.
fn quoted_header(line: &str) -> Option<(&str, &str, &str)> {
    let operand = blank(blank(line).strip_prefix('#')?).strip_prefix("include").map(blank)?;
    let (header, after) = operand.strip_prefix('"')?.split_once('"')?;
    Some((&line[..line.len() - operand.len()], header, after))
}

/// `text` from its first character that is neither a space nor in a comment.
fn blank(text: &str) -> &str {
    let mut text = text.trim_start();
    while let Some((_, after)) = text.strip_prefix("/*").and_then(|rest| rest.split_once("*/")) {
        text = after.trim_start();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_quoted_includes_are_found() {
        assert_eq!(quoted_header("#include\"a b.h\"\n"), Some(("#include", "a b.h", "\n")));
        assert_eq!(
            quoted_header("\t# /* x */ include \"a.h\" // \"b\""),
            Some(("\t# /* x */ include ", "a.h", " // \"b\""))
        );
        for line in
            ["#include <a.h>", "// #include \"a.h\"", "#include_next \"a.h\"", "#include \"a"]
        {
            assert_eq!(quoted_header(line), None, "{line}");
        }
    }
}
