//! Reads one value of clinfo's JSON, which is often not valid: it has line ends inside strings,
//! addresses and error messages without quotes, stray commas, and values that are left out.
//!
//! A value is returned only if its end was seen, so a text that is cut gives no wrong value. A
//! [`Scanner`] is cheap to clone, and looking ahead is done on a clone.

use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::read::value::{MAX_ITEMS, number};

/// clinfo's values nest four deep. The limit also bounds how often a byte is read again.
const MAX_DEPTH: usize = 5;
/// The longest key, and the longest value without quotes.
const MAX_TOKEN_BYTES: usize = 512;
/// The most quotes in a driver's message inside a row. Every row has two, so this bounds how many
/// rows are searched for the end of one message.
const MAX_MESSAGE_QUOTES: usize = 64;

/// What follows `0.1:` at the start of `text`.
pub(super) fn strip_device_index(text: &str) -> Option<&str> {
    let device = text.strip_prefix(is_digit)?.trim_start_matches(is_digit).strip_prefix('.')?;
    device.trim_start_matches(is_digit).strip_prefix(':')
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Consumes `expected` if it is next, and returns whether it was.
    pub fn eat(&mut self, expected: char) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(expected) else { return false };
        self.rest = rest;
        true
    }

    /// Consumes a quoted name and the colon after it.
    pub fn key(&mut self) -> Option<&'a str> {
        let inner = self.rest.trim_start().strip_prefix('"')?;
        let end = inner.bytes().take(MAX_TOKEN_BYTES).position(|byte| byte == b'"')?;
        self.rest = inner[end + 1..].trim_start().strip_prefix(':')?;
        Some(&inner[..end])
    }

    /// Consumes the next value if it is complete, and otherwise nothing.
    pub fn value(&mut self) -> Option<JsonValue> {
        let mut ahead = self.clone();
        let mut values_left = MAX_ITEMS * 4;
        let value = ahead.nested(0, &mut values_left)?;
        *self = ahead;
        Some(value)
    }

    /// Consumes the next item of a list if it is a name. With `-l`, platforms and devices are names
    /// and not objects.
    pub fn listed_name(&mut self) -> Option<String> {
        self.skip_commas();
        if let Some(name) = self.unquoted_device_name() {
            return Some(name.to_owned());
        }
        if !self.rest.trim_start().starts_with('"') {
            return None;
        }
        let JsonValue::Text(name) = self.value()? else { return None };
        Some(name)
    }

    /// Consumes `{0.1: name`, a line end and `}`. That is a device in the `--json -l` of clinfo
    /// before 3.0.25, which puts the line of the raw list between braces
    /// (<https://github.com/Oblomov/clinfo/blob/748c3930/src/clinfo.c#L3848-L3872>).
    fn unquoted_device_name(&mut self) -> Option<&'a str> {
        let line = strip_device_index(self.rest.trim_start().strip_prefix('{')?)?;
        let (name, rest) = line.split_once('\n')?;
        self.rest = rest.trim_start().strip_prefix('}')?;
        Some(name)
    }

    fn nested(&mut self, depth: usize, values_left: &mut usize) -> Option<JsonValue> {
        if depth == MAX_DEPTH {
            return None;
        }
        *values_left = values_left.checked_sub(1)?;
        if self.eat('[') {
            let mut items = Vec::new();
            while !self.eat_end(']') {
                items.push(self.nested(depth + 1, values_left)?);
            }
            Some(JsonValue::List(items))
        } else if self.eat('{') {
            let mut members = Vec::new();
            while !self.eat_end('}') {
                members.push((self.key()?.to_owned(), self.nested(depth + 1, values_left)?));
            }
            Some(JsonValue::Object(members))
        } else if self.eat('"') {
            self.string().map(JsonValue::Text)
        } else if depth == 0 {
            self.unquoted_row_value()
        } else {
            self.unquoted(false)
        }
    }

    fn skip_commas(&mut self) {
        while self.eat(',') {}
    }

    /// Consumes any commas and then `bracket`, and returns whether the bracket was there.
    fn eat_end(&mut self, bracket: char) -> bool {
        self.skip_commas();
        self.eat(bracket)
    }

    /// Consumes the rest of a string, after its opening quote.
    fn string(&mut self) -> Option<String> {
        let mut bytes = self.rest.bytes().enumerate();
        let end = loop {
            match bytes.next()? {
                (_, b'\\') => _ = bytes.next(),
                (at, b'"') => break at,
                _ => {}
            }
        };
        let (inner, after) = (&self.rest[..end], &self.rest[end + 1..]);
        // The string was cut, and the quote that seems to end it opens a key of the next run.
        if after.starts_with("platforms\"") || after.starts_with("CL_") {
            return None;
        }
        self.rest = after;
        Some(unescape(inner))
    }

    /// Consumes the value of a row, which may be left out or have a driver's message after it.
    fn unquoted_row_value(&mut self) -> Option<JsonValue> {
        let mut ahead = self.clone();
        let value = ahead.unquoted(true);
        if matches!(value, None | Some(JsonValue::Text(_)))
            && let Some(literal) = self.literal_before_message()
        {
            return Some(literal);
        }
        *self = ahead;
        value
    }

    /// Consumes a number or a boolean if a driver's message follows it, and then the next row:
    /// `32warning: no cache, "CL_...`.
    fn literal_before_message(&mut self) -> Option<JsonValue> {
        let rest = self.rest.trim_start();
        let (value, after) = if let Some(after) = rest.strip_prefix("true") {
            (JsonValue::Bool(true), after)
        } else if let Some(after) = rest.strip_prefix("false") {
            (JsonValue::Bool(false), after)
        } else {
            let (digits, after) =
                rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            (JsonValue::Number(number(digits)?), after)
        };
        let mut quotes = after.match_indices('"').take(MAX_MESSAGE_QUOTES + 1);
        let (next_row, _) = quotes.find(|(at, _)| after[*at..].starts_with("\"CL_"))?;
        let message = &after[..next_row];
        if !message.trim_end().ends_with(',') || message.contains("\"platforms\"") {
            return None;
        }
        self.rest = after;
        Some(value)
    }

    /// Consumes a value without quotes. It is complete only if a comma or a closing bracket
    /// follows.
    fn unquoted(&mut self, may_be_empty: bool) -> Option<JsonValue> {
        let rest = self.rest.trim_start();
        let end = rest.bytes().take(MAX_TOKEN_BYTES).position(|byte| b",]}\"[{".contains(&byte))?;
        let (text, after) = (rest[..end].trim_end(), &rest[end..]);
        if !after.starts_with([',', ']', '}']) {
            return None;
        }
        let value = match text {
            "true" | "false" => JsonValue::Bool(text == "true"),
            _ if text.contains('\n') || (text.is_empty() && !may_be_empty) => return None,
            _ => number(text).map_or_else(|| JsonValue::Text(text.to_owned()), JsonValue::Number),
        };
        self.rest = after;
        Some(value)
    }
}

/// Decodes the escapes of a string. If it is not valid JSON, only `\\` and `\"` are decoded.
fn unescape(inner: &str) -> String {
    if !inner.contains('\\') {
        return inner.to_owned();
    }
    if let Ok(text) = serde_json::from_str(&format!("\"{inner}\"")) {
        return text;
    }
    inner.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value_before(message: &str) -> Option<JsonValue> {
        Scanner { rest: &format!("32{message}, \"CL_DEVICE_NAME\" : \"GPU\"") }.value()
    }

    #[test]
    fn a_number_is_read_before_a_message_with_quotes_up_to_the_limit() {
        let quoted = "cannot open \"a\": no such file\n";
        let read = value_before(&quoted.repeat(MAX_MESSAGE_QUOTES / 2));
        assert!(matches!(read, Some(JsonValue::Number(32))));
        assert!(value_before(&quoted.repeat(MAX_MESSAGE_QUOTES / 2 + 1)).is_none());
    }
}
