//! What a word means when it stands alone in a selector.

use std::ops::Range;

use super::comparison;
use super::condition::{Condition, DeviceName, Feature};
use super::expr::Expr;
use super::part::Part;
use super::syntax::{SyntaxError, shorten};
use crate::catalog::nearest;
use crate::hardware::Vendor;
use crate::machine::{DeviceClass, DeviceType, Field};

const WORDS: &[(&str, Condition)] = &[
    ("gpu", Condition::Type(DeviceType::Gpu)),
    ("cpu", Condition::Type(DeviceType::Cpu)),
    ("accelerator", Condition::Type(DeviceType::Accelerator)),
    ("custom", Condition::Type(DeviceType::Custom)),
    ("discrete", Condition::Class(DeviceClass::DiscreteGpu)),
    ("integrated", Condition::Class(DeviceClass::IntegratedGpu)),
    ("software", Condition::Class(DeviceClass::Software)),
    ("fp64", Condition::Feature(Feature::Fp64)),
    ("fp16", Condition::Feature(Feature::Fp16)),
    ("images", Condition::Feature(Feature::Images)),
];

/// What people call things that have another word here.
const SYNONYMS: &[(&str, &str)] = &[
    ("double", "fp64"),
    ("half", "fp16"),
    ("vram", "memory"),
    ("ram", "memory"),
    ("mem", "memory"),
    ("cores", "compute_units"),
    ("all", "any"),
    ("radeon", "amd"),
    ("geforce", "nvidia"),
    ("mali", "arm"),
    ("adreno", "qualcomm"),
    ("cuda", "platform ~ cuda"),
    ("pocl", "platform ~ portable"),
    ("rusticl", "platform ~ rusticl"),
];

/// The condition that a word stands for, unless it names a device.
pub(super) fn meaning(word: &str, span: Range<usize>) -> Result<Expr, SyntaxError> {
    let lower = word.to_lowercase();
    if lower == "any" {
        return Ok(Expr::And(Vec::new()));
    }
    if let Some(condition) = condition(&lower) {
        return Ok(Expr::Is(condition));
    }
    if let Some(field) = named(word) {
        return comparison::is_yes(field).map(Expr::Is).ok_or_else(|| {
            SyntaxError::new(span, format!("`{word}` is not a yes or a no"))
                .suggest(format!("compare it with something: `{}`", comparison::example(field)))
        });
    }
    if word.contains('[') {
        left_side(word, span.clone())?;
        let error = SyntaxError::new(span, format!("`{}` is not a yes or a no", shorten(word)));
        return Err(error.suggest(format!("compare it with something: `{} >= 2`", shorten(word))));
    }
    let is_property = ["cl_device_", "cl_platform_"].iter().any(|start| lower.starts_with(start));
    if lower.starts_with("__opencl_c_") || (lower.starts_with("cl_") && !is_property) {
        let error = SyntaxError::new(span, format!("unknown name `{}`", shorten(word)));
        return Err(error.suggest(format!("for an extension, write `has({})`", shorten(word))));
    }
    if word.starts_with(|c: char| c.is_ascii_digit()) && word.contains([':', '.'])
        || word.bytes().all(|byte| byte.is_ascii_digit())
    {
        let forms = "an index is written `0:1`, and a PCI address `0000:03:00.0` or `03:00.0`";
        return Err(
            SyntaxError::new(span, format!("`{}` names no device", shorten(word))).suggest(forms)
        );
    }
    let words = WORDS.iter().map(|(word, _)| *word).chain(Vendor::words());
    let words = words.chain(["any", "not"]).map(String::from);
    let search = format!("to look for it in the name, write `name ~ \"{}\"`", shorten(word));
    Err(unknown(word, span, words, search))
}

/// The field on the left of a comparison, and the part of it in brackets.
pub(super) fn left_side(
    word: &str,
    span: Range<usize>,
) -> Result<(Field, Option<Part>), SyntaxError> {
    let Some((name, rest)) = word.split_once('[') else { return Ok((field(word, span)?, None)) };
    let bracket = span.start + name.len();
    let field = field(name, span.start..bracket)?;
    Ok((field, Some(Part::parse(field, rest, bracket..span.end)?)))
}

fn field(word: &str, span: Range<usize>) -> Result<Field, SyntaxError> {
    if let Some(field) = named(word) {
        return Ok(field);
    }
    if condition(&word.to_ascii_lowercase()).is_some() {
        let error = SyntaxError::new(span, format!("`{word}` cannot be compared"));
        return Err(error.suggest(format!("write `{word}` or `not {word}`")));
    }
    let otherwise = "the names include `memory`, `opencl`, `name` and every CL_DEVICE_ query";
    Err(unknown(word, span, std::iter::empty(), otherwise.to_owned()))
}

/// The device that a word names: by index, PCI address, UUID or id.
pub(super) fn device(word: &str) -> Option<Condition> {
    let word = word.trim();
    let name = if let Ok(index) = word.parse() {
        DeviceName::Index(index)
    } else if let Ok(address) = word.parse() {
        DeviceName::Pci(address)
    } else if let Ok(uuid) = word.parse() {
        DeviceName::Uuid(uuid)
    } else if could_be_id(word) {
        DeviceName::Id(word.to_ascii_lowercase())
    } else {
        return None;
    };
    Some(Condition::Device(name))
}

/// Every id has a dash, and no other word has, unless it is a property typed with dashes.
fn could_be_id(word: &str) -> bool {
    word.split('-').all(|part| !part.is_empty())
        && word.contains('-')
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte))
        && named(word).is_none()
}

/// What one of [`WORDS`], or a maker's word, stands for.
fn condition(lower: &str) -> Option<Condition> {
    let listed = WORDS.iter().find(|(known, _)| *known == lower);
    listed.map(|(_, condition)| condition.clone()).or(Vendor::by_word(lower).map(Condition::Maker))
}

fn named(word: &str) -> Option<Field> {
    Field::named(&word.replace('-', "_"))
}

fn unknown(
    word: &str,
    span: Range<usize>,
    words: impl Iterator<Item = String>,
    otherwise: String,
) -> SyntaxError {
    let names = match SYNONYMS.iter().find(|(synonym, _)| synonym.eq_ignore_ascii_case(word)) {
        Some((_, meant)) => vec![(*meant).to_owned()],
        None => nearest(word, words.chain(Field::names_like(word))),
    };
    SyntaxError::new(span, format!("unknown name `{}`", shorten(word)))
        .suggest_names(&names, otherwise)
}
