//! From the value of a JSON member to what it says of its row.

use crate::catalog::Kind;
use crate::formats::clinfo::node::Node;
use crate::formats::clinfo::read::run::Said;
use crate::formats::clinfo::read::shape::{self, Facts};
use crate::formats::clinfo::read::value;
use crate::formats::clinfo::table::{Row, spellings};
use crate::value::Value;

pub(super) fn said(row: &Row, node: &Node) -> Option<Said> {
    let (property, text) = match (row.property, node) {
        (None, Node::Number(number)) => return Some(Said::Multiple((*number).try_into().ok()?)),
        (None, _) => return Some(Said::Answers(Facts::new())),
        (Some(property), Node::Text(text)) => (property, Some(text.trim())),
        (Some(property), _) => (property, None),
    };
    let facts = match text {
        Some(text) => shape::facts(row, text)?,
        None => {
            vec![(property.id(), value::answer(property, &value_of(row, property.kind(), node)?)?)]
        }
    };
    Some(Said::Answers(facts))
}

fn value_of(row: &Row, kind: Kind, node: &Node) -> Option<Value> {
    let members = |item: &dyn Fn(&str, &Node) -> Option<Value>| match node {
        Node::Object(members) => {
            members.iter().map(|(key, it)| item(key, it)).collect::<Option<_>>().map(Value::List)
        }
        _ => None,
    };
    match (kind, node) {
        (Kind::NameVersions, _) => members(&|name, it| Some(value::name_version(name, plain(it)?))),
        (Kind::QueueFamilies, _) => members(&|name, it| {
            let [properties, capabilities] =
                spellings::FAMILY_KEYS.map(|key| plain(it.member(key)?));
            let properties = properties.or_else(|| plain(it.member("properties")?))?;
            Some(value::family(name, plain(it.member("count")?)?, properties, capabilities))
        }),
        (Kind::Enums(_) | Kind::Devices, Node::List(items)) => {
            let texts = items.iter().map(|item| Some(plain(item)?.to_string()));
            value::parse(row.property?, row.words(), &texts.collect::<Option<Vec<_>>>()?.join("|"))
        }
        (Kind::DotProduct, _) => {
            let member = |name: &&'static str| Some((*name, plain(node.member(name)?)?));
            kind.fields().iter().map(member).collect::<Option<_>>().map(Value::Fields)
        }
        _ => plain(node),
    }
}

/// Flags and versions are objects that hold their number.
fn plain(node: &Node) -> Option<Value> {
    match node {
        Node::Bool(yes) => Some(Value::Bool(*yes)),
        Node::Number(number) => Some(Value::Integer(*number)),
        Node::Text(text) => Some(Value::Text(text.clone())),
        Node::List(items) => items.iter().map(plain).collect::<Option<_>>().map(Value::List),
        Node::Object(_) => plain(node.member("raw")?),
    }
}
