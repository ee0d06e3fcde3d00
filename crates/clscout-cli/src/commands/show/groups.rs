//! The names of the groups of properties, and how `show` tells them from a selector.

use clscout::text::escape;
use clscout::{Field, Group, Selector};

use crate::filter::{is_file, is_selector};
use crate::outcome::{Failure, Outcome};

/// How alike a word and a name must be, from 0 to 1, for the one to be a misspelling of the other.
const SIMILAR: f64 = 0.85;

/// The groups to print.
pub struct Groups(Vec<Group>);

impl Groups {
    /// Whether no group was named, so that all are printed.
    pub fn is_all(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, group: Group) -> bool {
        self.is_all() || self.0.contains(&group)
    }

    pub fn has_any_of_devices(&self) -> bool {
        self.is_all() || self.0.iter().any(|group| *group != Group::Platform)
    }
}

/// The groups of platforms and devices, in the order in which they are printed.
pub fn all() -> Vec<Group> {
    let mut groups: Vec<_> = Field::all().filter_map(|it| Some(it.property()?.group())).collect();
    groups.sort();
    groups.dedup();
    groups
}

pub fn names() -> Vec<String> {
    all().iter().map(|group| as_name(&group.to_string())).collect()
}

/// A group's name is its heading as one word, such as `vector-widths`.
fn as_name(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '_'], "-")
}

/// The groups among `words`, and the other words, which make a selector.
pub fn split(words: &[String]) -> Outcome<(Groups, Vec<String>)> {
    let (groups, names) = (all(), names());
    // `memory` and `images` are words of selectors too, as in `show gpu and images`.
    if words.len() > 1 && is_selector(&words.join(" ")) {
        return Ok((Groups(Vec::new()), words.to_vec()));
    }
    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    for word in words {
        match names.iter().position(|name| *name == as_name(word)) {
            Some(at) => chosen.push(groups[at]),
            None => others.push(word.clone()),
        }
    }
    let selector = others.join(" ");
    if others.is_empty() || is_selector(&selector) || others.iter().any(|word| is_file(word)) {
        return Ok((Groups(chosen), others));
    }
    let help = format!("help: the groups are {}", names.join(", "));
    for word in others.iter().filter(|word| !is_selector(word)) {
        if let Some(meant) = nearest(word, &names) {
            let word = escape(word);
            return Err(Failure::new(format_args!(
                "unknown group `{word}`; did you mean `{meant}`?\n{help}"
            )));
        }
    }
    match selector.parse::<Selector>() {
        Ok(_) => Ok((Groups(chosen), others)),
        Err(error) => Err(Failure::new(format_args!("{error}\n{help}"))),
    }
}

fn nearest<'a>(word: &str, names: &'a [String]) -> Option<&'a String> {
    // With a space or an operator, it was meant as a selector.
    if !word.chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '_')) {
        return None;
    }
    let word = as_name(word);
    let scored = names.iter().map(|name| (strsim::jaro_winkler(&word, name), name));
    let best = scored.filter(|(score, _)| *score >= SIMILAR).max_by(|a, b| a.0.total_cmp(&b.0));
    let containing = names.iter().find(|name| word.len() > 3 && name.contains(&word));
    best.map(|(_, name)| name).or(containing)
}
