//! Reads one value of clinfo's JSON, which is often not valid: it has line ends inside strings,
//! addresses and error messages without quotes, stray commas, and values that are left out.

use crate::formats::clinfo::json_value::JsonValue;
use crate::formats::clinfo::read::value::{MAX_ITEMS, number};

/// clinfo's values nest four deep. The limit also bounds how often a byte is read again.
const DEEPEST: usize = 5;
/// The longest value without quotes, in bytes.
const LONGEST_BARE: usize = 512;

/// What follows `0.1:` at the start of `text`.
pub(super) fn after_index(text: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let device = text.strip_prefix(is_digit)?.trim_start_matches(is_digit).strip_prefix('.')?;
    device.trim_start_matches(is_digit).strip_prefix(':')
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    pub rest: &'a str,
}

impl<'a> Scanner<'a> {
    /// Takes `mark` if it is next.
    pub fn eat(&mut self, mark: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(mark);
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// A short quoted name and the colon after it.
    pub fn key(&mut self) -> Option<&'a str> {
        let inner = self.rest.trim_start().strip_prefix('"')?;
        let end = inner.bytes().take(LONGEST_BARE).position(|byte| byte == b'"')?;
        let mut after = Self { rest: &inner[end + 1..] };
        after.eat(':').then(|| *self = after)?;
        Some(&inner[..end])
    }

    /// The next value, if it is whole. Otherwise nothing is taken.
    pub fn value(&mut self) -> Option<JsonValue> {
        let (mut ahead, mut budget) = (self.clone(), MAX_ITEMS * 4);
        let node = ahead.nested(DEEPEST, &mut budget)?;
        *self = ahead;
        Some(node)
    }

    /// `{0.1: name`, a line end and `}`: a device in the `--json -l` of clinfo before 3.0.25.
    pub fn listed_name(&mut self) -> Option<&'a str> {
        let name = after_index(self.rest.trim_start().strip_prefix('{')?)?;
        let (name, rest) = name.split_once('\n')?;
        let mut after = Self { rest };
        after.eat('}').then(|| *self = after)?;
        Some(name)
    }

    fn nested(&mut self, depth: usize, budget: &mut usize) -> Option<JsonValue> {
        let depth = depth.checked_sub(1)?;
        *budget = budget.checked_sub(1)?;
        if self.eat('[') {
            let mut items = Vec::new();
            while self.has_more(']') {
                items.push(self.nested(depth, budget)?);
            }
            Some(JsonValue::List(items))
        } else if self.eat('{') {
            let mut members = Vec::new();
            while self.has_more('}') {
                members.push((self.key()?.to_owned(), self.nested(depth, budget)?));
            }
            Some(JsonValue::Object(members))
        } else if self.eat('"') {
            self.string().map(JsonValue::Text)
        } else {
            let is_member = depth + 1 == DEEPEST;
            let mut ahead = self.clone();
            match ahead.bare(is_member) {
                None | Some(JsonValue::Text(_)) if is_member => {
                    self.interrupted().or_else(|| self.bare(true))
                }
                node => node.inspect(|_| *self = ahead),
            }
        }
    }

    fn has_more(&mut self, close: char) -> bool {
        while self.eat(',') {}
        !self.eat(close)
    }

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
        let unescaped = || serde_json::from_str(&format!("\"{inner}\"")).ok();
        let by_hand = || {
            inner.split("\\\\").map(|it| it.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
        };
        Some(if inner.contains('\\') {
            unescaped().unwrap_or_else(by_hand)
        } else {
            inner.to_owned()
        })
    }

    /// A number or a boolean that a driver's message follows, and then the object's next member.
    fn interrupted(&mut self) -> Option<JsonValue> {
        let rest = self.rest.trim_start();
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let word = ["true", "false"].into_iter().find(|word| rest.starts_with(word));
        let (text, after) = rest.split_at(word.map_or(digits, str::len));
        let node = word
            .map(|word| JsonValue::Bool(word == "true"))
            .or_else(|| number(text).map(JsonValue::Number))?;
        let (between, _) = after.split_once("\"CL_")?;
        (between.trim_end().ends_with(',') && !between.contains("\"platforms\""))
            .then(|| self.rest = after)?;
        Some(node)
    }

    /// A value without quotes. It is whole only if a comma or a bracket follows.
    fn bare(&mut self, is_member: bool) -> Option<JsonValue> {
        let rest = self.rest.trim_start();
        let end = rest.bytes().take(LONGEST_BARE).position(|byte| b",]}\"[{".contains(&byte))?;
        let text = rest[..end].trim_end();
        let node = match text {
            "true" | "false" => JsonValue::Bool(text == "true"),
            _ if text.contains('\n') || (text.is_empty() && !is_member) => return None,
            _ => number(text).map_or_else(|| JsonValue::Text(text.to_owned()), JsonValue::Number),
        };
        rest[end..].starts_with([',', ']', '}']).then(|| self.rest = &rest[end..])?;
        Some(node)
    }
}
