//! Compares a field with an operand, each kind of field in its own way.
//!
//! There are two steps. [`new`] reads the operand as the field's kind of value, such as a size or a
//! version, so that a comparison which makes no sense is a syntax error. [`Comparison::test`] then
//! compares it with one device's value. On a list, `=` and `~` need one item to fit, and the other
//! operators need all of them to. A list of named versions is the exception: it says what a device
//! supports, so it is ordered by its highest.

use std::cmp::Ordering;
use std::ops::Range;

use super::condition::{Condition, DeviceName};
use super::part::Part;
use super::quantity::{Quantity, QuantityError, UNITS_HELP};
use super::syntax::{SyntaxError, shorten};
use super::token::Operator;
use crate::catalog::{Kind, Unit, nearest, property};
use crate::machine::{Device, Field, FieldKind, ValueType};
use crate::value::{Constants, Value, Version};

/// The keys whose values are a few words, each with its singular, its plural and those words.
const WORDS: [(&str, &str, &str, &[&str]); 3] = [
    ("type", "a type", "types", &["gpu", "cpu", "accelerator", "custom"]),
    (
        "class",
        "a class",
        "classes",
        &["discrete", "integrated", "accelerator", "cpu", "software", "other"],
    ),
    ("throttled", "a cause of throttling", "causes", &["power", "thermal", "hardware"]),
];

/// The right side of a comparison, without its quotes.
pub(super) struct Operand<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

impl Operand<'_> {
    /// The error that says that the operand is not `what`.
    fn is_not(&self, what: &str) -> SyntaxError {
        SyntaxError::new(self.span.clone(), format!("`{}` is not {what}", shorten(self.text)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Comparison {
    pub field: Field,
    pub part: Option<Part>,
    pub operator: Operator,
    wanted: Wanted,
}

#[derive(Clone, Debug)]
enum Wanted {
    Number(Quantity),
    /// The numbers of a version, of which a driver's may have any count.
    Version(Vec<u64>),
    YesOrNo(bool),
    /// A flag or a constant, with its name as typed.
    Constant(i64, String),
    /// In lower case.
    Text(String),
    Device(DeviceName),
}

/// What a field's values, or the items of its list, are.
#[derive(Clone, Copy)]
enum Domain {
    Number(Unit),
    Version,
    /// Text with a version in it.
    VersionText,
    /// A list of names, each with a version.
    NameVersions,
    YesOrNo,
    Constants(&'static Constants),
    Text,
}

fn domain(field: Field) -> Domain {
    match field.0 {
        FieldKind::Key(key) => match key.value_type {
            ValueType::Number(unit) => Domain::Number(unit),
            ValueType::YesOrNo => Domain::YesOrNo,
            ValueType::Version => Domain::Version,
            ValueType::Text if key.name == "driver_version" => Domain::VersionText,
            ValueType::Text | ValueType::List => Domain::Text,
        },
        FieldKind::Property(row) => match row.kind() {
            Kind::Bool => Domain::YesOrNo,
            Kind::Int | Kind::Uint | Kind::Ulong | Kind::Size => Domain::Number(row.unit()),
            Kind::Ints | Kind::Uints | Kind::Sizes => Domain::Number(row.unit()),
            Kind::Version => Domain::Version,
            Kind::NameVersions => Domain::NameVersions,
            Kind::Text if row.name().contains("_VERSION") => Domain::VersionText,
            kind => kind.constants().map_or(Domain::Text, Domain::Constants),
        },
    }
}

/// The condition that a yes/no field is yes, or that a card is throttled for any cause.
pub(super) fn is_yes(field: Field) -> Option<Condition> {
    let comparison =
        Comparison { field, part: None, operator: Operator::Equals, wanted: Wanted::YesOrNo(true) };
    let is_yes_or_no = matches!(domain(field), Domain::YesOrNo) || field.name() == "throttled";
    is_yes_or_no.then_some(Condition::Compare(comparison))
}

/// A comparison that suits the field, for a message.
pub(super) fn example(field: Field) -> String {
    let rest = match domain(field) {
        Domain::Number(Unit::Bytes | Unit::KiB) => ">= 4GB".to_owned(),
        Domain::Number(_) => ">= 16".to_owned(),
        Domain::Version | Domain::VersionText | Domain::NameVersions => ">= 2.0".to_owned(),
        Domain::YesOrNo => "= yes".to_owned(),
        Domain::Constants(all) => format!("= {}", short_names(all).last().unwrap_or_default()),
        Domain::Text => "~ \"text\"".to_owned(),
    };
    format!("{} {rest}", field.name())
}

/// Checks that the field, the operator and the operand fit together.
pub(super) fn new(
    (field, part): (Field, Option<Part>),
    (operator, operator_span): (Operator, Range<usize>),
    operand: &Operand<'_>,
) -> Result<Condition, SyntaxError> {
    let (name, text) = (field.name(), operand.text.trim().to_lowercase());
    let domain = match part {
        Some(Part::VersionOf(_)) => Domain::Version,
        Some(Part::Item(_)) | None => domain(field),
    };
    let wanted = match domain {
        Domain::Number(_) | Domain::YesOrNo if operator.searches() => {
            return Err(wrong_operator(field, operator_span, "is not text"));
        }
        Domain::YesOrNo | Domain::Constants(_) | Domain::Text if operator.orders() => {
            return Err(wrong_operator(field, operator_span, "has no order"));
        }
        Domain::Number(unit) => match Quantity::parse(&text, unit) {
            Ok(quantity) => Wanted::Number(quantity),
            Err(QuantityError::NotANumber) => {
                return Err(operand.is_not("a number").suggest(for_example(field)));
            }
            Err(QuantityError::TooLarge) => {
                return Err(operand.is_not("a number in range").suggest(for_example(field)));
            }
            Err(QuantityError::Unit) => {
                let has_unit = matches!(unit, Unit::Bytes | Unit::KiB | Unit::MHz);
                let help = if has_unit { UNITS_HELP.to_owned() } else { for_example(field) };
                return Err(operand.is_not(&format!("in a unit of `{name}`")).suggest(help));
            }
        },
        Domain::YesOrNo => match yes_or_no(&text) {
            Some(yes) => Wanted::YesOrNo(yes),
            None => return Err(operand.is_not("`yes` or `no`").suggest(for_example(field))),
        },
        Domain::Constants(all) => match all.value(&text.replace([' ', '-'], "_")) {
            Some(value) => Wanted::Constant(value, text),
            None => {
                let known = short_names(all).collect::<Vec<_>>().join(", ");
                let names = nearest(&text, short_names(all));
                let error = operand.is_not(&format!("a value of `{name}`"));
                return Err(error.suggest_names(&names, format!("its values are {known}")));
            }
        },
        _ if operator.searches() => Wanted::Text(text),
        Domain::Version | Domain::VersionText | Domain::NameVersions => {
            match typed_version(&text) {
                Some(numbers) => Wanted::Version(numbers),
                None if !matches!(domain, Domain::Version) && !operator.orders() => {
                    Wanted::Text(text)
                }
                None if part.is_some() => {
                    return Err(operand.is_not("a version").suggest("write one such as `2.0`"));
                }
                None => return Err(operand.is_not("a version").suggest(for_example(field))),
            }
        }
        Domain::Text => match name.as_str() {
            "throttled" if yes_or_no(&text).is_some() => {
                Wanted::YesOrNo(yes_or_no(&text) == Some(true))
            }
            "index" | "pci" | "uuid" | "id" => Wanted::Device(
                DeviceName::parse(&name, &text)
                    .map_err(|error| operand.is_not("well formed").suggest(error.to_string()))?,
            ),
            _ => Wanted::Text(known_word(&name, text, operand)?),
        },
    };
    Ok(Condition::Compare(Comparison { field, part, operator, wanted }))
}

fn yes_or_no(text: &str) -> Option<bool> {
    match text {
        "yes" | "true" | "1" | "cl_true" => Some(true),
        "no" | "false" | "0" | "cl_false" => Some(false),
        _ => None,
    }
}

/// `text`, unless the key has a few words for its values and that is none of them.
fn known_word(key: &str, text: String, operand: &Operand<'_>) -> Result<String, SyntaxError> {
    match WORDS.iter().find(|(name, ..)| *name == key) {
        Some((_, one, many, words)) if !words.contains(&text.as_str()) => {
            let names = nearest(&text, words.iter().map(|word| (*word).to_owned()));
            let all = format!("the {many} are {}", words.join(", "));
            Err(operand.is_not(one).suggest_names(&names, all))
        }
        _ => Ok(text),
    }
}

fn for_example(field: Field) -> String {
    format!("for example, `{}`", example(field))
}

/// The error for an operator that does not suit a field, where `why` follows the field's name.
fn wrong_operator(field: Field, span: Range<usize>, why: &str) -> SyntaxError {
    SyntaxError::new(span, format!("`{}` {why}", field.name())).suggest(for_example(field))
}

impl Comparison {
    /// `None` where the device's value is unknown.
    pub(super) fn test(&self, device: &Device) -> Option<bool> {
        if let Wanted::Device(name) = &self.wanted {
            return Some(name.test(device)? == (self.operator == Operator::Equals));
        }
        match self.read(device)? {
            Some(value) => self.test_value(&value),
            None => Some(matches!(self.operator, Operator::Differs | Operator::Lacks)),
        }
    }

    /// The result for a device whose field has this value.
    pub(super) fn test_value(&self, value: &Value) -> Option<bool> {
        if let (Wanted::YesOrNo(wanted), Value::List(causes)) = (&self.wanted, value) {
            return Some(self.operator.accepts(equal_if(causes.is_empty() != *wanted)));
        }
        let items = value.as_list().unwrap_or(std::slice::from_ref(value));
        let orderings: Vec<Ordering> =
            items.iter().map(|item| self.compare(item)).collect::<Option<_>>()?;
        let mut accepted = orderings.iter().map(|ordering| self.operator.accepts(*ordering));
        match self.operator {
            Operator::Equals | Operator::Contains => Some(accepted.any(|yes| yes)),
            Operator::Differs | Operator::Lacks => Some(accepted.all(|yes| yes)),
            _ if matches!(domain(self.field), Domain::NameVersions) => {
                orderings.iter().max().map(|highest| self.operator.accepts(*highest))
            }
            _ => (!orderings.is_empty()).then(|| accepted.all(|yes| yes)),
        }
    }

    /// The left side's value: `None` where it is unknown, and `Some(None)` where its part is absent.
    fn read(&self, device: &Device) -> Option<Option<Value>> {
        let value = self.field.read(device).ok()?;
        Some(match &self.part {
            Some(part) => part.of(&value),
            None => Some(value),
        })
    }

    /// How one value compares with the operand. Where there is no order, only equal matters.
    fn compare(&self, item: &Value) -> Option<Ordering> {
        Some(match (&self.wanted, item) {
            (Wanted::Number(wanted), Value::Integer(number)) => wanted.compare(*number),
            (Wanted::Version(wanted), _) => self.version(item)?.cmp(wanted),
            (Wanted::YesOrNo(wanted), Value::Bool(yes)) => equal_if(yes == wanted),
            (Wanted::Constant(bit, _), Value::Flags(flags)) => {
                equal_if(flags.bits() & bit.cast_unsigned() != 0)
            }
            (Wanted::Constant(value, _), Value::Enum(constant)) => {
                equal_if(constant.value() == *value)
            }
            (Wanted::Text(wanted), _) => {
                let spellings = match item.field("name") {
                    _ if item.as_str().is_some() => vec![item.to_string()],
                    Some(name) => vec![name.to_string()],
                    None => vec![item.to_string(), self.field.format(item)],
                };
                equal_if(spellings.iter().map(|text| text.to_lowercase()).any(|text| {
                    if self.operator.searches() { text.contains(wanted) } else { text == *wanted }
                }))
            }
            _ => return None,
        })
    }

    fn version(&self, item: &Value) -> Option<Vec<u64>> {
        let in_standard_form =
            [property::VERSION, property::OPENCL_C_VERSION, property::platform::VERSION]
                .iter()
                .any(|key| self.field.property() == Some(key.property()));
        match item {
            Value::Text(text) if in_standard_form && self.part.is_none() => {
                Version::from_text(text).map(parts)
            }
            Value::Version(version) => Some(parts(*version)),
            Value::Fields(_) => self.version(item.field("version")?),
            _ => numbers(item.as_str()?),
        }
    }

    /// The operand, for a reason.
    pub(super) fn describe_wanted(&self) -> String {
        match &self.wanted {
            Wanted::Number(quantity) => quantity.describe(),
            Wanted::Version(numbers) => {
                let shown = numbers.iter().chain(&[0, 0]).take(numbers.len().max(2));
                shown.map(u64::to_string).collect::<Vec<_>>().join(".")
            }
            Wanted::YesOrNo(yes) => if *yes { "yes" } else { "no" }.to_owned(),
            Wanted::Constant(_, name) => name.clone(),
            Wanted::Text(text) => format!("\"{text}\""),
            Wanted::Device(name) => name.to_string(),
        }
    }

    /// The left side, for a reason.
    pub(super) fn describe_field(&self) -> String {
        self.field.name() + &self.part.as_ref().map(Part::to_string).unwrap_or_default()
    }

    /// A device's value, for a reason, unless it is unknown.
    pub(super) fn describe_actual(&self, device: &Device) -> Option<String> {
        Some(self.read(device)?.map_or_else(|| "absent".to_owned(), |it| self.describe_value(&it)))
    }

    fn describe_value(&self, value: &Value) -> String {
        match (&self.wanted, value) {
            _ if matches!(self.part, Some(Part::VersionOf(_))) => value.to_string(),
            (Wanted::Number(quantity), Value::Integer(number)) => quantity.describe_value(*number),
            (_, Value::List(items)) if items.is_empty() => "empty".to_owned(),
            (Wanted::Version(_), Value::List(items)) if self.operator.orders() => {
                let highest = items.iter().max_by_key(|item| self.version(item));
                let highest = highest.and_then(|item| item.field("version")).unwrap_or(value);
                format!("{highest} at most")
            }
            (_, Value::List(items)) if items.len() > 4 => format!("a list of {}", items.len()),
            (Wanted::Text(_), Value::Text(text)) => format!("\"{text}\""),
            _ => self.field.format(value),
        }
    }
}

fn equal_if(yes: bool) -> Ordering {
    if yes { Ordering::Equal } else { Ordering::Less }
}

fn short_names(all: &'static Constants) -> impl Iterator<Item = String> {
    all.entries.iter().map(|(_, name)| all.short(name).to_ascii_lowercase())
}

fn typed_version(text: &str) -> Option<Vec<u64>> {
    let text = text.strip_prefix('v').unwrap_or(text);
    if text.split('.').all(is_digits) { numbers(text) } else { None }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The first dotted numbers in `text`.
fn numbers(text: &str) -> Option<Vec<u64>> {
    let from_digit = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let dotted = from_digit.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let numbers: Vec<u64> = dotted.split('.').map_while(|part| part.parse().ok()).collect();
    (!numbers.is_empty()).then(|| without_last_zeros(numbers))
}

fn parts(version: Version) -> Vec<u64> {
    without_last_zeros([version.major(), version.minor(), version.patch()].map(u64::from).into())
}

/// So that 3 is 3.0.
fn without_last_zeros(mut numbers: Vec<u64>) -> Vec<u64> {
    while numbers.last() == Some(&0) {
        numbers.pop();
    }
    numbers
}
