//! Reads a requirement file.
//!
//! The `toml` crate gives a tree in which each key and value knows its place. It is walked by hand,
//! and not through serde, so that every mistake has its line and a mistyped key gets a suggestion.

use std::collections::HashSet;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::rule::{Rule, Test};
use super::{Count, Error, Requirements, os};
use crate::catalog::nearest;
use crate::machine::Selector;
use crate::text::{line_of, list};

const FILE_KEYS: &[&str] = &["name", "version", "source", "note", "count", "require", "advise"];
const COUNT_KEYS: &[&str] = &["cards", "max_devices", "max_platforms", "reason"];
const RULE_KEYS: &[&str] =
    &["name", "selector", "first_platform_with", "reason", "when", "when_any", "os"];

type Value<'a> = Spanned<DeValue<'a>>;

/// A mistake, and the bytes of the file that it is about.
struct Mistake(Range<usize>, String);

pub(super) fn requirements(text: &str) -> Result<Requirements, Error> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    file(text)
        .map_err(|Mistake(span, message)| Error::new(Some(line_of(text, span.start)), message))
}

fn file(text: &str) -> Result<Requirements, Mistake> {
    let root = DeTable::parse(text).map_err(|error| syntax_mistake(text, &error))?;
    let file = Table::new(root.get_ref(), 0..0, FILE_KEYS)?;
    let mut names = HashSet::new();
    let requirements = Requirements {
        name: file.text("name")?,
        version: file.text("version")?,
        source: file.text("source")?,
        note: file.text("note")?,
        devices: Selector::any(),
        count: file.get("count").map_or(Ok(Count::default()), count)?,
        required: rules(&file, "require", &mut names)?,
        advised: rules(&file, "advise", &mut names)?,
    };
    if names.is_empty() && file.get("count").is_none() {
        let message = "the file asks for nothing; add a [[require]], an [[advise]] or a count";
        return Err(Mistake(0..0, message.to_owned()));
    }
    Ok(requirements)
}

/// What a file picks up when it is copied from a web page is hard to see, and so is named.
fn syntax_mistake(text: &str, error: &toml::de::Error) -> Mistake {
    let span = error.span().unwrap_or_default();
    let line = text.lines().nth(line_of(text, span.start) - 1).unwrap_or_default();
    let hint = if line.trim_start().starts_with("```") {
        "; remove the code fence"
    } else if line.contains('\u{a0}') {
        "; the line has a no-break space"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; the line has curly quotes"
    } else {
        ""
    };
    Mistake(span, format!("not valid TOML: {}{hint}", error.message()))
}

fn count(value: &Value<'_>) -> Result<Count, Mistake> {
    let Some(entries) = value.get_ref().as_table() else {
        return Ok(Count { cards: number("count", value)?, ..Count::default() });
    };
    let table = Table::new(entries, value.span(), COUNT_KEYS)?;
    let cards = table.number("cards")?.unwrap_or(1);
    let max_devices = table.number("max_devices")?;
    if let Some(most) = max_devices.filter(|most| *most < cards) {
        let message = format!("`max_devices` is {most}, too few for {cards} cards");
        return Err(Mistake(table.span_of("max_devices"), message));
    }
    let (max_platforms, reason) = (table.number("max_platforms")?, table.text("reason")?);
    Ok(Count { cards, max_devices, max_platforms, reason })
}

fn number(key: &str, value: &Value<'_>) -> Result<usize, Mistake> {
    let digits = value.get_ref().as_integer();
    let number = digits.and_then(|it| usize::from_str_radix(it.as_str(), it.radix()).ok());
    number.filter(|number| *number > 0).ok_or_else(|| {
        Mistake(value.span(), format!("`{key}` must be a whole number from 1, without quotes"))
    })
}

/// The rules under `key`. `names` are those that are taken.
fn rules(file: &Table<'_>, key: &str, names: &mut HashSet<String>) -> Result<Vec<Rule>, Mistake> {
    let Some(value) = file.get(key) else { return Ok(Vec::new()) };
    let not_tables = |it: &Value<'_>| {
        Mistake(it.span(), format!("start each rule with [[{key}]], in double brackets"))
    };
    let mut rules = Vec::new();
    for item in value.get_ref().as_array().ok_or_else(|| not_tables(value))?.iter() {
        let entries = item.get_ref().as_table().ok_or_else(|| not_tables(item))?;
        let table = Table::new(entries, item.span(), RULE_KEYS)?;
        let rule = rule(&table)?;
        if !names.insert(rule.name.clone()) {
            let message = format!("another rule is named `{}` too", rule.name);
            return Err(Mistake(table.span_of("name"), message));
        }
        rules.push(rule);
    }
    Ok(rules)
}

fn rule(table: &Table<'_>) -> Result<Rule, Mistake> {
    let lacks = |key: &str| Mistake(table.span.clone(), format!("this rule has no `{key}`"));
    let test = match (table.selector("selector")?, table.selector("first_platform_with")?) {
        (Some(selector), None) => Test::Matches(selector),
        (None, Some(selector)) => Test::OnFirstPlatformWith(selector),
        (None, None) => return Err(lacks("selector")),
        (Some(_), Some(_)) => {
            let message = "a rule has a `selector` or `first_platform_with`, and not both";
            return Err(Mistake(table.span_of("first_platform_with"), message.to_owned()));
        }
    };
    Ok(Rule {
        name: table.text("name")?.ok_or_else(|| lacks("name"))?,
        reason: table.text("reason")?.ok_or_else(|| lacks("reason"))?,
        test,
        when: table.selector("when")?,
        when_any: table.selector("when_any")?,
        os: table.system("os")?,
    })
}

/// A table that has no unknown key.
struct Table<'a> {
    entries: &'a DeTable<'a>,
    span: Range<usize>,
}

impl<'a> Table<'a> {
    fn new(entries: &'a DeTable<'a>, span: Range<usize>, known: &[&str]) -> Result<Self, Mistake> {
        let unknown = entries.keys().filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else {
            return Ok(Self { entries, span });
        };
        let name = key.get_ref();
        let help = match FILE_KEYS.contains(&name.as_ref()) {
            true => "move it above the first line in brackets".to_owned(),
            false => suggestion(name, known),
        };
        Err(Mistake(key.span(), format!("unknown key `{name}`; {help}")))
    }

    fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        self.entries.get(key)
    }

    fn span_of(&self, key: &str) -> Range<usize> {
        self.get(key).map_or(self.span.clone(), Spanned::span)
    }

    fn number(&self, key: &str) -> Result<Option<usize>, Mistake> {
        self.get(key).map(|value| number(key, value)).transpose()
    }

    fn string(&self, key: &str) -> Result<Option<&'a str>, Mistake> {
        let Some(value) = self.get(key) else { return Ok(None) };
        match value.get_ref().as_str() {
            Some(text) if !text.trim().is_empty() => Ok(Some(text)),
            Some(_) => Err(Mistake(value.span(), format!("`{key}` is empty"))),
            None => Err(Mistake(value.span(), format!("`{key}` must be text in quotes"))),
        }
    }

    /// Text for people, as one line however the file wraps it.
    fn text(&self, key: &str) -> Result<Option<String>, Mistake> {
        Ok(self.string(key)?.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")))
    }

    fn selector(&self, key: &str) -> Result<Option<Selector>, Mistake> {
        let Some(text) = self.string(key)? else { return Ok(None) };
        let message = match Selector::parse(text) {
            Ok(selector) if !selector.has_alternatives() => return Ok(Some(selector)),
            Ok(_) => "`else` chooses among devices, and a rule is about one; write `or`".to_owned(),
            Err(error) => match error.suggestion() {
                Some(help) => format!("{}; {help}", error.message()),
                None => error.message().to_owned(),
            },
        };
        Err(Mistake(self.span_of(key), format!("in `{key}`: {message}")))
    }

    fn system(&self, key: &str) -> Result<Option<&'static str>, Mistake> {
        let Some(name) = self.text(key)? else { return Ok(None) };
        match os::SYSTEMS.into_iter().find(|system| system.eq_ignore_ascii_case(&name)) {
            Some(system) => Ok(Some(system)),
            None => {
                let help = suggestion(&name, &os::SYSTEMS);
                Err(Mistake(self.span_of(key), format!("unknown system `{name}`; {help}")))
            }
        }
    }
}

fn suggestion(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().map(|it| (*it).to_owned())).first() {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the known ones are {}", list(known)),
    }
}
